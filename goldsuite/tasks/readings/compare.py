"""What differs between the words of a golden and of an output, at one stage."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from goldsuite.model.divergences import Divergence, Side
from goldsuite.model.stages import at_stage
from goldsuite.tasks.readings.cohorts import Cohort, CohortStream, Reading

MISSING = "reading-missing"
EXTRA = "reading-extra"
UNKNOWN = "unknown-word"
MISSING_WORD = "missing-word"
EXTRA_WORD = "extra-word"
OUTPUT = "output"


@dataclass
class Differences:
    """Of one case, over its stages."""

    divergences: list[Divergence] = field(default_factory=list)
    sides: dict[int, tuple[Side, Side]] = field(default_factory=dict)
    """By a divergence's `id`."""
    removers: list[str] = field(default_factory=list)
    """For each divergence, the rule that removed its right reading, or ""."""

    def add(self, divergence: Divergence, gold: Side, test: Side, remover: str = "") -> None:
        self.divergences.append(divergence)
        self.sides[id(divergence)] = gold, test
        self.removers.append(remover)

    def of_words(self, stage: str, gold: Sequence[Cohort], test: Sequence[Cohort]) -> None:
        for place, test_place in aligned(gold, test):
            if test_place < 0:
                word = gold[place]
                at = at_stage(stage, word.form)
                self.add(Divergence(MISSING_WORD, at, word.form, None, place), _of_word(word), {})
            elif place < 0:
                word = test[test_place]
                found = Divergence(EXTRA_WORD, at_stage(stage, word.form), None, word.form)
                found.test_place = test_place
                self.add(found, {}, _of_word(word))
            elif gold[place].readings.keys() != test[test_place].readings.keys():
                self._of_readings(stage, gold[place], test[test_place], (place, test_place))

    def _of_readings(self, stage: str, gold: Cohort, test: Cohort, places: tuple[int, int]) -> None:
        at = at_stage(stage, gold.form)
        if test.is_unknown and not gold.is_unknown:
            expected = " / ".join(sorted(gold.readings))
            found = Divergence(UNKNOWN, at, expected, min(test.readings), *places)
            self.add(found, _of_word(gold), _of_word(test))
            return
        for name in sorted(gold.readings.keys() - test.readings.keys()):
            reading = gold.readings[name]
            found = Divergence(MISSING, at, name, None, *places, gold_label=_label(reading))
            self.add(found, _of_reading(gold, reading), {}, test.removed.get(name, ""))
        for name in sorted(test.readings.keys() - gold.readings.keys()):
            reading = test.readings[name]
            found = Divergence(EXTRA, at, None, name, *places, test_label=_label(reading))
            self.add(found, {}, _of_reading(test, reading))


def aligned(gold: Sequence[Cohort], test: Sequence[Cohort]) -> Iterator[tuple[int, int]]:
    """The places of each word on the two sides, or -1 where one lacks it."""
    ours = [word.form for word in gold]
    theirs = [word.form for word in test]
    if ours == theirs:
        yield from enumerate(range(len(ours)))
        return
    from rapidfuzz.distance import LCSseq

    for step in LCSseq.opcodes(ours, theirs):
        places = range(step.src_start, step.src_end)
        test_places = range(step.dest_start, step.dest_end)
        if step.tag == "equal":
            yield from zip(places, test_places, strict=True)
        else:
            yield from ((place, -1) for place in places)
            yield from ((-1, place) for place in test_places)


def counts_of(gold: Sequence[Cohort], test: Sequence[Cohort]) -> Counter[str]:
    counts = Counter({"words": len(gold), "system words": len(test)})
    counts["gold"] = sum(len(word.readings) for word in gold)
    counts["system"] = sum(len(word.readings) for word in test)
    for place, test_place in aligned(gold, test):
        if min(place, test_place) >= 0:
            ours = gold[place].readings.keys()
            theirs = test[test_place].readings.keys()
            counts["correct"] += len(ours & theirs)
            counts["right words"] += ours == theirs
    return counts


def word_edits(gold: CohortStream, test: CohortStream) -> int:
    """For plain text: the fewest words to replace, add or remove, up to all and one more."""
    from rapidfuzz.distance import Levenshtein

    words = gold.rest.split()
    return max(Levenshtein.distance(words, test.rest.split(), score_cutoff=len(words)), 1)


def _label(reading: Reading) -> str:
    return reading.tags[0] if reading.tags else ""


def _of_reading(word: Cohort, reading: Reading) -> Side:
    return {"form": word.form, "lemma": reading.lemma, "tags": frozenset(reading.tags)}


def _of_word(word: Cohort) -> Side:
    """All its readings' tags, and the first one's lemma."""
    readings = sorted(word.readings.values())
    tags = frozenset(tag for reading in readings for tag in reading.tags)
    return {"form": word.form, "lemma": readings[0].lemma if readings else "", "tags": tags}
