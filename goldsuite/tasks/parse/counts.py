"""The official UD metrics, as counts that add up over sentences."""

from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import astuple

from goldsuite.model.ambiguity import Ambiguity
from goldsuite.model.metrics import F1, Metric
from goldsuite.tasks.parse.sentence import UNSET

CONTENT_RELATIONS = frozenset(
    "nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse nmod "
    "appos nummod acl amod conj fixed flat compound list parataxis orphan goeswith reparandum "
    "root dep".split()
)
FUNCTION_RELATIONS = frozenset("aux cop mark det clf case cc".split())
UNIVERSAL_FEATURES = frozenset(
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree "
    "VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite".split()
)
_OF_XML = ("Sentences", "Words", "UPOS", "UFeats", "Lemmas", "UAS", "LAS")
_DEPENDANTS = {
    "with_lemmas": ("Lemmas", "BLEX"),
    "with_upos": ("UPOS", "UFeats", "AllTags", "MLAS"),
    "with_xpos": ("XPOS", "AllTags"),
    "with_relations": ("LAS", "CLAS", "MLAS", "BLEX"),
}


class TreeCounts(NamedTuple):
    """`gold_` and `test_` fields count what each side has; the others count what is right."""

    gold_sentences: int = 0
    test_sentences: int = 0
    sentences: int = 0
    gold_tokens: int = 0
    test_tokens: int = 0
    tokens: int = 0
    gold_words: int = 0
    test_words: int = 0
    words: int = 0
    gold_content: int = 0
    test_content: int = 0
    gold_edges: int = 0
    test_edges: int = 0
    upos: int = 0
    xpos: int = 0
    features: int = 0
    all_tags: int = 0
    lemmas: int = 0
    heads: int = 0
    labelled: int = 0
    content: int = 0
    morphology: int = 0
    bilexical: int = 0
    edges: int = 0
    universal_edges: int = 0
    test_heads: int = 0
    """Test words whose head is scored."""
    gold_heads: int = 0
    """Golden words whose head is not blank."""
    xml: int = 0
    """Golden sentences in ETAP XML, where UD's relations and features mean nothing."""
    with_lemmas: int = 0
    """Golden sentences that do not leave this column blank."""
    with_upos: int = 0
    with_xpos: int = 0
    with_relations: int = 0
    answered: int = 0
    readings: int = 0
    """Of the golden sentences that were answered."""
    oracle: int = 0
    """Golden sentences of which some reading is wholly right."""


def base(relation: str) -> str:
    """A relation without its subtype."""
    return relation.partition(":")[0]


@lru_cache(maxsize=1 << 14)
def feature_set(features: str, ignored: frozenset[str] = frozenset()) -> frozenset[str]:
    """`ignored` holds whole features (`ОД`, `Case=Gen`) or their names (`Case`)."""
    return frozenset(
        feature
        for feature in features.split("|")
        if feature != UNSET and feature not in ignored and feature.partition("=")[0] not in ignored
    )


@lru_cache(maxsize=1 << 14)
def universal_features(features: str) -> tuple[str, ...]:
    return tuple(
        sorted(f for f in features.split("|") if f.partition("=")[0] in UNIVERSAL_FEATURES)
    )


def universal_path(relation: str) -> tuple[str, ...]:
    """An enhanced relation without subtypes. One that passes an empty node has several steps."""
    return tuple(map(base, relation.split(">")))


def metrics(summed: Mapping[str, Any]) -> dict[str, Metric]:
    """The official metrics. One that depends on what the golden leaves blank does not apply."""
    n = TreeCounts(**summed)
    words, content = (n.gold_words, n.test_words), (n.gold_content, n.test_content)
    found = {
        "Tokens": F1.of(n.tokens, n.gold_tokens, n.test_tokens),
        "Sentences": F1.of(n.sentences, n.gold_sentences, n.test_sentences),
        "Words": F1.of(n.words, *words),
        "UPOS": F1.of(n.upos, *words),
        "XPOS": F1.of(n.xpos, *words),
        "UFeats": F1.of(n.features, *words),
        "AllTags": F1.of(n.all_tags, *words),
        "Lemmas": F1.of(n.lemmas, *words),
        "UAS": F1.of(n.heads, n.gold_heads, n.test_heads),
        "LAS": F1.of(n.labelled, n.gold_heads, n.test_heads),
        "CLAS": F1.of(n.content, *content),
        "MLAS": F1.of(n.morphology, *content),
        "BLEX": F1.of(n.bilexical, *content),
        "ELAS": _Enhanced.of(n.edges, n.gold_edges, n.test_edges),
        "EULAS": _Enhanced.of(n.universal_edges, n.gold_edges, n.test_edges),
    }
    for stated, dependants in _DEPENDANTS.items():
        if not summed[stated]:
            found |= {name: _Unstated(*astuple(found[name])) for name in dependants}
    names = _OF_XML if n.xml == n.gold_sentences else found
    # A treebank has all that the official scorer gives. A tagger's golden has what it can measure.
    return {name: found[name] for name in names if n.gold_heads or found[name].applies}


class TreeMetrics(dict[str, Metric]):
    """The official metrics, and those of readings where a case has several or a limit names them.

    Asked by name, it gives the latter anyway, so that a version with one reading can be compared.
    """

    def __init__(self, summed: Mapping[str, Any], limited: Container[str]) -> None:
        super().__init__(metrics(summed))
        n = TreeCounts(**summed)
        self._of_readings: dict[str, Metric] = {
            "Oracle": F1.of(n.oracle, n.gold_sentences, n.gold_sentences),
            "Ambiguity": Ambiguity.of(n.readings, n.answered),
        }
        for name, metric in self._of_readings.items():
            if n.readings > n.answered or name in limited:
                self[name] = metric

    def __missing__(self, name: str) -> Metric:
        return self._of_readings[name]


class _Unstated(F1, frozen=True):
    @property
    def applies(self) -> bool:
        return False


class _Enhanced(F1, frozen=True):
    @property
    def applies(self) -> bool:
        return self.gold > 0 and self.system > 0
