"""Spreading work over forked processes, which inherit its inputs instead of copying them."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 8
_work: Callable[[int], Any] | None = None


def _call(number: int) -> Any:
    assert _work
    return _work(number)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()


def mapped(work: Callable[[int], T], count: int) -> Iterator[T]:
    """`work(0)` up to `work(count - 1)`, in order; in parallel where that is safe and pays."""
    global _work
    # Forking is safe only on Linux, and only while no other thread may hold a lock.
    safe = sys.platform == "linux" and threading.active_count() == 1
    processes = min(len(os.sched_getaffinity(0)), count // 4, _MOST_PROCESSES) if safe else 1
    if processes < 2:
        yield from map(work, range(count))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    _work = work
    pool = ProcessPoolExecutor(processes, get_context("fork"), _leave_interrupts_to_parent)
    try:
        yield from pool.map(_call, range(count))
    finally:
        pool.shutdown(cancel_futures=True)
        _work = None
