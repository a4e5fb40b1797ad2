"""Finding the cases at fault in a batch that failed, with few restarts.

A case is blamed only once it has failed alone. The first unanswered case is suspected, which is
right for a system that streams; if it is innocent, the unanswered ones are bisected.
"""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from goldsuite.model.cases import Case, Outcome


@dataclass(frozen=True)
class Failure:
    """Why an attempt left cases unanswered."""

    reason: str
    passed: int = 0
    """How many of the last unanswered cases it seems to have got through before it failed."""


Attempt = Callable[[Sequence[Case], bool], Generator[Outcome | Failure, None, None]]
"""Puts consecutive cases to the system, and is told whether they are under suspicion."""


@dataclass
class _Stretch:
    """Consecutive cases still to do. One of the first `suspects` is thought to be at fault."""

    start: int
    stop: int
    suspects: int = 0
    probe: int = 1
    """How many of the suspects to try next."""
    guessed: bool = False
    """Whether the case after the probe is the likely one."""

    def clear(self, size: int) -> None:
        self.start, self.suspects = self.start + size, max(self.suspects - size, 0)
        self.probe = 1 if self.guessed else max(self.suspects // 2, 1)
        self.guessed = False

    def suspect(self, tail: range, passed: int) -> None:
        """Turn to the cases at the end of a batch that it did not answer."""
        bisecting = self.suspects and tail.start == self.start
        self.guessed = not self.suspects and 0 < passed < len(tail)
        self.probe = passed if self.guessed else max(len(tail) // 2, 1) if bisecting else 1
        self.start = tail.start
        self.suspects = len(tail)


def recovering(
    attempt: Attempt, cases: Sequence[Case], most: Callable[[], int] = lambda: sys.maxsize
) -> Iterator[Outcome]:
    """One outcome for each case. `most` gives the size of the next batch."""
    stretches = [_Stretch(0, len(cases))]
    bearable = len(cases)
    barren = 0
    blamed = None
    for todo in stretches:
        while todo.start < todo.stop:
            size = todo.probe if todo.suspects else min(todo.stop - todo.start, bearable, most())
            batch = range(todo.start, todo.start + size)
            gaps, failure = yield from _tried(attempt, cases, batch, todo.suspects > 0)
            if gaps and size == 1:
                yield Outcome.failed(cases[todo.start], failure.reason)
                # After two in a row, the next is likely to fail too.
                todo.suspects = int(blamed == todo.start - 1)
                todo.probe = 1
                todo.start, todo.guessed, barren, blamed = batch.stop, False, 0, todo.start
            elif gaps:
                if not todo.suspects:
                    barren = size if gaps == [batch] else 0
                tail = gaps.pop() if gaps[-1].stop == batch.stop else range(batch.stop, batch.stop)
                stretches.extend(_Stretch(gap.start, gap.stop, len(gap)) for gap in gaps)
                todo.suspect(tail, failure.passed)
            else:
                todo.clear(size)
                if barren and not todo.suspects:  # No case was at fault: the batch was too big.
                    bearable = barren // 2
                    barren = 0


def _tried(
    attempt: Attempt, cases: Sequence[Case], batch: range, suspected: bool
) -> Generator[Outcome, None, tuple[list[range], Failure]]:
    """Yield what an attempt settles. Return the stretches that it leaves, and why."""
    settled = set()
    failure = Failure("")
    with closing(attempt(cases[batch.start : batch.stop], suspected)) as results:
        for result in results:
            if isinstance(result, Failure):
                failure = result
            else:
                settled.add(result.id)
                yield result
    gaps: list[range] = []
    for index in batch:
        if cases[index].id not in settled:
            first = gaps.pop().start if gaps and gaps[-1].stop == index else index
            gaps.append(range(first, index + 1))
    return gaps, failure
