"""The second proof: cases that left the suite are still tried, so that they hide nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from goldsuite.gating.changes import Since, removed_suite
from goldsuite.gating.noise import Noise
from goldsuite.gating.past import Past
from goldsuite.gating.trial import is_lost
from goldsuite.model.diffs import Breach, CaseDiff, Proof, SuiteDiff
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import REMOVED
from goldsuite.model.pairwise import common_cases
from goldsuite.model.scores import SuiteScore, Waived
from goldsuite.runner.versions import Recorded
from goldsuite.scoring import differ, runs
from goldsuite.scoring.suites import OpenSuite
from goldsuite.scoring.waivers import standing
from goldsuite.suites import config, groups
from goldsuite.suites.cases import Cases
from goldsuite.suites.selection import ALL


@dataclass
class Departed:
    """What one of today's suites answers for: its own removed cases, and maybe other suites'."""

    suites: list[OpenSuite] = field(default_factory=list)
    """Each has the baseline's goldens, and today's system."""
    sentences: list[str] = field(default_factory=list)

    def add_cases(self, since: Since) -> None:
        """Those that have left a suite which is still there."""
        if (outside := since.suite.cases.outside) is not None:
            if gone := since.decided_and_gone():
                self.suites.append(_of_cases(since.suite, outside, gone))
        elif since.then and since.removed:
            self.suites.append(_of_cases(since.suite, since.then.cases, since.removed))

    def add_suites(self, since: Since, past: Past) -> None:
        """Those that today's settings no longer make. They are tried if their system is there."""
        today, commit = since.suite, since.earlier.commit
        if commit is None:
            return
        kept = {(suite.table, suite.stem) for suite in today.project.suites.values()}
        for table in (*past.gone(commit), *past.regrouped(commit)):
            try:
                suites = past.suites_of(table, commit, today)
                gone = [then for then in suites if (table, then.declared.stem) not in kept]
                found = [_of_suite(today, then) for then in gone]
            except InputError as error:
                untried = f"its cases cannot be tried: {error.cause}"
                self.sentences.append(f"{removed_suite(table)}, and {untried}")
            else:
                self.sentences += (removed_suite(then.name) for then in gone)
                self.suites += (suite for suite in found if suite.planned)


def _of_cases(today: OpenSuite, then: Cases, indices: Sequence[int]) -> OpenSuite:
    suite = replace(today.declared, name=today.name + REMOVED)
    cases = then.only(indices)
    return OpenSuite(today.project, suite, cases, today.rules, range(len(cases)), ALL, today.name)


def _of_suite(today: OpenSuite, then: OpenSuite) -> OpenSuite:
    file, name = today.project.file, then.settings.system
    if (table := file.data.get("systems", {}).get(name)) is None:
        raise InputError("it has no system today")
    table = groups.filled(table, then.declared.stem)
    system = config.read_system(file, str(name), table, then.task.name)
    revived = replace(then, project=today.project, declared=replace(then.declared, system=system))
    chosen = today.selection.indices(then.cases, then.task)
    with_golden = [index for index in chosen if index not in then.cases.without_golden]
    return _of_cases(revived, then.cases, with_golden)


class Retried:
    """The removed cases of one suite, in the baseline and in the judged version."""

    def __init__(
        self,
        since: Since,
        departed: Departed,
        old: Mapping[str, Recorded],
        new: Mapping[str, Recorded],
    ) -> None:
        self._since = since
        self._suite = since.suite
        self.diffs: list[SuiteDiff] = []
        self._settled: set[str] = set()
        """The suite's own cases that were compared, or that the baseline never ran."""
        for suite in departed.suites:
            if suite.name in old:
                self._add(suite, old[suite.name], new.get(suite.name))

    def _add(self, suite: OpenSuite, old: Recorded, new: Recorded | None) -> None:
        before = replace(suite.score(old.answers), name=suite.removed_from)
        settled = {case.id for case in before.cases if not case.status.ran}
        if new:
            after = replace(suite.score(new.answers), name=suite.removed_from)
            pairs = zip(before.cases, after.cases, strict=True)
            if compared := {now.id for was, now in pairs if was.status.ran and now.status.ran}:
                self.diffs.append(differ.diff(before, after))
                settled |= compared
        if suite.removed_from == self._suite.name:
            self._settled = settled

    def waivers(self, score: SuiteScore, removed: Sequence[str]) -> list[Waived]:
        """The score's, of which one that names a removed case is not stale while it is needed."""
        tried = {case.id: case for diff in self.diffs for case in diff.new.cases}
        states = {waived.case: waived for waived in score.waivers}
        for waiver in self._suite.declared.waivers:
            known = states.get(waiver.case)
            if known and known.state not in ("stale", "unused"):
                continue
            if waiver.case in tried:
                states[waiver.case] = standing(waiver, tried[waiver.case], date.today())
            elif waiver.case in removed and not (waiver.until and waiver.until < date.today()):
                states[waiver.case] = Waived(waiver.case, waiver.reason, waiver.until, "applied")
        return list(states.values())

    def proof(self, diff: SuiteDiff, waived: set[str]) -> Proof:
        """`diff` is that of the cases that stayed."""
        breaches = [breach for own in self.diffs for breach in self._worse(own, waived)]
        notes = [
            f"Tried {counted(len(own.new.cases), 'removed case')}{self._of(own)} against "
            f"the goldens of {own.old.version}"
            for own in self.diffs
        ]
        excused = self._settled | waived
        untried = [id for id in diff.tests.removed if id not in excused]
        had = common_cases(diff) + len(diff.tests.removed)
        limit = self._suite.settings.gate.max_removed
        listed = f"{len(untried):,} of the baseline's {counted(had, 'case')}"
        listed += " left the suite and cannot be run or scored"
        if round(len(untried) - limit * had, 9) > 0:
            reason = f"{listed}, over max_removed = {limit:g}: {some(untried)}"
            breaches.append(Breach(reason, removed_cases=tuple(untried)))
        elif untried:
            notes.append(f"{listed}: {some(untried)}")
        if self._since.earlier.commit is None:
            notes.append(
                f"Git has no commit of {diff.old.version}, so what changed in limits and waivers "
                "cannot be known"
            )
        return Proof(breaches, notes)

    def _of(self, diff: SuiteDiff) -> str:
        return "" if diff.name == self._suite.name else f" of {diff.name}"

    def _worse(self, diff: SuiteDiff, waived: set[str]) -> Iterator[Breach]:
        """No gain pays for them. Where the baseline's runs differ, their noise is allowed for."""
        changed = [case for case in diff.cases if case.id not in waived]
        worse = [case for case in changed if self._is_worse(case)]
        if diff.old.varies:
            steady = [runs.without_failures(c) for c in diff.old.cases if c.id not in waived]
            gate = self._suite.settings.gate
            noise = Noise(diff.old.only(steady), diff.new.run_count, gate.significance)
            if sum(case.delta for case in changed) <= noise.of_penalty():
                worse = [case for case in worse if is_lost(case)]
        # Decided cases are those on which versions differ, so any new version loses a few.
        if self._suite.settings.mode == "pairwise" and sum(case.delta for case in changed) <= 0:
            worse = [case for case in worse if is_lost(case)]
        if ids := tuple(case.id for case in worse):
            cases = counted(len(ids), "removed case") + self._of(diff)
            yield Breach(f"{cases} got worse: {some(ids)}", removed_cases=ids)

    def _is_worse(self, case: CaseDiff) -> bool:
        if self._suite.settings.mode == "snapshot" and not case.old.diverges:
            return case.new.diverges or is_lost(case)
        return case.delta > 0 or is_lost(case)
