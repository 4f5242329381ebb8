"""A study: the data, the relevant rules, the quantifier and the knowledge."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import pairwise
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field

from fourfold.errors import StudyError
from fourfold.study.reading import Located, read_toml
from fourfold.study.section import Mistake, Section
from fourfold.study.values import (
    CedentTexts,
    Count,
    Cut,
    FormulaText,
    Length,
    Level,
    Positive,
    RuleTexts,
    Share,
    Size,
    Texts,
    Value,
    number,
    one_of,
    one_or_many,
    whole,
)
from fourfold.study.writing import keys_of, path_from, to_toml

Missing = Literal["delete", "secured", "optimistic", "ignore"]
Side = Literal["antecedent", "succedent", "condition"]

SIDES: tuple[Side, ...] = get_args(Side)
SIZED_COEFFICIENTS = ("subset", "interval", "cyclic", "left_cut", "right_cut", "cut")
_COEFFICIENTS = (*SIZED_COEFFICIENTS, "categories")
_NOT_OPTIMISTIC = ("ceiling", "below_average", "outside_average")


def _given(section: Section, keys: Iterable[str]) -> list[str]:
    return [key for key in keys if getattr(section, key) is not None]


def _repeats(key: str, values: Iterable[object]) -> Iterator[Mistake]:
    for value, times in Counter(map(str, values)).items():
        if times > 1:
            yield Mistake((key,), f"{value!r} is listed {times} times. Keep one.")


class Data(Section):
    """Where the table is, how to read it and which of its rows to use."""

    path: Located | None = None
    where: str | None = None
    na: Texts = []
    sheet: Annotated[str | int, one_of("a sheet's name or number")] | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Annotated[int, whole(0)] | None = None
    footer_rows: Annotated[int, whole(0)] | None = None
    day_first: bool | None = None
    ragged: Literal["error", "pad", "skip"] = "error"
    duplicates: Literal["error", "number"] = "error"
    kinds: dict[str, Literal["number", "date", "text", "verbatim"]] = {}

    @property
    def na_by_column(self) -> list[tuple[str | None, str]]:
        """Each of `na` with its column, if it is written like "Age=99"."""
        parts = ((mark, *map(str.strip, mark.partition("="))) for mark in self.na)
        return [
            (column, value) if equals and any(map(str.isalnum, column)) else (None, mark)
            for mark, column, equals, value in parts
        ]

    def for_column(self, name: str) -> Self:
        """With just the `na` that hold in this column."""
        na = [value for column, value in self.na_by_column if column in (None, name)]
        return self if na == self.na else self.model_copy(update={"na": na})


class Definition(Section):
    """How an attribute is made from the table."""

    column: str | None = None
    expression: str | None = None
    cuts: list[Cut] | None = None
    closed: Literal["left", "right"] = "left"
    labels: list[str] | None = None
    bins: Annotated[int, whole(2)] | None = None
    method: Literal["frequency", "width"] = "frequency"
    order: list[Value] | None = None
    groups: dict[str, Annotated[list[Value], one_or_many]] | None = None

    @property
    def listed(self) -> list[Value]:
        """The values in `order` or `groups`."""
        return self.order or [value for group in (self.groups or {}).values() for value in group]

    def _mistakes(self) -> Iterator[Mistake]:
        for rivals in (["column", "expression"], ["cuts", "bins", "order", "groups"]):
            if len(given := _given(self, rivals)) > 1:
                yield Mistake((), f"Give only one of {' and '.join(given)}.")
        if self.cuts is not None:
            yield from (Mistake(("cuts",), message) for message in _faults_in_cuts(self.cuts))
        if self.labels is not None and self.cuts is None:
            yield Mistake(("labels",), "Labels name the bins that `cuts` makes, so give `cuts` too.")
        elif self.labels is not None and len(self.labels) != (bins := len(self.cuts or ()) + 1):
            yield Mistake(("labels",), f"The cuts make {bins} bins, but there are {len(self.labels)} labels.")
        yield from _repeats("labels", self.labels or ())
        yield from _repeats("order" if self.order else "groups", self.listed)


def _faults_in_cuts(cuts: list[Any]) -> Iterator[str]:
    if not cuts:
        yield "Give at least one cut."
    elif len({isinstance(cut, date) for cut in cuts}) > 1:
        yield "Cuts are all numbers or all dates."
    elif any(isinstance(cut, float) and not isfinite(cut) for cut in cuts):
        yield "The first and last bins are open already, so give only finite cuts."
    elif any(low >= high for low, high in pairwise(cuts)):
        yield f"Cuts must rise. Did you mean [{', '.join(map(str, sorted(set(cuts))))}]?"


class Literals(Section):
    """The literals to generate from one attribute."""

    subset: Size | None = None
    interval: Size | None = None
    cyclic: Size | None = None
    left_cut: Size | None = None
    right_cut: Size | None = None
    cut: Size | None = None
    categories: Annotated[list[Value], one_or_many] | None = None
    sign: Literal["positive", "negative", "both"] = "positive"
    role: Literal["basic", "remaining"] = "basic"
    class_: str | None = Field(default=None, alias="class")

    def _mistakes(self) -> Iterator[Mistake]:
        given = _given(self, _COEFFICIENTS)
        if not given:
            yield Mistake((), f"Give one of {', '.join(_COEFFICIENTS)}, as in {{ subset = 1 }}.")
        elif len(given) > 1:
            yield Mistake((), f"Give only one of {' and '.join(given)}.")
        elif self.categories == []:
            yield Mistake(("categories",), "List at least one category.")


class Part(Section):
    """A partial cedent. Without a length it takes from one to all of its attributes."""

    name: str | None = None
    length: Length | None = None
    join: Literal["and", "or"] = "and"
    literals: dict[str, Literals]

    @property
    def bounds(self) -> tuple[int, int]:
        """The fewest and most literals it can hold, given that a class yields only one."""
        room = len({spec.class_ or (name,) for name, spec in self.literals.items()})
        shortest, longest = self.length or (1, room)
        return shortest, min(longest, room)

    def _mistakes(self) -> Iterator[Mistake]:
        shortest, longest = self.bounds
        if not self.literals:
            yield Mistake(("literals",), "List at least one attribute, as in literals.Age = { subset = 1 }.")
        elif all(spec.role != "basic" for spec in self.literals.values()):
            yield Mistake(("literals",), 'At least one attribute needs the default role, "basic".')
        elif shortest > longest:
            yield Mistake(("length",), f"It asks for {shortest} literals, but the attributes give {longest}.")


class Critical(Section):
    """A binomial test of the share `p` at the level `alpha`."""

    p: Share
    alpha: Level


class Quantifier(Section):
    """Conditions on the four-fold table, all of which must hold."""

    base: Annotated[int, whole(1, " For a share of the rows, use `support`.")] | None = None
    support: Share | None = None
    ceiling: Count | None = None
    confidence: Share | None = None
    double_implication: Share | None = None
    equivalence: Share | None = None
    lower_critical_implication: Critical | None = None
    lower_critical_double_implication: Critical | None = None
    lower_critical_equivalence: Critical | None = None
    upper_critical_implication: Critical | None = None
    upper_critical_double_implication: Critical | None = None
    upper_critical_equivalence: Critical | None = None
    above_average: Positive | None = None
    lift: Annotated[float, number("a number above 1", lambda q: q > 1, " See `below_average`.")] | None = None
    fisher: Level | None = None
    chi_square: Level | None = None
    simple_deviation: Annotated[float, number("a number from 0 to 40", lambda d: 0 <= d <= 40)] | None = None
    below_average: Share | None = None
    outside_average: Positive | None = None

    def _mistakes(self) -> Iterator[Mistake]:
        if self.base and self.ceiling and self.ceiling < self.base:
            yield Mistake(("ceiling",), f"It is below base = {self.base}, so no rule can be true.")


class Knowledge(Section):
    """An item of domain knowledge."""

    formula: FormulaText
    low: CedentTexts = []
    medium: CedentTexts = []
    high: CedentTexts = []
    neutral: Texts | None = None
    requires: Texts = []
    consequences: RuleTexts = []
    quantifier: Quantifier | None = None
    premise: Literal["true", "any"] = "true"

    @property
    def attribute_names(self) -> list[str]:
        from fourfold.language.parsing import mentions

        texts = [self.formula, *self.low, *self.medium, *self.high, *self.consequences]
        return list(
            dict.fromkeys([*(name for text in texts for name in mentions(text)), *(self.neutral or ())])
        )

    def to_toml(self) -> str:
        """The lines that state this item in a study."""
        return to_toml({"knowledge": [keys_of(self)]})


class Top(Section):
    """Keep only the best `k` rules by a measure."""

    k: Count
    by: str = "lift"


class FindingsSettings(Section):
    """Which rules are candidates, and how sure and how large a finding must be. Effects are odds ratios."""

    among: Literal["true", "relevant"] = "true"
    alpha: Level = 0.02
    min_rows: Count = 20
    min_influence: Annotated[float, number("a number from 1 up", lambda ratio: ratio >= 1)] = 1.25
    min_pocket: Annotated[float, number("a number from 1 up", lambda ratio: ratio >= 1)] = 1.5


def _shorthand_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str | Path) else value)


_Parts = Annotated[list[Part], one_or_many]
_Items = Annotated[list[Annotated[Knowledge, _shorthand_for("formula")]], one_or_many]


class _KnowledgeFile(Section):
    knowledge: _Items = []


class Study(Section):
    """Everything that defines a run. Its keywords are the keys of the study file."""

    data: Annotated[Data, _shorthand_for("path")] = Data()
    missing: Missing = "delete"
    prime: bool = False
    antecedent_length: Length | None = None
    succedent_length: Length | None = None
    condition_length: Length | None = None
    features: Texts = []
    knowledge_files: Annotated[list[Located], one_or_many] = []
    """Their items move to the front of `knowledge` when the study is made."""
    top: Top | None = None
    max_rules: Count = 20_000_000
    max_seconds: Positive | None = None
    attributes: dict[str, Definition] = {}
    antecedent: _Parts
    succedent: _Parts
    condition: _Parts = []
    quantifier: Quantifier = Quantifier()
    knowledge: _Items = []
    findings: FindingsSettings = FindingsSettings()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a study file. Paths in it start from its folder."""
        return read_toml(Path(path).expanduser(), cls)

    def to_toml(self, folder: str | Path = ".") -> str:
        """The study's file, as it would stand in that folder."""
        keys = keys_of(self)
        data = keys.pop("data", {})
        if self.data.path:
            data["path"] = path_from(Path(folder), self.data.path)
        source = {"data": data["path"] if list(data) == ["path"] else data} if data else {}
        return to_toml({**source, "missing": self.missing, **keys})

    def save(self, path: str | Path) -> None:
        path = Path(path).expanduser()
        try:
            path.write_text(self.to_toml(path.parent), encoding="utf-8")
        except OSError as error:
            raise StudyError(f"Cannot write {path}: {error.strerror}.") from None

    @property
    def attribute_names(self) -> list[str]:
        """Every attribute in the cedents, the definitions and the items whose `requires` are met."""
        listed = [name for side in SIDES for part in getattr(self, side) for name in part.literals]
        items = [item for item in self.knowledge if set(item.requires) <= set(self.features)]
        known = [name for item in items for name in item.attribute_names]
        return list(dict.fromkeys([*listed, *self.attributes, *known]))

    def model_post_init(self, context: Any) -> None:
        shared = [item for path in self.knowledge_files for item in read_toml(path, _KnowledgeFile).knowledge]
        self.__dict__.update(knowledge=[*shared, *self.knowledge], knowledge_files=[])

    def _mistakes(self) -> Iterator[Mistake]:
        for side in SIDES:
            yield from self._mistakes_in(side)
        if self.missing == "optimistic":
            quantifiers = [self.quantifier, *(item.quantifier for item in self.knowledge if item.quantifier)]
            for key in sorted({key for each in quantifiers for key in _given(each, _NOT_OPTIMISTIC)}):
                yield Mistake(
                    ("missing",), f'"optimistic" would miss rules under `{key}`. Change one of them.'
                )

    def _mistakes_in(self, side: str) -> Iterator[Mistake]:
        parts: list[Part] = getattr(self, side)
        if not parts and side != "condition":
            yield Mistake((side,), f"Add at least one [[{side}]] section.")
            return
        seen = set()
        for position, part in enumerate(parts):
            for name in part.literals:
                if name in seen:
                    yield Mistake(
                        (side, position, "literals", name), f"It is in the {side} already. Keep one."
                    )
                seen.add(name)
        fewest, most = (sum(part.bounds[end] for part in parts) for end in (0, 1))
        shortest, longest = getattr(self, f"{side}_length") or (int(side != "condition"), most)
        if shortest > most or longest < fewest:
            yield Mistake(
                (f"{side}_length",),
                f"No {side} can have from {shortest} to {longest} literals: "
                f"its parts give {fewest} to {most}. Change this length or theirs.",
            )
