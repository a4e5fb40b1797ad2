"""A project's suites as pytest's tests: one for each case that must hold, one for a verdict."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from goldsuite.gating.gate import gate
from goldsuite.model.diffs import Result, Shown, SuiteVerdict, Verdict
from goldsuite.model.errors import GoldsuiteError
from goldsuite.model.pairwise import AGAINST_BASELINE
from goldsuite.model.text import printable
from goldsuite.reports import text
from goldsuite.reports.document.wording import waiver
from goldsuite.reports.style import Style
from goldsuite.runner.attempting import attempting
from goldsuite.scoring.suites import open_suite
from goldsuite.store.versions import Store
from goldsuite.suites import config

_FOR_EVER = -1


class Collecting:
    """Adds the settings file to what pytest collects, so that `testpaths` cannot leave it out."""

    def __init__(self, run: pytest.Config) -> None:
        start = run.invocation_params.dir
        given = [start / argument.partition("::")[0] for argument in run.args]
        named = [path for path in given if path.name == config.FILE_NAME]
        try:
            found = [config.find(path.parent) for path in named] or [config.find(start)]
        except GoldsuiteError as error:
            raise pytest.UsageError(str(error)) from None
        self._projects = {(p.root / config.FILE_NAME).resolve(): p for p in found}
        if not named:
            run.args += map(str, self._projects)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.name != config.FILE_NAME or file_path.resolve() not in self._projects:
            return None
        project = self._projects[file_path.resolve()]
        return ProjectFile.from_parent(parent, path=file_path, project=project)


class ProjectFile(pytest.File):
    def __init__(self, *, project: config.Project, **node: Any) -> None:
        super().__init__(**node)
        self.project = project

    def collect(self) -> Iterator[pytest.Collector]:
        for name in self.project.suites:
            yield SuiteTests.from_parent(self, name=name, project=self.project)


class SuiteTests(pytest.Collector):
    """One suite. Its system runs once, on all its cases, when the first of its tests is due."""

    def __init__(self, *, project: config.Project, **node: Any) -> None:
        super().__init__(**node)
        self._project = project
        self._suite = project.suites[self.name]
        settings = self._suite.settings
        self._has_cases = settings.mode not in AGAINST_BASELINE
        limits = settings.gate.model_fields_set - {"baseline"}
        self._has_verdict = not self._has_cases or bool(limits)

    def collect(self) -> Iterator[pytest.Item]:
        try:
            ids = open_suite(self._project, self._suite).cases.ids if self._has_cases else []
        except GoldsuiteError as error:
            raise self.CollectError(str(error)) from None
        for id in ids:
            check = partial(self._check_case, id)
            yield SuiteTest.from_parent(self, name=printable(id), check=check)
        if self._has_verdict:
            yield SuiteTest.from_parent(self, name="gate", check=self._check_verdict)

    def setup(self) -> None:
        if isinstance(self._judged, GoldsuiteError):
            pytest.fail(str(self._judged), pytrace=False)

    @cached_property
    def _judged(self) -> SuiteVerdict | GoldsuiteError:
        root = self._project.root
        try:
            # The workers of pytest-xdist take turns.
            with Store(root).locked("pytest", _FOR_EVER), attempting(root, [self.name]):
                return gate(self._project, suites=[self.name], in_turn=True).suites[0]
        except GoldsuiteError as error:
            return error

    @property
    def _verdict(self) -> SuiteVerdict:
        assert isinstance(self._judged, SuiteVerdict)
        return self._judged

    def _check_verdict(self) -> None:
        if not self._verdict.passed:
            _fail(self._verdict.reasons, Verdict([self._verdict]))

    def _check_case(self, id: str) -> None:
        verdict = self._verdict
        if id in verdict.blamed:
            (case,) = (case for case in verdict.score.cases if case.id == id)
            kinds = dict.fromkeys(d.kind for d in case.divergences if not d.ignored)
            summary = f"{', '.join(kinds)}: {case.text}" if kinds else case.text
            lapsed = [waiver(waived) for waived in verdict.score.waivers if waived.case == id]
            _fail([summary, *lapsed], Shown([verdict.score.only([case])]))
        # With no test of its own, a reason that blames none of today's cases must not go unseen.
        if not self._has_verdict and any(not breach.cases for breach in verdict.breaches):
            self._check_verdict()
        for waived in verdict.score.waivers:
            if waived.case == id and waived.state == "applied":
                pytest.xfail(printable(waived.reason))
        if id in verdict.proofs.result.excused:
            pytest.xfail("a known failure")


class SuiteTest(pytest.Item):
    def __init__(self, *, check: Callable[[], None], **node: Any) -> None:
        super().__init__(**node)
        self._check = check

    def runtest(self) -> None:
        self._check()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[2]


def _fail(reasons: list[str], result: Result) -> None:
    report = "".join(text.render(result, Style()))
    pytest.fail("\n".join([*map(printable, reasons), "", report]), pytrace=False)
