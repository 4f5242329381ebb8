"""Names and categories that need double quotes, inside which JSON's escapes apply."""

import json
import re

from fourfold.errors import TextError

KEYWORDS = ("raises", "lowers", "determines", "affects", "independent")

_PLAIN_NAME = re.compile(r"\w+([.-]\w+)*")
_PLAIN_CATEGORY = re.compile(r"-?\w+([ .:'-]\w+)*[%+]?")


def quote_name(name: str) -> str:
    """An attribute's name as it stands in a rule."""
    return name if _PLAIN_NAME.fullmatch(name) and name not in KEYWORDS else _quote(name)


def quote_category(category: str) -> str:
    """A category as it stands in a rule."""
    return category if _PLAIN_CATEGORY.fullmatch(category) else _quote(category)


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in quoted)


def unquote(text: str) -> str:
    if not text.startswith('"'):
        return text
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise TextError(r"Inside double quotes, write a backslash as \\ and a quote as \".") from None
