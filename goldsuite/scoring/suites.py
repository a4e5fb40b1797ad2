"""A suite as it stands today: its cases and its rules, against which any version is scored."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from goldsuite.model.cases import Outcome
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore
from goldsuite.model.task import Task
from goldsuite.model.text import squeezed
from goldsuite.scoring import answers, rulefile, runs, scorer
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.rules import Rules
from goldsuite.scoring.waivers import standing
from goldsuite.suites import decided, leaks, splits
from goldsuite.suites.cases import Cases, from_corpus, knowing, read_corpus, read_golden
from goldsuite.suites.config import Project, Suite
from goldsuite.suites.named import from_named
from goldsuite.suites.selection import ALL, Selection, matching
from goldsuite.suites.settings import SuiteSettings


@dataclass(frozen=True)
class OpenSuite:
    project: Project
    declared: Suite
    """As the settings have it. Its task knows the golden."""
    cases: Cases
    rules: Rules
    planned: Sequence[int]
    """The places of the cases that are selected."""
    selection: Selection = ALL
    removed_from: str = ""
    """For cases that have left a suite, and that a gate tries once more: that suite's name."""

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def task(self) -> Task:
        return self.declared.task

    @property
    def settings(self) -> SuiteSettings:
        return self.declared.settings

    @property
    def table(self) -> Mapping[str, Any]:
        """Its settings as `goldsuite.toml` has them. A suite that has been removed has none."""
        table: Mapping[str, Any] = self.project.file.data["suites"].get(self.declared.table, {})
        return table

    @property
    def is_partial(self) -> bool:
        """Whether the selection leaves some of its cases out."""
        return len(self.planned) < len(self.cases)

    @cached_property
    def hashes(self) -> dict[str, str]:
        corpus, golden = self.cases.digests()
        return {"corpus": corpus, "golden": golden, "rules": self.rules.digest}

    @cached_property
    def _scorer(self) -> scorer.Scorer:
        return scorer.Scorer(self.name, self.declared.task, self.cases, self.rules)

    def error(self, key: str, cause: str, cure: str) -> InputError:
        """An error at one of the suite's settings, such as `gate.baseline`."""
        return self.project.file.error(
            ["suites", self.declared.table, *key.split(".")], cause, cure
        )

    def check_golden(self) -> dict[str, list[str]]:
        """Raise if a golden is malformed. Otherwise give its warnings, with the cases' ids."""
        return self._scorer.golden_warnings()

    def mismatches(self) -> list[InputError]:
        """Where the corpus and the golden do not hold the same cases."""
        found: list[InputError] = []
        cases = self.cases
        if lacking := sorted(cases.without_golden):
            cause = f"{counted(len(lacking), 'corpus case')} with no golden"
            texts = some((repr(cases.texts[index]) for index in lacking), 2)
            cure = f"Add them to the golden, or `goldsuite run {self.name}` and accept its answers."
            if self.settings.mode == "pairwise":
                cure = f"`goldsuite diff` shows changed answers, and `review {self.name}` decides."
            found.append(InputError(f"{cause}: {texts}", cure, *cases.place(lacking[0])))
        if left_out := cases.not_in_corpus:
            cause = f"{counted(len(left_out), 'golden case')} not in the corpus: {some(left_out)}"
            cure = "Add them to it, or remove them from the golden"
            if self.declared.settings.mode == "snapshot":
                cure += f" with `goldsuite accept {self.name} --prune`"
            found.append(self.error("corpus", cause, f"{cure}."))
        return found

    def answers(self, version: str, *outcomes: Iterable[Outcome]) -> Answers:
        """A version's runs, laid against today's cases."""
        first, *later = (
            answers.from_outcomes(version, run, self.cases, self.declared.task) for run in outcomes
        )
        first.later = later
        return first

    def score(self, given: Answers) -> SuiteScore:
        """The score of a version: the mean of its runs."""
        score = runs.merged([self._scorer.score(run) for run in (given, *given.later)])
        # A pairwise suite's golden is meant to have only what people have decided.
        mismatches = [] if self.settings.mode == "pairwise" else self.mismatches()
        warnings = (*score.warnings, *(error.summary for error in mismatches))
        score = replace(score, warnings=warnings)
        return self._with_waivers(score.only_at(self.planned) if self.selection else score)

    def _with_waivers(self, score: SuiteScore) -> SuiteScore:
        if not self.declared.waivers:
            return score
        scored, known = {case.id: case for case in score.cases}, set(self.cases.ids)
        waivers = [
            standing(waiver, scored.get(waiver.case), date.today())
            for waiver in self.declared.waivers
            if waiver.case in scored or waiver.case not in known
        ]
        return replace(score, waivers=waivers)

    def score_case(self, given: Answers, index: int) -> SuiteScore:
        """The score of one case, at the cost of one."""

        def alone_in(run: Answers) -> Answers:
            blocks = [block for block in run.blocks if block.first <= index < block.stop]
            return replace(run, blocks=blocks, later=[])

        # Runs may merge a case with different neighbours.
        scores = [self.score(alone_in(run)) for run in (given, *given.later)]
        alone = [s.only([case for case in s.cases if case.index == index]) for s in scores]
        return runs.merged(alone)

    def blank_metrics(self, wanted: Collection[str] = ()) -> dict[str, Metric]:
        """The metrics of the first case with no answer or, if it lacks some `wanted`, of all."""
        task = self.declared.task
        counts = scorer.check_golden(task, self.cases, 0).counts
        found = task.metrics({name: counts.get(name, 0) for name in task.counts})
        return found if found.keys() >= set(wanted) else self._scorer.unanswered().metrics


def open_suites(
    project: Project, names: Sequence[str], selection: Selection = ALL, *, bare: bool = False
) -> list[OpenSuite]:
    """The named suites, or all, less those in which no case is selected."""
    suites = [
        open_suite(project, suite, asked=selection, bare=bare) for suite in project.select(names)
    ]
    return narrowed(suites, selection)


def narrowed(suites: Sequence[OpenSuite], selection: Selection) -> list[OpenSuite]:
    """Whole suites cut down to a selection. Raises if any of its conditions matches nothing."""
    if not selection:
        return list(suites)
    named = [find_case(suites, name) for name in selection.cases]
    chosen = replace(selection, cases=()).choose([(s.cases, s.task) for s in suites])
    selected = []
    for suite, indices in zip(suites, chosen, strict=True):
        own = {index for holder, index in named if holder is suite}
        planned = sorted(own.intersection(indices)) if named else indices
        if planned:
            selected.append(replace(suite, planned=planned, selection=selection))
    if not selected:
        raise selection.nothing_chosen()
    return selected


def open_suite(
    project: Project,
    suite: Suite,
    selection: Selection = ALL,
    *,
    asked: Selection = ALL,
    bare: bool = False,
) -> OpenSuite:
    """One suite, read from its files. The selection may leave it no case.

    `asked` is one that will narrow it later, and that may name a training split. With `bare`,
    a corpus will do where the task needs a golden.
    """
    where = ["suites", suite.table]
    if suite.task.inputs.needs_golden and suite.settings.golden is None and not bare:
        cure = 'Add `golden = "golden/FILE"`. With mode = "snapshot", `accept` creates it.'
        raise project.file.error(where, f"suites.{suite.table} has no golden", cure)
    rules = rules_of(project, suite)
    with project.file.reading(where):
        suite, cases = _read(project, suite, selection or asked)
    if not cases:
        cause = f"{suite.name} has no cases"
        raise project.file.error([*where, "corpus"], cause, "Add some to its corpus.")
    for key, error in suite.task.checks.options(cases):
        raise project.file.error([*where, key], error.cause, error.cure)
    _tag_slices(suite, cases)
    _tag_seen(project, suite, cases)
    return OpenSuite(project, suite, cases, rules, selection.indices(cases, suite.task), selection)


def rules_of(project: Project, suite: Suite) -> Rules:
    """The rules that a suite's settings name."""
    if not suite.settings.rules:
        return Rules()
    with project.file.reading(["suites", suite.table, "rules"]):
        return rulefile.load(suite.settings.rules, project.root, suite.task)


def _tag_slices(suite: Suite, cases: Cases) -> None:
    for tag, request in suite.settings.slices.items():
        found = matching(request, cases, suite.task) or []
        if not found:
            cases.warnings.append(f"no case matches the slice {tag}")
        for index in found:
            if tag not in cases.tags[index]:
                cases.tags[index] += (tag,)


def _tag_seen(project: Project, suite: Suite, cases: Cases) -> None:
    if (setting := suite.settings.training) is None:
        return
    with project.file.reading(["suites", suite.table, "training"]):
        if not project.path(setting).exists():
            cure = "Correct the path, which starts from the folder of goldsuite.toml."
            raise InputError(f"the training data {setting} does not exist", cure)
        leaks.tag_seen(cases, project.path(setting), suite.task, suite.settings.encoding)


def _read(project: Project, suite: Suite, asked: Selection) -> tuple[Suite, Cases]:
    """Its cases, and the suite with a task that knows the golden."""
    settings, task = suite.settings, suite.task
    # `accept` makes a snapshot's first golden from its corpus, and `review` a pairwise suite's.
    unborn = settings.mode in ("snapshot", "pairwise") and settings.corpus is not None
    if is_pairwise := settings.mode == "pairwise":
        decided.check_mode(project, suite)
    for key, setting in (("corpus", settings.corpus), ("golden", not unborn and settings.golden)):
        if setting and not project.path(setting).exists():
            cause = f"the {key} {setting} does not exist"
            cure = "Correct the path, which starts from the folder of goldsuite.toml."
            if key == "golden" and settings.corpus and not task.inputs.corpus:
                cure += ' To make it from the system\'s answers, set mode = "snapshot".'
            raise project.file.error(["suites", suite.table, key], cause, cure)
    corpus = project.path(settings.corpus) if settings.corpus else None
    read_inputs = task.inputs.corpus
    if settings.golden is None and read_inputs:
        listed = read_inputs(corpus, settings.encoding)
        return suite, from_corpus(((settings.corpus or "", r) for r in listed), None, task)
    path = project.path(settings.golden) if settings.golden else None
    is_empty = path is None or (decided.is_empty(path) if is_pairwise else not path.exists())
    parts = suite.golden_parts(path) if path and not is_empty else []
    golden = read_golden(parts, task)
    cases = golden = golden if corpus else splits.held_out(golden, asked)
    task = knowing(task, parts, golden)
    if corpus and read_inputs:
        named = list(read_inputs(corpus, settings.encoding))
        cases = from_named(settings.corpus or "", named, golden, task)
    elif corpus and is_pairwise:
        cases = decided.from_raw_text(read_corpus(corpus, task, settings.encoding), golden, task)
    elif corpus:
        cases = from_corpus(read_corpus(corpus, task, settings.encoding), golden, task)
    if not golden:  # The corpus is what it is going to be.
        task = task.bind(cases=cases)
    return replace(suite, task=task), cases


def find_case(suites: Sequence[OpenSuite], name: str) -> tuple[OpenSuite, int]:
    """The one suite that has the case with that id, prefix of an id or text, and its index."""
    exact = [suite for suite in suites if name in suite.cases.ids]
    holders = exact or [suite for suite in suites if suite.cases.matching(name)]
    is_unique = len(holders) == 1 and len(holders[0].cases.matching(name)) == 1
    if not exact and not is_unique and (found := _with_text(suites, name)):
        return found
    if len(holders) > 1:
        listed = some(suite.name for suite in holders)
        raise InputError(f"several suites have a case {name!r}: {listed}", "Pick one with --suite.")
    if not holders and len(suites) > 1:
        raise InputError(f"no suite has a case {name!r}", "Reports give each case's id.")
    suite = (holders or suites)[0]
    return suite, suite.cases.find(name)


def _with_text(suites: Sequence[OpenSuite], text: str) -> tuple[OpenSuite, int] | None:
    wanted = squeezed(text)
    found = [
        (suite, index)
        for suite in suites
        for index, own in enumerate(suite.cases.texts)
        if squeezed(own) == wanted
    ]
    found = [(suite, i) for suite, i in found if suite.cases.texts[i] == text] or found
    if len(found) > 1:
        listed = some(f"{suite.cases.ids[index]} in {suite.name}" for suite, index in found)
        cure = "Give the id of one, or pick a suite with --suite."
        raise InputError(f"several cases have the text {text!r}: {listed}", cure)
    if not found and text.startswith("*"):  # Copied from a list of sentences, with its star.
        return _with_text(suites, text.lstrip("*"))
    return found[0] if found else None
