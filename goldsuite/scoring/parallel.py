"""Spreading work over forked processes, which inherit its inputs instead of copying them."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

_MOST_PROCESSES = 8
_work: Callable[[int], Any]


def mapped(work: Callable[[int], T], count: int) -> Iterator[T]:
    """`work(0)` up to `work(count - 1)`, in order; in parallel where that is safe and pays."""
    if (processes := min(cores(), count // 4, _MOST_PROCESSES)) < 2:
        yield from map(work, range(count))
        return
    with _forked(work, processes) as pool:
        yield from pool.map(_call, range(count))


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start work in another process, and give the function that waits for it. Ask `cores` first."""
    with _forked(lambda _: work(), 1) as pool:
        yield pool.submit(_call, 0).result


def cores() -> int:
    """Forking is safe only on Linux, and only while no other thread may hold a lock."""
    safe = sys.platform == "linux" and threading.active_count() == 1
    return len(os.sched_getaffinity(0)) if safe else 1


@contextmanager
def _forked(work: Callable[[int], Any], processes: int) -> Iterator["Executor"]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(processes, get_context("fork"), _begin, (work, os.getpid()))
    try:
        yield pool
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
