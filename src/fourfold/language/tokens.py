"""Cuts a text into terms, relations and symbols, and points at them in errors."""

import re
from collections.abc import Iterator

from fourfold.errors import TextError
from fourfold.language.formulas import Relation
from fourfold.language.quoting import KEYWORDS

MAX_CHARACTERS = 100_000

Token = re.Match[str]
"""A term, which has the groups `name` and perhaps `coefficient`; a `relation`; or a symbol."""

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LETTER = r'[^\s()&|~,/"=<>∧∨¬↑↓→⇒≈]'
_WORD = rf"(?!(?:{'|'.join(KEYWORDS)})(?!{_LETTER})){_LETTER}++"
_TOKEN = re.compile(
    rf"""(?P<relation> ↑[↑↓] | [↑→][-+−]
        | (?:raises|lowers|determines|affects|independent\s+of)(?!{_LETTER}))
    | (?P<name> {_QUOTED} | {_WORD}(?:[ ]+{_WORD})*+)
        (?:\s*+\( (?P<coefficient> (?:{_QUOTED}|[^()"]++)*+) \))?
    | => | \w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
_VALUE = re.compile(rf'\s*+({_QUOTED}|[^,"\s]++(?:\s++[^,"\s]++)*+)\s*+(,|\Z)', re.DOTALL)

_SYMBOLS = {"=>": "⇒", "≈": "⇒", "∧": "&", "∨": "|", "¬": "~"} | {symbol: symbol for symbol in "⇒&|~/()"}
_RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(["raises", "↑↑", "↑+", "→+"], "raises"),
    **dict.fromkeys(["lowers", "↑↓", "↑-", "↑−", "→-", "→−"], "lowers"),
    "determines": "determines",
    "affects": "affects",
    "independent": "independent of",
}


def scan(text: str) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise TextError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    return list(_TOKEN.finditer(text))


def shape_of(tokens: list[Token]) -> str:
    """One character for each token: x for a term, ↑ for a relation, the symbol itself, or ? for a stray."""
    return "".join(["x" if t["name"] else "↑" if t["relation"] else _SYMBOLS.get(t[0], "?") for t in tokens])


def relation_of(token: Token) -> Relation:
    return _RELATIONS[token[0].split()[0]]


def values_in(term: Token) -> Iterator[re.Match[str]]:
    """The categories and ranges that a term lists, each as group 1 of a match."""
    position, end = term.span("coefficient")
    while value := _VALUE.match(term.string, position, end):
        yield value
        if not value[2]:
            return
        position = value.end()
    message = "Expected a category here. Put one that holds a comma, bracket or quote in double quotes."
    raise marked(message, term.string, position, end)


def marked(message: object, text: str, start: int, end: int) -> TextError:
    """An error that shows the text, with the fault underlined."""
    from rich.cells import cell_len

    text = "".join(letter if letter.isprintable() else " " for letter in text)
    end = min(end, start + 60)
    before = text[:start] if start <= 40 else "…" + text[start - 39 : start]
    after = text[end:] if len(text) <= end + 40 else text[end : end + 39] + "…"
    underline = " " * cell_len(before) + "^" * max(1, cell_len(text[start:end]))
    return TextError(f"{message}\n  {before}{text[start:end]}{after}\n  {underline}")
