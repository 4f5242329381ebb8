"""A study written from a table and a target, for those who have not written their own."""

from collections.abc import Mapping, Sequence

from fourfold.errors import DataError, StudyError
from fourfold.language.attributes import Attribute
from fourfold.matrix.binning import roundest
from fourfold.matrix.profile import describe
from fourfold.matrix.reading import Table
from fourfold.runs.proposal_columns import Binner, reason_to_set_aside
from fourfold.runs.proposal_target import Target, read_target, target_ranges
from fourfold.study.model import Definition, FindingsSettings, Literals, Part, Quantifier, Study

# The relevant rules to aim for. On a tall table each costs more, so it gets fewer.
_MOST_RULES, _FEWEST_RULES, _RULES_TIMES_ROWS = 500_000, 200_000, 60_000_000_000
# Literals in a pocket, bins of a number, and how far the budget may be overdrawn. The first to fit wins.
_PLANS = [(3, 6, 1), (3, 5, 1), (3, 4, 4), (3, 3, 4), (2, 6, 1), (2, 4, 4), (2, 3, 10), (1, 6, float("inf"))]


def propose(
    table: Table, target: str, known: Sequence[str], exclude: Sequence[str], orders: Mapping[str, Definition]
) -> tuple[Study, list[str]]:
    """A study of all that goes with the target, and notes on the columns that it sets aside."""
    aims = target_ranges(table, target)
    binner = Binner.of(table, orders, aims, known)
    for who, named in {"The target": aims, "The knowledge": binner.ranges, "`exclude`": exclude}.items():
        for name in named:
            table.check(name, who)
    if clash := [name for name in aims if name in exclude]:
        raise StudyError(f"The target {clash[0]} is also excluded. Take it out of `exclude`.")
    aim = read_target(target, aims, binner)

    others = [column for column in describe(table, orders) if column.name not in {*aims, *exclude}]
    reasons = {each.name: reason_to_set_aside(each) for each in others if each.name not in binner.ranges}
    notes = [*aim.notes, *(f"{name} is set aside: {reason}" for name, reason in reasons.items() if reason)]
    kept = [column for column in others if not reasons.get(column.name)]
    # Going on without such a column could turn its proxies into findings.
    if problems := list(dict.fromkeys(column.problem for column in kept if column.problem)):
        raise DataError("\n".join([*problems, "Or leave a column out, with `exclude`."]))
    names = [column.name for column in kept]
    if not names:
        raise StudyError(" ".join([f"No column is left to explain {target} with.", *notes]))

    length, bins = _plan(binner, names, aim)
    if length < min(3, len(names)):
        notes.append(f"With {len(names):,} columns to search, pockets have at most {length} of them, not 3.")
    definitions = {name: binner.definition(name, bins) for name in dict.fromkeys([*names, *binner.ranges])}
    literals = {name: _literals(binner.attribute(name, definitions[name])) for name in names}
    study = Study(
        data=table.settings,
        attributes={
            name: each for name, each in (definitions | aim.definitions).items() if each != Definition()
        },
        antecedent=[Part(length=(1, min(length, len(names))), literals=literals)],
        succedent=aim.parts,
        quantifier=_quantifier(aim, table.rows),
        knowledge=list(dict.fromkeys(known)),
        findings=FindingsSettings(among="relevant"),
    )
    return study, notes


def _plan(binner: Binner, names: list[str], aim: Target) -> tuple[int, int]:
    """The longest pockets and the finest bins that the budget allows."""
    rows = binner.table.rows
    budget = max(min(_MOST_RULES, _RULES_TIMES_ROWS // rows), _FEWEST_RULES) / aim.succedents

    def size(length: int, bins: int) -> int:
        ways = [1] + [0] * length
        for name in names:
            attribute = binner.attribute(name, binner.definition(name, bins))
            literals = 2 * len(attribute.categories) - 2 if attribute.ordinal else len(attribute.categories)
            ways = [1, *(ways[n] + ways[n - 1] * literals for n in range(1, length + 1))]
        return sum(ways)

    plans = ((length, min(bins, max(3, rows // 150)), slack) for length, bins, slack in _PLANS)
    return next((length, bins) for length, bins, slack in plans if size(length, bins) <= budget * slack)


def _literals(attribute: Attribute) -> Literals:
    steps = len(attribute.categories) - 1
    return Literals(cut=(1, steps)) if attribute.ordinal and steps > 1 else Literals(subset=(1, 1))


def _quantifier(aim: Target, rows: int) -> Quantifier:
    """True rules hold a fortieth of the hits, at a rate that amounts to about twice or half the odds."""
    base = max(aim.share * rows / 40, min(10, aim.share * rows / 5), 2)
    distance = min(0.5, max(0.05, round(20 * (1 - aim.share) / (1 + aim.share)) / 20))
    return Quantifier(base=int(roundest(0.8 * base, 1.2 * base, base)), outside_average=distance)
