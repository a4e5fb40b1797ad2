"""The task `readings`: each word should have its golden's set of readings, at every stage."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from types import MappingProxyType

from goldsuite.formats.snapshots import Snapshot, StagePair, stage_pairs
from goldsuite.model.abilities import (
    Container,
    Shortfall,
    TaskChecks,
    TaskOutputs,
    TaskStages,
    TaskWording,
)
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.slices import WORD, Slicing
from goldsuite.model.stages import at_stage, stage_failure
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Note, Remark, Table
from goldsuite.tasks.readings import cohorts, figures, rules
from goldsuite.tasks.readings.cohorts import CohortStream
from goldsuite.tasks.readings.compare import (
    EXTRA,
    EXTRA_WORD,
    MISSING,
    MISSING_WORD,
    OUTPUT,
    UNKNOWN,
    Differences,
    counts_of,
    word_edits,
)

_NOTHING = CohortStream([], "")
_MOST_CHARACTERS = 60
_GLOSSARY = {
    "Readings": "the F1 of the readings of all words",
    "Cohorts": "words whose readings are all right, with none besides",
    "Exact": "cases in which every stage is right",
    MISSING: "a reading of the golden that the output lacks",
    EXTRA: "a reading that the golden lacks",
    UNKNOWN: "the output marks a word with *, and the golden has readings for it",
    OUTPUT: "plain text differs, or one side lacks the stage",
}
_SYSTEM = """\
stages = [{ name = "morph", command = ["lt-proc", "-z", "LANG.automorf.bin"] }]
split = "nul"  # or else, in place of both: apertium = "modes.xml" and mode = "NAME\""""


class ReadingsF1(F1, frozen=True):
    """Precision falls with the ambiguity that is left, and recall with the right readings lost."""

    precision: float = 0.0
    recall: float = 0.0

    @classmethod
    def counted(cls, counts: Mapping[str, float]) -> "ReadingsF1":
        correct, gold, system = counts["correct"], counts["gold"], counts["system"]
        shares = (correct / whole if whole else 0.0 for whole in (system, gold))
        return cls(correct, gold, system, F1.of(correct, gold, system).f1, *shares)

    @property
    def detail(self) -> str:
        return f"precision {100 * self.precision:.2f}, recall {100 * self.recall:.2f}"


@dataclass(frozen=True, eq=False)
class ReadingsTask(Task):
    """A stage that prints no words, such as a generator, is compared as text.

    The metrics are those of the last stage whose golden has words.
    """

    name = "readings"
    kinds = MappingProxyType(
        {
            MISSING: Kind("reading"),
            EXTRA: Kind("reading"),
            UNKNOWN: Kind("word"),
            MISSING_WORD: Kind("word"),
            EXTRA_WORD: Kind("word"),
            OUTPUT: Kind("output"),
            NO_OUTPUT: Kind("case"),
        }
    )
    counts = ("cases", "same", "words", "system words", "right words", "gold", "system", "correct")
    traits = ("form", "lemma", "tags")
    slicing = Slicing(
        {rules.SLICE: rules.BY_RULE},
        units={"reading": WORD, "word": WORD},
        headline=("Exact", "Cohorts", "Readings"),
    )

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(_keep, format="readings", container=lambda output: Container(".snap"))

    @cached_property
    def stages(self) -> TaskStages:
        return TaskStages(lambda case, printed: Snapshot.staged(None, printed).body, _gists)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording("part of speech", ("reading",), _describe, _GLOSSARY, _SYSTEM, _project)

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(shortfalls=self._words_given_up)

    def _pairs(self, case: Case, output: str, ignored: frozenset[str]) -> list[StagePair]:
        golden = Snapshot.of(case.golden) if case.golden else Snapshot(None, None)
        given = Snapshot.of(output).as_answer if output else {}
        if output and not given:
            raise InputError("it has an input and no output")
        return stage_pairs(golden, given, self.snapshot, partial(self._distance, ignored))

    def _distance(self, ignored: frozenset[str], gold: str, test: str) -> int:
        found = Differences()
        edits = self._compare_stage(StagePair("", gold, test), ignored, found)
        return len(found.divergences) + max(edits - 1, 0)

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        pairs = self._pairs(cases[0], output, ignore_features)
        found = Differences()
        edits = []
        for pair in pairs:
            before = len(found.divergences)
            edits.append(self._compare_stage(pair, ignore_features, found))
            for later in found.divergences[before:] if before and self.snapshot else ():
                later.masked = True  # It follows from the change at an earlier stage.
        counts = _counts(pairs, ignore_features)
        counts["same"] = not found.divergences
        note = "the output has left the snapshot for an ideal (`accept --case` updates it)"
        return [
            Comparison(
                found.divergences,
                counts,
                lambda divergence: found.sides[id(divergence)],
                facts=rules.facts_of(found.divergences, found.removers) or None,
                shares={OUTPUT: fmean(filter(None, edits))} if any(edits) else None,
                notes=(note,) * any(pair.is_improved for pair in pairs),
            )
        ]

    def _compare_stage(self, pair: StagePair, ignored: frozenset[str], found: Differences) -> int:
        """Gives the points of the stage's `output` divergence, or 0 if it has none."""
        if pair.gold == pair.test:
            return 0
        gold = _read(pair.gold, ignored)
        test = _read(pair.test, ignored)
        sides = pair.gold, pair.test
        if pair.gold is not None and (pair.test is not None or not self.snapshot):
            found.of_words(pair.stage, gold.cohorts, test.cohorts)
            is_scored = self.snapshot or not gold.cohorts
            if not is_scored or (gold.rest == test.rest and pair.test is not None):
                return 0
            sides = gold.rest, None if pair.test is None else test.rest
        found.add(Divergence(OUTPUT, at_stage(pair.stage, "text"), *sides), {}, {})
        return 1 if self.snapshot else word_edits(gold, test)

    def unanswered(self, case: Case) -> Comparison:
        pairs = self._pairs(case, "", frozenset())
        parts: Counter[str] = Counter()
        for pair in pairs:
            gold = _read(pair.gold)
            # As much as a wrong reading in place of each right one.
            parts[MISSING] += sum(len(word.readings) for word in gold.cohorts)
            parts[EXTRA] += sum(max(len(word.readings), 1) for word in gold.cohorts)
            parts[OUTPUT] += 0 if gold.cohorts else len(gold.rest.split()) + 1
        stands_for = None if self.snapshot else +parts
        return Comparison([Divergence(NO_OUTPUT, "")], _counts(pairs), stands_for=stands_for)

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        return {
            "Readings": ReadingsF1.counted(counts),
            "Cohorts": F1.of(counts["right words"], counts["words"], counts["system words"]),
            "Exact": F1.of(counts["same"], counts["cases"], counts["cases"]),
        }

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        """Of the first stage that diverges, or else of the last."""
        pairs = self._pairs(cases[index], output, frozenset())
        if not pairs:
            return Remark("none accepted yet"), None
        places = [d.at for d in divergences if not d.ignored]
        wrong = (p for p in pairs if any(at.startswith(at_stage(p.stage, "")) for at in places))
        pair = next(wrong, pairs[-1])
        gold = None if pair.gold is None else _read(pair.gold)
        test = None if pair.test is None else _read(pair.test)
        stage = at_stage(pair.stage, "")
        faults = [d for d in divergences if not d.ignored and d.at.startswith(stage)]
        lacking = Remark(f"no stage {pair.stage}") if output else None
        return (
            figures.drawn(gold, test, True, faults) if gold else Remark("none accepted yet"),
            figures.drawn(test, gold, False, faults) if test else lacking,
        )

    def tables(self, runs: Runs) -> list[Table]:
        return rules.tables(runs)

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        return rules.remarks(old, new)

    def _words_given_up(
        self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]
    ) -> Iterator[Shortfall]:
        """A word that is lost is one divergence, which may be fewer than its ambiguity was."""
        correct = self.counts.index("correct")

        def lost(case: CaseScore) -> int:
            return sum(
                d.kind in (UNKNOWN, MISSING_WORD) and d.penalty > 0 for d in case.divergences
            )

        ids = tuple(
            now.id
            for was, now in zip(old or (), new, strict=False)
            if now is not was and was.has_answer and now.has_answer and now.penalty <= was.penalty
            if lost(now) > lost(was) and now.counts[correct] < was.counts[correct]
        )
        if ids:
            cause = "lost right readings to unknown or missing words, at no higher penalty"
            yield f"{counted(len(ids), 'case')} {cause}: {some(ids)}", ids


def _read(text: str | None, ignored: frozenset[str] = frozenset()) -> CohortStream:
    if text is None:
        return _NOTHING
    return cohorts.without_tags(cohorts.analysed(text, False), ignored)


def _counts(pairs: Sequence[StagePair], ignored: frozenset[str] = frozenset()) -> Counter[str]:
    counts = Counter(cases=1)
    for pair in reversed(pairs):
        if words := _read(pair.gold, ignored).cohorts:
            counts.update(counts_of(words, _read(pair.test, ignored).cohorts))
            break
    return counts


def _keep(case: Case, output: str) -> str:
    given = Snapshot.of(output).as_answer
    if not given:
        raise InputError("it has an input and no output")
    for stage, text in given.items():
        try:
            cohorts.check(text, is_strict=not stage)
        except InputError as error:
            raise InputError(stage_failure(stage, error.cause) if stage else error.cause) from None
    return Snapshot.staged(case.text, given).body


def _gists(output: str) -> dict[str, object]:
    return {stage: _read(text).gist for stage, text in Snapshot.of(output).stages.items()}


def _describe(divergence: Divergence) -> tuple[str, str]:
    gold = divergence.gold or ""
    test = divergence.test or ""
    if divergence.kind != OUTPUT:
        return gold or "∅", test or "∅"
    alike = next((n for n, (a, b) in enumerate(zip(gold, test, strict=False)) if a != b), 0)
    start = max(alike - _MOST_CHARACTERS // 3, 0)

    def excerpt(text: str) -> str:
        stop = start + _MOST_CHARACTERS
        return "…" * (start > 0) + text[start:stop].replace("\n", "¶") + "…" * (stop < len(text))

    return excerpt(gold) or "∅", excerpt(test) or "∅"


def _project(golden: Path, place: Path) -> str | None:
    from goldsuite.tasks.readings.project import settings_for

    return settings_for(golden, place)


PLUGIN = ReadingsTask
