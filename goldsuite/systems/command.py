"""A system that is a program: inputs on its stdin or in a file, answers on stdout or in a file."""

import json
import re
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from goldsuite.files.settings import Encoding
from goldsuite.model import limits
from goldsuite.model.cases import Case, Outcome, Record
from goldsuite.model.errors import InputError
from goldsuite.systems.answers import FormatName, kept
from goldsuite.systems.kept_columns import KeptColumns
from goldsuite.systems.process import flushing
from goldsuite.systems.process.attribution import Attribution, Match
from goldsuite.systems.process.children import ending
from goldsuite.systems.process.isolation import check_command
from goldsuite.systems.process.local import LocalSettings, LocalSystem
from goldsuite.systems.process.printed import Printed, PrintedLines
from goldsuite.systems.process.recovery import Failure, recovering
from goldsuite.systems.process.splitting import FLUSHED, Split, Splitter
from goldsuite.systems.process.stale_copies import check_command_is_current

if TYPE_CHECKING:
    from goldsuite.systems.process.launch import Launch

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_SUFFIXES = {"text": ".txt", "conllu": ".conllu", "jsonl": ".jsonl"}
_LEAVE_SECONDS = 2
"""How long a command that has answered everything may take to exit."""


class CommandSettings(LocalSettings):
    command: Annotated[list[str], Field(min_length=1)]
    input: Literal["text", "conllu", "jsonl"] = "text"
    keep: KeptColumns = Field(default_factory=list)
    output: FormatName | None = None
    encoding: Encoding = "utf-8"
    split: Split | None = None


class SplitSettings(CommandSettings):
    """For a task whose answers never name their cases."""

    split: Split = "line"


class CommandSystem(LocalSystem):
    Settings: ClassVar[type[CommandSettings]] = CommandSettings
    settings: CommandSettings
    drops_banners = True
    """Whether they are looked for even with `split = "process"`, where they shift nothing."""
    name = "the system"
    """What a warning calls it."""
    _lines_an_answer = 1
    """How many lines that show progress a case may have, before more of them are a flood."""

    @property
    def merges(self) -> bool:
        return (
            self.task.outputs.resegments
            and self.settings.input == "text"
            and not self.settings.split
        )

    def why_not_given(self, name: str) -> str:
        return "" if self.settings.input == "jsonl" else 'Set input = "jsonl".'

    def check_isolated(self, today: Path) -> None:
        check_command(self.settings.command, self.root, today)

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        check_command_is_current(self.settings.command, self.root)
        encoding = self.settings.encoding
        writable = []
        self._places = {case.id: place for place, case in enumerate(cases)}
        for case in cases:
            try:
                self.input_of(case).encode(encoding)
                writable.append(case)
            except UnicodeEncodeError as error:
                lacking = error.object[error.start]
                yield Outcome.failed(case, f"its text has {lacking!r}, which {encoding} lacks")
        yield from self._cut_answers(writable)

    def _cut_answers(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        if split := self.settings.split:
            return Splitter(self, split).answer(cases)
        return recovering(self._attempt, cases)

    def input_of(self, case: Case) -> str:
        """What the command is sent for a case."""
        if self.settings.input == "conllu":
            return self.task.inputs.tokens(case)
        if self.settings.input == "jsonl":
            record = {"id": case.id, "text": case.text, **self.task.inputs.context(case)}
            line = json.dumps(record, ensure_ascii=False)
            return _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
        # One space for each, so that a slot's offsets hold.
        return _LINE_BREAK.sub(" ", case.text) + "\n"

    @contextmanager
    def _launched(self, cases: Sequence[Case]) -> Iterator["Launch"]:
        from goldsuite.systems.process.launch import Launch

        settings = self.settings
        inputs = list(map(self.input_of, cases))
        if settings.split in FLUSHED:
            inputs = [flushing.joined(inputs, settings.command, settings.split == "brackets")]
        data = "".join(inputs).encode(settings.encoding) if cases else b""
        suffixes = _SUFFIXES[settings.input], self.format.suffixes[0]
        with (
            TemporaryDirectory(prefix="goldsuite-", ignore_cleanup_errors=True) as folder,
            closing(Launch(self._start, settings.command, data, Path(folder), suffixes)) as launch,
        ):
            yield launch

    def transcript(
        self, cases: Sequence[Case], suspected: bool, is_news: Callable[[str], bool]
    ) -> PrintedLines:
        """All that one start prints. `is_news` tells the lines that show an answer's progress."""
        heard = PrintedLines(self.settings.encoding, self.settings.split in FLUSHED)
        flood = 0
        with self._launched(cases) as launch:
            deadline = launch.began + self._allowance(suspected) + self.settings.timeout
            for chunk in launch.output():
                flood += len(chunk)
                news = sum(map(is_news, heard.feed(chunk)))
                if news and heard.answers <= len(cases) * self._lines_an_answer:
                    if not heard.answers:
                        self._started_in(time.monotonic() - launch.began)
                    heard.answers += news
                    deadline = time.monotonic() + self.settings.timeout
                    flood = 0
                elif flood > limits.REPLY_BYTES or time.monotonic() > deadline:
                    heard.fault = self._flooded if flood > limits.REPLY_BYTES else self._timed_out
                    break
            self._check_open()
            if not heard.fault and launch.status:
                heard.fault = f"the system {ending(launch.status)}"
            heard.finish(launch.stderr(self.settings.encoding))
            heard.seconds = time.monotonic() - launch.reading_since
        return heard

    def failure(self, what: str, heard: PrintedLines) -> Failure:
        """Why a start gave no answers, with the end of its stderr."""
        return Failure(self._reason(what, heard.stderr), max(heard.answers - 1, 0))

    def outcome(self, case: Case, answer: str, seconds: float) -> Outcome:
        """What becomes of a case whose answer has been cut out."""
        if self.settings.split in FLUSHED:
            answer = answer.strip() if self.settings.split == "brackets" else answer.strip("\n")
        try:
            self._check_decoded(answer, [case])
            output = kept(self.task, case, self.records(answer))
        except InputError as error:
            return Outcome.failed(case, self._malformed(error))
        return Outcome.answered(case, output, seconds)

    def records(self, answer: str) -> list[Record]:
        """What an answer that has been cut out holds."""
        return self.format.read_answer(answer)

    def _check_decoded(self, output: str, cases: Sequence[Case]) -> None:
        if "\ufffd" in output and not any("\ufffd" in case.text for case in cases):
            raise InputError(f"it is not valid {self.settings.encoding}; see `encoding`")

    def _attempt(
        self, cases: Sequence[Case], suspected: bool
    ) -> Generator[Outcome | Failure, None, None]:
        with self._launched(cases) as launch:
            yield from self._follow(launch, cases, self._allowance(suspected))

    def _follow(
        self, launch: "Launch", cases: Sequence[Case], allowance: float
    ) -> Iterator[Outcome | Failure]:
        """Read until the command exits or stops making progress."""
        printed = Printed(self.format, self.settings.encoding)
        attribution = Attribution(self.task, cases, self.settings.input)
        clock = _Clock(len(cases))
        left = len(cases)
        deadline = launch.began + allowance + self.settings.timeout
        flood = 0
        what = ""
        for chunk in launch.output():
            now = time.monotonic()
            before = attribution.progress
            quoted = len(attribution.last_resorts)
            matches = [match for record in printed.feed(chunk) for match in attribution.add(record)]
            if news := attribution.progress - before:
                if not before:
                    self._started_in(now - launch.began)
                clock.tick(now, news, launch.reading_since)
            left -= sum(len(places) for places, _ in matches)
            yield from self._outcomes(cases, matches, clock)
            if news:
                wait = self.settings.timeout if left else min(self.settings.timeout, _LEAVE_SECONDS)
                deadline = time.monotonic() + wait
                flood = 0
            elif len(attribution.last_resorts) > quoted:
                deadline = max(deadline, now + self.settings.timeout)
            elif (flood := flood + len(chunk)) > limits.REPLY_BYTES or now > deadline:
                what = self._flooded if flood > limits.REPLY_BYTES else self._timed_out
                break
        self._check_open()
        clean = not what and not launch.status
        matches = [m for record in printed.rest() for m in attribution.add(record)] if clean else []
        if clean and not clock.laps:
            clock.tick(time.monotonic(), len(cases), launch.reading_since)
        yield from self._outcomes(cases, [*matches, *attribution.finish(clean)], clock)
        if clean:
            failure = Failure(self._unanswered(attribution))
        else:
            failure = Failure(what or f"the system {ending(launch.status)}", attribution.unplaced)
        stderr = launch.stderr(self.settings.encoding)
        yield Failure(self._reason(failure.reason, stderr), failure.passed)

    def _unanswered(self, attribution: Attribution) -> str:
        if attribution.complaint:
            return self._malformed(attribution.complaint)
        if attribution.unplaced:
            return "the system's output is for another text"
        return f"the system gave no {self.format.name} for it"

    def _outcomes(
        self, cases: Sequence[Case], matches: Sequence[Match], clock: "_Clock"
    ) -> Iterator[Outcome]:
        for places, records in matches:
            first, *rest = group = cases[places.start : places.stop]
            if self._places[group[-1].id] - self._places[first.id] != len(rest):
                continue  # They were neighbours only for want of a case that could not be sent.
            try:
                output = kept(self.task, first, records)
                self._check_decoded(output, group)
            except InputError as error:
                yield from (Outcome.failed(case, self._malformed(error)) for case in group)
            else:
                yield from (Outcome(case.id, case.text, joined=True) for case in rest)
                yield Outcome.answered(first, output, clock.lap(places.start))


class _Clock:
    """Latency, from the time between answers.

    Each case also bears at least its share of the wait from the first read of the input to the
    first answer. Without that, a command that works in silence and then prints would take no time.
    """

    def __init__(self, cases: int) -> None:
        self._cases = cases
        self._last = 0.0
        self._share = 0.0
        self.laps: list[float] = []

    def tick(self, now: float, answers: int, reading_since: float) -> None:
        if not self.laps:
            self._last = now
            self._share = max(now - reading_since, 0) / self._cases
        self.laps += [max((now - self._last) / answers, self._share)] * answers
        self._last = now

    def lap(self, place: int) -> float | None:
        return self.laps[min(place, len(self.laps) - 1)] if self.laps else None


PLUGIN = CommandSystem
