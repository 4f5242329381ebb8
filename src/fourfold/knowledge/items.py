"""Items of domain knowledge, resolved against a data matrix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from fourfold.errors import FourfoldError, StudyError, suggest
from fourfold.knowledge.rectangles import Rectangle, Side, Term, names_in
from fourfold.knowledge.tables import Table, crosstab, side_of
from fourfold.knowledge.zones import (
    SIGNS,
    Zones,
    ordinals,
    propose_zones,
    read_zones,
    rectangles_of,
    zone_texts,
)
from fourfold.language.attributes import Attribute, Vocabulary
from fourfold.language.formulas import Formula
from fourfold.language.parsing import parse_formula, parse_rule
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.logic.deduction import is_vacuous
from fourfold.matrix.matrix import Matrix
from fourfold.study.model import Knowledge, Study


@dataclass(frozen=True, eq=False)
class Item:
    formula: Formula
    written: Knowledge
    """Its section of the study, with any proposed zones written out."""
    neutral: frozenset[str]
    zones: Zones = field(default_factory=dict)
    proposed: bool = False
    extras: tuple[Rectangle, ...] = ()
    """The expert's own `consequences`."""
    function: tuple[Rectangle, ...] = ()
    """Under "determines", each value of the effect with the categories of the cause that lead to it."""
    number: int = 1
    """Its place among the items that have this formula, and differ in their zones or other keys."""

    @cached_property
    def name(self) -> str:
        return f"{self.formula} [{self.number}]" if self.number > 1 else str(self.formula)

    @property
    def causes(self) -> list[str]:
        return names_in(self.formula.cause)

    @property
    def effects(self) -> list[str]:
        return names_in(self.formula.effect)

    @cached_property
    def along(self) -> tuple[Rectangle, ...]:
        """The rectangles of the formula."""
        if self.formula.relation in SIGNS:
            return rectangles_of(self.formula, self.zones, SIGNS[self.formula.relation])
        return _everything(self.formula) if self.formula.relation == "affects" else self.function

    @cached_property
    def against(self) -> tuple[Rectangle, ...]:
        """The rectangles of the opposite formula."""
        if self.formula.relation in SIGNS:
            return rectangles_of(self.formula, self.zones, -SIGNS[self.formula.relation])
        if self.formula.relation == "determines":
            return tuple(Rectangle(cause, ~effect) for cause, effect in self.function)
        return _everything(self.formula)

    def rectangles(self, below: bool = False) -> tuple[Rectangle, ...]:
        """Its atomic consequences among ordinary rules, or among those that hold by being below average."""
        opposite = below and self.formula.relation != "independent of"
        return (self.against if opposite else self.along) + self.extras

    def __repr__(self) -> str:
        return f"<Item {self.name}>"


def _everything(formula: Formula) -> tuple[Rectangle, ...]:
    def sides(term: Term) -> list[Side]:
        return [Literal(term, term.full)] if isinstance(term, Attribute) else [term, ~term]

    return tuple(map(Rectangle._make, product(sides(formula.cause), sides(formula.effect))))


def resolve(study: Study, matrix: Matrix) -> list[Item]:
    """The study's items that apply to its data, checked against each other."""
    from fourfold.knowledge.consistency import check_consistency

    items = [fitted(item, matrix) for item in read_items(study, matrix.attributes)]
    check_consistency(items)
    return items


def read_items(study: Study, vocabulary: Vocabulary) -> list[Item]:
    items: list[Item] = []
    for written in applicable(study):
        item = read_item(written, study, vocabulary)
        items.append(replace(item, number=1 + sum(each.formula == item.formula for each in items)))
    return items


def lacking(study: Study, written: Knowledge) -> list[str]:
    """The features that an item requires and the study does not have."""
    return [feature for feature in written.requires if feature not in study.features]


def applicable(study: Study) -> list[Knowledge]:
    return [written for written in study.knowledge if not lacking(study, written)]


def write_out(study: Study, items: Iterable[Item]) -> Study:
    """The study with the zones that `resolve` proposed for it."""
    resolved = (item.written for item in items)
    knowledge = [written if lacking(study, written) else next(resolved) for written in study.knowledge]
    return study.model_copy(update={"knowledge": knowledge})


def read_item(written: Knowledge, study: Study, vocabulary: Vocabulary) -> Item:
    """An item as far as it is written, without what `fitted` reads from the data."""
    with _naming(written):
        formula = parse_formula(written.formula, vocabulary)
        for term in formula.cause, formula.effect:
            _check_contingent(term)
        item = Item(
            formula,
            written,
            neutral_attributes(study, names_in(formula.cause) + names_in(formula.effect), written.neutral),
            read_zones(written, formula, vocabulary),
            extras=tuple(_extra(parse_rule(text, vocabulary), formula) for text in written.consequences),
        )
        for name in sorted(item.neutral - set(vocabulary)):
            raise StudyError(f"`neutral` names {name!r}, which is no attribute. {suggest(name, vocabulary)}")
        if item.zones and not item.rectangles():
            raise StudyError(
                "Its zones give no consequence, since none of the cause has its partner in the effect. "
                "Name zones for both, or none to have them proposed."
            )
        return item


def neutral_attributes(study: Study, own: Iterable[str], listed: list[str] | None = None) -> frozenset[str]:
    default = (name for part in study.antecedent for name in part.literals)
    return frozenset(default if listed is None else listed).difference(own)


def fitted(item: Item, matrix: Matrix) -> Item:
    """An item with its function, or the zones that it does not name, read from the data."""
    formula = item.formula
    if formula.relation == "determines":
        return replace(item, function=_function(formula, crosstab(matrix, formula.cause, formula.effect)))
    if item.zones or not ordinals(formula):
        return item
    with _naming(item.written):
        zones = propose_zones(formula, crosstab(matrix, formula.cause, formula.effect))
    return replace(
        item, zones=zones, proposed=True, written=item.written.model_copy(update=zone_texts(zones))
    )


def _function(formula: Formula, table: Table) -> tuple[Rectangle, ...]:
    causes: dict[int, int] = {}
    for category, row in enumerate(table):
        if row.any():
            commonest = int(row.argmax())
            causes[commonest] = causes.get(commonest, 0) | 1 << category
    return tuple(
        Rectangle(side, side_of(formula.effect, 1 << value))
        for value, mask in causes.items()
        for side in _sides(formula.cause, mask)
    )


def _sides(term: Term, mask: int) -> list[Side]:
    masks = [mask] if isinstance(term, Attribute) else [bit for bit in (0b01, 0b10) if bit & mask]
    return [side_of(term, part) for part in masks]


def _extra(rule: Rule, formula: Formula) -> Rectangle:
    sides = (rule.antecedent, formula.cause), (rule.succedent, formula.effect)
    if rule.condition or not all(
        side and set(side.attributes) <= set(names_in(term)) for side, term in sides
    ):
        raise StudyError(
            f"The consequence {rule} must lead from the cause's attributes to the effect's, and use no "
            "others. Make it an item of its own."
        )
    for side, _ in sides:
        _check_contingent(side)
    return Rectangle(*(side.clauses[0][0] if len(side) == 1 else side for side, _ in sides))


def _check_contingent(term: Term) -> None:
    """Anything would follow from a consequence that can never be true."""
    if isinstance(term, Cedent) and is_vacuous(Rule(term, term), {"F"}, "ignore"):
        raise StudyError(f"{term} is always true or always false, so it can be neither cause nor effect.")


@contextmanager
def _naming(written: Knowledge) -> Iterator[None]:
    try:
        yield
    except FourfoldError as error:
        raise type(error)(f"In the knowledge {written.formula!r}: {error}") from None
