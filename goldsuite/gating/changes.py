"""What happened to a suite's tests since a baseline. `gate` and `diff` both say it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import structs

from goldsuite.gating import settings
from goldsuite.gating.edits import alternatives_changed, edits
from goldsuite.gating.past import Earlier, Past
from goldsuite.model.cases import Case, Status
from goldsuite.model.changes import SuiteChanges
from goldsuite.model.diffs import CaseDiff, SuiteDiff
from goldsuite.model.errors import counted, some
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.scores import SuiteScore, total
from goldsuite.pairing import pair_same
from goldsuite.scoring import differ, estimates
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.changed_answers import settles
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.cases import Cases
from goldsuite.suites.decided import identities


class Since:
    """Today's suite beside the one that a baseline had."""

    def __init__(self, suite: OpenSuite, earlier: Earlier, past: Past) -> None:
        self.suite = suite
        self.earlier = earlier
        self._past = past
        self.then = earlier.suite
        """None where its cases cannot be had, or are those of another task."""
        if self.then and self.then.task.name != suite.task.name:
            self.then = None

    @cached_property
    def had(self) -> Sequence[int]:
        """The places of the baseline's cases, among those that the selection asks for."""
        if self.then is None or self.then is self.suite:
            return self.suite.planned if self.then else ()
        chosen = self.suite.selection.indices(self.then.cases, self.then.task)
        if self.suite.selection.cases:  # They were named among today's.
            chosen = list(self._paired.values())
        return [index for index in chosen if index not in self.then.cases.without_golden]

    @cached_property
    def removed(self) -> list[int]:
        """The places of those of them that are not judged today."""
        if self.then is self.suite:
            return []
        kept = set(self._paired.values())
        return [index for index in self.had if index not in kept]

    def diff(self, old: Answers, new: Answers, score: SuiteScore | None = None) -> SuiteDiff:
        """Of two versions against today's golden, with what happened to the tests.

        `score` is the new version's, if that is at hand.
        """
        suite = self.suite
        retired = () if suite.selection else old.retired
        diff: SuiteDiff
        if self._is_pairwise or suite.cases.without_golden:
            diff = estimates.unlabelled_diff(suite, old, new, score or suite.score(new), retired)
        else:
            diff = differ.diff(suite.score(old), score or suite.score(new), retired)
        tests = self._changes(old, retired)
        gains = [case for case in diff.cases if case.delta < 0 and self._is_rewritten(case)]
        if isinstance(diff, UnlabelledDiff):
            opened = self._left_open(diff)
            gains = [case for case in gains if case.new.index not in opened]
        followed = self._followed(gains, old, new) if gains else set()
        cases = [structs.replace(c, accepted=True) if c.id in followed else c for c in diff.cases]
        return replace(diff, cases=cases, tests=tests)

    @property
    def _is_pairwise(self) -> bool:
        return self.suite.settings.mode == "pairwise"

    def decided_and_gone(self) -> list[int]:
        """Of a pairwise suite's cases `outside` its corpus, those that the baseline's may have."""
        outside, task = self.suite.cases.outside, self.suite.task
        if not outside or self.then is self.suite:
            return []
        chosen = self.suite.selection.indices(outside, task)
        if self.then is None:
            return chosen
        had, own = set(identities(self.then.cases, task)), identities(outside, task)
        return [index for index in chosen if own[index] in had]

    def _left_open(self, diff: UnlabelledDiff) -> set[int]:
        """The cases whose earlier golden did not judge this change. To fill that in is no edit."""
        if self.then is None or self.then is self.suite:
            return set()
        then = self.then.cases
        return {
            change.index
            for change in diff.answers.order
            if change.index in self._paired
            and not settles(self.suite, then[self._paired[change.index]], change.old, change.new)
        }

    @cached_property
    def _paired(self) -> dict[int, int]:
        """From the place of each planned case to its place then, where it had a golden."""
        assert self.then
        now, then = self.suite.cases, self.then.cases
        ours, theirs = (identities(cases, self.suite.task) for cases in (now, then))
        found = pair_same(now.own_ids, ours, then.own_ids, theirs)
        return {
            index: found[index]
            for index in self.suite.planned
            if index in found and found[index] not in then.without_golden
        }

    def _is_rewritten(self, case: CaseDiff) -> bool:
        """Whether its right answers differ from the baseline's, even if no divergence shows it."""
        if self.then is None or self.then is self.suite or case.new.index not in self._paired:
            return False
        was, now = self.then.cases[self._paired[case.new.index]], self.suite.cases[case.new.index]
        return was.right_answers != now.right_answers

    def _pairs(self) -> Iterator[tuple[Case, Case]]:
        """Each case then and now."""
        assert self.then
        for now, then in self._paired.items():
            if now not in self.suite.cases.without_golden:
                yield self.then.cases[then], self.suite.cases[now]

    def _changes(self, old: Answers, retired: Sequence[str]) -> SuiteChanges:
        suite, then = self.suite, self.then
        said = [*self.earlier.remarks, *settings.sentences(suite, self.earlier, self._past)]
        if then is suite:
            return SuiteChanges(removed=retired, settings=said)
        if then is None:
            return SuiteChanges(self._lacking(old), retired, settings=said)
        added = [suite.cases.ids[i] for i in suite.planned if i not in self._paired]
        removed = dict.fromkeys([*(then.cases.ids[index] for index in self.removed), *retired])
        if self._is_pairwise:  # Its cases are those of the corpus, whichever of them are decided.
            added, removed = self._lacking(old), dict.fromkeys(retired)
            said += self._of_corpus(then)
        rewritten = []
        widened = []
        retagged = []
        for was, now in self._pairs():
            if was.golden != now.golden:
                rewritten.append((was, now))
            if was.alternatives or now.alternatives:
                widened.append((was, now))
            if set(was.tags) != set(now.tags):
                retagged.append(now.id)
        exchanged, sentences = alternatives_changed(widened)
        said += sentences
        edited = edits(suite.task, [*rewritten, *exchanged])
        if retagged:
            said.append(f"the tags of {counted(len(retagged), 'case')} changed: {some(retagged)}")
        known = {*retagged, *(edit.id for edit in edited)}
        if rest := [now.id for _, now in rewritten if now.id not in known]:
            goldens = counted(len(rest), "golden")
            said.append(f"{goldens} changed in something other than the answer: {some(rest)}")
        return SuiteChanges(added, list(removed), edited, said)

    def _of_corpus(self, then: OpenSuite) -> Iterator[str]:
        was, now = (set(identities(suite.cases, suite.task)) for suite in (then, self.suite))
        if was != now:
            gained = counted(len(now - was), "text")
            yield f"the corpus gained {gained}, and lost {len(was - now):,}"

    def _lacking(self, old: Answers) -> list[str]:
        """The planned cases that a recorded version did not run."""
        absent = {b.first for b in old.blocks if b.status is Status.ABSENT and not b.reason}
        return [self.suite.cases.ids[index] for index in self.suite.planned if index in absent]

    def _followed(self, gains: Sequence[CaseDiff], old: Answers, new: Answers) -> set[str]:
        """Of some cases that got better, those that gain less against their old goldens."""
        assert self.then
        today = self.suite.cases
        earlier = {g.new.index: self.then.cases[self._paired[g.new.index]] for g in gains}
        cases = Cases()
        cases.without_golden = today.without_golden
        for index, case in enumerate(today):
            was = earlier.get(index, case)
            unedited = structs.replace(case, golden=was.golden, alternatives=was.alternatives)
            cases.add(unedited, today.own_ids[index], *today.place(index))
        suite = replace(self.suite, cases=cases)
        before, after = ({c.id: c.penalty for c in suite.score(side).cases} for side in (old, new))
        return {g.id for g in gains if total([after[g.id], -before[g.id]]) > g.delta}


def removed_suite(table: str) -> str:
    """The sentence for it. A report has it once, among those of its first suite."""
    return f"the suite {table} was removed"


def with_sentences(diff: SuiteDiff, sentences: Iterable[str]) -> SuiteDiff:
    """The diff, with more to say of its tests."""
    return replace(diff, tests=replace(diff.tests, settings=[*diff.tests.settings, *sentences]))
