"""The divergences of two aligned forests, a kind at a time, and what rules can ask about them."""

from collections.abc import Callable, Iterator

import numpy as np

from goldsuite.model.batches import GOLD, Divergences
from goldsuite.model.columns import Coded, Numbers, stacked
from goldsuite.model.divergences import NO_OUTPUT, OTHER
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.counterparts import NONE, ForestPair
from goldsuite.tasks.parse.counts import feature_set
from goldsuite.tasks.parse.forest import ROOT, Forest
from goldsuite.tasks.parse.sentence import UNSET
from goldsuite.tasks.parse.words import root_relations_differ

_FICTITIOUS = "fictit"


def divergences(same: Agreement, *, several_roots: bool = False) -> Divergences:
    """Each sentence's in the order of its words, and then those that are at no golden word."""
    pair = same.pair
    kinds = [*_lexical(same), *_syntactic(same), _missing(same), _extra(pair)]
    kinds += _of_sentences(pair, several_roots)
    found = stacked([kind for kind in kinds if len(kind)] or kinds)
    last = len(pair.counterparts)
    order = found.case * (last + 1) + np.where(found.place == NONE, last, found.place)
    return found[np.argsort(order, kind="stable")]


def _lexical(same: Agreement) -> Iterator[Divergences]:
    pair = same.pair
    gold, test, others = pair.gold, pair.test, pair.counterparts
    unknown = same.found & test.unknown[others] & ~gold.unknown
    if len(words := np.flatnonzero(unknown)):
        lexemes = gold.lexemes_of(words), test.lexemes_of(others[words])
        yield _at_words(pair, "unknown-word", words, *lexemes)

    known = same.found & ~unknown
    named = known & (gold.lexemes.sizes > 0) & (test.lexemes.sizes[others] > 0)
    lexeme = known & ~named & ~same.lemma
    if len(words := np.flatnonzero(lexeme)):
        lemmas = gold.lemmas[words].coded(), test.lemmas[others[words]].coded()
        yield _at_words(pair, "lexeme", words, *lemmas)
    if len(words := np.flatnonzero(named)):
        ours = gold.lexemes[words]
        words = words[~ours.same(test.lexemes[others[words]]) & ~ours.equals(UNSET)]
        lexeme[words] = True
        lexemes = gold.lexemes[words].coded(), test.lexemes[others[words]].coded()
        yield _at_words(pair, "lexeme", words, *lexemes)

    if len(words := np.flatnonzero(known & ~same.blank_pos & ~(same.pos & same.features))):
        tags = gold.descriptions(words), test.descriptions(others[words])
        features = _at_words(pair, "features", words, *tags)
        features.masked[:] = lexeme[words]
        yield features


def _syntactic(same: Agreement) -> Iterator[Divergences]:
    pair = same.pair
    gold, test, others = pair.gold, pair.test, pair.counterparts
    is_root = gold.parents == ROOT
    relabelled = same.head & ~same.relation & ~is_root & ~gold.relations.equals(UNSET)
    fictitious = test.relations.equals(_FICTITIOUS)[others] & ~gold.relations.equals(_FICTITIOUS)

    moved = same.found & same.attached & ~same.head
    if len(words := np.flatnonzero(moved | (relabelled & fictitious))):
        parents = test.parents[others[words]]
        first_that_applies = np.select(
            [is_root[words], parents == ROOT, fictitious[words]], [0, 1, 2], 3
        )
        kinds = Coded(("root-lost", "root-gained", "fictitious-link", "head"), first_that_applies)
        yield _at_words(
            pair, kinds, words, _heads(gold, gold.parents[words]), _heads(test, parents)
        )
    if len(words := np.flatnonzero(relabelled & ~fictitious)):
        yield _at_words(
            pair, "relation", words, gold.relations[words], test.relations[others[words]]
        )

    roots = np.flatnonzero(same.head & is_root)
    stated = Coded.zipped([gold.links[roots], test.links[others[roots]]])
    if len(words := roots[stated.where(lambda both: root_relations_differ(*both))]):
        yield _at_words(pair, "relation", words, gold.links[words], test.links[others[words]])


def _heads(forest: Forest, parents: Numbers) -> Coded:
    """Their names: None for the root, and empty for a blank."""
    absent = Coded(("", None), (parents == ROOT).astype(np.int64))
    return absent.replaced(parents >= 0, forest.names(parents[parents >= 0]))


def _at_words(
    pair: ForestPair, kind: str | Coded, words: Numbers, gold: Coded, test: Coded
) -> Divergences:
    """Divergences between some golden words and their counterparts."""
    cases, others = pair.gold.sentence_of[words], pair.counterparts[words]
    return Divergences(
        case=cases,
        kind=Coded.repeated(kind, len(words)) if isinstance(kind, str) else kind,
        at=pair.gold.names(words),
        gold=gold,
        test=test,
        place=pair.gold.places[words],
        test_place=others - pair.test_firsts[cases],
        gold_label=pair.gold.relations[words],
        test_label=pair.test.relations[others],
        masked=np.zeros(len(words), bool),
    )


def _missing(same: Agreement) -> Divergences:
    gold = same.pair.gold
    words = np.flatnonzero(~same.found & same.pair.answered[gold.sentence_of])
    names = gold.names(words)
    stated = {"place": gold.places[words], "gold_label": gold.relations[words]}
    return Divergences.plain(
        "missing-word", gold.sentence_of[words], at=names, gold=names, **stated
    )


def _extra(pair: ForestPair) -> Divergences:
    words = np.flatnonzero((pair.origins == NONE) & pair.answered[pair.hosts])
    cases, names = pair.hosts[words], pair.test.names(words)
    stated = {
        "test_place": words - pair.test_firsts[cases],
        "test_label": pair.test.relations[words],
    }
    return Divergences.plain("extra-word", cases, at=names, test=names, **stated)


def _of_sentences(pair: ForestPair, several_roots: bool) -> Iterator[Divergences]:
    gold, test = (side.is_sound(several_roots=several_roots) for side in (pair.gold, pair.test))
    broken = pair.count_hosted(pair.test.bounds[:-1][~test]) > 0
    yield Divergences.plain("not-a-tree", np.flatnonzero(broken & gold))
    yield Divergences.plain(NO_OUTPUT, np.flatnonzero(~pair.answered))


def trait(pair: ForestPair, columns: Divergences, rows: Numbers, side: int, name: str) -> Coded:
    """What a rule matches on one side of some divergences, or None where there is no such thing."""
    found = columns[rows]
    if name == "column":
        other = found.kind.equals(OTHER)
        names = found.gold_label[other].map(lambda label: frozenset(label.split()))
        return Coded.repeated(None, len(found)).replaced(other, names)
    if side == GOLD:
        forest, places, firsts = pair.gold, found.place, pair.gold.bounds
    else:
        forest, places, firsts = pair.test, found.test_place, pair.test_firsts
    words = np.where(places == NONE, NONE, firsts[found.case] + places)
    if name.startswith("head_"):
        words = np.where(places == NONE, NONE, forest.parents[words])
    values = _TRAITS[name.removeprefix("head_")](forest, words[words >= 0])
    return Coded.repeated(None, len(found)).replaced(words >= 0, values)


_TRAITS: dict[str, Callable[[Forest, Numbers], Coded]] = {
    "form": lambda forest, words: forest.forms[words].coded(),
    "lexeme": Forest.lexemes_of,
    "pos": lambda forest, words: forest.pos[words].coded(),
    "features": lambda forest, words: forest.features[words].coded().map(feature_set),
    "relation": lambda forest, words: forest.relations[words],
}
