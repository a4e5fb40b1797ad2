"""Trying the cases that failed a gate once more, for news ahead of the whole verdict."""

from collections.abc import Iterator
from dataclasses import replace

from goldsuite.model.diffs import Verdict
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner.answering import system_of
from goldsuite.runner.build import build
from goldsuite.runner.passes import Workload, run_cases
from goldsuite.runner.single_pass import NothingAnswered
from goldsuite.runner.workers import SystemRecipe
from goldsuite.scoring.suites import open_suite
from goldsuite.suites.config import Project, SystemSpec


class Retrial:
    """Nothing of it is recorded: among its neighbours, a case may be answered another way."""

    def __init__(self, project: Project, progress: Progress = SILENT) -> None:
        self._project, self._progress = project, progress
        self._built: list[SystemSpec] = []

    def scores(self, last: Verdict) -> Iterator[SuiteScore]:
        """Of the cases that a verdict blamed, suite by suite."""
        for verdict in last.suites:
            blamed = verdict.blamed
            is_part = 0 < len(blamed) < len(verdict.score.cases)
            if not is_part or verdict.name not in self._project.suites:
                continue
            suite = open_suite(self._project, self._project.suites[verdict.name])
            places = [index for index, id in enumerate(suite.cases.ids) if id in blamed]
            if not places:
                continue
            spec = system_of(suite)
            if spec not in self._built:
                build(spec, self._project.root, self._progress)
                self._built.append(spec)
            recipe = SystemRecipe(spec, suite.task, self._project.root)
            cases = [suite.cases[index] for index in places]
            try:
                outcomes = run_cases(recipe, cases, Workload(), None, self._progress)
            except NothingAnswered:  # The whole run will say why.
                continue
            yield suite.score(suite.answers("now", outcomes)).only_at(places)

    def built_project(self) -> Project:
        """The project, less the builds that have just been run."""
        suites = dict(self._project.suites)
        for name, suite in suites.items():
            if suite.system and suite.system in self._built and not suite.system.rebuild:
                suites[name] = replace(suite, system=replace(suite.system, build=()))
        return replace(self._project, suites=suites)
