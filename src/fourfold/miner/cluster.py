"""Running a search on a Dask cluster, in the same pieces that threads run."""

from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass
from time import monotonic
from typing import Any
from uuid import uuid4

from fourfold.errors import ClusterError
from fourfold.jit import Records
from fourfold.miner.harvest import Harvest
from fourfold.miner.jobs import Search
from fourfold.miner.pieces import Chunk, Piece
from fourfold.miner.progress import Watch
from fourfold.miner.walk import Walk

try:
    import distributed
except ImportError:
    raise ClusterError(
        "Running on a cluster needs Dask. Install fourfold's `cluster` extra, here and on every worker: "
        '`pip install ".[cluster]"` in its source folder, or `pip install distributed`.'
    ) from None

_CONNECT_SECONDS, _WORKER_SECONDS = 4, 10
# Tasks are brief while workers wait for pieces, and never so long that stopping takes time.
_BRIEF_SECONDS, _TASK_SECONDS = 0.02, 0.5
_TASK_RULES = 1_000_000


class _Holder(distributed.WorkerPlugin):  # type: ignore[misc]
    """The scheduler sends a plugin to each worker once, also to those that join or restart later."""

    def __init__(self, search: Search) -> None:
        self.search = search


@dataclass(frozen=True)
class _Outcome:
    chunks: list[Chunk]
    rest: list[Piece]
    verified: int


def _work(name: str, piece: Piece, bar: Records, splits: int) -> _Outcome:
    started = monotonic()
    walk = Walk(distributed.get_worker().plugins[name].search)
    walk.begin(piece)
    chunks, rules, seconds = [], 0, 0.0
    while not walk.done:
        if chunk := walk.advance(bar):
            chunks.append(chunk)
            rules += len(chunk)
        # The first step lays out the piece's bit strings, which on tall data takes a while to pay off.
        seconds = seconds or (_BRIEF_SECONDS if splits else max(_TASK_SECONDS, 8 * (monotonic() - started)))
        if monotonic() > started + seconds or rules > _TASK_RULES:
            break
    given = [part for _ in range(splits) if (part := walk.split())]
    return _Outcome(chunks, given if walk.done else [walk.rest(), *given], walk.verified)


def run_on_cluster(search: Search, harvest: Harvest, watch: Watch, scheduler: Any) -> tuple[int, int]:
    """Returns the number of pieces and of worker threads."""
    name = f"fourfold-{uuid4().hex}"
    with ExitStack() as cleanup:
        client = scheduler
        if not isinstance(client, distributed.Client):
            client = cleanup.enter_context(_connect(scheduler))
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            client.register_plugin(_Holder(search), name=name)
            cleanup.callback(_release, client, name)
            return _coordinate(client, name, search, harvest, watch)
        except Exception as error:
            raise ClusterError(
                f"The cluster could not run the search: {str(error) or type(error).__name__}. Check that its "
                "scheduler and workers are running, with the same version of fourfold as here."
            ) from error


def _connect(address: Any) -> Any:
    try:
        return distributed.Client(str(address), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Check the address that `dask scheduler` printed, "
            "such as tcp://127.0.0.1:8786, or leave the scheduler out to run on this machine."
        ) from error


def _release(client: Any, name: str) -> None:
    if client.status == "running":
        client.unregister_worker_plugin(name)


def _coordinate(client: Any, name: str, search: Search, harvest: Harvest, watch: Watch) -> tuple[int, int]:
    waiting = deque([Piece(search.jobs)])
    running: dict[Any, Piece] = {}
    pieces = threads = 0
    counted = float("-inf")
    try:
        while (waiting or running) and not harvest.stopped_by:
            if monotonic() > counted + 1:
                threads, counted = max(sum(client.nthreads().values()), 1), monotonic()
            # With two tasks for each thread, none waits for the round trip.
            shortage = max(2 * threads - len(waiting) - len(running), 0)
            while waiting and len(running) < 2 * threads:
                piece = waiting.popleft()
                running[client.submit(_work, name, piece, harvest.bar, min(shortage, 4), pure=False)] = piece
                shortage -= min(shortage, 4)
                pieces += 1
            finished = _wait(list(running))
            for future, outcome in zip(finished, client.gather(finished), strict=True):
                del running[future]
                waiting.extend(outcome.rest)
                harvest.verified += outcome.verified
                for chunk in outcome.chunks:
                    harvest.add(chunk)
            watch.look(lambda: [*waiting, *running.values()])
    finally:
        if running and client.status == "running":
            client.cancel(list(running))
    return pieces, threads


def _wait(futures: list[Any]) -> list[Any]:
    try:
        return list(distributed.wait(futures, timeout=0.1, return_when="FIRST_COMPLETED").done)
    except TimeoutError:
        return []
