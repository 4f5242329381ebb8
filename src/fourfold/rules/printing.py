"""The first few rules of a collection, for a terminal or a notebook."""

from html import escape
from typing import TYPE_CHECKING

from fourfold.rules.measures import MEASURES

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

SHOWN = 10


def as_text(rules: "Rules", shown: int = SHOWN) -> str:
    """The rule comes last on its line, so that it is never cut and the numbers stay aligned."""
    lines = _cells(rules, shown)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = ["  ".join([*map(str.rjust, line[:-1], widths), line[-1]]) for line in lines]
    return "\n".join([_heading(rules, shown), *(table if len(rules) else [])])


def as_html(rules: "Rules") -> str:
    def row(tag: str, line: list[str]) -> str:
        numbers = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line[:-1])
        return f'<tr>{numbers}<{tag} style="text-align: left">{escape(line[-1])}</{tag}></tr>'

    header, *lines = _cells(rules, SHOWN)
    body = "".join(row("td", line) for line in lines)
    # The classes stop a notebook from reading "$" in a category as the start of a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_heading(rules, SHOWN)}</caption>'
        f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def _heading(rules: "Rules", shown: int) -> str:
    heading = f"{len(rules):,} rule{'s' * (len(rules) != 1)} on {rules.rows:,} rows"
    if not rules.work.complete:
        heading += f", from a search left incomplete by {rules.work.stopped_by}"
    return heading + (f"; the first {shown:,}:" if len(rules) > shown else "")


def _cells(rules: "Rules", shown: int) -> list[list[str]]:
    tested = [name for name in MEASURES if name != "base" and getattr(rules.study.quantifier, name, None)]
    added = [name for name in ("status", "p_adjusted") if name in rules.columns]
    table = rules.head(shown).select("a", "b", "c", "d", "confidence", "lift", *tested, *added, "rule")
    lines = [[str(index), *map(_cell, row)] for index, row in enumerate(table.iter_rows())]
    return [["", *table.columns], *lines]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    return "-" if value is None else inert(str(value))


def inert(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
