"""Small things done to the text of cells and names."""

import re
import unicodedata
from collections.abc import Iterable

_DIGITS = re.compile("[0-9]+")


def tidy(text: str) -> str:
    """Without spaces around it, and with one spelling for each accented letter."""
    if text.isascii():
        return text.strip().rstrip("\0")
    return unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", "")).strip()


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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
