"""Spreading work over forked processes, which inherit its inputs instead of copying them."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 8
_SECONDS_EACH = 2
"""A process costs memory and some CPU, so each must have this much work."""
_TRIALS = 2
_work: Callable[[int], Any]


def mapped(work: Callable[[int], T], count: int) -> Iterator[T]:
    """`work(0)` up to `work(count - 1)`, in order; in parallel where that is safe and pays."""
    seconds = 0.0
    # The last trial tells how long the rest will take: the first one also pays for imports.
    for number in range(min(_TRIALS, count)):
        start = time.process_time()
        result = work(number)
        seconds = time.process_time() - start
        yield result
    rest = range(_TRIALS, count)
    processes = min(_cores(), len(rest), int(len(rest) * seconds / _SECONDS_EACH), _MOST_PROCESSES)
    yield from map(work, rest) if processes < 2 else _forked(work, rest, processes)


def _cores() -> int:
    """Forking is safe only on Linux, and only while no other thread may hold a lock."""
    safe = sys.platform == "linux" and threading.active_count() == 1
    return len(os.sched_getaffinity(0)) if safe else 1


def _forked(work: Callable[[int], T], numbers: range, processes: int) -> Iterator[T]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context("fork"), _begin, (work, os.getpid()))
    try:
        yield from pool.map(_call, numbers)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(work: Callable[[int], Any], parent: int) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent tidies up.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A pool's worker would wait for ever on a parent that was killed.
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(3))
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    gc.freeze()


def _call(number: int) -> Any:
    return _work(number)
