"""The limit on words, and the quick count of crossing brackets."""

import random

import pytest

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets.formats import forests
from goldsuite.tasks.brackets.spans import Overlay, crossing
from goldsuite.tasks.brackets.tree import PhraseTree


def test_a_tree_may_have_as_many_words_as_any_sentence():
    words = "(N a)" * limits.SENTENCE_WORDS
    assert len(PhraseTree.read(f"(S {words})").words) == limits.SENTENCE_WORDS
    with pytest.raises(InputError, match="over the limit of 200,000 words"):
        PhraseTree.read(f"(S {words} (N a))")
    _, errors = forests.read([f"(S {words})".encode(), f"(S {words} (N a))".encode()])
    assert list(errors) == [1]


def random_tree(chance, words):
    if words == 1 and chance.random() < 0.7:
        return "(N a)"
    cuts = sorted({0, words, *(chance.randint(1, words) for _ in range(chance.randint(1, 3)))})
    parts = [random_tree(chance, cuts[i + 1] - cuts[i]) for i in range(len(cuts) - 1)]
    return f"(P {' '.join(parts)})"


def test_crossings_are_those_found_by_trying_every_pair():
    chance = random.Random(0)
    sizes = [chance.randint(2, 25) for _ in range(300)]
    sides = ([random_tree(chance, words).encode() for words in sizes] for _ in range(2))
    aligned = Overlay(*(forests.read(bodies)[0] for bodies in sides))
    gold, test = aligned.gold_brackets, aligned.test_brackets
    plainly = [
        any((gold.starts < start) & (start < gold.stops) & (gold.stops < stop))
        or any((start < gold.starts) & (gold.starts < stop) & (stop < gold.stops))
        for start, stop in zip(test.starts, test.stops, strict=True)
    ]
    assert crossing(gold, test).tolist() == plainly
    assert 300 < sum(plainly) < len(plainly)
