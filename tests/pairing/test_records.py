from random import Random

from goldsuite.pairing import pair_same, pair_similar
from goldsuite.pairing.sequences import common


def pairs(gold, test, gold_ids=None, test_ids=None, resegment=True):
    gold, test = gold.split(), test.split()
    ids = gold_ids or [None] * len(gold), test_ids or [None] * len(test)
    found = pair_similar(ids[0], gold, ids[1], test, resegment=resegment)
    return [(list(ours), list(theirs)) for ours, theirs in found]


def test_a_repeated_text_pairs_with_the_copy_at_its_own_place():
    gold, test = "first thanks second thanks third".split(), "first second thanks third".split()
    assert pair_same([None] * 5, gold, [None] * 4, test) == {0: 0, 2: 1, 3: 2, 4: 3}


def test_copies_move_with_their_neighbours():
    gold, test = "one hi two ho three hi".split(), "three hi one hi two ho".split()
    assert pair_same([None] * 6, gold, [None] * 6, test) == {0: 2, 1: 3, 2: 4, 3: 5, 4: 0, 5: 1}


def test_ids_decide_between_copies():
    assert pairs("hi hi", "hi hi", "ab", "ba") == [([0], [1]), ([1], [0])]


def test_a_parsers_own_numbering_is_not_taken_for_the_goldens():
    found = pairs("one two hi hi end", "two hi hi end", "12345", "1234")
    assert found == [([1], [0]), ([2], [1]), ([3], [2]), ([4], [3])]


def test_splits_and_merges_pair_as_stretches_around_a_dropped_sentence():
    found = pairs("abc def lost ghij kl", "abcdef gh ij kl")
    assert found == [([0, 1], [0]), ([3], [1, 2]), ([4], [3])]


def test_a_changed_text_pairs_beside_a_dropped_one():
    found = pairs('start somethinglost He"said"so. end', "start He“said”so. end")
    assert found == [([0], [0]), ([2], [1]), ([3], [2])]


def test_a_changed_text_pairs_even_when_it_was_also_merged():
    found = pairs(
        'start He"said"soonMonday. Thenitrained. end', "start He“said”soonMonday.Thenitrained. end"
    )
    assert found == [([0], [0]), ([1, 2], [1]), ([3], [2])]


def test_an_unrelated_text_with_an_id_of_its_own_does_not_pair():
    assert pairs("start middle end", "start zzz end", "abc", "axc") == [([0], [0]), ([2], [2])]


def test_an_unrelated_utterance_does_not_pair_by_place():
    assert pairs("start middle end", "start zzz end", resegment=False) == [([0], [0]), ([2], [2])]


def test_no_record_is_used_twice_and_none_with_a_twin_is_left_out():
    for seed in range(500):
        random = Random(seed)
        gold, test = (
            random.choices("a b ab ba c abc".split(), k=random.randint(1, 12)) for _ in "gt"
        )
        found = pairs(" ".join(gold), " ".join(test))
        for side in (0, 1):
            used = [index for pair in found for index in pair[side]]
            assert len(used) == len(set(used))
        same = pair_same([None] * len(gold), gold, [None] * len(test), test)
        assert all(gold[i] == test[j] for i, j in same.items())
        assert len(set(same.values())) == sum(min(gold.count(t), test.count(t)) for t in set(gold))


def test_long_sequences_are_aligned_past_a_change():
    left = [f"w{n % 700}" for n in range(5000)]
    right = ["new", *left[:2000], *left[2003:]]
    assert len(common(left, right)) == 4997
