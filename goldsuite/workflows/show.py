"""One case in any number of versions, or any text as the system answers it now."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.diffs import Shown
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.task import Task, compared
from goldsuite.model.text import TextIds, squeezed
from goldsuite.model.views import Figure, Plain, Remark
from goldsuite.runner import inputs, live, origins, versions
from goldsuite.scoring.suites import OpenSuite, find_case, open_suite, open_suites
from goldsuite.store.versions import Store
from goldsuite.suites.config import Project


def show(
    project: Project,
    case: str,
    names: Sequence[str] = (),
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Shown:
    """The case's score in each version. With none named: the latest run, or the newest version."""
    holders = _holders(open_suites(project, suites), case)
    suite, index = max(holders, key=lambda holder: _is_recorded(holder[0], names))
    if others := [own.name for own, _ in holders if own is not suite]:
        progress.note(f"The sentence is also in {some(others)}; --suite shows it there.")
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    if not names and (newest := versions.newest(suite)):
        names = [newest]
    given = [versions.required(suite, name, progress).answers for name in names]
    return Shown([suite.score_case(answers, index) for answers in given or [suite.answers("", ())]])


def _holders(suites: Sequence[OpenSuite], name: str) -> list[tuple[OpenSuite, int]]:
    """The case that a name means or, where several suites have its sentence, each one's."""
    try:
        return [find_case(suites, name)]
    except InputError:
        found = []
        for suite in suites:
            with suppress(InputError):
                found.append(find_case([suite], name))
        texts = {squeezed(suite.cases.texts[index]) for suite, index in found}
        if len(found) < 2 or len(texts) > 1:
            raise
        return found


def _is_recorded(suite: OpenSuite, names: Sequence[str]) -> bool:
    """Whether the versions that are to be shown have the suite."""
    store = Store(suite.project.root)
    if not names:
        return versions.newest(suite) is not None
    return all(suite.name in store.version(name).suites() for name in names if store.has(name))


@dataclass(frozen=True)
class DrawnAnswer:
    version: str
    outcome: Outcome
    figure: Figure
    """Where it differs from today's answer, that is marked."""


@dataclass(frozen=True)
class TextAnswers:
    suite: str
    text: str
    answers: Sequence[DrawnAnswer]
    """Today's, and then each revision's."""


def show_run(
    project: Project,
    text: str,
    names: Sequence[str] = (),
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
) -> TextAnswers:
    """What a suite's system answers, today and at some revisions. Nothing is recorded."""
    if not text.strip():
        raise InputError("the text is empty", 'Give it in quotes: show --run "A sentence."')
    suite = _with_the_system(project, suites)
    task = suite.task
    revisions = [origins.revision_of(suite, name) for name in names]
    case = Case(TextIds.hashed(text), text)
    if stand_in := task.outputs.stand_in:  # Its words are the tokens for a system that takes them.
        case = replace(stand_in(text), id=case.id) if inputs.takes_tokens(suite) else case
    outcomes = {}
    for revision in (None, *revisions):
        with live.started(suite, revision, progress) as system:
            (outcomes[system.name],) = system.answer([case])
    today = outcomes[live.TODAY]
    drawn = [DrawnAnswer(n, own, _figure(task, case, own, today)) for n, own in outcomes.items()]
    return TextAnswers(suite.name, text, drawn)


def _with_the_system(project: Project, names: Sequence[str]) -> OpenSuite:
    """The first of the suites, if they all have one system."""
    suites = project.select(names)
    first, *others = [suite for suite in suites if suite.system] or suites
    if any((own.system, own.task.name) != (first.system, first.task.name) for own in others):
        listed = some((suite.name for suite in (first, *others)), 10)
        raise InputError("the suites have several systems", f"Pick one with --suite: {listed}.")
    suite = open_suite(project, first)
    if not suite.task.inputs.needs_golden:
        cause = (
            f"a case of the task {suite.task.name} is more than a text, so --run cannot make one"
        )
        raise InputError(
            cause, f"Add it to the corpus, and `goldsuite run {suite.name} --case ID`."
        )
    return suite


def _figure(task: Task, case: Case, outcome: Outcome, today: Outcome) -> Figure:
    """A figure is drawn against a golden, for which today's answer stands."""
    if outcome.status is not Status.ANSWERED:
        return Remark(f"no output: {outcome.reason}")
    standard = today if today.status is Status.ANSWERED else outcome
    try:
        case = replace(case, golden=task.outputs.as_golden(case, standard.output))
        differences: Sequence[Divergence] = ()
        if outcome.output != standard.output:
            differences = compared(task, [case], outcome.output)[0].divergences
        figure = task.figures([case], 0, outcome.output, differences)[1]
    except InputError:  # Not every answer makes a golden.
        figure = None
    return figure or Plain(outcome.output.strip())
