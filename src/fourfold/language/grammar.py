"""The grammar. It reads the shape of a text, so that thousands of rules of one shape are parsed once."""

import typing
from difflib import get_close_matches
from functools import cache, lru_cache

import lark

from fourfold.errors import TextError
from fourfold.language.quoting import KEYWORDS
from fourfold.language.tokens import Token, marked, shape_of

Kind = typing.Literal["rule", "cedent", "formula"]
Node = lark.Tree[lark.Token] | lark.Token
"""A leaf's `start_pos` is the position of its token."""

_GRAMMAR = """
rule: [any_of] "⇒" [any_of] ["/" any_of]
cedent: [any_of]
formula: any_of RELATION any_of

?any_of: all_of ("|" all_of)*
?all_of: factor ("&" factor)*
?factor: TERM
       | "~" factor -> negation
       | "(" any_of ")"

TERM: "x"
RELATION: "↑"
"""

_EXAMPLES = {
    "rule": "A rule looks like `BMI(>=28) & Smoking(never, former) => Diabetes(yes) / Sex(male)`.",
    "cedent": "A cedent looks like `Age(40..<60) & (~Sport(yes) | Diet(poor))`.",
    "formula": "Knowledge looks like `BMI raises Diabetes(yes)`, "
    "with raises, lowers, determines, affects or independent of.",
}
_SYMBOL_FOR = {"and": "&", ",": "&", "or": "|", "-": "=>", "→": "=>"}
_RELATION_FOR = {word: word for word in KEYWORDS} | {
    "independent": "independent of",
    "increases": "raises",
    "causes": "raises",
    "decreases": "lowers",
    "reduces": "lowers",
    "influences": "affects",
}


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start=list(_EXAMPLES), parser="lalr", lexer="basic")


@lru_cache(maxsize=4096)
def _parse_shape(shape: str, kind: Kind) -> list[Node]:
    return _parser().parse(shape, kind).children


def parse(text: str, tokens: list[Token], kind: Kind) -> list[Node]:
    """The parts of a rule, cedent or formula, with None for those left out."""
    shape = shape_of(tokens)
    try:
        return _parse_shape(shape, kind)
    except lark.UnexpectedInput as error:
        at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        fault = len(shape) if at_end else error.pos_in_stream or 0
    raise _explain(text, tokens, fault, kind)


def _explain(text: str, tokens: list[Token], fault: int, kind: Kind) -> TextError:
    shape = shape_of(tokens)
    if kind == "formula" and "↑" not in shape and (misspelt := _misspelt_relation(text, tokens)):
        return misspelt
    span = tokens[fault].span() if fault < len(tokens) else (len(text), len(text))
    return marked(_complaint(tokens, shape, fault, kind), text, *span)


def _misspelt_relation(text: str, tokens: list[Token]) -> TextError | None:
    for token in tokens:
        for word in (token["name"] or "").split():
            if nearest := get_close_matches(word.casefold(), _RELATION_FOR, n=1, cutoff=0.7):
                start, relation = text.index(word, token.start()), _RELATION_FOR[nearest[0]]
                return marked(
                    f"Expected a relation. Did you mean {relation!r}?", text, start, start + len(word)
                )
    return None


def _complaint(tokens: list[Token], shape: str, fault: int, kind: Kind) -> str:
    found = tokens[fault][0].split()[0] if fault < len(tokens) else ""
    after_term = shape[:fault].endswith("x")
    if found == '"':
        return "This quote is not closed."
    if found == "(" and after_term and tokens[fault - 1]["coefficient"] is None:
        return "This bracket is not closed. Put a category that holds a bracket or quote in double quotes."
    if (
        found[:1] in ("<", ">", "=", "≥", "≤")
        and found != "=>"
        and after_term
        and "-" not in tokens[fault - 1][0]
    ):
        return "Put a category or range in brackets after its attribute, as in Sex(male) or BMI(>=28)."
    if symbol := _SYMBOL_FOR.get(found.casefold()):
        return f"Write {symbol} here. {_EXAMPLES[kind]}"
    if found == "/" and after_term and kind != "rule":
        return 'Put a name that holds a / in double quotes, as in "mg/dl".'
    if not found and shape.count("(") > shape.count(")"):
        return "A closing bracket is missing."
    return f"{'This was not expected here.' if found else 'Something is missing here.'} {_EXAMPLES[kind]}"
