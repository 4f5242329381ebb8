"""Finding the header of a file or sheet, and naming the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from fourfold.errors import DataError
from fourfold.formats import counted
from fourfold.matrix.texts import QUANTITY_GAP_MARKS, is_numeral, show, tidy
from fourfold.study.model import Data

HEAD_ROWS = 200

Rows = Sequence[Sequence[str]]

_IS_WORD = re.compile(r"(?![-+<>≤≥~ ]*[.,]?[0-9]).").match


@dataclass(frozen=True)
class Header:
    names: list[str]
    """As written, so they may be empty or repeated."""
    rows: int
    """How many rows stand above the data."""


def find_header(head: Rows, settings: Data, notes: list[str]) -> Header:
    rows = [[cell.strip() for cell in row] for row in head]
    if not any(map(any, rows)):
        raise DataError("The table is empty: it has no header and no rows.")
    if settings.header_row == 0:
        return Header([""] * next(len(row) for row in rows if any(row)), 0)
    number = settings.header_row or _first_below_titles(rows) + 1
    if number > len(rows):
        raise DataError(f"`header_row` is {number}, but there are only {len(rows)} rows.")
    names = [" ".join(tidy(cell).splitlines()) for cell in rows[number - 1]]
    if settings.header_row:
        return Header(names, number)
    if _is_data(rows[number - 1], rows[number:]):
        raise DataError(
            f"Row {number} should name the columns but looks like data: {show(filter(None, names))}. "
            f"Set `header_row` to the row with the names, or to 0 if there is none."
        )
    if any(map(any, rows[: number - 1])):
        notes.append(f"The header is row {number}; the rows above it are passed over (`header_row`).")
    elif numbers := list(filter(is_numeral, names)):
        notes.append(f"Row {number} is the header, though it holds {show(numbers)} (`header_row`).")
    captions = 0
    while captions < 2 and rows[number + 2 :] and _is_caption(rows[number + captions], rows[number + 2 :]):
        captions += 1
    if captions:
        example = show(filter(None, rows[number]), 2)
        notes.append(f"Left out as units or captions: {counted(captions, 'row')}, {example} (`header_row`).")
    return Header(names, number + captions)


def _first_below_titles(rows: Rows) -> int:
    """Titles fill few cells, or else stand above a row that is plainly made of names."""
    filled = {i: cells for i, row in enumerate(rows) if (cells := sum(map(bool, row)))}
    later = [*filled.values()][len(filled) // 2 :]
    usual = sorted(later)[-1 - len(later) // 10]
    end = _end(next(rows[i] for i in reversed(filled) if filled[i] >= usual))
    # An index or two at the left may go without a name.
    first = next(i for i, cells in filled.items() if 2 * cells + (_end(rows[i]) == end) > usual)
    full = next((i for i in filled if i > first and filled[i] >= usual), first)
    complete = filled[first] >= usual and _end(rows[first]) <= max(map(len, rows[full:]))
    if complete and first + 1 in filled and not any(map(is_numeral, rows[first])):
        return first
    return full if _is_names(rows[full], rows[full + 1 :]) else first


def _end(row: Sequence[str]) -> int:
    return max(position for position, cell in enumerate(row, 1) if cell)


def _columns(row: Sequence[str], below: Rows) -> list[tuple[str, list[str]]]:
    """Each filled cell of a row with the values under it. Repeats of the row do not count."""
    columns = zip_longest(row, *(other for other in below if other != row), fillvalue="")
    return [(cell, [text for text in under if not _is_gap(text)]) for cell, *under in columns if cell]


def _is_gap(text: str) -> bool:
    return not text or text in QUANTITY_GAP_MARKS


def _is_numeric(values: list[str]) -> bool:
    return bool(values) and all(map(is_numeral, values))


def _are_new_words(columns: list[tuple[str, list[str]]]) -> bool:
    return all(_IS_WORD(cell) and not _is_gap(cell) and cell not in under for cell, under in columns)


def _is_names(row: Sequence[str], below: Rows) -> bool:
    """Words that do not recur, above numbers or above categories that do."""
    columns = _columns(row, below)
    numbers = any(_is_numeric(under) for _, under in columns)
    categories = all(4 * len(set(under)) < len(under) for _, under in columns)
    return (numbers or categories) and _are_new_words(columns)


def _is_data(row: Sequence[str], below: Rows) -> bool:
    """Whether a supposed header holds only numbers and categories, or some of both."""
    columns = _columns(row, below)
    if [cell for cell, _ in columns] == [str(position) for position in range(len(columns))]:
        return False  # pandas numbers the columns that have no names.
    numbers = sum(is_numeral(cell) for cell, _ in columns)
    words = sum(cell in under and len(set(under)) > 1 for cell, under in columns if not is_numeral(cell))
    return numbers + words == len(columns) or (numbers > 0 and words > 0)


def _is_caption(row: Sequence[str], below: Rows) -> bool:
    """Whether a row holds units or questions: words above the numbers, and no value of any column."""
    columns = _columns(row, below)
    words = [cell for cell, under in columns if _is_numeric(under)]
    return (len(words) == len(columns) > 1 or len(set(words)) > 2) and _are_new_words(columns)


def can_be_a_row(header: Sequence[str], below: Rows) -> bool:
    """Whether each name is also a value of its column, as where ticked boxes are given by name."""
    return all(cell in under for cell, under in _columns(header, below))


def column_names(header: list[str]) -> list[str]:
    """A name of its own for each column. Unnamed ones go by their position, and repeats are numbered."""
    taken = set(header)
    names: dict[str, None] = {}
    for position, written in enumerate(header, 1):
        name = stem = written or f"column_{position}"
        copy = 1
        while name in names or (name != written and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)
