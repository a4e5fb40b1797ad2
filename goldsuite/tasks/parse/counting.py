"""Each golden sentence's `Counts`, from the masks of what agrees."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from goldsuite.model.columns import Coded, Mask, Numbers, bounds_of, marked, owners, ranges
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.counterparts import NONE
from goldsuite.tasks.parse.counts import (
    CONTENT_RELATIONS,
    FUNCTION_RELATIONS,
    base,
    edges,
    universal_path,
)
from goldsuite.tasks.parse.forest import ROOT, UNATTACHED, Forest
from goldsuite.tasks.parse.sentence import UNSET


def counted(same: Agreement) -> dict[str, Numbers | Mask]:
    """A column for each field of `Counts`."""
    pair = same.pair
    gold, test = pair.gold, pair.test
    count, hosted = gold.count, pair.count_hosted
    heads = count(same.attached)
    # A test word's head is not scored if the golden leaves it blank, or all in its sentence.
    scored = (heads > 0)[pair.hosts]
    scored[pair.counterparts[same.found & ~same.attached]] = False
    content = _having(gold, CONTENT_RELATIONS) & same.attached
    tags = same.pos & same.counted_features
    return {
        "gold_sentences": np.ones_like(gold.sizes),
        "test_sentences": hosted(test.bounds[:-1]),
        "sentences": pair.right_sentences,
        "gold_tokens": count(gold.tokens.sizes > 0),
        "test_tokens": hosted(pair.test_tokens),
        "tokens": count(pair.right_tokens),
        "gold_words": gold.sizes,
        "test_words": hosted(slice(None)),
        "words": count(same.found),
        "gold_heads": heads,
        "test_heads": hosted(scored),
        "gold_content": count(content),
        "test_content": hosted(scored & _having(test, CONTENT_RELATIONS)),
        "upos": count(same.pos),
        "xpos": count(same.xpos),
        "features": count(same.counted_features),
        "all_tags": count(tags & same.xpos),
        "lemmas": count(same.lemma),
        "heads": count(same.head),
        "labelled": count(same.link),
        "content": count(content & same.link),
        "morphology": count(content & _with_function_words(same, same.link & tags)),
        "bilexical": count(content & same.link & same.lemma),
        "xml": gold.xml,
        "with_lemmas": count(~same.blank_lemma) > 0,
        "with_upos": count(~same.blank_pos) > 0,
        "with_xpos": count(~gold.xpos.equals(UNSET)) > 0,
        "with_relations": count(~gold.links.equals(UNSET)) > 0,
        **_edge_counts(same),
    }


def _having(forest: Forest, bases: frozenset[str]) -> Mask:
    return forest.relations.where(lambda relation: base(relation) in bases)


def _with_function_words(same: Agreement, right: Mask) -> Mask:
    """Of the words that are right, those whose function words are too, on both sides."""
    pair = same.pair
    gold, test = pair.gold, pair.test
    test_right = marked(pair.counterparts[right], len(test.heads))
    ours = gold.parents[_having(gold, FUNCTION_RELATIONS) & ~right]
    theirs = test.parents[_having(test, FUNCTION_RELATIONS) & ~test_right]
    disturbed = np.append(ours, pair.origins[theirs[theirs >= 0]])
    return right & ~marked(disturbed[disturbed >= 0], len(right))


@dataclass(frozen=True)
class _Edges:
    """Enhanced dependencies, one a row."""

    words: Numbers
    parents: Numbers
    relations: Coded

    @classmethod
    def of(cls, forest: Forest) -> "_Edges":
        words = np.flatnonzero(~forest.deps.equals(UNSET))
        cells = forest.deps[words].coded()
        listed = list(map(edges, cells.values))
        flat = [edge for own in listed for edge in own]
        sizes = np.array(list(map(len, listed)), np.int64)
        rows = ranges(bounds_of(sizes)[cells.codes], sizes[cells.codes])
        words = words[owners(sizes[cells.codes])]

        heads = np.array([head for head, _ in flat], np.int64)[rows]
        sentences = forest.sentence_of[words]
        parents = np.where(heads > 0, forest.bounds[sentences] + heads - 1, ROOT)
        parents[heads > forest.sizes[sentences]] = UNATTACHED
        return cls(words, parents, Coded([relation for _, relation in flat], rows))


def _edge_counts(same: Agreement) -> dict[str, Numbers]:
    pair = same.pair
    ours = _Edges.of(pair.gold)
    theirs = ours if pair.test is pair.gold else _Edges.of(pair.test)
    sentences = pair.gold.sentence_of[ours.words]
    size = len(pair.answered)

    # Each golden edge beside each edge of its word's counterpart. Most words have one.
    words = pair.counterparts[ours.words]
    firsts = np.searchsorted(theirs.words, words)
    numbers = np.where(words == NONE, 0, np.searchsorted(theirs.words, words, "right") - firsts)
    left, right = owners(numbers), ranges(firsts, numbers)
    same_head = same.expected(ours.parents[left]) == theirs.parents[right]
    left, right = left[same_head], right[same_head]

    def shared(heeded: Callable[[str], Hashable]) -> Numbers:
        if not len(left):
            return np.zeros(size, np.int64)
        agree = (
            ours.relations[left]
            .merged()
            .map(heeded)
            .same(theirs.relations[right].merged().map(heeded))
        )
        return np.bincount(sentences[left[agree]], minlength=size)

    return {
        "gold_edges": np.bincount(sentences, minlength=size),
        "test_edges": pair.count_hosted(theirs.words),
        "edges": shared(str),
        "universal_edges": shared(universal_path),
    }
