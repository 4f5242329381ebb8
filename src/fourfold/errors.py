"""The errors that fourfold raises for bad input. Each says what is wrong, where, and how to mend it."""

from collections.abc import Iterable
from difflib import get_close_matches


class FourfoldError(Exception):
    """The root of all errors that fourfold raises."""


class TextError(FourfoldError):
    """A rule or a knowledge formula cannot be read."""


class StudyError(FourfoldError):
    """A study or an argument is wrong, or does not fit the data."""


class DataError(FourfoldError):
    """A table or a saved run cannot be read or written."""


class ClusterError(FourfoldError):
    """A Dask cluster cannot be reached, or cannot run the search."""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(wrong.casefold(), folded, n=1):
        return f"Did you mean {folded[nearest[0]]!r}?"
    listed = [repr(choice) for choice in folded.values()]
    more = f" and {len(listed) - 12} more" if len(listed) > 12 else ""
    return f"Choose from {', '.join(listed[:12])}{more}."
