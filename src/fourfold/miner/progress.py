"""Keeping time during a search: its deadline, its progress bar, and a word if it will be long."""

from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic

from fourfold.miner.harvest import Harvest
from fourfold.miner.jobs import Search
from fourfold.miner.pieces import Piece
from fourfold.notices import notice

_QUIET_SECONDS, _REFRESH_SECONDS = 0.5, 0.1
_LONG_SECONDS = 120


class Watch(ExitStack):
    """The clock starts at the first look, so that compiling does not count."""

    def __init__(
        self, search: Search, harvest: Harvest, seconds: float | None, size: Callable[[], int] | None
    ) -> None:
        """`size` gives the number of relevant rules. Without it nothing is shown."""
        super().__init__()
        self._search, self._harvest, self._seconds, self._size = search, harvest, seconds, size
        self._started: float | None = None
        self._next_refresh = _QUIET_SECONDS
        self._show: Callable[[float], None] | None = None
        self._warned = False

    def look(self, left: Callable[[], list[Piece]]) -> None:
        self._started = self._started or monotonic()
        elapsed = monotonic() - self._started
        if self._seconds is not None and elapsed > self._seconds and not all(piece.empty for piece in left()):
            self._harvest.stopped_by = "max_seconds"
        if self._size is None or elapsed < self._next_refresh:
            return
        self._next_refresh = elapsed + _REFRESH_SECONDS
        self._show = self._show or self._open_bar(self._size())
        remaining = sum(piece.remaining(self._search.plan.longest) for piece in left())
        done = 1 - remaining / len(self._search.jobs)
        self._show(done)
        if elapsed > max(5, done * _LONG_SECONDS) and not (self._warned or self._seconds):
            self._warned = True
            notice(
                "This search looks set to take minutes or more. A higher base or shorter cedents would "
                "speed it up; max_seconds or Ctrl-C stops it."
            )

    def _open_bar(self, relevant: int) -> Callable[[float], None]:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        notice(f"Searching {relevant:,} relevant rules.")
        # In a notebook rich would ask for widgets, which may be absent. Text works there too.
        console = Console(stderr=True, force_jupyter=False, force_terminal=Console().is_jupyter or None)
        columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        bar = self.enter_context(
            Progress(
                *columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal
            )
        )
        task = bar.add_task("", total=1)
        return lambda done: bar.update(task, completed=done, refresh=True)
