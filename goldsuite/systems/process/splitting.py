"""Running a command whose answers do not name their cases, and cutting its output as `split` says.

An answer is recorded only where it cannot have slipped. Any other case is put to the command again
in smaller company, and at last alone.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Literal, Protocol

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import counted
from goldsuite.systems.process import cuts
from goldsuite.systems.process.printed import PrintedLines
from goldsuite.systems.process.recovery import Failure, recovering

Split = Literal["line", "paragraph", "echo", "process"]

_MOST_CASES = 2000
"""In one start. Nothing is known until it ends, so an interruption loses that many."""


class Startable(Protocol):
    """What the splitter needs of a command."""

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

    def __init__(self, system: Startable, split: Split) -> None:
        self._system = system
        self._split = split

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """One outcome for each case."""
        most = 1 if self._split == "process" else _MOST_CASES
        return recovering(self._attempt, cases, lambda: most)

    @cached_property
    def _idle(self) -> list[str]:
        """What the command prints with no input: its banner and its closing lines."""
        return self._system.transcript([], False, lambda line: False).lines

    def _attempt(
        self, cases: Sequence[Case], suspected: bool
    ) -> Generator[Outcome | Failure, None, None]:
        cut = self._start(cases, suspected)
        # Echoes that come through a pipe apart from their answers leave some of these empty.
        may_slip = len(cases) > 1 and (self._split != "echo" or "" in cut.answers)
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
        return again == gists(self._outcomes(cases, cut))

    def _start(self, cases: Sequence[Case], suspected: bool) -> _Cut:
        if self._split != "echo":
            return self._listen(cases, suspected, framed=True)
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
        inputs = [cuts.as_echo(system.input_of(case)) for case in cases]
        heard = system.transcript(cases, suspected, self._progress(inputs))
        if heard.fault:
            return _Cut([], system.failure(heard.fault, heard))
        answers = self._cut(self._unframed(heard.lines) if framed else heard.lines, inputs)
        heard.answers = 0  # It got through them all, which points to none.
        if len(answers) != len(cases):
            printed = f"the system printed {counted(len(answers), self._split)}"
            return _Cut([], system.failure(f'{printed} for it, and split = "{self._split}"', heard))
        failure = system.failure('the system did not repeat it, and split = "echo"', heard)
        return _Cut(answers, failure, heard.seconds)

    def _progress(self, inputs: Sequence[str]) -> Callable[[str], bool]:
        """Tells the lines that show that the command has come to another answer."""
        if self._split == "process":
            return lambda line: False
        if self._split == "echo":
            sent = set(inputs)
            return lambda line: cuts.as_echo(line) in sent or cuts.after_prompt(line) in sent
        banner = len(self._idle)
        numbers = count()
        each_line = self._split == "line"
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
        return lines if self._split == "line" else cuts.paragraphs(lines)
