"""Comparing aligned words: the lexical and syntactic divergences, and the counts, in one pass."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count

from msgspec import Struct

from goldsuite.model.divergences import Divergence
from goldsuite.tasks.parse.counts import (
    BASE,
    FUNCTION_RELATIONS,
    IS_CONTENT,
    edges,
    feature_set,
    universal_features,
    universal_path,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence

ELSEWHERE = -2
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
    disturbed: set[int]
    """Golden words, counted from 1, whose function words differ in the test. MLAS fails them."""


def shown(sentence: Sentence, index: int) -> str:
    """A word as reports name it. A phantom has no form, so its lemma stands in brackets."""
    return sentence.forms[index] or f"[{sentence.lemmas[index]}]"


def lexeme(sentence: Sentence, index: int) -> str:
    return (sentence.lexemes and sentence.lexemes[index]) or sentence.lemmas[index]


def description(sentence: Sentence, index: int) -> str:
    """The part of speech and the features, as the file writes them."""
    return _written(sentence.pos[index], sentence.features[index], sentence.lexemes is not None)


def _written(pos: str, features: str, xml: bool) -> str:
    if features == UNSET:
        return pos
    return f"{pos} {features.replace('|', ' ') if xml else features}"


@lru_cache(maxsize=1 << 14)
def _morphology(
    pos: str,
    features: str,
    xml: bool,
    test_pos: str,
    test_features: str,
    test_xml: bool,
    ignored: frozenset[str],
) -> tuple[bool, tuple[str, str] | None]:
    """Whether UFeats counts two taggings as different; and both in writing, if they diverge."""
    counted = feature_set if xml else universal_features
    diverge = pos != UNSET and (
        pos != test_pos or feature_set(features, ignored) != feature_set(test_features, ignored)
    )
    written = _written(pos, features, xml), _written(test_pos, test_features, test_xml)
    return counted(features) != counted(test_features), written if diverge else None


def compare_words(
    aligned: Aligned, ignored: frozenset[str]
) -> tuple[list[Divergence], int, tuple[int, ...]]:
    """The divergences, the aligned content words, and `Counts` from `upos` to `bilexical`.

    A score's time goes into this loop, so it makes no call for a word that is right.
    """
    gold, test, places, disturbed = aligned.gold, aligned.beside, aligned.places, aligned.disturbed
    xml, test_xml = gold.lexemes is not None, test.lexemes is not None
    other_lexemes = gold.lexemes != test.lexemes
    found: list[Divergence] = []
    upos = xpos = feats = tags = lemmas = heads = labelled = aligned.size
    content = clas = blex = 0
    fallen: list[int] = []

    for (
        i, place,
        head, relation, pos, tag, features, lemma,
        test_head, test_relation, test_pos, test_tag, test_features, test_lemma,
    ) in zip(
        count(), places,
        gold.heads, gold.relations, gold.pos, gold.xpos, gold.features, gold.lemmas,
        test.heads, test.relations, test.pos, test.xpos, test.features, test.lemmas,
    ):  # fmt: skip
        if place is None:
            continue
        wrong_form = wrong_lemma = wrong_link = False
        written = None
        if pos != test_pos or features != test_features:
            wrong_form, written = _morphology(
                pos, features, xml, test_pos, test_features, test_xml, ignored
            )
            if wrong_form:
                feats -= 1
            if pos != test_pos:
                upos -= 1
                wrong_form = True
        if tag != test_tag:
            xpos -= 1
            tags -= 1
        elif wrong_form:
            tags -= 1
        if lemma != test_lemma and lemma != UNSET:
            lemmas -= 1
            wrong_lemma = True
        if written or wrong_lemma or other_lexemes or test_pos == _UNKNOWN_POS:
            _lexical(gold, test, i, place, written, found)

        if head == NO_HEAD:
            heads -= 1
            labelled -= 1
            continue
        if head != test_head or relation != test_relation:
            if head != test_head:
                heads -= 1
            if head != test_head or BASE[relation] != BASE[test_relation]:
                labelled -= 1
                wrong_link = True
            if head != test_head or (head and relation != UNSET):
                found.append(_syntactic(aligned, i, place))
        if not head and not test_head:
            found += _root_relation(gold, aligned.test, i, place)
        if IS_CONTENT[relation]:
            content += 1
            if not wrong_link:
                clas += 1
                blex += not wrong_lemma
        if wrong_link or wrong_form:
            fallen.append(i + 1)
            if BASE[relation] in FUNCTION_RELATIONS:
                disturbed.add(head)
            if BASE[test_relation] in FUNCTION_RELATIONS:
                disturbed.add(test_head)

    mlas = content
    for word in disturbed.union(fallen):
        if word > 0 and IS_CONTENT[gold.relations[word - 1]] and places[word - 1] is not None:
            mlas -= gold.heads[word - 1] != NO_HEAD
    return found, content, (upos, xpos, feats, tags, lemmas, heads, labelled, clas, mlas, blex)


def is_unknown(sentence: Sentence, i: int) -> bool:
    return sentence.pos[i] == _UNKNOWN_POS or (
        sentence.lexemes is not None and sentence.lexemes[i] == _UNKNOWN_LEXEME
    )


def _lexical(
    gold: Sentence,
    test: Sentence,
    i: int,
    place: int,
    written: tuple[str, str] | None,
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
    if written:
        found.append(Divergence("features", at, *written, i, place, *labels, other_lexeme))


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
    theirs = shown(test, test_head - 1) if test_head > 0 else "" if test_head else None
    return Divergence(kind, at, ours, theirs, i, place, relation, test_relation)


def root_relations_differ(ours: str, theirs: str) -> bool:
    """Tools write a root's relation as `root` or `ROOT`, or leave it out, and mean the same."""
    return UNSET not in (ours, theirs) and ours.casefold() != theirs.casefold()


def _root_relation(gold: Sentence, test: Sentence, i: int, place: int) -> list[Divergence]:
    ours = gold.stated_relation(i)
    theirs = test.stated_relation(place)
    if ours == theirs or not root_relations_differ(ours, theirs):
        return []
    labels = gold.relations[i], test.relations[place]
    return [Divergence("relation", shown(gold, i), ours, theirs, i, place, *labels)]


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
