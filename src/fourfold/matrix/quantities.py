"""Whether a column of text holds numbers or dates, and how they are written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from fourfold.errors import DataError
from fourfold.matrix.dates import parse_dates
from fourfold.matrix.numerals import Decimal, codes_among, parse_numbers, units
from fourfold.matrix.readings import Doubt, Kind, Reading, without
from fourfold.matrix.tallies import FEW_VALUES, Values
from fourfold.matrix.texts import show
from fourfold.study.model import Data

UsualDecimal = Callable[[str], Decimal | None]
"""The table's decimal mark, given a number that could have either."""
Guess = Reading | Doubt | str | None
"""A reading, a doubt, the reason why the column is text after all, or None if it plainly is."""

_HAS_NUMBER_SHAPE = re.compile(r"[-+−(]?[$€£¥]?\s?[-.,]?[0-9][^a-df-zA-DF-Z]*").fullmatch
_HAS_DECIMAL_POINT = re.compile(r"-?[0-9]*\.([0-9]{1,2}|[0-9]{4,})").fullmatch
_HAS_DATE_SHAPE = re.compile(r"(?=.{6,45}$).*?[0-9]([-/.] ?[0-9]+[-/.] ?[0-9]|.*[A-Za-z, ].*[0-9]{2})").match


@dataclass(frozen=True)
class Quantities:
    name: str
    counts: dict[str, int]
    """The rows of each distinct text that is not a gap."""
    gaps: set[str]
    settings: Data
    usual_decimal: UsualDecimal

    def guess(self) -> Guess:
        if kind := self.settings.kinds.get(self.name):
            return self._numbers() if kind == "number" else self._dates()
        # A glance at a few values spares most columns of categories the parsers.
        sample = sorted(self.counts)[:: len(self.counts) // 200 + 1]
        numbers = self._numbers() if any(map(_HAS_NUMBER_SHAPE, sample)) else None
        return numbers or (self._dates() if any(map(_HAS_DATE_SHAPE, sample)) else None)

    @cached_property
    def _texts(self) -> pl.Series:
        return pl.Series(list(self.counts), dtype=pl.String)

    @property
    def _declared(self) -> bool:
        return self.name in self.settings.kinds

    def _numbers(self) -> Guess:
        marked = [text for text in self.counts if "." in text or "," in text]
        decimal = self.settings.decimal or self._decimal(marked)
        numbers = parse_numbers(self._texts, decimal or ".")
        if numbers.has_nulls():
            return self._strays(numbers, "number")
        if decimal is None:
            mend = 'Set `decimal` to "." or "," (--decimal).'
            return Doubt(marked[0], "may have a decimal mark or a thousands separator", mend)
        if not self._declared and (codes := codes_among(self.counts)):
            return f"codes such as {min(codes)!r} are kept as text"
        if len(signs := units(self.counts)) > 1:
            other = next(text for text in self.counts if signs[1] in text)
            return Doubt(other, f"has another unit than {signs[0]!r}", "Write all values in one unit.")
        notes = [f"the unit {sign!r} is left off" for sign in signs]
        if not self.settings.decimal and (decimal == "," or any("," in text for text in marked)) and marked:
            notes.append(f"the decimal mark is {decimal!r}")
        return self._reading("number", lambda texts: parse_numbers(texts, decimal), notes)

    def _decimal(self, marked: list[str]) -> Decimal | None:
        """The mark that makes more of these texts numbers."""
        if not marked or any(map(_HAS_DECIMAL_POINT, marked[:50])):
            return "."
        point, comma = (parse_numbers(pl.Series(marked), mark).null_count() for mark in (".", ","))
        return "." if point < comma else "," if comma < point else self.usual_decimal(marked[0])

    def _dates(self) -> Guess:
        day_first, notes = self.settings.day_first, []
        days = parse_dates(self._texts, day_first is not False)
        if day_first is None and not days.equals(swapped := parse_dates(self._texts, day_first=False)):
            example = self._texts.filter(days.ne_missing(swapped))[0]
            # Those who write dates with points put the day first.
            if not days.has_nulls() and not swapped.has_nulls() and not re.match(r"\d+\.", example):
                return Doubt(
                    example, "may have the day or the month first", "Set `day_first` to true or false."
                )
            day_first = days.null_count() <= swapped.null_count()
            days = days if day_first else swapped
            notes.append(f"dates such as {example!r} have the {'day' if day_first else 'month'} first")
        if days.has_nulls():
            return self._strays(days, "date")
        if not all(re.search("[0-9]{4}", text) for text in self.counts):
            notes.append("two-digit years are read as 1930 to 2029")
        return self._reading("date", lambda texts: parse_dates(texts, day_first is not False), notes)

    def _strays(self, parsed: pl.Series, kind: Kind) -> Guess:
        """What to make of a column in which some cells do not parse."""
        words = self._texts.filter(parsed.is_null()).to_list()
        rows, word_rows = sum(self.counts.values()), sum(map(self.counts.__getitem__, words))
        if not self._declared:
            if 2 * len(words) > len(self.counts) and 2 * word_rows > rows:
                return None
            if len(self.counts) <= min(FEW_VALUES, rows / 5) and 10 * word_rows >= rows:  # 0, 1, 2, "3+"
                return f"read as text because of {show(words)}; add gaps to `na`"
        others = f" (nor {'is' if len(words) == 2 else 'are'} {show(words[1:])})" if words[1:] else ""
        mend = (
            "If it is a gap, add it to `na` (--na). "
            f'If the column is text, set `kinds = {{ "{self.name}" = "text" }}`.'
        )
        return Doubt(words[0], f"is not a {kind}{others}, unlike the other values", mend)

    def _reading(self, kind: Kind, parse: Callable[[pl.Series], pl.Series], notes: list[str]) -> Reading:
        name, gaps, na = self.name, list(self.gaps), self.settings.na

        def convert(raw: pl.Series) -> Values:
            texts = raw.cast(pl.String)
            values = parse(texts)
            if values.null_count() > texts.null_count() or na:
                texts = texts.str.replace_all("[\u200b\ufeff]", "").str.strip_chars()
                texts = texts.set(texts.is_in(gaps), None)
                values = parse(texts)
                # The guess saw only the first `MOST_VALUES` distinct cells.
                if len(words := texts.filter(values.is_null()).drop_nulls()):
                    raise DataError(f"Column {name!r} holds {words[0]!r} among {kind}s. Add gaps to `na`.")
            return without(values.to_numpy(), na if kind == "number" else [])

        return Reading(kind, convert, notes=tuple(notes))
