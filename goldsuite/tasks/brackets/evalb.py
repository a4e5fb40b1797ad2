"""One sentence as evalb scores it with COLLINS.prm: each tree by its own punctuation."""

from itertools import compress

from goldsuite.tasks.brackets.spans import Overlay, counted_words, matching, own_brackets

COUNTS = ("evalb matched", "evalb gold", "evalb test", "evalb valid")
NO_PARSE = "no parse"


def scored(aligned: Overlay) -> tuple[dict[str, int], str]:
    """The sentence's counts, or else none and the reason why evalb leaves it out."""
    gold = aligned.gold
    test = aligned.test
    is_counted = counted_words(test)
    ours = list(compress(gold.words, aligned.is_counted))
    theirs = list(compress(test.words, is_counted))
    if not theirs:
        return {}, "the output has only punctuation"
    if ours != theirs:
        is_tagging = gold.words == test.words
        return {}, "other words are tagged as punctuation" if is_tagging else "the words differ"
    if gold.words == test.words and is_counted == aligned.is_counted:
        golden, given, matched = aligned.gold_brackets, aligned.test_brackets, aligned.matched
    else:
        golden, given = own_brackets(gold), own_brackets(test)
        matched = matching(golden, given)
    found = len(matched.pairs), len(golden), len(given), 1
    return dict(zip(COUNTS, found, strict=True)), ""
