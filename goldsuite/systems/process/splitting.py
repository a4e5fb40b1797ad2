"""Running a command whose answers do not name their cases, and cutting its output as `split` says.

An answer is recorded only where it cannot have slipped. Any other case is put to the command again
in smaller company, and at last alone.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Literal

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import counted
from goldsuite.systems.process import cuts
from goldsuite.systems.process.printed import Transcript
from goldsuite.systems.process.recovery import Failure, recovering

if TYPE_CHECKING:
    from goldsuite.systems.command import CommandSystem

Split = Literal["line", "paragraph", "echo", "process"]

_MOST_CASES = 2000
"""In one start. Nothing is known until it ends, so an interruption loses that many."""


class Splitter:
    """The answers of one command."""

    def __init__(self, system: "CommandSystem", split: Split) -> None:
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
        outcomes, failure = self._start(cases, suspected)
        by_count = self._split != "echo" and len(cases) > 1
        if not by_count or (outcomes and self._are_in_step(cases, outcomes)):
            yield from outcomes
        yield failure

    def _are_in_step(self, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> bool:
        """Whether each case has the same answer among other neighbours.

        The count alone is right where one case got two answers and a later one got none.
        """

        def gists(found: Sequence[Outcome]) -> list[tuple[str, str]]:
            return [(outcome.output, outcome.reason) for outcome in found]

        for every_other in (slice(-1, None, -2), slice(-2, None, -2)):
            again, _ = self._start(cases[every_other], False)
            if gists(again) != gists(outcomes[every_other]):
                return False
        return True

    def _start(self, cases: Sequence[Case], suspected: bool) -> tuple[list[Outcome], Failure]:
        """The outcomes that one start seems to give, and what to say of the other cases."""
        system = self._system
        inputs = [cuts.as_echo(system.input_of(case)) for case in cases]
        heard = system.transcript(cases, suspected, self._progress(inputs))
        if heard.fault:
            return [], system.failure(heard.fault, heard)
        answers = self._cut(heard, inputs)
        heard.answers = 0  # It got through them all, which points to none.
        if len(answers) != len(cases):
            printed = f"the system printed {counted(len(answers), self._split)}"
            return [], system.failure(f'{printed} for it, with split = "{self._split}"', heard)
        outcomes = [
            system.outcome(case, answer, heard.seconds / len(cases))
            for case, answer in zip(cases, answers, strict=True)
            if answer is not None
        ]
        return outcomes, system.failure('the system did not repeat it, with split = "echo"', heard)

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

    def _cut(self, heard: Transcript, inputs: Sequence[str]) -> Sequence[str | None]:
        lines = heard.lines
        if self._split == "process":
            if len(lines) > 1 and self._system.drops_banners:
                # Letter for letter: a line that differs only in a number may be the answer.
                lines = cuts.unframed(lines, self._idle, key=str) or lines
            return ["\n".join(lines)]
        lines = cuts.unframed(lines, self._idle)
        if self._split == "echo":
            return cuts.after_echoes(lines, inputs)
        return lines if self._split == "line" else cuts.paragraphs(lines)
