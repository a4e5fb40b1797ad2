"""A tree's divergences from its golden, and its counts. A place is that of a node."""

from collections.abc import Iterator
from functools import partial

from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Side
from goldsuite.tasks.brackets import evalb
from goldsuite.tasks.brackets.spans import (
    Overlay,
    compared_as,
    counted_words,
    crossing,
    matching,
    own_brackets,
)
from goldsuite.tasks.brackets.tree import PhraseTree

MISSING = "bracket-missing"
EXTRA = "bracket-extra"
LABEL = "bracket-label"
TAG = "tag"
_MOST_WORDS = 7


def compare(aligned: Overlay) -> Comparison:
    """Its facts are the reason why evalb leaves the sentence out, if it does."""
    gold = aligned.gold
    test = aligned.test
    phrases = list(_phrases(aligned))
    tags = list(_tags(aligned))
    counts, left_out = evalb.scored(aligned)
    words = sum(aligned.is_counted)
    counts |= {
        "sentences": 1,
        "exact": not phrases,
        "words": words,
        "right tags": words - sum(divergence.place >= 0 for divergence in tags),
        "matched": len(aligned.matched.pairs),
        "gold": len(aligned.gold_brackets),
        "test": len(aligned.test_brackets),
        "crossing": crossing(aligned.gold_brackets, aligned.matched.test),
    }
    comparison = Comparison(phrases + tags, counts, partial(_sides, gold, test), left_out or None)
    if not aligned.has_same_words:
        comparison.notes = ("the output's words are not the golden's, and were aligned with them,",)
    return comparison


def unanswered(gold: PhraseTree) -> Comparison:
    """A failed parse misses every bracket. It costs one even where the golden has none."""
    brackets = len(own_brackets(gold))
    return Comparison(
        [Divergence(NO_OUTPUT, "")],
        {"sentences": 1, "words": sum(counted_words(gold)), "gold": brackets},
        facts=evalb.NO_PARSE,
        stands_for={MISSING: max(brackets, 1)},
    )


def between(kind: str, aligned: Overlay, place: int, test_place: int) -> Divergence:
    """A divergence between a node of each tree. The place is -1 in a tree that has none."""
    gold = aligned.gold.nodes[place].category if place >= 0 else ""
    test = aligned.test.nodes[test_place].category if test_place >= 0 else ""
    at = _excerpt(aligned.gold, place) if place >= 0 else _excerpt(aligned.test, test_place)
    return Divergence(kind, at, gold or None, test or None, place, test_place, gold, test)


def _phrases(aligned: Overlay) -> Iterator[Divergence]:
    left = aligned.matched
    relabelled = matching(left.gold, left.test, lambda bracket: (bracket.start, bracket.stop))
    yield from (between(LABEL, aligned, gold.place, test.place) for gold, test in relabelled.pairs)
    yield from (between(MISSING, aligned, gold.place, -1) for gold in relabelled.gold)
    yield from (between(EXTRA, aligned, -1, test.place) for test in relabelled.test)


def _tags(aligned: Overlay) -> Iterator[Divergence]:
    """A word that either side lacks has no tag there."""
    gold = aligned.gold
    test = aligned.test
    words = zip(gold.leaves, gold.tags, aligned.twins, aligned.is_counted, strict=True)
    for place, tag, twin, is_counted in words:
        if not is_counted:
            continue
        if twin is None:
            yield between(TAG, aligned, place, -1)
        elif tag != test.tags[twin] and compared_as(tag) != compared_as(test.tags[twin]):
            yield between(TAG, aligned, place, test.leaves[twin])
    yield from (between(TAG, aligned, -1, test.leaves[word]) for word in aligned.inserted)


def _excerpt(tree: PhraseTree, place: int) -> str:
    node = tree.nodes[place]
    if node.stop - node.start <= _MOST_WORDS:
        return " ".join(tree.words[node.start : node.stop])
    first = tree.words[node.start : node.start + 3]
    last = tree.words[node.stop - 3 : node.stop]
    return " ".join([*first, "…", *last])


def _sides(gold: PhraseTree, test: PhraseTree, divergence: Divergence) -> tuple[Side, Side]:
    return _side(gold, divergence.place), _side(test, divergence.test_place)


def _side(tree: PhraseTree, place: int) -> Side:
    if place < 0:
        return {}
    node = tree.nodes[place]
    return {
        "label": node.category,
        "function": node.functions,
        "parent": tree.nodes[node.parent].category if node.parent >= 0 else "",
        "form": " ".join(tree.words[node.start : node.stop]),
    }
