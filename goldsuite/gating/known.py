"""Which known failures the gate excuses: those that are no worse than they were."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import Proof, SuiteDiff
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.known import FILE_NAME, KnownFailure, fails


def by_place(suite: OpenSuite, listed: Iterable[KnownFailure]) -> dict[int, KnownFailure]:
    """The suite's own, by the places of their cases. Only a regression suite has any."""
    identity, cases = suite.task.inputs.identity, suite.cases
    own = {identity(one.text, one.context): one for one in listed if one.suite == suite.name}
    if not own or suite.settings.mode != "regression":
        return {}
    keys = (identity(text, cases.contexts.get(i, "")) for i, text in enumerate(cases.texts))
    return {index: own[key] for index, key in enumerate(keys) if key in own}


class Excuses:
    """What the known failures of a suite do for one version."""

    def __init__(
        self, known: dict[int, KnownFailure], score: SuiteScore, diff: SuiteDiff | None
    ) -> None:
        self._suite = score.name
        before = {case.index: case for case in diff.old.cases} if diff and known else {}
        self.excused: list[str] = []
        self._mended: list[str] = []
        self._worse: list[str] = []
        for case in (case for case in score.cases if case.index in known):
            if not fails(case):
                self._mended.append(case.id)
            elif known[case.index].covers(case) and not _is_worse(case, before.get(case.index)):
                self.excused.append(case.id)
            else:
                self._worse.append(case.id)

    def added_to(self, proof: Proof) -> Proof:
        """The proof, which now says what it left out."""
        notes = [*proof.notes]
        if self.excused:
            listed = counted(len(self.excused), "known failure")
            notes.append(f"Excused {listed} of {FILE_NAME}: {some(self.excused)}")
        warnings = [*proof.warnings, *self._warnings()]
        return replace(proof, notes=notes, warnings=warnings, excused=self.excused)

    def _warnings(self) -> Iterator[str]:
        if self._mended:
            yield (
                f"{counted(len(self._mended), 'known failure')} mended: {some(self._mended)}; "
                f"promote into {self._suite} again to hold the system to that"
            )
        if self._worse:
            yield (
                f"{counted(len(self._worse), 'known failure')} worse than recorded or than in "
                f"the baseline, and so not excused: {some(self._worse)}"
            )


def _is_worse(now: CaseScore, was: CaseScore | None) -> bool:
    """Than the baseline's worst run. No line in the file can excuse that."""
    if was is None or was.failure_rate:
        return False
    return bool(now.failure_rate) or now.penalty > max(run.penalty for run in was.each_run)


def sentences(
    suite: OpenSuite, then: Iterable[KnownFailure], now: Iterable[KnownFailure]
) -> Iterator[str]:
    """What changed in the file since a baseline."""
    old, new = by_place(suite, then), by_place(suite, now)
    changed = [index for index in new if old.get(index, new[index]) != new[index]]
    for what, places in (
        ("marked as known to fail", [index for index in new if index not in old]),
        ("marked as known to fail in another way", changed),
        ("no longer marked as known to fail", [index for index in old if index not in new]),
    ):
        if ids := [suite.cases.ids[index] for index in places]:
            yield f"{counted(len(ids), 'case')} {what}: {some(ids, 10)}"
