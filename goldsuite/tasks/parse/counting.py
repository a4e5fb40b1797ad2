"""Each golden sentence's `Counts`, from the masks of what agrees."""

from dataclasses import dataclass

import numpy as np

from goldsuite.model.columns import (
    NO_NUMBER,
    Mask,
    Numbers,
    Rows,
    Strings,
    bounds_of,
    marked,
    owners,
    ranges,
)
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.counts import (
    CONTENT_RELATIONS,
    FUNCTION_RELATIONS,
    base,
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
        "answered": pair.answered,
        "readings": pair.answered.astype(np.int64),
        "oracle": wholly_right(same),
        **_edge_counts(same),
    }


def wholly_right(same: Agreement) -> Mask:
    """The sentences that have the golden's words and no others, with all that it says of each."""
    gold = same.pair.gold
    is_open = gold.relations.where(lambda relation: relation.casefold() in (UNSET, "root"))
    link = ~same.attached | (same.head & (same.relation | is_open))
    tags = same.blank_pos | (same.pos & same.counted_features)
    right = gold.count(same.found & same.lemma & tags & link)
    wholly: Mask = (right == gold.sizes) & (same.pair.count_hosted(slice(None)) == gold.sizes)
    return wholly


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
    relations: Strings

    @classmethod
    def of(cls, forest: Forest) -> "_Edges":
        """All but those from empty nodes."""
        words = np.flatnonzero(~forest.deps.equals(UNSET))
        edges, rows = forest.deps[words].split("|")
        heads, rest = edges.leading_numbers()
        sound = np.flatnonzero((heads != NO_NUMBER) & rest.startswith(":") & (rest.sizes > 1))
        words, heads = words[rows[sound]], heads[sound]
        sentences = forest.sentence_of[words]
        parents = np.where(heads > 0, forest.bounds[sentences] + heads - 1, ROOT)
        parents[heads > forest.sizes[sentences]] = UNATTACHED
        return cls(
            words, parents, Strings(rest.data, rest.starts[sound] + 1, rest.sizes[sound] - 1)
        )


def _edge_counts(same: Agreement) -> dict[str, Numbers]:
    pair = same.pair
    ours = _Edges.of(pair.gold)
    theirs = ours if pair.test is pair.gold else _Edges.of(pair.test)
    # Each golden edge beside each edge of its word's counterpart. Most words have one.
    sizes = np.bincount(theirs.words, minlength=len(pair.hosts) + 1)  # `NONE` indexes the last.
    words = pair.counterparts[ours.words]
    left, right = owners(sizes[words]), ranges(bounds_of(sizes)[words], sizes[words])
    same_head = same.expected(ours.parents[left]) == theirs.parents[right]
    left, right = left[same_head], right[same_head]

    exact = ours.relations[left].same(theirs.relations[right])
    universal = exact.copy()
    paths = ours.relations[left[~exact]].coded().map(universal_path)
    universal[~exact] = paths.same(theirs.relations[right[~exact]].coded().map(universal_path))

    def count(edges: Rows) -> Numbers:
        return np.bincount(pair.gold.sentence_of[ours.words[edges]], minlength=len(pair.answered))

    return {
        "gold_edges": count(slice(None)),
        "test_edges": pair.count_hosted(theirs.words),
        "edges": count(left[exact]),
        "universal_edges": count(left[universal]),
    }
