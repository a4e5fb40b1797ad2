"""Comparing a batch of golden sentences with the test sentences that cover the same text."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.columns import Numbers, bounds_of, marked
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.bodies import readings, wording
from goldsuite.tasks.parse.counterparts import Stretches, aligned
from goldsuite.tasks.parse.counting import counted
from goldsuite.tasks.parse.divergences import divergences, trait
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats import forests
from goldsuite.tasks.parse.sentence import NO_HEAD

NOT_A_TREE = "not a tree (a cycle, or not exactly one root)"
BLANK_HEADS = "the golden leaves heads blank, which are not scored,"
FURTHER_READINGS = "the output has several readings, and only the first is scored,"


def compare(batch: Batch, ignored: frozenset[str], *, snapshot: bool) -> Comparisons:
    """All divergences and counts of a batch. Raises `InputError` if a golden is malformed."""
    golds = forests.read_goldens(batch.goldens)
    for error in golds.errors.values():
        raise error
    outputs = [forests.STAND_IN if output is None else output for output in batch.outputs]
    tests = golds if outputs == batch.goldens else forests.read(outputs)
    if firsts := dict(_first_readings(batch, outputs, tests)):
        outputs = [firsts.get(number, output) for number, output in enumerate(outputs)]
        tests = forests.read(outputs)

    unanswered = [number for number, output in enumerate(batch.outputs) if output is None]
    answered = ~marked(np.array([*unanswered, *tests.errors], np.int64), len(outputs))
    stretches = Stretches(np.array(batch.bounds), bounds_of(tests.sizes), answered)
    pair = aligned(golds.forest, tests.forest, stretches, batch.goldens, outputs)
    agreement = Agreement(pair, ignored)

    traits = partial(trait, pair)
    found = Comparisons(len(batch.goldens), divergences(agreement), counted(agreement), traits)
    for number, error in tests.errors.items():
        found.failures |= dict.fromkeys(batch.rows(number), error)
    for case in np.flatnonzero(~pair.answered).tolist():
        found.stands_for[case] = {"missing-word": int(pair.gold.sizes[case])}
    _warn_of_goldens(found, pair.gold)
    if snapshot:
        from goldsuite.tasks.parse import snapshots

        snapshots.add_changes(found, batch, ignored)
    else:
        for number in firsts:
            found.notes[batch.bounds[number]] += (FURTHER_READINGS,)
    return found


def _first_readings(
    batch: Batch, outputs: Sequence[bytes], tests: forests.Read
) -> Iterator[tuple[int, bytes]]:
    """The outputs that have further readings, each with its first."""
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
            yield number, first.encode()


def _spellings(forest: Forest, sentences: Numbers) -> list[str]:
    tokens = forest.tokens[forest.words_of(sentences)]
    texts = tokens.concatenated(bounds_of(forest.sizes[sentences])).tolist()
    return [squeezed(text).casefold() for text in texts]


def _warn_of_goldens(found: Comparisons, gold: Forest) -> None:
    has_blanks = gold.count(gold.heads == NO_HEAD) > 0
    for case in np.flatnonzero(has_blanks).tolist():
        found.notes[case] += (BLANK_HEADS,)
    found.warnings = dict.fromkeys(np.flatnonzero(~gold.is_tree & ~has_blanks).tolist(), NOT_A_TREE)
