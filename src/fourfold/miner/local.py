"""Running a search on this machine's cores."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from threading import Condition

from fourfold.miner.harvest import Harvest
from fourfold.miner.jobs import Search
from fourfold.miner.pieces import Piece
from fourfold.miner.progress import Watch
from fourfold.miner.walk import Walk


def run_on_threads(search: Search, harvest: Harvest, watch: Watch, threads: int) -> tuple[int, int]:
    """Returns the number of pieces and of workers."""
    # The caller's thread goes first and alone: it compiles, hears Ctrl-C, and ends tiny searches.
    first = Walk(search)
    first.begin(Piece(search.jobs))
    if not first.done:
        harvest.add(first.advance(harvest.bar))
    team = _Team(first, harvest, watch, threads)
    if not first.done:
        with ThreadPoolExecutor(threads) as pool:
            try:
                others = [pool.submit(team.work, number) for number in range(1, threads)]
                team.work(0)
            finally:
                team.dismiss()
        for other in others:
            other.result()
    harvest.verified += sum(walk.verified for walk in team.walks.values())
    return team.pieces, threads


class _Team:
    """Threads that split their own piece whenever another has run out of work."""

    def __init__(self, first: Walk, harvest: Harvest, watch: Watch, size: int) -> None:
        self.walks = {0: first}
        self._idle, self.pieces = 0, 1
        self._search, self._harvest, self._watch, self._size = first.search, harvest, watch, size
        self._spare: deque[Piece] = deque()
        self._changed = Condition()
        self._over = False

    def work(self, number: int) -> None:
        try:
            walk = self.walks.get(number) or self.walks.setdefault(number, Walk(self._search))
            while not (self._over or self._harvest.stopped_by):
                if walk.done:
                    self._wait_for_piece(walk, watching=number == 0)
                    continue
                self._harvest.add(walk.advance(self._harvest.bar))
                if self._idle > len(self._spare) and (piece := walk.split()):
                    with self._changed:
                        self._spare.append(piece)
                        self.pieces += 1
                        self._changed.notify()
                if number == 0:
                    self._watch.look(self._left)
        finally:
            self.dismiss()

    def dismiss(self) -> None:
        with self._changed:
            self._over = True
            self._changed.notify_all()

    def _wait_for_piece(self, walk: Walk, watching: bool) -> None:
        with self._changed:
            self._idle += 1
            while not (self._spare or self._over):
                if self._idle == self._size:
                    return self.dismiss()
                if not self._changed.wait(0.1) and watching:
                    self._watch.look(self._left)
            if self._over:
                return None
            self._idle -= 1
            piece = self._spare.popleft()
        return walk.begin(piece)

    def _left(self) -> list[Piece]:
        return [*self._spare.copy(), *(walk.outline() for walk in self.walks.copy().values())]
