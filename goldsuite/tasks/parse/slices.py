"""What trees can be sliced by. A word's row comes from the golden, and only its rule does not."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import cast

import numpy as np

from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.slices import (
    GRAMMAR_RULE,
    LEMMA,
    LENGTHS,
    WORD,
    Answered,
    CaseSlice,
    LabelF1,
    PartSlice,
    Recall,
    Slicing,
    length_row,
)
from goldsuite.model.table import DivergenceTable
from goldsuite.tasks.parse import arc_shapes, builders, tag_faults
from goldsuite.tasks.parse.align import Characters, align
from goldsuite.tasks.parse.bodies import is_xml, readings, sentences
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats import etap
from goldsuite.tasks.parse.formats.forests import golden_forest
from goldsuite.tasks.parse.sentence import UNSET, Sentence, joined

DISTANCES = ("root", "1", "2", "3-6", "7+")
NO_LEMMA = "(none)"
_FURTHEST = (0, 1, 2, 6)

_COMMENTS = re.compile(r"(?:#.*\n)*")
_WORD_LINE = re.compile(r"\n\d+\s")
_STATEMENT = re.compile(
    r"\n#[ \t]*(?!(?:sent_id|text|text_\w+|translit|tags|global\.\w+)[ \t]*=)"
    r"(meta::)?([^\s=]+)[ \t]*=[ \t]*(.*\S)"
)
_NEW_DOCUMENT = re.compile(r"\n#[ \t]*newdoc\b")
_NOT_METADATA = ("ID", "TAGS")

RowsOfWords = Callable[[Forest], Coded]
"""The row of each word of many sentences."""


def _length(case: Case) -> list[str]:
    if is_xml(case.golden):
        return [length_row(len(sentences(case.golden)[0].forms))]
    return [length_row(len(_WORD_LINE.findall("\n" + case.golden)))]


def _distances(gold: Forest) -> Coded:
    rows = np.searchsorted(_FURTHEST, np.abs(gold.heads - gold.places - 1))
    return Coded(DISTANCES, np.where(gold.heads == 0, DISTANCES.index("root"), rows))


def _upos(gold: Forest) -> Coded:
    return gold.pos.coded()


def _forms(gold: Forest) -> Coded:
    return gold.names(np.arange(len(gold.heads))).map(str.lower)


def _lemmas(gold: Forest) -> Coded:
    return gold.lemmas.coded().map(lambda lemma: NO_LEMMA if lemma == UNSET else lemma)


def _relations(gold: Forest) -> Coded:
    return gold.relations.map(_base)


def _base(relation: str) -> str:
    return relation.partition(":")[0]


@lru_cache(maxsize=1 << 12)
def _values(features: str) -> dict[str, str]:
    """By name. ETAP's features have no values, so each is a name."""
    listed = (feature.partition("=") for feature in features.split("|") if feature != UNSET)
    return {name: value for name, _, value in listed}


def _forest(cases: Sequence[Case]) -> Forest:
    return golden_forest([case.golden for case in cases])


def _words(rows_of: RowsOfWords, table: DivergenceTable) -> Coded:
    return rows_of(table.derived(_forest))


def _word_rows(rows_of: RowsOfWords, table: DivergenceTable) -> Coded:
    """A divergence at no golden word, such as an extra word, is in no row."""
    words = _words(rows_of, table)
    bounds = table.derived(_forest).bounds
    word = bounds[table.case_of] + table.places
    # Another version may have been scored against an alternative that has more words.
    is_golden = (table.places >= 0) & (word < bounds[table.case_of + 1])
    codes = np.where(is_golden, words.codes[np.where(is_golden, word, 0)] + 1, 0)
    return Coded([(), *((name,) for name in words.values)], codes)


def _feature_rows(table: DivergenceTable) -> Coded:
    is_lexical = table.sorts.where(lambda sort: sort.kind == "features")
    wrong = table.sides(is_lexical).map(lambda both: _wrong_features(*both))
    return Coded.repeated((), len(is_lexical)).replaced(is_lexical, wrong)


@lru_cache(maxsize=1 << 12)
def _wrong_features(gold: str, test: str) -> tuple[str, ...]:
    """None where the part of speech is wrong: then that is the fault, and features follow it."""
    gold_pos, *gold_features = gold.split(" ")
    test_pos, *test_features = test.split(" ")
    if gold_pos != test_pos:
        return ()
    ours = _values("|".join(gold_features) or UNSET)
    theirs = _values("|".join(test_features) or UNSET)
    return tuple(name for name in ours | theirs if ours.get(name) != theirs.get(name))


@dataclass(frozen=True)
class _Paired:
    """A golden sentence, and the words of the output that are charged to it."""

    gold: Sentence
    test: Sentence
    counterparts: Mapping[int, int]
    """For each golden word that has one, its place in `test`."""
    hosted: Sequence[int]
    """The places in `test` of the words that are charged to the sentence."""

    def has_right_head(self, word: int) -> bool:
        if word not in self.counterparts:
            return False
        head = self.gold.heads[word]
        given = self.test.heads[self.counterparts[word]]
        return given - 1 == self.counterparts.get(head - 1) if head else given == 0

    def has_right_arc(self, word: int) -> bool:
        if not self.has_right_head(word):
            return False
        given = self.test.relations[self.counterparts[word]]
        return _base(given) == _base(self.gold.relations[word])


def _paired(answered: Answered) -> _Paired:
    return _pairs(tuple(case.golden for case in answered.cases), answered.output)[answered.index]


@lru_cache(maxsize=1)  # Cases that the system merged come one after another.
def _pairs(goldens: tuple[str, ...], output: str) -> list[_Paired]:
    golds = [sentences(body)[0] for body in goldens]
    if not output:
        return [_Paired(gold, gold, {}, ()) for gold in golds]
    tests = sentences(output)
    if len(golds) == len(tests) == 1 and _same_tokens(golds[0], tests[0]):
        words = range(len(golds[0].forms))
        return [_Paired(golds[0], tests[0], {word: word for word in words}, words)]
    layout = Characters(golds)
    tests = sentences(readings(output, layout.characters)[0])
    alignment = align(layout, Characters(tests))
    counterparts: list[dict[int, int]] = [{} for _ in golds]
    for word, place in alignment.words:
        host = layout.sentence_of(word)
        counterparts[host][word - layout.firsts[host]] = place
    hosted: list[list[int]] = [[] for _ in golds]
    for place, host in enumerate(alignment.hosts):
        hosted[host].append(place)
    test = joined(tests)
    return [_Paired(gold, test, counterparts[i], hosted[i]) for i, gold in enumerate(golds)]


def _same_tokens(gold: Sentence, test: Sentence) -> bool:
    return gold.forms == test.forms and gold.multiwords == test.multiwords


def _word_counts(rows_of: RowsOfWords, answered: Answered) -> Iterator[tuple[str, str]]:
    paired = _paired(answered)
    rows = rows_of(Forest.of([paired.gold])).tolist()
    for word, (pos, row) in enumerate(zip(paired.gold.pos, rows, strict=True)):
        yield row, "gold"
        if paired.has_right_arc(word):
            yield row, "LAS"
        if paired.has_right_head(word):
            yield row, "UAS"
        if word in paired.counterparts and paired.test.pos[paired.counterparts[word]] == pos:
            yield row, "UPOS"


def _word_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {name: Recall.of(counts[name], counts["gold"]) for name in ("LAS", "UAS", "UPOS")}


def _relation_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    paired = _paired(answered)
    for word, relation in enumerate(paired.gold.relations):
        yield _base(relation), "gold"
        if paired.has_right_arc(word):
            yield _base(relation), "correct"
    for place in paired.hosted:
        yield _base(paired.test.relations[place]), "system"


def _feature_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    paired = _paired(answered)
    for word, features in enumerate(paired.gold.features):
        place = paired.counterparts.get(word)
        given = {} if place is None else _values(paired.test.features[place])
        for name, value in _values(features).items():
            yield name, "gold"
            if given.get(name) == value:
                yield name, "correct"
    for place in paired.hosted:
        for name in _values(paired.test.features[place]):
            yield name, "system"


def _rule_rows(answered: Answered) -> list[tuple[str, ...]]:
    """A rule builds an arc, so it is charged with no wrong tag."""
    divergences = answered.score.divergences
    if not builders.may_name_rules(answered.output):
        return [()] * len(divergences)
    rules = builders.rules_of_words(answered.output)
    return [rules[d.test_place] if d.kind in tag_faults.OF_ARCS else () for d in divergences]


def _rule_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    if not builders.may_name_rules(answered.output):
        return
    paired = _paired(answered)
    rules = builders.rules_of_words(answered.output)
    right = {place for word, place in paired.counterparts.items() if paired.has_right_arc(word)}
    for place in paired.hosted:
        for rule in rules[place]:
            yield rule, "system"
            if place in right:
                yield rule, "correct"


def _rule_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    """The share of a rule's arcs that are right."""
    return {"LAS": F1.of(counts["correct"], counts["system"], counts["system"])}


def _label_metrics(name: str, counts: Mapping[str, float]) -> dict[str, Metric]:
    return {name: LabelF1.counted(counts)}


class _Metadata:
    """A `# meta::` comment that stands with `# newdoc` holds for the whole document."""

    def __init__(self, case_at: Callable[[int], Case]) -> None:
        self._case_at = case_at
        self._documents: dict[int, Mapping[str, str]] = {-1: {}}

    def __call__(self, index: int) -> Mapping[str, str]:
        golden = self._case_at(index).golden
        if is_xml(golden):
            attributes = etap.elements(golden)[0].items()
            return {key: value for key, value in attributes if key not in _NOT_METADATA}
        stated = _STATEMENT.findall(_comments(golden))
        return {**self._of_document(index), **{key: value for _, key, value in stated}}

    def _of_document(self, index: int) -> Mapping[str, str]:
        """Looks back, so that asking about a few cases does not cost the reading of them all."""
        first = index
        while first not in self._documents:
            golden = self._case_at(first).golden
            if "newdoc" in golden and _NEW_DOCUMENT.search(comments := _comments(golden)):
                stated = _STATEMENT.findall(comments)
                self._documents[first] = {key: value for is_meta, key, value in stated if is_meta}
            else:
                first -= 1
        self._documents.update(dict.fromkeys(range(first, index + 1), self._documents[first]))
        return self._documents[index]


def _comments(golden: str) -> str:
    """Each after a line feed, which is quicker to search for than the start of a line."""
    return "\n" + cast(re.Match[str], _COMMENTS.match(golden))[0]


def _by_word(
    rows_of: RowsOfWords,
    counts: Callable[[Answered], Iterable[tuple[str, str]]] | None = None,
    metrics: Callable[[Mapping[str, float]], dict[str, Metric]] = _word_metrics,
    order: Sequence[str] = (),
) -> PartSlice:
    counts = counts or partial(_word_counts, rows_of)
    return PartSlice(partial(_word_rows, rows_of), counts, metrics, order, partial(_words, rows_of))


SLICING = Slicing(
    {
        "feature": PartSlice(_feature_rows, _feature_counts, partial(_label_metrics, "UFeats")),
        "relation": _by_word(_relations, _relation_counts, partial(_label_metrics, "LAS")),
        "distance": _by_word(_distances, order=DISTANCES),
        "upos": _by_word(_upos),
        GRAMMAR_RULE: PartSlice(None, _rule_counts, _rule_metrics, by_output=_rule_rows),
        WORD: _by_word(_forms),
        LEMMA: _by_word(_lemmas),
        "projectivity": _by_word(arc_shapes.projectivities, order=arc_shapes.PROJECTIVITIES),
        "direction": _by_word(arc_shapes.directions, order=arc_shapes.DIRECTIONS),
        "depth": _by_word(arc_shapes.depths, order=arc_shapes.DEPTHS),
        "length": CaseSlice(_length, LENGTHS),
    },
    _Metadata,
    units={"lexical": WORD, "syntactic": WORD, "alignment": WORD},
    headline=("UPOS", "UAS", "LAS"),
    confusions=tag_faults.confusions,
    knock_on=tag_faults.knock_on,
)
