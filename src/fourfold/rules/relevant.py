"""The relevant rules of a study: their bounds, and their number, found without listing them."""

from collections import Counter
from typing import NamedTuple

from fourfold.language.attributes import Vocabulary
from fourfold.rules.coefficients import generate
from fourfold.study.model import SIDES, Part, Side, Study


def side_length(study: Study, side: Side) -> tuple[int, int]:
    needed, possible = (sum(part.bounds[end] for part in getattr(study, side)) for end in (0, 1))
    shortest, longest = getattr(study, f"{side}_length") or (int(side != "condition"), possible)
    return max(shortest, needed), min(longest, possible)


class _Place(NamedTuple):
    """Where an attribute may stand in a rule."""

    side: int
    part: int
    literals: int
    basic: bool
    group: tuple[int, str] | None


class _State(NamedTuple):
    """All that later attributes need to know about the literals chosen so far."""

    sides: tuple[int, ...]
    parts: tuple[int, ...]
    with_basic: frozenset[int]
    groups: frozenset[tuple[int, str]]


def relevant_rules(study: Study, vocabulary: Vocabulary) -> Counter[int]:
    """How many rules are relevant, by the number of literals in antecedent and condition together."""
    parts = [(side, part) for side, name in enumerate(SIDES) for part in getattr(study, name)]
    part_bounds = [part.bounds for _, part in parts]
    side_bounds = [side_length(study, side) for side in SIDES]
    places = _places(parts, vocabulary)
    last_of_part = {place.part: step for step, choices in enumerate(places) for place in choices}
    last_of_group = {place.group: step for step, choices in enumerate(places) for place in choices}

    ways = Counter({_State((0, 0, 0), (0,) * len(parts), frozenset(), frozenset()): 1})
    for step, choices in enumerate(places):
        for state, count in list(ways.items()):
            for place in choices:
                if (
                    state.sides[place.side] < side_bounds[place.side][1]
                    and state.parts[place.part] < part_bounds[place.part][1]
                    and place.group not in state.groups
                ):
                    ways[_placed(state, place)] += count * place.literals
        for place in choices:
            if place.group and last_of_group[place.group] == step:
                ways = _without_group(ways, place.group)
            if last_of_part[place.part] == step:
                ways = _closed(ways, place.part, part_bounds[place.part][0])

    by_length: Counter[int] = Counter()
    for state, count in ways.items():
        if count and all(used >= bounds[0] for used, bounds in zip(state.sides, side_bounds, strict=True)):
            by_length[state.sides[0] + state.sides[2]] += count
    return by_length


def _places(parts: list[tuple[int, Part]], vocabulary: Vocabulary) -> list[list[_Place]]:
    """Each attribute's places, with the members of a class together so that few classes are open at once."""
    places: dict[str, list[_Place]] = {}
    for index, (side, part) in enumerate(parts):
        for name, wanted in part.literals.items():
            group = (index, wanted.class_) if wanted.class_ else None
            literals = len(generate(vocabulary[name], wanted))
            places.setdefault(name, []).append(_Place(side, index, literals, wanted.role == "basic", group))
    return sorted(places.values(), key=lambda choices: (choices[0].part, [str(p.group) for p in choices]))


def _changed(counts: tuple[int, ...], index: int, by: int) -> tuple[int, ...]:
    return (*counts[:index], counts[index] + by, *counts[index + 1 :])


def _placed(state: _State, place: _Place) -> _State:
    return _State(
        _changed(state.sides, place.side, 1),
        _changed(state.parts, place.part, 1),
        state.with_basic | {place.part} if place.basic else state.with_basic,
        state.groups | {place.group} if place.group else state.groups,
    )


def _without_group(ways: Counter[_State], group: tuple[int, str]) -> Counter[_State]:
    merged: Counter[_State] = Counter()
    for state, count in ways.items():
        merged[state._replace(groups=state.groups - {group})] += count
    return merged


def _closed(ways: Counter[_State], part: int, shortest: int) -> Counter[_State]:
    """Keep the choices that make a part valid, and forget which they were."""
    merged: Counter[_State] = Counter()
    for state, count in ways.items():
        used = state.parts[part]
        if used >= shortest and (used == 0 or part in state.with_basic):
            rest = state._replace(parts=_changed(state.parts, part, -used))
            merged[rest._replace(with_basic=state.with_basic - {part})] += count
    return merged
