"""Why a rule follows from another, or does not, in words."""

from collections.abc import Collection, Set

from fourfold.language.syntax import Cedent, Literal
from fourfold.logic.classes import same_condition
from fourfold.logic.counterexamples import category_name
from fourfold.logic.moves import Move, Place, Row

_SATISFIES = {
    "a": "both sides",
    "b": "only the antecedent",
    "c": "only the succedent",
    "d": "neither side",
}

_KEPT = {
    "Base": "Every row that satisfies both sides of the premise satisfies both sides of the conclusion, "
    "so a cannot fall.",
    "Ceil": "No other row does, so a cannot rise.",
    "I": "Every row against the conclusion (antecedent without succedent) is also against the premise, "
    "so b cannot rise and confidence cannot fall.",
    "D": "Wherever the two sides of the conclusion disagree, so do those of the premise, "
    "so b + c cannot rise.",
    "F": "Rows that satisfy neither side stay so, and the others can only bring the two sides closer, "
    "so the association cannot weaken.",
    "BA": "No other row does, and each side keeps its rows, so the rule stays at least as far below average.",
    "OA": "The other rows move only in ways that keep the rule at least as far from average.",
}
_KEPT["E"] = _KEPT["D"]


def why_vacuous(cells: Set[str]) -> str:
    wanted = ", or ".join(f"{_SATISFIES[cell]} ({cell})" for cell in sorted(cells))
    return (
        f"The premise can never be true, so anything follows from it: the quantifier needs a row that "
        f"satisfies {wanted}, and there can be none."
    )


def why_so(moves: Collection[Move], classes: Set[str]) -> str:
    if all(place == goal for place, goal in moves):
        return "The two rules say the same: every row lies in the same cell of both tables."
    swapped = str.maketrans("bc", "cb")
    if all(set(place.translate(swapped)) == set(goal) for place, goal in moves):
        return "The conclusion is the premise with its sides swapped, and the quantifier treats both alike."
    return " ".join(dict.fromkeys(_KEPT[name] for name in _KEPT if name in {"Base", *classes}))


def why_not(moves: dict[Move, Row], obstacles: Set[Move], refuted: bool) -> str:
    if not same_condition(moves.keys()):
        reason = "The two rules have different conditions, so they speak of different rows."
    else:
        place, goal = min(obstacles, key=lambda move: (len("".join(move)), move))
        reason = (
            f"{_a_row(moves[place, goal])} {_stands(place, 'premise')} but {_stands(goal, 'conclusion')}, "
            f"which can weaken the rule."
        )
    if refuted:
        return f"{reason} In the table below the premise is true and the conclusion is false."
    return f"{reason} No counterexample was found at these thresholds, so this is unproved, not refuted."


def _stands(place: Place, rule: str) -> str:
    if len(place) > 1:
        return f"is undecided in the {rule}"
    return f"satisfies {_SATISFIES[place]} of the {rule} ({place})"


def _a_row(row: Row) -> str:
    gaps = [attribute for attribute, position in row.items() if category_name(attribute, position) is None]
    known = Cedent.of(
        *(Literal(attribute, 1 << at) for attribute, at in row.items() if attribute not in gaps)
    )
    parts = [str(known)] * bool(known) + [f"a gap in {attribute.name!r}" for attribute in gaps]
    return f"A row with {' and '.join(parts)}" if parts else "Any row"
