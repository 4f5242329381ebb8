"""Finding the header among the first rows of a file or sheet, and naming the columns."""

import re
from collections.abc import Sequence

from fourfold.errors import DataError
from fourfold.matrix.texts import show, tidy
from fourfold.study.model import Data

HEAD_ROWS = 200

_IS_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*").fullmatch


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
