"""Slot metrics equal seqeval's, on any tags at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities, precision_recall_fscore_support
from seqeval.scheme import IOB2, Entities

from goldsuite.model.cases import Case
from goldsuite.model.task import compared
from goldsuite.tasks.nlu.task import NluTask
from tests.support.nlu import lines

TAG = st.sampled_from(["O", "O", "B-city", "I-city", "B-to-date", "I-to-date", "I-time"])
SENTENCES = st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=9), min_size=1, max_size=5)


def metrics(gold, test, retokenised):
    task, counts = NluTask(), []
    for ours, theirs in zip(gold, test, strict=True):
        tokens = [f"w{n}" for n in range(len(ours))]
        case = Case("1", " ".join(tokens), golden=lines({"tokens": tokens, "tags": ours}))
        # Other tokens make the comparison go by characters, which must give the same counts.
        answer = {"tokens": [t.upper() for t in tokens] if retokenised else tokens, "tags": theirs}
        counts.append(compared(task, [case], lines(answer), frozenset())[0].counts)
    return task.metrics({name: sum(own[name] for own in counts) for name in task.counts})


def strict_entities(tags):
    return [entity.to_tuple() for found in Entities(tags, IOB2).entities for entity in found]


@pytest.mark.parametrize("retokenised", [False, True])
@settings(max_examples=200)
@given(sentences=SENTENCES)
def test_counts_equal_seqevals_in_both_modes(retokenised, sentences):
    gold, test = ([[pair[side] for pair in s] for s in sentences] for side in (0, 1))
    found = metrics(gold, test, retokenised)
    for name, entities in (("Slots", get_entities), ("SlotsStrict", strict_entities)):
        ours, theirs = set(entities(gold)), set(entities(test))
        metric = found[name]
        assert (metric.correct, metric.gold, metric.system) == (
            len(ours & theirs),
            len(ours),
            len(theirs),
        )
    if found["Slots"].gold:
        f1 = precision_recall_fscore_support(gold, test, average="micro", zero_division=0)[2]
        assert found["Slots"].f1 == pytest.approx(f1)
