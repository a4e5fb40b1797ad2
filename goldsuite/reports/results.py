"""Results as the Python API gives them: the model's own, which can also report on themselves.

Every program imports this module, so the renderers load only when they are used.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from goldsuite.model.diffs import Diff, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.histories import History, SuiteHistory
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.scores import Score, SuiteScore

if TYPE_CHECKING:
    from goldsuite.analysis.summary import Finding, Summary
    from goldsuite.reports.document.blocks import Block

Kind = TypeVar("Kind")


@dataclass(frozen=True, repr=False)
class _Reporting:
    by: Sequence[str] = field(default=(), kw_only=True, repr=False)
    """The slices that its reports break the figures down by."""

    def _whole(self) -> Any:
        """The result that a report is about."""
        return self

    def _json(self) -> Iterable[str]:
        from goldsuite.reports import json
        from goldsuite.reports.style import Style

        return json.render(self._whole(), Style(by=self.by))

    def _blocks(self) -> Iterable["Block"]:
        from goldsuite.reports.document.outline import outline
        from goldsuite.reports.style import Style

        return outline(self._whole(), Style(by=self.by))

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints, as plain data."""
        import msgspec

        whole: dict[str, Any] = msgspec.json.decode("".join(self._json()))
        return whole if self._whole() is self else whole["suites"][0]

    def _repr_html_(self) -> str:
        from goldsuite.model.diffs import warnings
        from goldsuite.reports.document.blocks import say
        from goldsuite.reports.notebook import fragment

        whole = self._whole()
        noted = whole.warnings if isinstance(whole, History) else warnings(whole)
        return fragment([*(say(f"Warning: {text}") for text in noted), *self._blocks()])


class _OfSuite(_Reporting):
    @cached_property
    def _summary(self) -> "Summary":
        from goldsuite.analysis.summary import summaries

        return summaries(self._whole())[0]

    @property
    def findings(self) -> list["Finding"]:
        """What really changed. There are none without two versions."""
        return self._summary.findings

    def table(self, name: str) -> list[dict[str, Any]]:
        """`"cases"`, `"divergences"`, `"versions"` or a breakdown, as flat dictionaries."""
        from goldsuite.reports import records

        return records.table(self._summary, name, self.by)


class _OfHistory(_Reporting):
    def _json(self) -> Iterable[str]:
        from goldsuite.reports import json
        from goldsuite.reports.document import history_outline

        return json.document(history_outline.fields(self._whole()))

    def _blocks(self) -> Iterable["Block"]:
        from goldsuite.reports.document import history_outline

        return history_outline.outline(self._whole())


@dataclass(frozen=True)
class ScoredSuite(SuiteScore, _OfSuite):
    def _whole(self) -> Score:
        return Score([self])


@dataclass(frozen=True)
class ComparedSuite(SuiteDiff, _OfSuite):
    old: ScoredSuite
    new: ScoredSuite

    def _whole(self) -> Diff:
        return Diff([self])


@dataclass(frozen=True)
class ComparedUnlabelled(ComparedSuite, UnlabelledDiff):
    """A suite in which cases lack a golden."""


@dataclass(frozen=True, repr=False)
class JudgedSuite(SuiteVerdict, _OfSuite):
    score: ScoredSuite
    diff: ComparedSuite | None

    def _whole(self) -> Verdict:
        return Verdict([self])


@dataclass(frozen=True)
class TracedSuite(SuiteHistory, _OfHistory):
    def _whole(self) -> History:
        return History([self])

    def table(self, name: str) -> list[dict[str, Any]]:
        """`"versions"`, or a slice that `by` named, as flat dictionaries."""
        from goldsuite.reports import records

        return records.of_history(self, name)


@dataclass(frozen=True)
class ScoreResult(Score, _Reporting):
    suites: Sequence[ScoredSuite]


@dataclass(frozen=True)
class DiffResult(Diff, _Reporting):
    suites: Sequence[ComparedSuite]


@dataclass(frozen=True, repr=False)
class GateResult(Verdict, _Reporting):
    suites: Sequence[JudgedSuite]


@dataclass(frozen=True)
class HistoryResult(History, _OfHistory):
    suites: Sequence[TracedSuite]


def of_score(score: Score, by: Sequence[str]) -> ScoreResult:
    return ScoreResult([_as(ScoredSuite, suite, by) for suite in score.suites], by=by)


def of_diff(diff: Diff, by: Sequence[str]) -> DiffResult:
    return DiffResult([_compared(suite, by) for suite in diff.suites], by=by)


def of_verdict(verdict: Verdict, by: Sequence[str]) -> GateResult:
    return GateResult([_judged(suite, by) for suite in verdict.suites], by=by)


def of_history(history: History, by: Sequence[str]) -> HistoryResult:
    return HistoryResult([_as(TracedSuite, suite, by) for suite in history.suites], by=by)


def _compared(suite: SuiteDiff, by: Sequence[str]) -> ComparedSuite:
    sides = {"old": _as(ScoredSuite, suite.old, by), "new": _as(ScoredSuite, suite.new, by)}
    kind = ComparedUnlabelled if isinstance(suite, UnlabelledDiff) else ComparedSuite
    return _as(kind, suite, by, sides)


def _judged(suite: SuiteVerdict, by: Sequence[str]) -> JudgedSuite:
    diff = _compared(suite.diff, by) if suite.diff else None
    return _as(JudgedSuite, suite, by, {"score": _as(ScoredSuite, suite.score, by), "diff": diff})


def _as(kind: type[Kind], plain: Any, by: Sequence[str], own: Mapping[str, Any] = {}) -> Kind:
    """A suite of the model as one of the API's, with some fields of its `own`."""
    values = {one.name: getattr(plain, one.name) for one in fields(plain)}
    return kind(**{**values, **own, "by": by})
