"""What one command costs, with all the processes that it starts."""

import os
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def _memory(process: psutil.Process) -> int:
    """Proportional set sizes add up, where resident ones count a fork's shared pages twice."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_full_info().pss
    return total


def _run(command: Sequence[object], watch_memory: bool) -> Cost:
    start, peak = time.perf_counter(), 0
    child = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(child.pid, os.WNOHANG if watch_memory else 0))[0]:
        peak = max(peak, _memory(child))
        time.sleep(_SAMPLE_SECONDS)
    _, status, usage = ended
    if status:
        raise SystemExit(f"{command} failed with wait status {status}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak / 1e6)


def cost(command: Sequence[object], repeats: int) -> Cost:
    """The best of some timed runs. Watching memory takes CPU, so it has a run of its own."""
    watched = _run(command, watch_memory=True)
    timed = [_run(command, watch_memory=False) for _ in range(repeats)] or [watched]
    return Cost(min(c.cpu for c in timed), min(c.wall for c in timed), watched.megabytes)
