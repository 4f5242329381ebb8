"""Finding the header and the footer of a file or sheet, and naming the columns."""

import re
from collections.abc import Sequence

from fourfold.errors import DataError
from fourfold.matrix.texts import counted, show, tidy
from fourfold.study.model import Data

HEAD_ROWS = 200
TAIL_ROWS = 20

_IS_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*").fullmatch
_IS_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|celkem):?").fullmatch


def find_header(rows: Sequence[Sequence[str]], settings: Data, notes: list[str]) -> int:
    """The number of the header row, counting from 1, or 0 if there is none. Titles fill few cells."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        raise DataError("The table is empty: it has no header and no rows.")
    if settings.header_row is not None:
        if settings.header_row > len(rows):
            raise DataError(f"`header_row` is {settings.header_row}, but there are only {len(rows)} rows.")
        return settings.header_row
    usual = sorted(cells for cells in filled if cells)[-1 - sum(map(bool, filled)) // 10]
    header = next(i for i in range(len(rows)) if filled[i] and not _is_title(rows[i], filled[i:], usual))
    names = [cell.strip() for cell in rows[header] if cell.strip()]
    numbers = [name for name in names if _IS_NUMBER(name)]
    if len(numbers) == len(names) and names != [str(i) for i in range(len(names))]:
        raise DataError(
            f"Row {header + 1} should name the columns but holds only numbers: {show(names)}. "
            f"Set `header_row` to the row with the names, or to 0 if there is none."
        )
    if any(filled[:header]):
        notes.append(f"The header is row {header + 1}; the rows above it are passed over (`header_row`).")
    elif numbers:
        notes.append(f"Row {header + 1} is the header, though it holds {show(numbers)} (`header_row`).")
    return header + 1


def _is_title(row: Sequence[str], filled: list[int], usual: int) -> bool:
    if filled[0] >= usual or (filled[0] == usual - 1 and not row[0].strip()):  # an unnamed index
        return False
    return 2 * filled[0] <= usual or filled[1:2] == [0]


def find_footer(tail: Sequence[Sequence[str]], settings: Data, notes: list[str]) -> int:
    """How many of these last rows are not data: a row of totals, and remarks set off by an empty row."""
    if settings.footer_rows is not None:
        return min(settings.footer_rows, len(tail))
    rows = [[cell.strip() for cell in row if cell.strip()] for row in tail]
    end = last = max((i + 1 for i, row in enumerate(rows) if len(row) > 1), default=len(rows))
    if any(rows[end : end + 1]) or max(map(len, rows), default=0) < 3:
        end = len(rows)
    if end == last and rows and _is_total(rows[end - 1], rows[: end - 1]):
        end -= 1
    if not (footer := [row[0] for row in rows[end:] if row]):
        return 0
    notes.append(f"Left out as a footer: {counted(len(footer), 'row')}, {show(footer, 2)} (`footer_rows`).")
    return len(rows) - end


def _is_total(row: list[str], above: list[list[str]]) -> bool:
    named = len(row) > 1 and _IS_TOTAL(row[0]) and not any(row[0] in other for other in above)
    return bool(named) and all(map(_IS_NUMBER, row[1:]))


def header_names(rows: Sequence[Sequence[str]], header_row: int) -> list[str]:
    """The header's cells, tidied, or an empty name for each column if there is no header."""
    if not header_row:
        return [""] * next(len(row) for row in rows if any(row))
    return [" ".join(tidy(cell).splitlines()) for cell in rows[header_row - 1]]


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
