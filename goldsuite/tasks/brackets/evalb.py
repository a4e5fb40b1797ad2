"""Sentences as evalb scores them with COLLINS.prm: each tree by its own punctuation."""

import numpy as np

from goldsuite.model.columns import Mask, Numbers, marked
from goldsuite.tasks.brackets.spans import Brackets, Matching, Overlay, counted_words

COUNTS = ("evalb matched", "evalb gold", "evalb test", "evalb valid")
NO_PARSE = "no parse"


def scored(aligned: Overlay, answered: Mask) -> tuple[dict[str, Numbers], dict[int, str]]:
    """The counts, which are 0 for a sentence that evalb leaves out, and its reason for each."""
    gold, test = aligned.gold, aligned.test
    is_counted = counted_words(test)
    has_words = test.count(is_counted) > 0
    is_valid = answered & has_words & _have_same_words(aligned, is_counted)
    golden = Brackets.of(gold, aligned.is_counted & is_valid[gold.tree_of_word])
    given = Brackets.of(test, is_counted & is_valid[test.tree_of_word])
    counts = [own.count(aligned.size) for own in (Matching(golden, given).gold, golden, given)]

    def reason(tree: int) -> str:
        if not answered[tree]:
            return NO_PARSE
        if not has_words[tree]:
            return "the output has only punctuation"
        is_tagging = aligned.has_same_text[tree]
        return "other words are tagged as punctuation" if is_tagging else "the words differ"

    left_out = {tree: reason(tree) for tree in np.flatnonzero(~is_valid).tolist()}
    return dict(zip(COUNTS, [*counts, is_valid.astype(np.int64)], strict=True)), left_out


def _have_same_words(aligned: Overlay, is_counted: Mask) -> Mask:
    """The trees that do so once each side has taken out its punctuation."""
    gold, test = aligned.gold, aligned.test
    as_many: Mask = gold.count(aligned.is_counted) == test.count(is_counted)
    ours = np.flatnonzero(aligned.is_counted & as_many[gold.tree_of_word])
    theirs = np.flatnonzero(is_counted & as_many[test.tree_of_word])
    differing = ours[~gold.words[ours].same(test.words[theirs])]
    return as_many & ~marked(gold.tree_of_word[differing], aligned.size)
