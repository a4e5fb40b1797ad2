"""The reviews of a version's outputs and of generated cases."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from pathlib import Path

from goldsuite.dialtest import pairs
from goldsuite.dialtest.reviewed import ACCEPTED, REJECTED, Variants
from goldsuite.files import disk
from goldsuite.formats.editing.changes import FileChange, Packed, changed_meanwhile, content
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.goldens.outputs import Outputs, recorded
from goldsuite.goldens.patching import CaseChange, Patch
from goldsuite.goldens.queue import Review
from goldsuite.goldens.waive import waived
from goldsuite.model.abilities import UngradedItem
from goldsuite.model.cases import Case, Status
from goldsuite.model.errors import InputError
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring.suites import open_suites
from goldsuite.store import transaction
from goldsuite.store.versions import Store
from goldsuite.suites.config import Project, Waiver

WAIVED = "waived"
EDITED = "edited"
GRADED = "graded"


@dataclass(frozen=True)
class Changed:
    """A case whose output is up for review."""

    outputs: Outputs
    index: int
    baseline: Outputs | None

    @property
    def case(self) -> Case:
        return self.outputs.case(self.index)

    @property
    def is_new(self) -> bool:
        return self.index not in self.outputs.scores

    def scores(self) -> list[SuiteScore]:
        """The case alone in the baseline, if that ran it, and in the version under review."""
        sides = (side for side in (self.baseline, self.outputs) if side)
        found = ((side, side.scores[self.index]) for side in sides)
        return [side.score.only([case]) for side, case in found if case.status.ran]

    def ungraded(self) -> Sequence[UngradedItem]:
        """In a task that grades, the output's items that had no grade when the review began."""
        grading = self.outputs.suite.task.grading
        if grading is None or self.outputs.unanswered(self.index):
            return []
        return grading.ungraded(self.case, self.outputs.output(self.index))

    def graded(self, item: str, grade: int) -> FileChange:
        """The file that judges the case, or else the golden's first, with one more judgement."""
        cases = self.outputs.suite.cases
        golden = self.outputs.golden()
        if not golden.parts:
            raise changed_meanwhile(golden.path)
        file = cases.place(self.index)[0]
        part = next((part for part in golden.parts if part.source.name == file), golden.parts[0])
        grading = self.outputs.suite.task.grading
        assert grading
        change: FileChange = grading.graded(part, self.case, set(cases.own_ids), item, grade)
        return change

    def likeness(self) -> Hashable:
        name = self.outputs.suite.name
        if self.is_new or self.outputs.unanswered(self.index):
            return name, self.outputs.unanswered(self.index)
        found = self.outputs.scores[self.index].divergences
        return name, frozenset((d.kind, d.gold, d.test, d.gold_label, d.test_label) for d in found)

    def fingerprint(self) -> str:
        """It changes with the golden and with what is wrong, so a rejection lapses when they do."""
        case = self.case
        score = self.outputs.scores.get(self.index)
        output = self.outputs.answers.output(self.outputs.blocks[self.index])
        wrong = (
            [(d.kind, d.place, d.at, d.test, d.test_label) for d in score.divergences]
            if score
            else output
        )
        return sha256(
            ascii((self.outputs.suite.name, case.id, case.golden, wrong)).encode()
        ).hexdigest()[:20]


class SuiteReview(Review):
    """The cases of a version that need a decision. `again` brings back those rejected before."""

    def __init__(
        self,
        project: Project,
        suite: str | None,
        version: str,
        baseline: str | None = None,
        again: bool = False,
        progress: Progress = SILENT,
    ) -> None:
        self._rejections = Store(project.root).private / "rejected"
        chosen = project.select([suite] if suite else [])
        suites = open_suites(project, [s.name for s in chosen if s.settings.mode != "pairwise"])
        found = [
            changed
            for outputs in recorded(suites, version, progress)
            for changed in _changed(outputs, _baseline(outputs, baseline, progress))
        ]
        rejected = set() if again else set(Text(self._rejections).plain.split())
        self.cases = [c for c in found if not rejected or c.fingerprint() not in rejected]
        self.rejected_before = len(found) - len(self.cases)
        super().__init__(project, [changed.likeness() for changed in self.cases])
        self._grades: dict[int, tuple[int, str]] = {}
        """The place and item of each grade, by its step in the history."""

    def ungraded(self, place: int) -> list[UngradedItem]:
        """The case's items that still have no grade."""
        done = set(self._grades.values())
        return [item for item in self.cases[place].ungraded() if (place, item.id) not in done]

    def grade(self, place: int, grade: int) -> None:
        """Judge the first of the case's ungraded items. The last one settles the case."""
        item, *rest = self.ungraded(place)
        change = self.cases[place].graded(item.id, grade)
        self._settle({} if rest else {place: GRADED}, [change])
        self._grades[len(self._history)] = place, item.id

    def undo(self) -> int:
        step = len(self._history)
        cases = super().undo()
        return 1 if self._grades.pop(step, None) else cases

    def patch(self, places: Sequence[int], *, widens: bool = False) -> Patch:
        """What accepting would do. The cases are of one suite."""
        indices = [self.cases[place].index for place in places]
        patch = self.cases[places[0]].outputs.patch(indices, widens=widens)
        if len(patch.refused) == len(places):
            raise patch.refused[self.cases[places[0]].case.id]
        return patch

    def accept(self, places: Sequence[int], *, widens: bool = False) -> Patch:
        """Put the outputs in the golden: in its place or, if it `widens`, as allowed too."""
        patch = self.patch(places, widens=widens)
        taken = (place for place in places if self.cases[place].case.id not in patch.refused)
        self._settle(dict.fromkeys(taken, ACCEPTED), patch.files)
        return patch

    def reject(self, places: Sequence[int]) -> None:
        text = Text(self._rejections)
        lines = "".join(f"{self.cases[place].fingerprint()}\n" for place in places)
        change = text.change([Splice(len(text.plain), len(text.plain), lines)])
        self._settle(dict.fromkeys(places, REJECTED), [change])

    def check_scored(self, place: int) -> None:
        if self.cases[place].is_new:
            raise InputError("the case has no golden yet", "Accept it first.")

    def waive(self, places: Sequence[int], reason: str, until: date | None) -> None:
        """Each waiver covers its case's present penalty, and no more."""
        outputs = self.cases[places[0]].outputs
        scores = (outputs.scores[self.cases[place].index] for place in places)
        waivers = [
            Waiver(case=s.id, reason=reason, until=until, max_penalty=s.penalty) for s in scores
        ]
        change = waived(self.project, outputs.suite.name, waivers)
        self._settle(dict.fromkeys(places, WAIVED), [change])

    def draft(self, place: int) -> tuple[str, str]:
        """The text to edit, and a suffix for its file."""
        self.check_scored(place)
        changed = self.cases[place]
        outputs = changed.outputs
        index = changed.index
        usable = not (outputs.unanswered(index) or outputs.is_merged(index))
        usable = usable and not outputs.is_starred(index)
        return outputs.golden().draft(changed.case, outputs.output(index) if usable else "")

    def edit(self, place: int, draft: str) -> Patch:
        changed = self.cases[place]
        patch = changed.outputs.golden().patch([CaseChange(changed.case, draft=draft)])
        for error in patch.refused.values():
            raise error
        self._settle({place: EDITED}, patch.files)
        return patch


def _baseline(outputs: Outputs, named: str | None, progress: Progress) -> Outputs | None:
    """Only an evaluation suite needs one: in the others, whatever diverges has changed."""
    suite = outputs.suite
    settings = outputs.suite.settings
    name = settings.gate.baseline if named is None else named
    if settings.mode != "evaluation" or name in (None, outputs.answers.name):
        return None
    return Outputs(suite, versions.required(suite, str(name), progress).answers)


def _changed(outputs: Outputs, baseline: Outputs | None) -> Iterator[Changed]:
    for index, id in enumerate(outputs.suite.cases.ids):
        score = outputs.scores.get(index)
        if score is None:
            wanted = outputs.state(index).status is Status.ANSWERED
        else:
            wanted = score.diverges or score.status is Status.FAILED
            if wanted and baseline:
                old = baseline.scores[index]
                wanted = old.status is not score.status or old.divergences != score.divergences
        changed = Changed(outputs, index, baseline)
        if (wanted and id not in outputs.waived) or changed.ungraded():
            yield changed


class VariantReview(Review):
    """The generated cases of a file that have no decision yet; with `again`, the rejected too."""

    def __init__(self, project: Project, path: Path, again: bool = False) -> None:
        self.variants = variants = Variants(project, path)
        verdicts = list(map(variants.verdict, range(len(variants.cases))))
        wanted = (None, REJECTED) if again else (None,)
        self.indices = [index for index, verdict in enumerate(verdicts) if verdict in wanted]
        self.indices.sort(key=lambda index: not variants.has_failed(index))
        self.rejected_before = 0 if again else verdicts.count(REJECTED)
        super().__init__(project, [frozenset(variants.pairs(i)) or i for i in self.indices])

    def mark(self, places: Sequence[int], verdict: str) -> None:
        changes = self.variants.marked([self.indices[place] for place in places], verdict)
        self._settle(dict.fromkeys(places, verdict), changes)

    def rule(self, pair: pairs.WordPair, allowed: bool) -> int:
        """Allow or ban a word pair, and give the number of cases that this settles."""
        variants = self.variants
        path = self.project.root / pairs.FILE_NAME
        with Store(self.project.root).locked(transaction.LOCK):
            disk.check_writable(path)
            before = content(path)
            pairs.append(self.project.root, *pair, allowed)
            change = FileChange(path, Packed.of(before), Packed.of(content(path)))
        variants.decisions = pairs.read(self.project.root)
        verdict = ACCEPTED if allowed else REJECTED
        settled = [
            place
            for place, index in enumerate(self.indices)
            if place not in self.decided
            and pair in variants.pairs(index)
            and variants.verdict(index) == verdict
        ]
        self._remember(dict.fromkeys(settled, verdict), [change])
        return len(settled)

    def undo(self) -> int:
        cases = super().undo()
        self.variants.decisions = pairs.read(self.project.root)
        return cases
