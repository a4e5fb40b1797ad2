"""`max_drop_from_best`: many small drops, each of which passes its gate, may not add up."""

from collections.abc import Iterator

from goldsuite.gating import result
from goldsuite.gating.drops import Drop
from goldsuite.gating.limits import Limited
from goldsuite.model.diffs import Breach, Proof, SuiteDiff
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring import differ
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Store
from goldsuite.suites.settings import Limits


def proof(suite: OpenSuite, score: SuiteScore, diff: SuiteDiff | None) -> Proof:
    """The judged version against the baseline and each earlier one, on the cases that both ran."""
    gate = suite.settings.gate
    if not gate.max_drop_from_best:
        return Proof()
    limits = Limits(max_drop=gate.max_drop_from_best, significance=gate.significance)
    furthest: dict[str, tuple[Drop, str]] = {}
    compared: list[str] = []
    left_out: list[str] = []
    for name, earlier in _comparisons(suite, score, diff):
        if not earlier or result.compared(earlier) < gate.min_compared * len(score.cases):
            left_out.append(name)
            continue
        compared.append(name)
        for drop in Limited.of(limits, earlier, score.waived).metrics_over():
            if drop.name not in furthest or drop.size > furthest[drop.name][0].size:
                furthest[drop.name] = drop, name
    breaches = [
        Breach(f"{drop} since {best}, over max_drop_from_best = {limits.max_drop[drop.name]:g}")
        for drop, best in furthest.values()
    ]
    warnings = []
    if left_out:
        warnings.append(f"max_drop_from_best leaves out {some(left_out)}: too few of today's cases")
    if not compared:
        warnings.append("max_drop_from_best has no earlier version to compare with")
    for name in limits.max_drop:
        if name not in score.metrics or not score.metrics[name].applies:
            warnings.append(f"{name} has a max_drop_from_best, but nothing to measure it on")
    notes = [f"Compared with the best of {counted(len(compared), 'earlier version')}"]
    return Proof(breaches, notes if compared else [], warnings)


def _comparisons(
    suite: OpenSuite, score: SuiteScore, diff: SuiteDiff | None
) -> Iterator[tuple[str, SuiteDiff | None]]:
    """Each after its old version's name. It is None where the two have no case in common."""
    if diff:
        yield diff.old.version, diff
    for name in _recorded_before(suite, score.version):
        if not (diff and name == diff.old.version):
            old = suite.score(versions.required(suite, name).answers)
            pairs = zip(old.cases, score.cases, strict=True)
            has_common = any(was.status.ran and now.status.ran for was, now in pairs)
            yield name, differ.diff(old, score) if has_common else None


def _recorded_before(suite: OpenSuite, judged: str) -> list[str]:
    """All that have the suite, unless the judged version is one of them."""
    store = Store(suite.project.root)
    entries = {name: store.version(name).suites().get(suite.name) for name in store.names()}
    times = {name: entry.run.recorded for name, entry in entries.items() if entry}
    until = times.pop(judged, None)
    return [name for name, time in times.items() if until is None or time <= until]
