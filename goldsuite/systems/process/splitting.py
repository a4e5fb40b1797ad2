"""Running a command whose answers do not name their cases, and cutting its output as `split` says.

An answer is recorded only where it cannot have slipped. Any other case is put to the command again
in smaller company, and at last alone.
"""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Literal, Protocol

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import counted, some
from goldsuite.systems.process import cuts, flushing
from goldsuite.systems.process.printed import PrintedLines
from goldsuite.systems.process.recovery import Failure, recovering

Split = Literal["line", "paragraph", "echo", "process", "nul", "brackets"]
FLUSHED = ("nul", "brackets")

_log = logging.getLogger(__name__)

_MOST_CASES = 2000
"""In one start. Nothing is known until it ends, so an interruption loses that many."""


class Startable(Protocol):
    """What the splitter needs of a command."""

    @property
    def name(self) -> str: ...

    @property
    def drops_banners(self) -> bool: ...

    def input_of(self, case: Case) -> str: ...

    def transcript(
        self, cases: Sequence[Case], suspected: bool, is_progress: Callable[[str], bool], /
    ) -> PrintedLines: ...

    def failure(self, what: str, heard: PrintedLines) -> Failure: ...

    def outcome(self, case: Case, answer: str, seconds: float) -> Outcome: ...


@dataclass(frozen=True)
class _Cut:
    """What one start seems to give."""

    answers: Sequence[str | None]
    """None at all, or else one for each case, which is None where it is not sure."""
    failure: Failure
    """What to say of a case that has none."""
    seconds: float = 0


class Splitter:
    """The answers of one command."""

    def __init__(self, system: Startable, split: Split | None) -> None:
        """With no `split`, answers are lines or else paragraphs, and they keep their ends."""
        self._system = system
        self._split = split
        self._unsteady: set[str] = set()
        """The ids of the cases that had another answer among other neighbours."""

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """One outcome for each case."""
        most = 1 if self._split == "process" else _MOST_CASES
        yield from recovering(self._attempt, cases, lambda: most)
        if ids := [case.id for case in cases if case.id in self._unsteady]:
            _log.warning(
                f"the answers of {self._system.name} depend on the order of the cases, in "
                f"{counted(len(ids), 'case')}: {some(ids)}. It was started again and again to "
                'part them. Set split = "nul" if it flushes on NUL, or else split = "process".'
            )

    @cached_property
    def _idle(self) -> list[str]:
        """What the command prints with no input: its banner and its closing lines."""
        return self._system.transcript([], False, lambda line: False).lines

    def _attempt(
        self, cases: Sequence[Case], suspected: bool
    ) -> Generator[Outcome | Failure, None, None]:
        cut = self._start(cases, suspected)
        # Echoes that come through a pipe apart from their answers leave some of these empty.
        is_marked = self._split in FLUSHED or (self._split == "echo" and "" not in cut.answers)
        may_slip = len(cases) > 1 and not is_marked
        if cut.answers and (not may_slip or self._are_in_step(cases, cut)):
            yield from self._outcomes(cases, cut)
        yield cut.failure

    def _outcomes(self, cases: Sequence[Case], cut: _Cut) -> Iterator[Outcome]:
        for case, answer in zip(cases, cut.answers, strict=False):
            if answer is not None:
                yield self._system.outcome(case, answer, cut.seconds / len(cases))

    def _are_in_step(self, cases: Sequence[Case], cut: _Cut) -> bool:
        """Whether each case has the same answer among other neighbours.

        The count alone is right where one case got two answers and a later one got none.
        """

        def gists(outcomes: Iterable[Outcome]) -> dict[str, tuple[str, str]]:
            return {outcome.id: (outcome.output, outcome.reason) for outcome in outcomes}

        again: dict[str, tuple[str, str]] = {}
        for half in (cases[-1::-2], cases[-2::-2]):
            again |= gists(self._outcomes(half, self._start(half, False)))
        first = gists(self._outcomes(cases, cut))
        if again.keys() == first.keys():
            self._unsteady.update(id for id in first if again[id] != first[id])
        return again == first

    def _start(self, cases: Sequence[Case], suspected: bool) -> _Cut:
        if self._split != "echo":
            return self._listen(cases, suspected, framed=self._split not in FLUSHED)
        # With the last case sent twice, each answer ends at an echo and no closing line is in one.
        cut = self._listen([*cases, cases[-1]], suspected, framed=False)
        if not cut.answers or cuts.begin_alike(*cut.answers[-2:]):
            return replace(cut, answers=cut.answers[:-1])
        if len(cases) == 1:
            return self._listen(cases, suspected, framed=True)
        return _Cut([], Failure(cut.failure.reason, len(cases) - 1))

    def _listen(self, cases: Sequence[Case], suspected: bool, framed: bool) -> _Cut:
        """One start. `framed` takes off the lines that a start with no input prints too."""
        system = self._system
        inputs = list(map(system.input_of, cases))
        if self._split == "echo":
            inputs = list(map(cuts.as_echo, inputs))
        heard = system.transcript(cases, suspected, self._progress(inputs))
        if heard.fault:
            return _Cut([], system.failure(heard.fault, heard))
        answers = self._cut(self._unframed(heard.lines) if framed else heard.lines, inputs)
        heard.answers = 0  # It got through them all, which points to none.
        if len(answers) != len(cases):
            unit = "answer" if self._split in FLUSHED else self._split or "paragraph"
            printed = f"the system printed {counted(len(answers), unit)}"
            return _Cut([], system.failure(f'{printed} for it, and split = "{self._split}"', heard))
        lack = "lost its brackets" if self._split == "brackets" else "did not repeat it"
        failure = system.failure(f'the system {lack}, and split = "{self._split}"', heard)
        return _Cut(answers, failure, heard.seconds)

    def _progress(self, inputs: Sequence[str]) -> Callable[[str], bool]:
        """Tells the lines that show that the command has come to another answer."""
        if self._split == "process":
            return lambda line: False
        if self._split == "nul":
            return flushing.ends_answer
        if self._split == "brackets":
            return lambda line: "[/case" in line
        if self._split == "echo":
            sent = set(inputs)
            return lambda line: cuts.as_echo(line) in sent or cuts.after_prompt(line) in sent
        banner = len(self._idle)
        numbers = count()
        each_line = self._split != "paragraph"
        return lambda line: next(numbers) >= banner and (each_line or not line.strip())

    def _unframed(self, lines: list[str]) -> list[str]:
        if self._split == "process" and (len(lines) < 2 or not self._system.drops_banners):
            return lines
        # Letter for letter first: a line that differs only in a number may be an answer.
        inner = cuts.unframed(lines, self._idle, str)
        if self._split == "process":
            return inner or lines
        if len(inner) + len(self._idle) == len(lines):
            return inner
        return cuts.unframed(lines, self._idle, cuts.without_numbers)

    def _cut(self, lines: list[str], inputs: Sequence[str]) -> Sequence[str | None]:
        if self._split == "process":
            return ["\n".join(lines)]
        if self._split == "echo":
            return cuts.after_echoes(lines, inputs)
        if self._split == "nul":
            return flushing.between_flushes(lines, len(inputs))
        if self._split == "brackets":
            return flushing.between_brackets(lines, len(inputs))
        if self._split is None:
            return cuts.as_printed(lines, len(inputs))
        return lines if self._split == "line" else cuts.paragraphs(lines)
