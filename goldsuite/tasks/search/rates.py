"""Failure rates: for a whole version, for each observation, and against a baseline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isclose, sqrt
from statistics import NormalDist
from typing import Literal, Self, get_args
from zlib import crc32

import msgspec
from msgspec import Struct

from goldsuite.model.case_scores import CaseScore, Runs, mean
from goldsuite.model.errors import counted, some
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import total
from goldsuite.model.views import Cell, Table

State = Literal["violated", "held", "skipped"]
EXPLANATION = (
    "The rate of occurrence of failures, shown for each relation: the share of its tests that "
    "are violated, leaving out skipped ones. Lower is better. A test asks a source query and "
    "a follow-up, whose answers must agree."
)
_Z = NormalDist().inv_cdf(0.975)


class Rocof(Metric, frozen=True):
    """The rate of occurrence of failures: violations / valid tests."""

    lower_is_better = True

    violations: float
    valid: float
    skipped: float
    rocof: float

    @classmethod
    def of(cls, violations: float, held: float, skipped: float) -> Self:
        valid = violations + held
        return cls(violations, valid, skipped, violations / valid if valid else 0.0)

    @property
    def value(self) -> float:
        return self.rocof

    @property
    def detail(self) -> str:
        skipped = f", {round(self.skipped, 1):,} skipped" if self.skipped else ""
        return f"{round(self.violations, 1):,} of {round(self.valid, 1):,} violated{skipped}"

    @property
    def applies(self) -> bool:
        return self.valid > 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% score interval, which stays honest at a rate of 0."""
        if not self.valid:
            return 0.0, 1.0
        failed = self.violations
        tests = self.valid
        centre = (failed + _Z**2 / 2) / (tests + _Z**2)
        reach = _Z * sqrt(failed * (tests - failed) / tests + _Z**2 / 4) / (tests + _Z**2)
        return centre - reach if failed else 0.0, centre + reach if failed < tests else 1.0


class QueryFacts(Struct, array_like=True):
    """What the tables need of one case."""

    states: dict[str, State]
    hits: dict[str, int] = {}
    """The ids of the source query's hits, in order, and how many of the suite's keys each has."""
    missed: list[tuple[str, str, str, str]] = []
    """The relation, kind, id and title of each record that a follow-up did not find."""
    graded: list[bool] = []
    """For a judged query, whether each of its first hits has a grade."""

    def counts(self) -> dict[str, float]:
        """The hits' number and a checksum of their order make any movement show as a change."""
        states = {f"{name} {state}": 1 for name, state in self.states.items()}
        order = crc32(msgspec.json.encode(list(self.hits)))
        return {**states, "hits": len(self.hits), "order": order}


_decode_facts = msgspec.msgpack.Decoder(QueryFacts).decode


def facts_of(cases: Sequence[CaseScore]) -> list[QueryFacts]:
    """Those of the cases that ran."""
    return [_decode_facts(case.packed_facts) for case in cases if case.status.ran]


def _rocof(facts: Sequence[QueryFacts], relation: str, runs: int = 1) -> Rocof:
    """`facts` are those of so many runs, whose mean it gives."""
    states = Counter(case.states[relation] for case in facts)
    return Rocof.of(*(total([mean(states[state], runs)]) for state in get_args(State)))


def tables(runs: Runs, relations: Sequence[str], batch: int) -> list[Table]:
    facts = facts_of(runs[0])
    of_all_runs = facts_of([case for run in runs for case in run])
    rates: list[tuple[Cell, ...]] = []
    observations: list[tuple[Cell, ...]] = []
    # A short last batch would have a wider spread than the rest.
    batches = [facts[start : start + batch] for start in range(0, len(facts) - batch + 1, batch)]
    for name in relations:
        rate = _rocof(of_all_runs, name, len(runs))
        observed = [part.rocof for tests in batches if (part := _rocof(tests, name)).valid]
        rates.append((name, rate.valid, rate.rocof, *rate.interval, len(observed)))
        observations += ((name, rocof) for rocof in observed)
    columns = ("relation", "valid", "rocof", "low", "high", "observations")
    title = f"ROCOF in observations of {counted(batch, 'test')}"
    return [
        Table("rocof", "ROCOF, with its 95% interval", columns, rates, dimension="label"),
        Table(
            "observations",
            title,
            ("relation", "rocof"),
            observations,
            "samples",
            is_of_one_run=True,
        ),
    ]


def diff_tables(old: Runs, new: Runs) -> list[Table]:
    before = facts_of(old[0])
    after = facts_of(new[0])
    known = {(relation, kind, id) for case in before for relation, kind, id, _ in case.missed}
    missed = dict.fromkeys(row for case in after for row in case.missed if row[:3] not in known)
    lost: list[tuple[Cell, ...]] = [*sorted(missed, key=lambda row: row[1] != "absent")]
    was, now = (
        _amounts(facts_of([c for run in side for c in run]), len(side)) for side in (old, new)
    )
    changed = (name for name in was if not isclose(was[name], now[name], rel_tol=1e-8))
    amounts: list[tuple[Cell, ...]] = [(name, was[name], now[name]) for name in changed]
    return [
        Table(
            "missed",
            "Records newly missed",
            ("relation", "kind", "id", "title"),
            lost,
            is_of_one_run=True,
        ),
        Table("tested", "Amount tested", ("count of", "old", "new"), amounts),
    ]


def _amounts(facts: Sequence[QueryFacts], runs: int = 1) -> dict[str, float]:
    relations = facts[0].states if facts else ()
    valid = {f"valid tests of {name}": _rocof(facts, name, runs).valid for name in relations}
    return {"hits": total([mean(sum(len(case.hits) for case in facts), runs)]), **valid}


def untested(cases: Sequence[CaseScore], relations: Sequence[str]) -> Iterator[str]:
    facts = facts_of(cases)
    for name in relations:
        if facts and not _rocof(facts, name).valid:
            yield f"every test of {name} was skipped"


def _not_by_ranking(was: QueryFacts, now: QueryFacts) -> bool:
    """Whether the first hit is the same record as before, or one that has since lost a key."""
    first = next(iter(now.hits), "")
    return first in was.hits and (
        first == next(iter(was.hits)) or now.hits[first] < was.hits[first]
    )


def losses(
    old: Sequence[CaseScore], new: Sequence[CaseScore], max_loss: float
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Where a version has less to violate than its baseline had, with the cases to blame."""
    before = facts_of(old)
    after = facts_of(new)
    pairs = list(zip((case.id for case in new), before, after, strict=True))
    blamed = {"hits": [id for id, was, now in pairs if len(now.hits) < len(was.hits)]}
    for name in before[0].states if before else ():
        skipped = [
            (id, _not_by_ranking(was, now))
            for id, was, now in pairs
            if was.states[name] != "skipped" and now.states[name] == "skipped"
        ]
        blamed[f"valid tests of {name}"] = [id for id, _ in skipped]
        if ids := tuple(id for id, certain in skipped if certain):
            cases = counted(len(ids), "case")
            yield f"{name} is now skipped in {cases} whose first hit was testable: {some(ids)}", ids
    now_amounts = _amounts(after)
    for what, amount in _amounts(before).items():
        if reason := _loss(what, amount, now_amounts[what], max_loss):
            yield reason, tuple(blamed[what])


def lost_records(
    old: Sequence[CaseScore], new: Sequence[CaseScore], max_loss: float
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """An engine that gives every query the same hits keeps their number, and every relation."""
    before = facts_of(old)
    was = {id for case in before for id in case.hits}
    now = {id for case in facts_of(new) for id in case.hits}
    if reason := _loss("distinct records over all queries", len(was), len(now), max_loss):
        pairs = zip(new, before, strict=True)
        yield reason, tuple(case.id for case, facts in pairs if not now.issuperset(facts.hits))


def _loss(what: str, was: float, now: float, max_loss: float) -> str:
    """The reason to fail, or nothing if the amount fell no further than is allowed."""
    if round(was - now - max_loss * was, 9) <= 0:
        return ""
    return f"the {what} fell from {was:,} to {now:,}, over max_loss = {max_loss:g}"
