"""A collection of rules with their counts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fourfold.errors import StudyError
from fourfold.language.attributes import Vocabulary
from fourfold.language.syntax import Rule
from fourfold.matrix.matrix import Matrix
from fourfold.rules import queries
from fourfold.rules.cedents import Cedents, rows_at
from fourfold.rules.counting import count_rules
from fourfold.rules.grouping import Index
from fourfold.rules.measures import COUNTS, MEASURES
from fourfold.rules.prime import premises
from fourfold.rules.printing import SHOWN, as_html, as_text
from fourfold.rules.queries import Selection
from fourfold.rules.reading import read_cedents
from fourfold.rules.redundancy import mirrors, more_general, same_rows
from fourfold.rules.significance import corrected_p_values
from fourfold.rules.tables import all_columns, as_pandas, tabulate, usual_columns
from fourfold.rules.work import Work
from fourfold.study.model import SIDES, Study

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules to sort, subset and print. No method changes the collection: each gives a new one."""

    antecedents: Cedents
    succedents: Cedents
    conditions: Cedents
    counts: NDArray[np.int32]
    """Per rule a, b, c, d and, under secured and optimistic, f1x, fx1, f0x, fx0, fxx."""
    study: Study
    attributes: Vocabulary
    rows: int
    """The rows of the whole data matrix."""
    work: Work = field(default_factory=Work)
    matrix: Matrix | None = None
    """The matrix they were counted on. A saved run holds none."""
    columns: pl.DataFrame = field(default_factory=pl.DataFrame)
    """What later steps say about each rule, such as its status."""
    _dropped: "Callable[[], Rules] | None" = None

    @classmethod
    def from_text(cls, rules: Iterable[str | Rule], study: Study, matrix: Matrix) -> "Rules":
        """These rules, true or not, counted in the matrix."""
        from fourfold.language.parsing import parse_rule

        parsed = [parse_rule(rule, matrix.attributes) if isinstance(rule, str) else rule for rule in rules]
        antecedents, succedents, conditions = (Cedents.of(getattr(r, side) for r in parsed) for side in SIDES)
        counts = count_rules(matrix, antecedents, succedents, conditions)[:, : _width(study)]
        return cls(
            antecedents, succedents, conditions, counts, study, matrix.attributes, matrix.rows, matrix=matrix
        )

    @classmethod
    def from_table(cls, frame: pl.DataFrame, study: Study, vocabulary: Vocabulary, rows: int) -> "Rules":
        """The rules that gave this table through `to_polars`."""
        antecedents, succedents, conditions = (read_cedents(frame[side], vocabulary) for side in SIDES)
        counts = frame.select(pl.col(COUNTS[: _width(study)]).cast(pl.Int32)).to_numpy(order="c")
        rules = cls(antecedents, succedents, conditions, counts, study, vocabulary, rows)
        return replace(rules, columns=frame.drop(all_columns(rules), strict=False))

    @property
    def sides(self) -> dict[str, Cedents]:
        return dict(zip(SIDES, (self.antecedents, self.succedents, self.conditions), strict=True))

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[Rule]:
        return map(self.rule, range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules) or self.rows != other.rows or len(self) != len(other):
            return False
        parts = zip(self.slices(), other.slices(), strict=True)
        return all(mine.to_polars().equals(theirs.to_polars()) for mine, theirs in parts)

    @overload
    def __getitem__(self, key: int | np.integer) -> Rule: ...
    @overload
    def __getitem__(self, key: str) -> pl.Series: ...
    @overload
    def __getitem__(self, key: slice | Selection) -> "Rules": ...
    def __getitem__(self, key: int | np.integer | str | slice | Selection) -> "Rule | pl.Series | Rules":
        """A position gives a rule, a name a column, and a slice, positions or a mask a collection."""
        if isinstance(key, str):
            return self.select(key).to_series()
        return self.rule(key) if isinstance(key, int | np.integer) else self.take(key)

    def rule(self, index: int | np.integer) -> Rule:
        return Rule(self.antecedents[index], self.succedents[index], self.conditions[index])

    def take(self, selection: slice | Selection) -> "Rules":
        """The rules in a slice, at some positions, or where a mask or an expression is true."""
        index = selection if isinstance(selection, slice) else queries.positions(self, selection)
        return replace(
            self,
            antecedents=self.antecedents.take(index),
            succedents=self.succedents.take(index),
            conditions=self.conditions.take(index),
            counts=rows_at(self.counts, index),
            columns=self.columns[index] if self.columns.width else self.columns,
        )

    def head(self, n: int = SHOWN) -> "Rules":
        return self.take(slice(n))

    def slices(self, size: int = 250_000) -> Iterator["Rules"]:
        """Consecutive parts, at least one, so that a large table can be written in little memory."""
        return (self.take(slice(start, start + size)) for start in range(0, max(len(self), 1), size))

    def filter(self, *tests: Selection, **values: Any) -> "Rules":
        """The rules that pass every test, as in `filter(pl.col("lift") > 2, status="unexplained")`."""
        return self.take(queries.passing(self, tests, values))

    def mentioning(self, *names: str, side: str | None = None) -> "Rules":
        """The rules that use all these attributes, anywhere or on one side."""
        return self.filter(*(queries.mentions(self, name, side) for name in names))

    def sort(self, *by: str | pl.Expr, descending: bool | Sequence[bool] | None = None) -> "Rules":
        """By default a measure puts the best first and all else ascends. Ties keep their order."""
        return self.take(queries.ordering(self, by or ["lift"], descending))

    def best(self, k: int, by: str = "lift") -> "Rules":
        """The k best rules, best first. Of equal ones, the earlier are taken."""
        if not isinstance(k, int | np.integer) or k < 0:
            raise StudyError(f'`best` takes a number of rules first, as in best(10, "lift"), not {k!r}.')
        larger_is_better = by not in MEASURES or MEASURES[by].larger_is_better
        return self.take(queries.ordering(self, [by], larger_is_better)[:k])

    def with_columns(self, *columns: pl.Series | pl.Expr, **named: Any) -> "Rules":
        """Add or replace columns of your own, given as Series, arrays or Polars expressions."""
        return replace(self, columns=queries.with_columns(self, columns, named))

    def select(self, *names: str) -> pl.DataFrame:
        """A table of just these columns, which may include any measure, `rule` and `length`."""
        return tabulate(self, names)

    def to_polars(self, *more: str) -> pl.DataFrame:
        """Text, counts, the usual measures and added columns, and any more that are named."""
        return self.select(*usual_columns(self), *more)

    def to_pandas(self, *more: str) -> "pd.DataFrame":
        return as_pandas(self.to_polars(*more))

    def covers(self, rule: int | str | Rule) -> NDArray[np.bool_]:
        """For each row of the table, whether it meets `where` and a rule's antecedent and condition."""
        from fourfold.language.parsing import parse_rule

        if not isinstance(rule, Rule):
            rule = parse_rule(rule, self.attributes) if isinstance(rule, str) else self.rule(rule)
        matrix = self.require_matrix()
        true, _ = matrix.truth(rule.antecedent & rule.condition)
        return matrix.in_table(true)

    def require_matrix(self) -> Matrix:
        if self.matrix is None:
            raise StudyError("A saved run holds no rows of data. Run its study again to get at them.")
        return self.matrix

    def prime(self) -> "Rules":
        """Drop each rule that follows from a simpler one."""
        return self._without(premises(self), "follows_from")

    def improving(self, by: str = "confidence") -> "Rules":
        """Drop each rule that is no better than a more general one."""
        return self._without(more_general(self, by), "no_better_than")

    def without_same_rows(self) -> "Rules":
        """Drop each rule that is true and false in the same rows as a simpler one."""
        return self._without(same_rows(self), "same_rows_as")

    def without_mirrors(self) -> "Rules":
        """Of A => B and B => A under a symmetric quantifier, drop the one that comes later in text."""
        return self._without(mirrors(self), "mirror_of")

    def significant(self, alpha: float = 0.05, method: str = "holm", tests: int | None = None) -> "Rules":
        """Keep the rules that pass Fisher's test, corrected for `tests`: by default all relevant rules."""
        if not 0 < alpha < 1:
            raise StudyError(f"`alpha` must lie between 0 and 1, as 0.05 does, but it is {alpha}.")
        corrected = corrected_p_values(self, method, tests)
        tested = self.with_columns(p_corrected=corrected)
        return replace(tested.take(corrected <= alpha), _dropped=partial(tested.take, corrected > alpha))

    @property
    def dropped(self) -> "Rules":
        """What the last of the five filters above dropped, with a column that says why."""
        return replace(self._dropped() if self._dropped else self.head(0), _dropped=None)

    def _without(self, kept_instead: Index, column: str) -> "Rules":
        return replace(self.take(kept_instead < 0), _dropped=partial(self._replaced, kept_instead, column))

    def _replaced(self, kept_instead: Index, column: str) -> "Rules":
        gone = kept_instead >= 0
        return self.take(gone).with_columns(self.take(kept_instead[gone])["rule"].alias(column))

    def show(self, n: int | None = None) -> None:
        """Print the first n rules, or all."""
        print(as_text(self, len(self) if n is None else n))

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def _width(study: Study) -> int:
    return len(COUNTS) if study.missing in ("secured", "optimistic") else 4
