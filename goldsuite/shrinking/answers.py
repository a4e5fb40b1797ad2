"""Putting smaller cases to a system and its baseline, and scoring what they answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import SuiteScore
from goldsuite.runner.live import LiveSystem
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.cases import Cases
from goldsuite.suites.selection import ALL


@dataclass(frozen=True)
class ScoredAnswer:
    """One system's answer to one case."""

    case: Case
    """With the golden that it was scored against."""
    outcome: Outcome
    score: SuiteScore
    """Of that case alone."""

    @property
    def is_usable(self) -> bool:
        return self.outcome.status is Status.ANSWERED and not self.outcome.starred

    @property
    def faults(self) -> list[Divergence]:
        """The divergences that no rule ignores."""
        return [d for d in self.score.cases[0].divergences if not d.ignored]


def asked(suite: OpenSuite, system: LiveSystem, cases: Sequence[Case]) -> list[ScoredAnswer]:
    """In one call, under the suite's rules. The cases have distinct ids."""
    return scored(suite, system.name, cases, system.answer_each(cases)) if cases else []


def scored(
    suite: OpenSuite, version: str, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> list[ScoredAnswer]:
    held = Cases()
    for case in cases:
        held.add(case, case.id, "", 1)
    own = replace(suite, cases=held, planned=range(len(held)), selection=ALL)
    score = replace(own.score(own.answers(version, outcomes)), warnings=(), waivers=())
    return [
        ScoredAnswer(score.evidence.case(case), outcome, score.only([case]))
        for case, outcome in zip(score.cases, outcomes, strict=True)
    ]


def with_goldens_from(suite: OpenSuite, baseline: LiveSystem, cases: Sequence[Case]) -> list[Case]:
    """The cases that a baseline answers, each with that answer as its golden."""
    return [
        structs.replace(case, golden=suite.task.outputs.as_golden(case, outcome.output))
        for case, outcome in zip(cases, baseline.answer_each(cases), strict=True)
        if outcome.status is Status.ANSWERED and not outcome.starred
    ]
