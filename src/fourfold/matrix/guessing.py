"""How to read a column of text: its gaps, and then its quantities or its categories."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from fourfold.formats import counted
from fourfold.language.ranges import quantity
from fourfold.matrix.quantities import Quantities, UsualDecimal
from fourfold.matrix.readings import Doubt, Reading, as_texts
from fourfold.matrix.tallies import Values
from fourfold.matrix.texts import GAP_MARKS, QUANTITY_GAP_MARKS, fold, tidy
from fourfold.study.model import Data

_IS_GENOTYPE = re.compile(r"(?i)([a-z])/?\1").fullmatch  # AA, Aa and aa differ.


def read_text(
    name: str, cells: Mapping[str, int], dtype: pl.DataType, settings: Data, usual_decimal: UsualDecimal
) -> Reading:
    """`cells` has the number of rows for each distinct cell, as it is written."""
    counts: dict[str, int] = {}
    for cell, rows in cells.items():
        text = tidy(cell)
        counts[text] = counts.get(text, 0) + rows
    kind, named_gaps = settings.kinds.get(name), {"", *map(tidy, settings.na)}
    if settings.na and kind != "verbatim":
        folded = set(map(fold, settings.na)) - {""}
        named_gaps |= {text for text in counts if fold(text) in folded}
    guess: Doubt | str | None = None
    if kind in ("number", "date") or (kind is None and not isinstance(dtype, pl.Enum)):
        gaps = named_gaps | QUANTITY_GAP_MARKS
        found = Quantities(name, _known(counts, gaps), gaps, settings, usual_decimal).guess()
        if isinstance(found, Reading):
            return _with_notes(found, _gap_notes(counts, gaps - named_gaps))
        guess = found
    gaps = named_gaps if kind == "verbatim" or isinstance(dtype, pl.Enum) else named_gaps | GAP_MARKS
    reading = _categories(_known(counts, gaps), gaps, dtype, merge=kind != "verbatim")
    if isinstance(guess, Doubt):
        return replace(reading, doubt=guess)
    return _with_notes(reading, _gap_notes(counts, gaps - named_gaps) + ([guess] if guess else []))


def guesses_would_lose(listed: Iterable[object]) -> bool:
    """Whether one of the values that a user lists looks like a gap, or two look like the same."""
    texts = {tidy(value) for value in listed if isinstance(value, str)}
    meanings = {fold(text) if (number := quantity(text)) is None else number for text in texts}
    return len(meanings) < len(texts) or not texts.isdisjoint(GAP_MARKS)


def _known(counts: dict[str, int], gaps: set[str]) -> dict[str, int]:
    if counts.keys().isdisjoint(gaps):
        return counts
    return {text: rows for text, rows in counts.items() if text not in gaps}


def _gap_notes(counts: dict[str, int], marks: set[str]) -> list[str]:
    return [f"{mark!r} is a gap ({counted(counts[mark], 'row')})" for mark in sorted(counts.keys() & marks)]


def _with_notes(reading: Reading, notes: list[str]) -> Reading:
    return replace(reading, notes=(*notes, *reading.notes)) if notes else reading


def _categories(counts: dict[str, int], gaps: set[str], dtype: pl.DataType, merge: bool) -> Reading:
    declared = map(tidy, dtype.categories) if isinstance(dtype, pl.Enum) else ()
    order = tuple(dict.fromkeys(text for text in declared if text not in gaps))
    merge = merge and not order
    usual = _usual_spellings(counts) if merge else {}
    notes = tuple(f"{text!r} is read as {spelling!r}" for text, spelling in usual.items())
    if len(notes) > 3:
        notes = (*notes[:2], f"{len(notes) - 2:,} more spellings are merged")
    boolean = merge and bool(counts) and all(text.lower() in ("true", "false") for text in counts)
    meaning = ({text: text.lower() for text in counts} if boolean else usual) | dict.fromkeys(gaps)

    def convert(raw: pl.Series) -> Values:
        texts = [tidy(text or "") for text in as_texts(raw)]
        return np.array(list(map(meaning.get, texts, texts)), object)

    return Reading("boolean" if boolean else "text", convert, order, notes)


def _usual_spellings(counts: dict[str, int]) -> dict[str, str]:
    """For each text that differs from a more frequent one only in what `fold` drops, that one."""
    if len(set(map(fold, counts))) == len(counts):
        return {}
    commonest: dict[str, str] = {}
    texts = [text for text in counts if not _IS_GENOTYPE(text)]
    by_frequency = sorted(texts, key=lambda text: (counts[text], -len(text), text), reverse=True)
    return {text: usual for text in by_frequency if (usual := commonest.setdefault(fold(text), text)) != text}
