"""All that a report says about a suite. Renderers read this, and work nothing out themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean

from goldsuite.analysis import filters, listing, slices, states, tables
from goldsuite.analysis.breakdown import Breakdown
from goldsuite.analysis.dimensions import BETTER, KIND, LABEL, RULE, SQUARE, TAG, WORSE, Dimensions
from goldsuite.analysis.filters import FINDING, PAIR, SHIFTED, WAYS, Facet, Facets, of_slice
from goldsuite.analysis.findings import findings
from goldsuite.analysis.findings.findings import Example, Finding
from goldsuite.analysis.listing import ListedCase
from goldsuite.analysis.slices import Figures, SliceRow
from goldsuite.analysis.stages import FirstStages
from goldsuite.analysis.states import BLAMED, STATES, UNCHANGED, CaseState
from goldsuite.analysis.unlabelled import ChangeSummary
from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, Diff, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.model.slices import CaseSlice, KnockOn, PartSlice
from goldsuite.model.views import Table

# A renderer imports from this module alone, so it also has the types of a summary's parts.
__all__ = [
    "BETTER",
    "BLAMED",
    "FINDING",
    "PAIR",
    "SHIFTED",
    "SQUARE",
    "STATES",
    "UNCHANGED",
    "WAYS",
    "WORSE",
    "CaseState",
    "ChangeSummary",
    "Example",
    "Facet",
    "Facets",
    "Figures",
    "Finding",
    "FirstStages",
    "SliceRow",
    "Summary",
    "check",
    "macro_average",
    "of_slice",
    "summaries",
]


class Summary:
    """Of a score, a diff or a verdict. Each part is computed when it is first asked for."""

    def __init__(self, subject: SuiteScore | SuiteDiff | SuiteVerdict) -> None:
        self.verdict = subject if isinstance(subject, SuiteVerdict) else None
        if isinstance(subject, SuiteVerdict):
            subject = subject.diff or subject.score
        self.diff = subject if isinstance(subject, SuiteDiff) else None
        self.scores = [subject.old, subject.new] if isinstance(subject, SuiteDiff) else [subject]
        """The versions that it is about, on the same cases."""
        self.score = self.scores[-1]
        self.name = subject.name
        self.task = self.score.task
        self._breakdowns: dict[str, Breakdown] = {}

    @cached_property
    def counts(self) -> Counter[str]:
        """The last version's cases, by their state."""
        cases = self.score.cases
        found = Counter(map(states.outcome, cases))
        found[states.FAILED] = sum(case.status is Status.FAILED for case in cases)
        found[states.UNSTABLE] = sum(case.unstable and case.status.ran for case in cases)
        return found

    @cached_property
    def main_metric(self) -> str | None:
        return self.task.slicing.main_of(self.score.metrics)

    @cached_property
    def dimensions(self) -> Dimensions:
        return Dimensions(self.score, stages=self.stages, earlier=self.scores[0])

    @cached_property
    def stages(self) -> FirstStages:
        return FirstStages(self.scores)

    def breakdown(self, dimension: str) -> Breakdown:
        if dimension not in self._breakdowns:
            own = self.dimensions[dimension]
            self._breakdowns[dimension] = Breakdown(self.scores, self.dimensions, own)
        return self._breakdowns[dimension]

    @cached_property
    def tables(self) -> list[Table]:
        """Its breakdowns by kind, label and tag, and then the task's own tables."""
        if self.diff:
            return tables.of_diff(self.diff, self.dimensions, self.breakdown)
        return tables.of_score(self.score, self.dimensions, self.breakdown)

    @cached_property
    def plots(self) -> list[list[tuple[str, Table]]]:
        """Each matrix, curve and set of samples, as each version has it, after that one's name."""
        own = [tables.of_task(score) for score in self.scores] if self.diff else [self.tables]
        sides = list(zip(self.scores, own, strict=True))
        return [
            [(score.version, t) for score, found in sides for t in found if t.key == last.key]
            for last in own[-1]
            if last.rows and last.shape != "rows"
        ]

    def slices(self, names: Sequence[str]) -> dict[str, dict[str, SliceRow]]:
        """By slice and row. A slice that the suite lacks is left out."""
        return {
            name: slices.rows(self.scores, own, self.breakdown(dimension))
            for name, (dimension, own) in self._sliced(names).items()
        }

    @cached_property
    def findings(self) -> list[Finding]:
        return findings.of(self.diff) if self.diff else []

    @property
    def is_general(self) -> bool:
        """Whether the total changed by more than luck, though no finding stands out from it."""
        return bool(self.diff and findings.has_moved(self.diff) and not self.findings)

    @cached_property
    def knock_on(self) -> KnockOn | None:
        """None for a task that has no arcs."""
        return findings.knock_on(self.diff, self.dimensions) if self.diff else None

    @cached_property
    def changed_answers(self) -> ChangeSummary | None:
        """Of a diff in which some cases lack a golden."""
        return ChangeSummary(self.diff, Summary) if isinstance(self.diff, UnlabelledDiff) else None

    def listed(self, rows: Sequence[str]) -> list[ListedCase]:
        """The cases behind some rows, in the golden's order or in the diff's."""
        among: list[Versions]
        if self.diff:
            among = [[case.old, case.new] for case in self.diff.cases]
        else:
            among = [[case] for case in self.score.cases]
        return listing.cases(self.scores, self.dimensions, among, rows)

    def worst(self, with_ignored: bool) -> list[CaseScore]:
        """The last version's cases that are wrong, the costliest first."""
        cases = self.score.cases
        if with_ignored:
            wrong = [case for case in cases if case.has_divergences]
        else:
            wrong = [case for case in cases if case.penalty or case.status is Status.FAILED]
        return sorted(wrong, key=lambda case: case.penalty, reverse=True)

    @cached_property
    def changed(self) -> dict[str, list[CaseDiff]]:
        """The cases that got `worse`, were `accepted`, got `better` or cost the `same`."""
        found: dict[str, list[CaseDiff]] = {"worse": [], "accepted": [], "better": [], "same": []}
        for case in self.diff.easiest_first if self.diff else ():
            way = "worse" if case.delta > 0 else "better" if case.delta < 0 else "same"
            found["accepted" if case.accepted else way].append(case)
        return found

    @cached_property
    def states(self) -> list[CaseState]:
        """The cases that there is something to say about, the most pressing first."""
        blamed = self.verdict.blamed if self.verdict else set()
        return (
            states.of_diff(self.diff, blamed) if self.diff else states.of_score(self.score, blamed)
        )

    def facets(self, names: Sequence[str]) -> Facets:
        """The rows that each case is in: those of its tables, its findings and the named slices."""
        plain = (TAG, KIND, LABEL, RULE)
        breakdowns = {dimension: self.breakdown(dimension) for dimension in plain}
        if self.task.slicing.square:
            breakdowns[SQUARE] = Breakdown(self.scores, self.dimensions, self.dimensions.squares)
        for name, (dimension, _) in self._sliced(names).items():
            breakdowns[of_slice(name)] = self.breakdown(dimension)
        return filters.of_cases(breakdowns, () if self.diff else self.score.cases, self.findings)

    def faults(
        self, cases: Iterable[CaseScore], names: Sequence[str]
    ) -> Iterator[list[Sequence[Facet]]]:
        """For each of some cases, the same rows for each divergence that it shows."""
        sliced = self._sliced(names).items()
        parts = {name: dimension for name, (dimension, own) in sliced if isinstance(own, PartSlice)}
        return filters.of_divergences(self.dimensions, cases, parts, self.findings)

    def _sliced(self, names: Sequence[str]) -> dict[str, tuple[str, CaseSlice | PartSlice]]:
        """Each of the named slices that the suite has, after its dimension."""
        found = {}
        for name in names:
            if (dimension := self.dimensions.named(name)) and (own := self.dimensions.sliced(name)):
                found[name] = dimension, own
        return found


def summaries(result: Score | Diff | Verdict) -> list[Summary]:
    return [Summary(suite) for suite in result.suites]


def check(suites: Sequence[Summary], by: Sequence[str], rows: Sequence[str]) -> None:
    """Raise for a slice or a row that none of the suites can make sense of."""
    dimensions = [suite.dimensions for suite in suites]
    unlabelled = (s.changed_answers.against_old for s in suites if by and s.changed_answers)
    slices.check_names([*dimensions, *(own.dimensions for own in unlabelled if own)], by)
    listing.check(dimensions, rows, any(suite.diff for suite in suites))


def macro_average(scores: Iterable[SuiteScore]) -> dict[str, float]:
    """Each metric's mean over the suites to which it applies, whatever their sizes."""
    values = defaultdict(list)
    for score in scores:
        for name, metric in score.metrics.items():
            if metric.applies:
                values[name].append(metric.value)
    return {name: fmean(own) for name, own in values.items()}
