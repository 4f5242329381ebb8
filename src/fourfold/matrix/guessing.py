"""What a column of text holds: numbers, dates, truth values or categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.dates import parse_dates
from fourfold.matrix.numerals import Decimal, are_codes, parse_numbers, units
from fourfold.matrix.readings import Doubt, Kind, Reading, as_texts, numbers_among, without
from fourfold.matrix.tallies import Values
from fourfold.study.model import Data

GAP_MARKS = frozenset({"NA", "N/A", "n/a", "N/a", "?", "NaN", "nan", "#N/A", "NULL", "<NA>"})
_GAP_MARKS_AMONG_NUMBERS = frozenset({".", "na", "Na", "n.a.", "null", "NaT"})
_STARTS_AS_NUMBER = re.compile(r"[-+−]?[$€£¥]?\s?[.,]?[0-9]").match
_HAS_DATE_SHAPE = re.compile(
    r"[0-9][-/.] ?[0-9]+[-/.] ?[0-9]|[0-9].*[A-Za-z]{3}.*[0-9]{2}|[A-Za-z.] [0-9].* [0-9]{2}"
).search

Parser = Callable[[pl.Series], pl.Series]


def tidy(text: str) -> str:
    """Without spaces around it, and with one spelling for each accented letter."""
    return (
        text.strip() if text.isascii() else unicodedata.normalize("NFC", text).strip().strip("\u200b\ufeff")
    )


def show(values: Iterable[object], most: int = 5) -> str:
    listed = [repr(value if len(str(value)) <= 40 else f"{str(value)[:40]}…") for value in values]
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


@dataclass(frozen=True)
class TextColumn:
    name: str
    counts: dict[str, int]
    """The rows of each distinct cell, as it is written."""
    dtype: pl.DataType
    settings: Data
    usual_decimal: Callable[[str], Decimal | None]
    """The table's decimal mark, given a number that could have either."""

    def reading(self) -> Reading:
        kind = self.settings.kinds.get(self.name)
        gaps = {"", *map(tidy, self.settings.na), *(() if kind == "verbatim" else GAP_MARKS)}
        counts: Counter[str] = Counter()
        for text, rows in self.counts.items():
            counts[tidy(text)] += rows
        marks = {text: counts.pop(text) for text in sorted(gaps & counts.keys())}
        if kind in ("number", "date") or (kind is None and self.dtype == pl.String):
            quantities = self._quantities(counts, gaps, kind)
        else:
            quantities = None
        reading = quantities or self._categories(counts, gaps)
        notes = [f"{text!r} is a gap ({_rows(rows)})" for text, rows in marks.items() if text in GAP_MARKS]
        return replace(reading, notes=(*notes, *reading.notes)) if notes else reading

    def _categories(self, counts: Counter[str], gaps: set[str]) -> Reading:
        order = tuple(map(tidy, self.dtype.categories)) if isinstance(self.dtype, pl.Enum) else ()
        exact = order or self.settings.kinds.get(self.name) == "verbatim"
        spelling = {} if exact else _usual_spellings(counts)
        notes = tuple(f"{other!r} is read as {usual!r}" for other, usual in spelling.items())
        notes = notes if len(notes) <= 3 else (*notes[:2], f"{len(notes) - 2:,} more spellings are merged")
        boolean = not exact and 0 < len(counts) < 9 and {text.lower() for text in counts} <= {"true", "false"}
        if boolean:
            spelling = {text: text.lower() for text in counts}
        meaning = spelling | dict.fromkeys(gaps)

        def convert(raw: pl.Series) -> Values:
            texts = [tidy(text or "") for text in as_texts(raw)]
            return np.array([meaning.get(text, text) for text in texts], object)

        order = tuple(dict.fromkeys(text for text in order if text not in gaps))
        return Reading("boolean" if boolean else "text", convert, order, notes)

    def _quantities(self, counts: Counter[str], gaps: set[str], kind: str | None) -> Reading | None:
        """Numbers or dates, or a doubt if the column is nearly that. None if it is plainly text."""
        marks = sorted(_GAP_MARKS_AMONG_NUMBERS & counts.keys())
        known = {text: rows for text, rows in counts.items() if text not in marks} if marks else counts
        sample = list(known)[:: len(known) // 200 + 1]
        found = None
        if kind == "number" or (kind is None and any(map(_STARTS_AS_NUMBER, sample))):
            found = self._numbers(known, gaps | set(marks), forced=kind is not None)
        if not found and (kind == "date" or (kind is None and any(map(_HAS_DATE_SHAPE, sample)))):
            found = self._dates(known, gaps | set(marks), forced=kind is not None)
        if isinstance(found, Doubt):
            return replace(self._categories(counts, gaps), doubt=found)
        if isinstance(found, str):
            categories = self._categories(counts, gaps)
            return replace(categories, notes=(found, *categories.notes))
        if found and marks:
            notes = (f"{text!r} is a gap ({_rows(counts[text])})" for text in marks)
            return replace(found, notes=(*notes, *found.notes))
        return found

    def _numbers(self, counts: dict[str, int], gaps: set[str], forced: bool) -> Reading | Doubt | str | None:
        texts = pl.Series(list(counts), dtype=pl.String)
        decimal = self.settings.decimal or self._decimal(texts)
        numbers = parse_numbers(texts, decimal or ".")
        if numbers.has_nulls():
            return self._words(counts, numbers, "number", forced)
        if decimal is None:
            value = texts.filter(texts.str.contains("[.,]"))[0]
            return Doubt(value, "may have a decimal mark or a thousands mark", 'Set `decimal` to "." or ",".')
        if not forced and (codes := are_codes(texts)).any():
            return f"codes such as {texts.filter(codes).min()!r} are kept as text"
        if len(signs := units(texts)) > 1:
            value = next(text for text in counts if signs[1] in text)
            return Doubt(value, f"has another unit than {signs[0]!r}", "Write them in one unit.")
        notes = [f"the unit {sign!r} is left off" for sign in signs]
        if not self.settings.decimal and texts.str.contains(",", literal=True).any():
            notes.append("the comma is the decimal mark" if decimal == "," else "the comma groups thousands")
        elif not self.settings.decimal and decimal == ",":
            notes.append("the point groups thousands")
        return self._parsed("number", lambda cells: parse_numbers(cells, decimal), gaps, notes)

    def _decimal(self, texts: pl.Series) -> Decimal | None:
        if not texts.str.contains("[.,]").any():
            return "."
        point, comma = parse_numbers(texts, "."), parse_numbers(texts, ",")
        if point.null_count() != comma.null_count():
            return "." if point.null_count() < comma.null_count() else ","
        return self.usual_decimal(texts.filter(texts.str.contains("[.,]"))[0])

    def _dates(self, counts: dict[str, int], gaps: set[str], forced: bool) -> Reading | Doubt | str | None:
        texts = pl.Series(list(counts), dtype=pl.String)
        day_first, notes = self.settings.day_first, []
        days = parse_dates(texts, day_first is not False)
        if day_first is None and not days.equals(other := parse_dates(texts, day_first=False)):
            differing = texts.filter(days.ne_missing(other))[0]
            day_first = days.null_count() <= other.null_count()
            if days.null_count() == other.null_count() == 0 and not re.match(r"\d+\.", differing):
                mend = "Set `day_first` to true or false."
                return Doubt(differing, "may have the day or the month first", mend)
            days = days if day_first else other
            notes.append(f"dates such as {differing!r} have the {'day' if day_first else 'month'} first")
        if days.has_nulls():
            return self._words(counts, days, "date", forced)
        if not any(re.search("[0-9]{4}", text) for text in counts):
            notes.append("two-digit years are read as 1930 to 2029")
        return self._parsed("date", lambda cells: parse_dates(cells, day_first is not False), gaps, notes)

    def _words(
        self, counts: dict[str, int], parsed: pl.Series, kind: Kind, forced: bool
    ) -> Doubt | str | None:
        """A doubt about the cells that did not parse, if they are few among many that did."""
        words = [text for text, failed in zip(counts, parsed.is_null().to_list(), strict=True) if failed]
        mostly_words = 2 * sum(counts[word] for word in words) > sum(counts.values())
        if not forced and (2 * len(words) > len(counts) or (mostly_words and len(counts) <= 12)):
            return None
        others = f" (nor {'is' if len(words) == 2 else 'are'} {show(words[1:])})" if words[1:] else ""
        mend = (
            f"If that is a gap, add it to `na` (--na {words[0]!r}). "
            f'If the column is text, set `kinds = {{ "{self.name}" = "text" }}`.'
        )
        return Doubt(words[0], f"is not a {kind}{others}, unlike the rest of the column", mend)

    def _parsed(self, kind: Kind, parse: Parser, gaps: set[str], notes: list[str]) -> Reading:
        name, gap_numbers = self.name, numbers_among(self.settings.na) if kind == "number" else []

        def convert(raw: pl.Series) -> Values:
            texts = raw.cast(pl.String).str.strip_chars()
            values = parse(texts)
            if values.null_count() > texts.null_count() or self.settings.na:
                is_gap = texts.is_in(list(gaps)).fill_null(True)
                if len(words := texts.filter(values.is_null() & ~is_gap)):
                    raise DataError(f"Column {name!r} holds {words[0]!r} among {kind}s. Add gaps to `na`.")
                values = values.set(is_gap, None)
            return without(values.to_numpy(), gap_numbers)

        return Reading(kind, convert, notes=tuple(notes))


def _usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """For each text that differs from a more frequent one only in case or spacing, that one."""
    usual: dict[str, str] = {}
    merged = {}
    for text in sorted(counts, key=lambda text: (counts[text], text), reverse=True):
        if (first := usual.setdefault(fold(text), text)) != text:
            merged[text] = first
    return merged


def fold(text: str) -> str:
    return " ".join(text.casefold().split())


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
