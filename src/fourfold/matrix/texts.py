"""Small things done to the text of cells and names."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_lowercase

_SPREADSHEET_ERRORS = {"#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}
_STATA_GAPS = {".", *(f".{letter}" for letter in ascii_lowercase)}

GAP_MARKS = {"NA", "N/A", "n/a", "N/a", "?", "NaN", "nan", "NULL", "<NA>", *_SPREADSHEET_ERRORS}
QUANTITY_GAP_MARKS = {"na", "Na", "n.a.", "null", "NaT", *_STATA_GAPS, *GAP_MARKS}
"""These could be categories, but are never numbers or dates."""

_DIGITS = re.compile("[0-9]+")
_NUMERAL = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*")


def is_numeral(text: str) -> bool:
    """A quick test for plain numbers, whatever their decimal mark."""
    return bool(_NUMERAL.fullmatch(text))


def tidy(text: str) -> str:
    """Without spaces around it, and with one spelling for each accented letter."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
    return text.rstrip("\0").strip()


def fold(text: str) -> str:
    """What is left of a text when case, spacing, letter width and a final point do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def natural(text: str) -> tuple[str, str]:
    """A key for alphabetical order, but with "b2" before "b10"."""
    return _DIGITS.sub(_padded, text.casefold()), text


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)


def show(texts: Iterable[str], most: int = 5) -> str:
    """The first few, quoted, for a message."""
    listed = [repr(text if len(text) <= 40 else f"{text[:40]}…") for text in texts]
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")
