"""Validating a project without running a system."""

from collections.abc import Iterator
from dataclasses import dataclass

from goldsuite.gating.readiness import check_gate
from goldsuite.model.errors import InputError
from goldsuite.model.leaks import SEEN
from goldsuite.model.system import System
from goldsuite.runner.inputs import not_given_warnings
from goldsuite.scoring.scorer import in_cases
from goldsuite.scoring.suites import OpenSuite, open_suites
from goldsuite.scoring.understanding import Understanding, understand
from goldsuite.store.versions import Store
from goldsuite.suites.cases import MOST_NAMED
from goldsuite.suites.config import Project
from goldsuite.suites.decided import is_empty


@dataclass(frozen=True)
class Checked:
    name: str
    task: str
    mode: str
    cases: int
    warnings: list[str]
    understood: Understanding
    decided: int | None
    """In a pairwise suite, how many of the cases have a golden."""
    seen: int | None
    """How many are in the training data, if the suite names that."""


def check(project: Project) -> list[Checked]:
    """Raises at the first error. Warnings name what is legal but would spoil a score."""
    return [_check(suite) for suite in open_suites(project, ())]


def _check(suite: OpenSuite) -> Checked:
    settings, spec = suite.settings, suite.declared.system
    warnings = [in_cases(warning, ids) for warning, ids in suite.check_golden().items()]
    warnings += suite.cases.warnings
    if len(suite.cases.skipped) > MOST_NAMED:
        warnings.append(f"every file skipped or empty: {', '.join(suite.cases.skipped)}")
    if settings.mode == "snapshot" and suite.cases.without_golden:
        warnings += (error.summary for error in suite.mismatches())
    else:
        check_gate(suite)
    if spec:
        with suite.project.file.reading(["systems", spec.name]):
            system = spec.create(suite.task, suite.project.root)
        warnings += not_given_warnings(suite, system)
        _check_cases(suite, system)
    warnings += (error.summary for error in _doubts(suite))
    golden = suite.project.path(settings.golden) if settings.golden else None
    parts = suite.declared.golden_parts(golden) if golden and not is_empty(golden) else []
    understood = understand(parts, suite.cases, suite.task)
    cases = suite.cases
    decided = len(cases) - len(cases.without_golden) if settings.mode == "pairwise" else None
    seen = sum(SEEN in tags for tags in cases.tags) if settings.training else None
    what = suite.name, settings.task, settings.mode
    return Checked(*what, len(cases), warnings, understood, decided, seen)


def _check_cases(suite: OpenSuite, system: System) -> None:
    for index, case in enumerate(suite.cases):
        try:
            system.check_case(case)
        except InputError as error:
            raise error if error.path else error.at(*suite.cases.place(index)) from None


def _doubts(suite: OpenSuite) -> Iterator[InputError]:
    settings, cases = suite.settings, suite.cases
    index = {id: i for i, id in enumerate(cases.ids)}
    with_golden = (case for i, case in enumerate(cases) if i not in cases.without_golden)
    for id, problem in suite.task.checks.lint(with_golden):
        yield InputError(problem, "", *cases.place(index[id]))
    for i, (id, own) in enumerate(zip(cases.ids, cases.own_ids, strict=True)):
        if own not in (None, id):
            yield InputError(
                f"the id {own!r} is used again; this case is {id}", "", *cases.place(i)
            )
    for number, waiver in enumerate(settings.waive):
        if waiver.case not in index:
            where: list[str | int] = ["suites", suite.name, "waive", number, "case"]
            yield suite.project.file.error(
                where, f"the waived case {waiver.case!r} does not exist", ""
            )
    baseline, store = settings.gate.baseline, Store(suite.project.root)
    if baseline is None:
        return
    if not store.has(baseline):
        yield suite.error(
            "gate.baseline", f"the baseline {baseline!r} is not a recorded version", ""
        )
    elif suite.name not in store.version(baseline).suites():
        yield suite.error("gate.baseline", f"the baseline {baseline} lacks this suite", "")
    else:
        for _ in store.version(baseline).outcomes(suite.name):  # Raises if it is damaged.
            pass
