"""One sentence as evalb scores it with COLLINS.prm: each tree by its own punctuation."""

from itertools import compress

from goldsuite.tasks.brackets.spans import counted_words, matching, own_brackets
from goldsuite.tasks.brackets.tree import PhraseTree

COUNTS = ("evalb matched", "evalb gold", "evalb test", "evalb valid")
NO_PARSE = "no parse"


def scored(gold: PhraseTree, test: PhraseTree) -> tuple[dict[str, int], str]:
    """The sentence's counts, or else none and the reason why evalb leaves it out."""
    ours = list(compress(gold.words, counted_words(gold)))
    theirs = list(compress(test.words, counted_words(test)))
    if not theirs:
        return {}, "the output has only punctuation"
    if ours != theirs:
        is_tagging = gold.words == test.words
        return {}, "other words are tagged as punctuation" if is_tagging else "the words differ"
    golden = own_brackets(gold)
    given = own_brackets(test)
    found = len(matching(golden, given).pairs), len(golden), len(given), 1
    return dict(zip(COUNTS, found, strict=True)), ""
