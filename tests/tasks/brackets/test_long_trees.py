"""The limit on words, and the quick count of crossing brackets."""

import random

import pytest

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets.spans import crossing, own_brackets
from goldsuite.tasks.brackets.tree import PhraseTree


def test_a_tree_may_have_as_many_words_as_any_sentence():
    words = "(N a)" * limits.SENTENCE_WORDS
    assert len(PhraseTree.read(f"(S {words})").words) == limits.SENTENCE_WORDS
    with pytest.raises(InputError, match="over the limit of 200,000 words"):
        PhraseTree.read(f"(S {words} (N a))")


def random_tree(chance, words):
    if words == 1 and chance.random() < 0.7:
        return "(N a)"
    cuts = sorted({0, words, *(chance.randint(1, words) for _ in range(chance.randint(1, 3)))})
    parts = [random_tree(chance, cuts[i + 1] - cuts[i]) for i in range(len(cuts) - 1)]
    return f"(P {' '.join(parts)})"


def test_crossings_are_those_found_by_trying_every_pair():
    chance = random.Random(0)
    found = 0
    for _ in range(300):
        words = chance.randint(2, 25)
        gold, test = (own_brackets(PhraseTree.read(random_tree(chance, words))) for _ in range(2))
        plainly = sum(
            any(
                g.start < t.start < g.stop < t.stop or t.start < g.start < t.stop < g.stop
                for g in gold
            )
            for t in test
        )
        assert crossing(gold, test) == plainly
        found += plainly
    assert found > 300
