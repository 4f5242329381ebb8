"""Cedents from the text that `Cedents.text` gives, parsing each distinct literal once."""

import numpy as np
import polars as pl

from fourfold.errors import DataError
from fourfold.language.attributes import Vocabulary
from fourfold.language.syntax import Literal
from fourfold.rules.cedents import Cedents, code_type
from fourfold.rules.grouping import group_rows

# A literal with any bracket of its clause, and the connective after it. Quotes hide connectives.
_PIECE = r'(?:"(?:[^"\\]|\\.)*"|[^"&|])+[&|]?'


def read_cedents(texts: pl.Series, vocabulary: Vocabulary) -> Cedents:
    distinct, inverse = _numbered(texts.cast(pl.String).fill_null(""))
    split = distinct.str.extract_all(_PIECE)
    lengths = split.list.len().to_numpy()
    filled = np.arange(lengths.max(initial=0)) < lengths[:, None]
    pieces, piece = _numbered(split.explode().drop_nulls())

    ends_with_or = np.zeros(filled.shape, bool)
    ends_with_or[filled] = pieces.str.ends_with("|").to_numpy()[piece]
    joined = np.roll(ends_with_or, 1, axis=1)
    clause = (np.cumsum(~joined, axis=1, dtype=np.int16) * (joined | ends_with_or))[filled]

    names, name = _numbered(pieces.str.strip_chars(" &|").str.strip_prefix("(").str.replace(r"\)\)$", ")"))
    parsed = [_literal(text, vocabulary) for text in names]
    first, code = group_rows(np.column_stack([name[piece], clause]))
    codes = np.full(filled.shape, -1, code_type(len(first)))
    codes[filled] = code
    literals = tuple(parsed[index] for index in name[piece[first]])
    return Cedents(literals, clause[first].astype(np.int32), codes[inverse])


def _numbered(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct texts, and the position of each text among them."""
    distinct = texts.unique(maintain_order=True)
    return distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy()


def _literal(text: str, vocabulary: Vocabulary) -> Literal:
    from fourfold.language.parsing import parse_cedent

    literals = list(parse_cedent(text, vocabulary))
    if len(literals) != 1:
        raise DataError(f"{text!r} is not a literal as fourfold prints it. Use Rules.from_text instead.")
    return literals[0]
