"""The first few rules of a collection, for a terminal or a notebook."""

from html import escape
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from fourfold.formats import counted
from fourfold.notices import inert
from fourfold.rules.measures import MEASURES

if TYPE_CHECKING:
    from fourfold.rules.collection import Rules

SHOWN = 10


class _Line(NamedTuple):
    """Long texts come last, so that none is cut and the numbers stay aligned."""

    cells: list[str]
    rule: str
    notes: list[str]


def as_text(rules: "Rules", shown: int = SHOWN) -> str:
    lines = _lines(rules, shown) if len(rules) else []
    widths = [max(map(len, column)) for column in zip(*(line.cells for line in lines), strict=True)]
    printed = [_heading(rules, shown)]
    for line in lines:
        cells = "  ".join(map(str.rjust, line.cells, widths))
        printed += [f"{cells}  {line.rule}", *(f"{' ' * len(cells)}    {note}" for note in line.notes)]
    return "\n".join(printed)


def as_html(rules: "Rules") -> str:
    def row(tag: str, line: _Line) -> str:
        cells = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line.cells)
        notes = "".join(f"<br><small>{escape(note)}</small>" for note in line.notes)
        return f'<tr>{cells}<{tag} style="text-align: left">{escape(line.rule)}{notes}</{tag}></tr>'

    header, *lines = _lines(rules, SHOWN)
    body = "".join(row("td", line) for line in lines)
    # The classes stop a notebook from reading "$" in a category as the start of a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_heading(rules, SHOWN)}</caption>'
        f"<thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def _heading(rules: "Rules", shown: int) -> str:
    heading = f"{counted(len(rules), 'rule')} on {counted(rules.rows, 'row')}"
    if not rules.work.complete:
        heading += f", from a search left incomplete by {rules.work.stopped_by}"
    return heading + (f"; the first {shown:,}:" if len(rules) > shown else "")


def _lines(rules: "Rules", shown: int) -> list[_Line]:
    """A header and a line for each rule. Added columns of text become notes under the rule."""
    rules = rules.head(shown)
    tested = [name for name in MEASURES if name != "base" and getattr(rules.study.quantifier, name, None)]
    short = [
        c.name for c in rules.columns if c.name == "status" or c.dtype.is_numeric() or c.dtype == pl.Boolean
    ]
    long = [name for name in rules.columns.columns if name not in short]
    names = list(dict.fromkeys(["a", "b", "c", "d", "confidence", "lift", *tested, *short]))
    lines = [_Line(["", *map(inert, names)], "rule", [])]
    for index, row in enumerate(rules.select(*names, *long, "rule").iter_rows(named=True)):
        notes = [inert(f"{name}: {row[name]}") for name in long if row[name] is not None]
        lines.append(_Line([str(index), *(_cell(row[name]) for name in names)], row["rule"], notes))
    return lines


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    return "-" if value is None else inert(str(value))
