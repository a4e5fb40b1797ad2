"""Comparing aligned words: the lexical and syntactic divergences, and the counts, in one pass."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import ne

from msgspec import Struct

from goldsuite.model.divergences import Divergence
from goldsuite.model.sentence import UNSET, Sentence
from goldsuite.tasks.parse.counts import (
    BASE,
    FUNCTION_RELATIONS,
    IS_CONTENT,
    edges,
    feature_set,
    universal_features,
    universal_path,
)

ELSEWHERE = -1
"""The head of a test word whose head has no counterpart in the golden sentence."""

_UNKNOWN_LEXEME, _UNKNOWN_POS, _FICTITIOUS = "ФИКТ-ЛЕКС", "NID", "fictit"


class Aligned(Struct, gc=False):
    """A golden sentence beside the test's words.

    `beside` has the golden's length: each test word at its counterpart's place, with its head
    renumbered likewise. Where `places` is None for a word, it has no counterpart.
    """

    gold: Sentence
    beside: Sentence
    test: Sentence
    places: Sequence[int | None]
    """Where each word of `beside` is in `test`."""
    size: int
    """How many words have a counterpart."""
    upset: set[int]
    """Golden words, counted from 1, whose function words differ in the test. MLAS fails them."""


def shown(sentence: Sentence, index: int) -> str:
    """A word as reports name it. A phantom has no form, so its lemma stands in brackets."""
    return sentence.forms[index] or f"[{sentence.lemmas[index]}]"


def lexeme(sentence: Sentence, index: int) -> str:
    return (sentence.lexemes and sentence.lexemes[index]) or sentence.lemmas[index]


def description(sentence: Sentence, index: int) -> str:
    """The part of speech and the features, as the file writes them."""
    pos, features = sentence.pos[index], sentence.features[index]
    if features == UNSET:
        return pos
    return f"{pos} {features if sentence.lexemes is None else features.replace('|', ' ')}"


def _analyses(s: Sentence) -> Iterator[tuple[object, ...]]:
    lexemes = s.lexemes or s.lemmas
    return zip(s.heads, s.relations, s.pos, s.xpos, s.features, s.lemmas, lexemes, strict=False)


def compare_words(
    aligned: Aligned, ignored: frozenset[str], content: int
) -> tuple[list[Divergence], tuple[int, ...]]:
    """The divergences, and `Counts` from `upos` to `bilexical`.

    Every aligned word starts out right, so only those that differ are looked at.
    `content` is how many of them have a content relation in the golden.
    """
    gold, test, places, upset = aligned.gold, aligned.beside, aligned.places, aligned.upset
    xml = gold.lexemes is not None
    has_lexemes = xml or test.lexemes is not None
    found: list[Divergence] = []
    upos = xpos = feats = tags = lemmas = heads = labelled = aligned.size
    clas = blex = content
    fallen: list[int] = []

    for i in compress(count(), map(ne, _analyses(gold), _analyses(test))):
        if (place := places[i]) is None:
            continue
        head, relation = gold.heads[i], gold.relations[i]
        test_head, test_relation = test.heads[i], test.relations[i]
        wrong_lemma = gold.lemmas[i] != test.lemmas[i] and gold.lemmas[i] != UNSET
        wrong_form = wrong_pos = gold.pos[i] != test.pos[i]
        other_features = gold.features[i] != test.features[i]
        if other_features:
            counted = feature_set if xml else universal_features
            if counted(gold.features[i]) != counted(test.features[i]):
                feats -= 1
                wrong_form = True
        if gold.xpos[i] != test.xpos[i]:
            xpos -= 1
            tags -= 1
        elif wrong_form:
            tags -= 1
        upos -= wrong_pos
        lemmas -= wrong_lemma
        if wrong_lemma or wrong_pos or other_features or has_lexemes:
            _lexical(gold, test, i, place, ignored, found)

        wrong_link = False
        if head != test_head or relation != test_relation:
            heads -= head != test_head
            wrong_link = head != test_head or BASE[relation] != BASE[test_relation]
            labelled -= wrong_link
            if head or test_head:
                found.append(_syntactic(aligned, i, place))
        if IS_CONTENT[relation]:
            clas -= wrong_link
            blex -= wrong_link or wrong_lemma
        if wrong_link or wrong_form:
            fallen.append(i + 1)
            if BASE[relation] in FUNCTION_RELATIONS:
                upset.add(head)
            if BASE[test_relation] in FUNCTION_RELATIONS:
                upset.add(test_head)

    mlas = content
    for word in upset.union(fallen):
        if word > 0 and IS_CONTENT[gold.relations[word - 1]] and places[word - 1] is not None:
            mlas -= 1
    return found, (upos, xpos, feats, tags, lemmas, heads, labelled, clas, mlas, blex)


def is_unknown(sentence: Sentence, i: int) -> bool:
    return sentence.pos[i] == _UNKNOWN_POS or (
        sentence.lexemes is not None and sentence.lexemes[i] == _UNKNOWN_LEXEME
    )


def _lexical(
    gold: Sentence,
    test: Sentence,
    i: int,
    place: int,
    ignored: frozenset[str],
    found: list[Divergence],
) -> None:
    at, labels = gold.forms[i] or shown(gold, i), (gold.relations[i], test.relations[i])
    if is_unknown(test, i) and not is_unknown(gold, i):
        found.append(
            Divergence("unknown-word", at, lexeme(gold, i), lexeme(test, i), i, place, *labels)
        )
        return
    if gold.lexemes and test.lexemes and gold.lexemes[i] and test.lexemes[i]:
        ours, theirs = gold.lexemes[i], test.lexemes[i]
    else:
        ours, theirs = gold.lemmas[i], test.lemmas[i]
    if other_lexeme := ours != theirs and ours != UNSET:
        found.append(Divergence("lexeme", at, ours, theirs, i, place, *labels))
    if gold.pos[i] != UNSET and (
        gold.pos[i] != test.pos[i]
        or feature_set(gold.features[i], ignored) != feature_set(test.features[i], ignored)
    ):
        ours, theirs = description(gold, i), description(test, i)
        found.append(Divergence("features", at, ours, theirs, i, place, *labels, other_lexeme))


def _syntactic(aligned: Aligned, i: int, place: int) -> Divergence:
    gold, test = aligned.gold, aligned.test
    head, relation = gold.heads[i], gold.relations[i]
    test_head, test_relation = test.heads[place], test.relations[place]
    at = gold.forms[i] or shown(gold, i)
    if not head:
        kind = "root-lost"
    elif not test_head:
        kind = "root-gained"
    elif test_relation == _FICTITIOUS != relation:
        kind = "fictitious-link"
    elif head != aligned.beside.heads[i]:
        kind = "head"
    else:
        return Divergence(
            "relation", at, relation, test_relation, i, place, relation, test_relation
        )
    ours = shown(gold, head - 1) if head else None
    theirs = shown(test, test_head - 1) if test_head else None
    return Divergence(kind, at, ours, theirs, i, place, relation, test_relation)


def shared_edges(aligned: Aligned, renumbered: dict[int, int] | None) -> tuple[int, int]:
    """The enhanced dependencies that agree: with their subtypes, and without."""
    exact = universal = 0
    if aligned.beside.deps.count(UNSET) == len(aligned.places):
        return 0, 0
    for ours, theirs, place in zip(
        aligned.gold.deps, aligned.beside.deps, aligned.places, strict=True
    ):
        if place is None:
            continue
        for head, relation in edges(ours):
            for test_head, test_relation in edges(theirs):
                if head == (test_head if renumbered is None else renumbered.get(test_head)):
                    exact += relation == test_relation
                    universal += relation == test_relation or (
                        universal_path(relation) == universal_path(test_relation)
                    )
    return exact, universal
