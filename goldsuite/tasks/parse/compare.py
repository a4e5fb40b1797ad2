"""Comparing a batch of golden sentences with the test sentences that cover the same text."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.columns import Numbers, bounds_of, marked
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.bodies import readings, wording
from goldsuite.tasks.parse.counterparts import ForestPair, Stretches, aligned
from goldsuite.tasks.parse.counting import counted, wholly_right
from goldsuite.tasks.parse.divergences import divergences, trait
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats import forests
from goldsuite.tasks.parse.sentence import NO_HEAD

NOT_A_TREE = "not a tree (a cycle, or not exactly one root)"
BLANK_HEADS = "the golden leaves heads blank, which are not scored,"
FURTHER_READINGS = "the output has several readings, and only the first is scored,"
_TRIED_AT_ONCE = 2000


class PairedBatch(NamedTuple):
    pair: ForestPair
    """The goldens, and each output's first reading."""
    errors: dict[int, InputError]
    """Of the outputs that are malformed."""
    readings: dict[int, list[str]]
    """Of those that have several."""


def paired(batch: Batch) -> PairedBatch:
    """Raises `InputError` if a golden is malformed."""
    golds = forests.read_goldens(batch.goldens)
    for error in golds.errors.values():
        raise error
    outputs = [forests.STAND_IN if output is None else output for output in batch.outputs]
    tests = golds if outputs == batch.goldens else forests.read(outputs)
    several = dict(_several_readings(batch, outputs, tests))
    if firsts := {number: own[0].encode() for number, own in several.items()}:
        outputs = [firsts.get(number, output) for number, output in enumerate(outputs)]
        tests = forests.read(outputs)

    unanswered = [number for number, output in enumerate(batch.outputs) if output is None]
    answered = ~marked(np.array([*unanswered, *tests.errors], np.int64), len(outputs))
    stretches = Stretches(np.array(batch.bounds), bounds_of(tests.sizes), answered)
    pair = aligned(golds.forest, tests.forest, stretches, batch.goldens, outputs)
    return PairedBatch(pair, tests.errors, several)


def compare(
    batch: Batch, ignored: frozenset[str], *, snapshot: bool, several_roots: bool = False
) -> Comparisons:
    """All divergences and counts of a batch. Raises `InputError` if a golden is malformed."""
    pair, errors, several = paired(batch)
    agreement = Agreement(pair, ignored)

    traits = partial(trait, pair)
    diverging = divergences(agreement, several_roots=several_roots)
    counts = counted(agreement)
    _count_readings(counts, batch, several)
    found = Comparisons(len(batch.goldens), diverging, counts, traits)
    for number, error in errors.items():
        found.failures |= dict.fromkeys(batch.rows(number), error)
    for case in np.flatnonzero(~pair.answered).tolist():
        found.stands_for[case] = {"missing-word": int(pair.gold.sizes[case])}
    _warn_of_goldens(found, pair.gold, several_roots)
    if snapshot:
        from goldsuite.tasks.parse import snapshots

        snapshots.add_changes(found, batch, ignored)
    else:
        for number in several:
            found.notes[batch.bounds[number]] += (FURTHER_READINGS,)
    return found


def _count_readings(counts: dict[str, Any], batch: Batch, several: dict[int, list[str]]) -> None:
    """Add the further readings to the counts of the first."""
    trials = []
    for number, own in several.items():
        rows = batch.rows(number)
        counts["readings"][rows] = len(own)
        if len(rows) == 1 and not counts["oracle"][rows[0]]:
            trials += [(rows[0], reading) for reading in own[1:]]
    for first in range(0, len(trials), _TRIED_AT_ONCE):
        tried = trials[first : first + _TRIED_AT_ONCE]
        goldens = [batch.goldens[row] for row, _ in tried]
        outputs = [reading.encode() for _, reading in tried]
        tests = forests.read(outputs)
        bounds = np.arange(len(tried) + 1)
        stretches = Stretches(bounds, bounds_of(tests.sizes), np.ones(len(tried), bool))
        pair = aligned(
            forests.read_goldens(goldens).forest, tests.forest, stretches, goldens, outputs
        )
        is_right = wholly_right(Agreement(pair, frozenset()))
        counts["oracle"][np.compress(is_right, [row for row, _ in tried])] = True


def _several_readings(
    batch: Batch, outputs: Sequence[bytes], tests: forests.Read
) -> Iterator[tuple[int, list[str]]]:
    """The outputs that have further readings, each with all of its own."""
    forest = tests.forest
    later = np.flatnonzero(np.diff(tests.body_of) == 0) + 1
    if not len(later):
        return
    # Reading an output again is slow, and needless unless a sentence spells what the last one did.
    pairs = zip(_spellings(forest, later - 1), _spellings(forest, later), strict=True)
    repeats = np.array([before == now for before, now in pairs]) | forest.xml[later]
    for number in set(tests.body_of[later[repeats]].tolist()):
        first, further = readings(outputs[number].decode(), wording(batch.cases(number)))
        if further:
            yield number, [first, *further]


def _spellings(forest: Forest, sentences: Numbers) -> list[str]:
    tokens = forest.tokens[forest.words_of(sentences)]
    texts = tokens.concatenated(bounds_of(forest.sizes[sentences])).tolist()
    return [squeezed(text).casefold() for text in texts]


def _warn_of_goldens(found: Comparisons, gold: Forest, several_roots: bool) -> None:
    has_blanks = gold.count(gold.heads == NO_HEAD) > 0
    for case in np.flatnonzero(has_blanks).tolist():
        found.notes[case] += (BLANK_HEADS,)
    is_sound = gold.is_sound(several_roots=several_roots)
    found.warnings = dict.fromkeys(np.flatnonzero(~is_sound & ~has_blanks).tolist(), NOT_A_TREE)
