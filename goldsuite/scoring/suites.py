"""A suite as it stands today: its cases and its rules, against which any version is scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from goldsuite.model.cases import Outcome
from goldsuite.model.errors import InputError, counted, some, suggest
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring import answers, rulefile, runs, scorer
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.judge import standing
from goldsuite.scoring.rules import Rules
from goldsuite.suites.cases import Cases, from_corpus, read_corpus, read_golden
from goldsuite.suites.config import Project, Suite
from goldsuite.suites.selection import ALL, Selection


@dataclass(frozen=True)
class OpenSuite:
    project: Project
    suite: Suite
    cases: Cases
    rules: Rules
    selection: Selection = ALL

    @property
    def name(self) -> str:
        return self.suite.name

    @cached_property
    def planned(self) -> list[int]:
        """The cases that are selected."""
        return self.selection.indices(self.cases)

    @cached_property
    def hashes(self) -> dict[str, str]:
        corpus, golden = self.cases.digests()
        return {"corpus": corpus, "golden": golden, "rules": self.rules.digest}

    def error(self, key: str, cause: str, cure: str) -> InputError:
        """An error at one of the suite's settings, such as `gate.baseline`."""
        return self.project.file.error(["suites", self.name, *key.split(".")], cause, cure)

    def check_golden(self) -> dict[str, list[str]]:
        """Raise if a golden is malformed. Otherwise give its warnings, with the cases' ids."""
        warned: dict[str, list[str]] = {}
        for index, id in enumerate(self.cases.ids):
            if index in self.cases.without_golden:
                continue
            comparison = scorer.check_golden(self.suite.task, self.cases, index)
            for warning in scorer.warnings_of(comparison):
                warned.setdefault(warning, []).append(id)
        return warned

    def mismatches(self) -> list[InputError]:
        """Where the corpus and the golden do not hold the same cases."""
        found, cases = [], self.cases
        if lacking := sorted(cases.without_golden):
            cause = f"{counted(len(lacking), 'corpus case')} with no golden"
            texts = some((repr(cases.texts[index]) for index in lacking), 2)
            cure = "Add them to the golden, or take the system's output with `goldsuite accept`."
            found.append(InputError(f"{cause}: {texts}", cure, *cases.place(lacking[0])))
        if left_out := cases.not_in_corpus:
            cause = f"{counted(len(left_out), 'golden case')} not in the corpus: {some(left_out)}"
            found.append(
                self.error("corpus", cause, "Add them to it, or remove them from the golden.")
            )
        return found

    def answers(self, version: str, *outcomes: Iterable[Outcome]) -> Answers:
        """A version's runs, laid against today's cases."""
        first, *later = (
            answers.from_outcomes(version, run, self.cases, self.suite.task) for run in outcomes
        )
        first.later = later
        return first

    def score(self, given: Answers) -> SuiteScore:
        """The score of a version: the mean of its runs."""
        task = self.suite.task
        each = [given, *given.later]
        score = runs.merged(
            [scorer.score(self.name, task, self.cases, a, self.rules) for a in each]
        )
        warnings = (*score.warnings, *(error.summary for error in self.mismatches()))
        score = replace(score, warnings=warnings)
        return self._with_waivers(score.only_at(self.planned) if self.selection else score)

    def _with_waivers(self, score: SuiteScore) -> SuiteScore:
        if not self.suite.settings.waive:
            return score
        scored, known = {case.id: case for case in score.cases}, set(self.cases.ids)
        waivers = [
            standing(waiver, scored.get(waiver.case), date.today())
            for waiver in self.suite.settings.waive
            if waiver.case in scored or waiver.case not in known
        ]
        return replace(score, waivers=waivers)

    def score_case(self, given: Answers, index: int) -> SuiteScore:
        """The score of one case, at the cost of one."""

        def narrowed(run: Answers) -> Answers:
            blocks = [block for block in run.blocks if block.first <= index < block.stop]
            return replace(run, blocks=blocks, later=[])

        # Runs may merge a case with different neighbours.
        scores = [self.score(narrowed(run)) for run in (given, *given.later)]
        alone = [s.only([case for case in s.cases if case.index == index]) for s in scores]
        return runs.merged(alone)

    def blank_metrics(self) -> dict[str, Metric]:
        """The metrics that the suite has, as they are for its first case without an answer."""
        task = self.suite.task
        counts = scorer.check_golden(task, self.cases, 0).counts
        return task.metrics({name: counts.get(name, 0) for name in task.counts})


def open_suites(
    project: Project, names: Sequence[str], selection: Selection = ALL
) -> list[OpenSuite]:
    """The named suites, or all, less those in which no case is selected."""
    suites = [open_suite(project, suite, selection) for suite in project.select(names)]
    selection.check(*(suite.cases for suite in suites))
    return [suite for suite in suites if suite.planned]


def open_suite(project: Project, suite: Suite, selection: Selection = ALL) -> OpenSuite:
    rules = Rules()
    if suite.settings.rules:
        with project.file.reading(["suites", suite.name, "rules"]):
            rules = rulefile.load(suite.settings.rules, project.root, suite.task)
    with project.file.reading(["suites", suite.name]):
        cases = _cases(project, suite)
    if not cases:
        where = ["suites", suite.name, "corpus"]
        raise project.file.error(where, f"{suite.name} has no cases", "Add some to its corpus.")
    return OpenSuite(project, suite, cases, rules, selection)


def _cases(project: Project, suite: Suite) -> Cases:
    settings, task = suite.settings, suite.task
    # A snapshot's first golden is made from its corpus, by `accept`.
    unborn = settings.mode == "snapshot" and settings.corpus is not None
    for key, setting in (("corpus", settings.corpus), ("golden", not unborn and settings.golden)):
        if setting and not project.path(setting).exists():
            cause = f"the {key} {setting} does not exist"
            cure = "Correct the path, which starts from the folder of goldsuite.toml."
            raise project.file.error(["suites", suite.name, key], cause, cure)
    corpus = project.path(settings.corpus) if settings.corpus else None
    if settings.golden is None:
        listed = task.corpus(corpus, settings.encoding)
        return from_corpus(((settings.corpus or "", record) for record in listed), None, task)
    path, golden = project.path(settings.golden), Cases()
    if path.exists():
        golden = read_golden(suite.golden_parts(path), task)
    if corpus is None:
        return golden
    return from_corpus(read_corpus(corpus, task, settings.encoding), golden, task)


def find_case(suites: Sequence[OpenSuite], name: str) -> tuple[OpenSuite, int]:
    """The one suite that has the case, and the case's index in it."""
    exact = [suite for suite in suites if name in suite.cases.ids]
    holders = exact or [suite for suite in suites if suite.cases.matching(name)]
    if len(holders) > 1:
        listed = some(suite.name for suite in holders)
        raise InputError(f"several suites have a case {name!r}: {listed}", "Pick one with --suite.")
    if not holders and len(suites) > 1:
        raise InputError(f"no suite has a case {name!r}", "Reports give each case's id.")
    suite = (holders or suites)[0]
    return suite, suite.cases.find(name)


def check_gate(suite: OpenSuite) -> None:
    """Raise for settings and files under which no verdict could be trusted."""
    settings = suite.suite.settings
    if suite.cases.without_golden or (suite.cases.not_in_corpus and settings.mode != "snapshot"):
        raise suite.mismatches()[0]
    known = suite.blank_metrics()
    for key in ("min", "max", "max_drop"):
        for name, limit in getattr(settings.gate, key).items():
            if name not in known:
                cause = f"the suite {suite.name} has no metric {name!r}"
                raise suite.error(f"gate.{key}", cause, suggest(name, known))
            if known[name].is_share and not 0 <= limit <= 1:
                cause = f"the setting suites.{suite.name}.gate.{key}.{name} has a wrong value"
                cure = "It should be a share such as 0.8: at least 0, and less than or equal to 1."
                raise suite.error(f"gate.{key}", cause, cure)
