"""What one command costs, with all the processes that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

GOLDSUITE = [sys.executable, "-m", "goldsuite"]
_SAMPLE_SECONDS = 0.05
_PATIENCE = 50


Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu: float
    megabytes: float


def _memory(process: psutil.Process) -> int:
    """Proportional set sizes add up, where resident ones count a fork's shared pages twice."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_full_info().pss
    return total


def _run(command: Command, folder: Path | None, watch_memory: bool) -> Cost:
    peak = 0
    child = psutil.Popen([str(word) for word in command], cwd=folder, stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(child.pid, os.WNOHANG if watch_memory else 0))[0]:
        start = time.process_time()
        peak = max(peak, _memory(child))
        # A look at gigabytes is slow, and holds up the process that is looked at.
        time.sleep(max(_SAMPLE_SECONDS, _PATIENCE * (time.process_time() - start)))
    _, status, usage = ended
    if status:
        raise SystemExit(f"{command} failed with wait status {status}")
    return Cost(usage.ru_utime + usage.ru_stime, peak / 1e6)


def prepare(command: Command, folder: Path) -> None:
    """Run a command that is not timed."""
    _run(command, folder, watch_memory=False)


def costs(
    commands: Mapping[str, Command], rounds: int, folder: Path | None = None
) -> dict[str, Cost]:
    """Each command's best time. They take turns, so that a busy spell slows them all.

    Watching memory takes CPU, so only the first round does.
    """
    runs = [
        {name: _run(command, folder, not number) for name, command in commands.items()}
        for number in range(rounds)
    ]
    return {
        name: Cost(min(run[name].cpu for run in runs), first.megabytes)
        for name, first in runs[0].items()
    }
