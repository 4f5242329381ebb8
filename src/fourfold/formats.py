"""Numbers and lists as people read them."""

from collections.abc import Iterable
from math import floor, isinf, log10
from typing import SupportsFloat

CATEGORIES_SHOWN = 15

_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def roughly(count: int) -> str:
    """A count that may have hundreds of digits."""
    if count >= 10**15:
        digits = str(count)
        return f"{digits[0]}.{digits[1]}e{len(digits) - 1}"
    return next((f"{count / size:.1f} {name}" for size, name in _SCALES if count >= size), f"{count:,}")


def to_digits(number: SupportsFloat, digits: int) -> float:
    """Rounded to so many significant digits."""
    return float(f"{float(number):.{digits}g}")


def share(part: float, whole: float) -> str:
    """A percentage with two digits of the rarer outcome, so 0% and 100% mean just that."""
    if not whole:
        return "-"
    percent = 100 * part / whole
    rarer = to_digits(min(percent, 100 - percent), 2)
    return f"{percent:.{max(1 - floor(log10(rarer)), 0) if rarer > 0 else 0}f}%"


def decimal(value: float | None) -> str:
    if value is None:
        return "-"
    if isinf(value):
        return "infinite"
    if 0 < value < 0.1:
        return f"{value:.2g}"
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def odds(ratio: float, interval: tuple[float, float]) -> str:
    return f"{decimal(ratio)} ({decimal(interval[0])} to {decimal(interval[1])})"


def p_value(p: float) -> str:
    return "<1e-99" if p < 1e-99 else f"{p:.1e}" if p < 0.001 else f"{p:.2g}"


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def tally(names: Iterable[str], rows: Iterable[int], most: int | None = CATEGORIES_SHOWN) -> str:
    """Categories, each with its rows in brackets."""
    entries = [f"{name} ({count:,})" for name, count in zip(names, rows, strict=True)]
    shown = entries[:most]
    return ", ".join(shown) + (f" and {len(entries) - len(shown):,} more" if shown != entries else "")
