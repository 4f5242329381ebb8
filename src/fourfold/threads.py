"""Running kernels, which release the interpreter's lock, on all cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_slices(work: Callable[[slice], None], length: int, step: int) -> None:
    """Call `work` on consecutive slices. Short slices keep Ctrl-C quick."""
    if length <= step:
        return work(slice(0, length))
    pool = ThreadPoolExecutor(cores())
    try:
        list(pool.map(work, (slice(start, start + step) for start in range(0, length, step))))
    finally:
        pool.shutdown(cancel_futures=True)
