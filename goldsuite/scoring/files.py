"""Scoring and comparing files, with no project."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goldsuite.files.disk import shown
from goldsuite.formats import recognition
from goldsuite.formats.format import Part
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Diff
from goldsuite.model.errors import InputError
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.scoring import answers, differ, outputs
from goldsuite.scoring.outputs import OutputFile
from goldsuite.scoring.rules import Rules
from goldsuite.scoring.scorer import Scorer
from goldsuite.suites import splits
from goldsuite.suites.cases import knowing, read_golden
from goldsuite.suites.selection import ALL, Selection
from goldsuite.tasks.lookup import task_named


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """How to read and price files."""

    rules: str | None = None
    selection: Selection = ALL
    input_format: str | None = None
    encoding: str | None = None

    def inputs(self) -> list[Path]:
        return [Path(self.rules)] if self.rules else []

    def check_use(self, *, has_gold: bool, has_suites: bool) -> None:
        """A diff is of files or of a project's versions; refuse what it would not heed."""
        if has_gold and has_suites:
            raise InputError(
                "--suite needs a project, and --gold does without", "Give one of them."
            )
        if not has_gold and (self.rules or self.input_format or self.encoding):
            raise InputError(
                "--rules, --input-format and --encoding go with --gold",
                "In a project, set `rules`, `format` and `encoding` for the suite.",
            )


def score_files(gold: Path, test: Path, reading: FileOptions) -> Score:
    return Score(scores(gold, [test], reading))


def diff_files(gold: Path, old: Path, new: Path, reading: FileOptions) -> Diff:
    before, after = scores(gold, [old, new], reading)
    return Diff([differ.diff(before, after)])


def _forced(paths: Sequence[Path], reading: FileOptions) -> dict[Path, str]:
    """The files that --input-format is meant for: a golden and its answers may differ in format."""
    if (format := reading.input_format) is None:
        return {}
    meant = [
        path for path in paths if not recognition.plainly_other(path, format, reading.encoding)
    ]
    return dict.fromkeys(meant or paths, format)


def _check_some_read(part: Part, read: OutputFile, score: SuiteScore) -> None:
    """A file of which no answer can be read is a wrong file, and says nothing of the system."""
    if any(case.status is Status.ANSWERED for case in score.cases):
        return
    if part.format.reads_failures and part.format.recognises(part.source):
        return
    lead = answers.malformed(InputError(""))
    reasons = [case.reason for case in score.cases if case.reason.startswith(lead)]
    if len(read.errors) + len(reasons) < len(read.ids):
        return
    first = next(part.as_answers().format.read(part.source), None)
    error = next(iter(read.errors.values()), None) or InputError(reasons[0].removeprefix(lead))
    raise part.source.error(
        f"no answer can be read as {part.format.name}; the first: {error.cause}",
        error.cure or "Correct the file, or name its format with --input-format.",
        first.line if first else None,
    )


def scores(gold: Path, tests: Sequence[Path], reading: FileOptions) -> list[SuiteScore]:
    forced = _forced([gold, *tests], reading)

    def parts_of(path: Path, task: str | None = None) -> list[Part]:
        parts = recognition.parts(path, forced.get(path), reading.encoding, task)
        if path not in forced:
            recognition.check_scorable(parts, task)
        return parts

    parts = parts_of(gold)
    task = task_named(parts[0].format.task)()
    rules = Rules()
    if reading.rules:
        from goldsuite.scoring import rulefile  # It brings pydantic, which takes a while to load.

        rules = rulefile.load(reading.rules, Path(), task)
    cases = splits.held_out(read_golden(parts, task), reading.selection)
    task = knowing(task, parts, cases)
    for name in reading.selection.cases:
        cases.find(name)  # Raises unless it names one case.
    (chosen,) = reading.selection.choose([(cases, task)])
    if not chosen:
        raise reading.selection.nothing_chosen()
    scorer = Scorer(shown(Path(gold.stem or gold.name)), task, cases, rules)
    found = []
    for test in tests:
        own_parts = parts_of(test, task.name)
        read = outputs.read(own_parts, task, cases)
        found.append(scorer.score(answers.from_file(shown(test), read, cases, task)))
        _check_some_read(own_parts[0], read, found[-1])
    if reading.selection:
        return [score.only_at(chosen) for score in found]
    return found
