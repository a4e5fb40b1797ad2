"""One utterance of very many words and slots."""

import pytest

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import jsonl
from tests.support.goldens import Bench
from tests.support.nlu import lines, slot

WORDS = 4_000


@pytest.mark.parametrize("has_spans", [True, False])
def test_a_densely_slotted_one_is_scored_and_accepted(folder, has_spans):
    """If the work were cubic in the slots, this would take hours."""

    def record(shift):
        slots = [slot("n", 2 * i, 2 * i + 1, value=i + shift * (i % 2) / 2) for i in range(WORDS)]
        bare = [{"label": "n", "value": one["value"]} for one in slots]
        return lines({"text": "a " * WORDS, "slots": slots if has_spans else bare})

    bench = Bench(folder, "a.jsonl", record(0), record(1))
    assert bench.penalties() == [WORDS / 2]
    bench.accept(0)
    assert bench.penalties() == [0]


def test_a_text_is_held_to_the_limit_on_words():
    jsonl.utterance(lines({"text": "a " * limits.SENTENCE_WORDS, "intent": "x"}))
    with pytest.raises(InputError, match="over the limit"):
        jsonl.utterance(lines({"text": "a " * (limits.SENTENCE_WORDS + 1), "intent": "x"}))
