"""Printing that is safe with any text, on a terminal of any width and encoding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fourfold.notices import inert

_WIDEST = 120
_GAP = 2
# A column of prose may be wrapped to this width before its table is given up.
_NARROWEST_PROSE = 22


def show(view: RenderableType) -> None:
    """Print to standard output. A character that it cannot encode is spelt out as an escape."""
    console = Console(force_jupyter=False)
    print(_laid_out(view, console).encode(console.encoding, "backslashreplace").decode(console.encoding))


def as_text(view: RenderableType) -> str:
    """What `show` would print, without styles."""
    return _laid_out(view, Console(force_jupyter=False, color_system=None))


def _laid_out(view: RenderableType, console: Console) -> str:
    with console.capture() as captured:
        console.print(view, width=min(console.width, _WIDEST))
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def text(words: str, style: str = "") -> Text:
    """Words that are never read as markup or control codes."""
    return Text(inert(words), style, overflow="fold")


def paragraphs(*blocks: Iterable[RenderableType]) -> Group:
    """The blocks that have any lines, with an empty line between them."""
    spaced = [line for block in blocks if (lines := list(block)) for line in (Text(), *lines)]
    return Group(*spaced[1:])


def listing(entries: Iterable[tuple[str, RenderableType]]) -> Table:
    """Entries that hang from their labels."""
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for label, entry in entries:
        table.add_row(text(label, "bold"), entry)
    return table


@dataclass(frozen=True)
class Grid:
    """A table, which becomes a list of labelled values where the terminal is too narrow for it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    """For each column, "<" for words or ">" for numbers."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        widths = [
            max(cell_len(inert(cell)) for cell in cells)
            for cells in zip(self.header, *self.rows, strict=True)
        ]
        least = [w if a == ">" else min(w, _NARROWEST_PROSE) for w, a in zip(widths, self.align, strict=True)]
        fits = sum(least) + _GAP * (len(least) - 1) <= options.max_width
        yield self._table() if fits else Group(*map(self._stacked, self.rows))

    def _table(self) -> Table:
        table = Table(box=None, pad_edge=False, padding=(0, _GAP // 2), header_style="bold")
        for title, align in zip(self.header, self.align, strict=True):
            table.add_column(text(title), justify="right" if align == ">" else "left", no_wrap=align == ">")
        for row in self.rows:
            table.add_row(*map(text, row))
        return table

    def _stacked(self, row: Sequence[str]) -> Group:
        values = [
            text(f"{title}: {cell}") for title, cell in zip(self.header[1:], row[1:], strict=True) if cell
        ]
        return Group(text(row[0], "bold"), Padding.indent(Group(*values), _GAP))
