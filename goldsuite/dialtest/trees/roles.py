"""A word's role in its tree. Two words with the same role can stand in each other's place.

The names are those of Universal Dependencies and of ETAP.
"""

from collections.abc import Hashable

from goldsuite.dialtest.trees.analysis import AnalysedSentence


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_OPEN_CLASSES = _set("NOUN PROPN VERB ADJ S V A")
_VERBS = _set("VERB V")
_FROZEN = _set("fixed flat goeswith case mark reparandum discourse dep аналит пасс-анал вспом")
"""Relations in which neither end has the freedom of an ordinary word."""
_MARKERS = _set("case mark")
_UNGOVERNED = _set(
    "amod advmod punct conj cc parataxis aux nsubj vocative опред огранич сочин обст предик вводн"
)
"""Dependents that any word of a class may have."""
_IRREGULAR = ("Typo=", "Foreign=", "Abbr=", "PronType=", "NumType=", "Style=", "ExtPos=")
_GRAMMAR_WORDS = _set(
    "be have do get go other such same own many much more most few less least several next last "
    "быть стать мочь я ты он она оно они мы вы себя кто что это то все всё никто ничто "
    "этот тот такой который какой весь сам свой мой твой наш ваш его ее их каждый любой один"
)
"""Lemmas that are tagged as open classes are, and have a grammar of their own."""
_GOVERNED_FEATURES = _set("Case VerbForm ИМ РОД ДАТ ВИН ТВОР ПР ИНФ")
_VOWELS = "aeiouéèêâàîôаиоуэ"


def role(tree: AnalysedSentence, index: int) -> Hashable | None:
    """Its tags, its place in the tree and what it governs. None if no other word will do."""
    sentence = tree.sentence
    if not _is_ordinary(tree, index):
        return None
    head = sentence.heads[index] - 1
    frame = sorted(
        _link(tree, own)
        for own in tree.dependents(index)
        if sentence.relations[own] not in _UNGOVERNED
    )
    return (
        sentence.pos[index],
        sentence.xpos[index],
        sentence.features[index],
        _link(tree, index),
        (sentence.pos[head], head < index) if head >= 0 else None,
        tuple(frame),
        # The word before may depend on it, as `an` and `l'` do.
        sentence.forms[index][0].lower() in _VOWELS,
    )


def _is_ordinary(tree: AnalysedSentence, index: int) -> bool:
    sentence = tree.sentence
    if sentence.pos[index] not in _OPEN_CLASSES or len(sentence.forms[index]) < 3:
        return False
    # Annotators part ways on whether `flattered` is an adjective or a verb.
    is_participle = sentence.pos[index] == "ADJ" and sentence.forms[index].endswith(("ed", "ing"))
    if is_participle or sentence.lemmas[index].lower() in _GRAMMAR_WORDS:
        return False
    if any(feature in sentence.features[index] for feature in _IRREGULAR):
        return False
    below = {sentence.relations[own] for own in tree.dependents(index)} - _MARKERS
    relations = {sentence.relations[index], *below}
    return not any(relation.partition(":")[0] in _FROZEN for relation in relations)


def _link(tree: AnalysedSentence, index: int) -> tuple[str, ...]:
    """A word's relation, with the preposition, particle or case that its head asks for."""
    sentence = tree.sentence
    relation = sentence.relations[index]
    markers = [own for own in tree.dependents(index) if sentence.relations[own] in _MARKERS]
    if relation == "compound:prt" or sentence.pos[index] in ("PR", "CONJ"):
        markers.append(index)
    features = sentence.features[index].split("|")
    governed = [own for own in features if own.partition("=")[0] in _GOVERNED_FEATURES]
    is_clause = sentence.pos[index] in _VERBS
    return relation, str(is_clause), *governed, *(sentence.lemmas[own].lower() for own in markers)
