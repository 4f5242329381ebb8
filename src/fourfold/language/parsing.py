"""From text to rules, cedents and knowledge formulas. The text is only ever read, never run."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_

import lark

from fourfold.errors import TextError, suggest
from fourfold.language.attributes import Attribute, Vocabulary
from fourfold.language.categories import category_mask, coefficient_text, positive_category
from fourfold.language.formulas import Formula, Relation
from fourfold.language.grammar import Kind, Node, parse
from fourfold.language.quoting import quote_name, unquote
from fourfold.language.ranges import Range, quantity
from fourfold.language.syntax import Cedent, Literal, Rule
from fourfold.language.tokens import Token, marked, relation_of, scan, shape_of, values_in

MAX_NESTING = 100


def parse_rule(text: str, vocabulary: Vocabulary) -> Rule:
    reader = _Reader(scan(text), vocabulary)
    return Rule(*map(reader.cedent, parse(text, reader.tokens, "rule")))


def parse_cedent(text: str, vocabulary: Vocabulary) -> Cedent:
    reader = _Reader(scan(text), vocabulary)
    return reader.cedent(parse(text, reader.tokens, "cedent")[0])


def parse_formula(text: str, vocabulary: Vocabulary) -> Formula:
    reader = _Reader(scan(text), vocabulary)
    cause, link, effect = parse(text, reader.tokens, "formula")
    relation = relation_of(reader.token(link))
    formula = Formula(reader.side(cause, relation), relation, reader.side(effect, relation))
    if shared := [name for name in _names(formula.cause) if name in _names(formula.effect)]:
        raise marked(f"{quote_name(shared[0])} stands on both sides. Keep it on one.", text, 0, len(text))
    return formula


def mentions(text: str, kind: Kind | None = None) -> dict[str, list[str]]:
    """The attributes that a text names, each with the numbers or dates at which its ranges end."""
    return {
        name: list(dict.fromkeys(end for span in spans for end in span.ends))
        for name, spans in mentioned_ranges(text, kind).items()
    }


def mentioned_ranges(text: str, kind: Kind | None = None) -> dict[str, list[Range]]:
    """The attributes that a text names, with their ranges of numbers or dates. Checks the syntax."""
    tokens = scan(text)
    shape = shape_of(tokens)
    parse(text, tokens, kind or ("formula" if "↑" in shape else "rule" if "⇒" in shape else "cedent"))
    ranges: dict[str, list[Range]] = {}
    for name, spans in (_mentioned_in(token[0]) for token in tokens if token["name"]):
        ranges.setdefault(name, []).extend(spans)
    return ranges


@lru_cache(maxsize=4096)
def _mentioned_in(term_text: str) -> tuple[str, list[Range]]:
    (term,) = scan(term_text)
    values = [] if term["coefficient"] is None else values_in(term)
    spans = filter(None, (Range.read(unquote(value[1])) for value in values))
    return unquote(term["name"]), [span for span in spans if None not in map(quantity, span.ends)]


def _names(side: Attribute | Cedent) -> list[str]:
    return [side.name] if isinstance(side, Attribute) else side.attributes


@dataclass(frozen=True, slots=True)
class _Reader:
    """Gives the parts of one parsed text their meaning."""

    tokens: list[Token]
    vocabulary: Vocabulary

    def token(self, leaf: Node) -> Token:
        assert isinstance(leaf, lark.Token)
        return self.tokens[leaf.start_pos or 0]

    def cedent(self, node: Node | None, depth: int = 0) -> Cedent:
        if node is None:
            return Cedent()
        if isinstance(node, lark.Token):
            return self.literal(self.token(node))
        if depth == MAX_NESTING:
            raise TextError(f"Brackets and negations may be nested at most {MAX_NESTING} deep.")
        parts = [self.cedent(child, depth + 1) for child in node.children]
        if node.data == "all_of":
            return Cedent(tuple([clause for part in parts for clause in part.clauses]))
        return reduce(or_, parts) if node.data == "any_of" else ~parts[0]

    def side(self, node: Node, relation: Relation) -> Attribute | Cedent:
        """A bare name is the whole attribute, except that what is raised or lowered must have a direction."""
        if not isinstance(node, lark.Token) or (term := self.token(node))["coefficient"] is not None:
            return self.cedent(node)
        attribute = self.attribute(term)
        if relation not in ("raises", "lowers"):
            return attribute
        if positive_category(attribute):
            return self.literal(term)
        if attribute.ordinal:
            return attribute
        message = (
            f"The categories of {quote_name(attribute.name)} have no order. {_ask_for_category(attribute)} "
            "Or give their order, with `--order` or as `order` under [attributes]."
        )
        raise marked(message, term.string, *term.span())

    def attribute(self, term: Token) -> Attribute:
        name = unquote(term["name"])
        if name in self.vocabulary:
            return self.vocabulary[name]
        mend = "Write ~ for not." if name.casefold().startswith("not ") else suggest(name, self.vocabulary)
        raise marked(f"There is no attribute {name!r}. {mend}", term.string, *term.span("name"))

    def literal(self, term: Token) -> Cedent:
        attribute = self.attribute(term)
        known = _literals_read(attribute)
        if (cedent := known.get(term["coefficient"])) is None:
            cedent = known[term["coefficient"]] = Cedent.of(Literal(attribute, _mask(attribute, term)))
        return cedent


@lru_cache(maxsize=1024)
def _literals_read(attribute: Attribute) -> dict[str | None, Cedent]:
    """An attribute's literals by their coefficient's text. Long lists of rules repeat a few of them."""
    return {}


def _mask(attribute: Attribute, term: Token) -> int:
    if term["coefficient"] is None:
        if positive := positive_category(attribute):
            return positive
        message = f"{quote_name(attribute.name)} is not a yes/no attribute. {_ask_for_category(attribute)}"
        raise marked(message, term.string, *term.span())
    mask = 0
    for value in values_in(term):
        try:
            mask |= category_mask(attribute, unquote(value[1]))
        except TextError as error:
            raise marked(error, term.string, *value.span(1)) from None
    return mask


def _ask_for_category(attribute: Attribute) -> str:
    last = (1 << len(attribute.categories)) >> 1
    return f"Name a category, as in {quote_name(attribute.name)}({coefficient_text(attribute, last)})."
