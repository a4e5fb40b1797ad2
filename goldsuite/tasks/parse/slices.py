"""What trees can be sliced by. A word's row comes from the golden, and only its rule does not."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import cast

import numpy as np

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, marked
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
    Tally,
    length_row,
)
from goldsuite.model.table import DivergenceTable
from goldsuite.tasks.parse import arc_shapes, builders, tag_faults
from goldsuite.tasks.parse.agreement import Agreement
from goldsuite.tasks.parse.bodies import is_xml, sentences
from goldsuite.tasks.parse.compare import paired
from goldsuite.tasks.parse.counterparts import NONE, ForestPair
from goldsuite.tasks.parse.counts import base
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats import etap
from goldsuite.tasks.parse.formats.forests import golden_forest
from goldsuite.tasks.parse.sentence import UNSET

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
    return gold.relations.map(base)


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


def _of_golden(pair: ForestPair, rows: Coded) -> Tally:
    """From a row for each golden word."""
    return Tally("gold", rows, pair.gold.sentence_of)


def _of_output(pair: ForestPair, rows: Coded) -> Tally:
    """From a row for each test word, of which those that stand in for no answer do not count."""
    return Tally("system", rows, pair.hosts).where(pair.answered[pair.hosts], "system")


def _flattened(tally: Tally) -> Tally:
    """From one that has a tuple of rows for each word."""
    rows, words = tally.rows.flattened()
    return Tally(tally.name, rows, tally.cases[words])


def _word_tallies(rows_of: RowsOfWords, batch: Batch) -> list[Tally]:
    pair = paired(batch).pair
    same = Agreement(pair, frozenset())
    words = _of_golden(pair, rows_of(pair.gold))
    right = {"LAS": same.link, "UAS": same.head, "UPOS": same.pos}
    return [words, *(words.where(mask, name) for name, mask in right.items())]


def _word_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {name: Recall.of(counts[name], counts["gold"]) for name in ("LAS", "UAS", "UPOS")}


def _relation_tallies(batch: Batch) -> list[Tally]:
    pair = paired(batch).pair
    words = _of_golden(pair, _relations(pair.gold))
    right = words.where(Agreement(pair, frozenset()).link, "correct")
    return [words, right, _of_output(pair, _relations(pair.test))]


def _feature_tallies(batch: Batch) -> Iterator[Tally]:
    pair = paired(batch).pair
    ours = pair.gold.features.coded()
    theirs = pair.test.features.coded()
    both = Coded.zipped([ours, theirs[pair.counterparts]])
    shared = _of_golden(pair, both.map(lambda cells: _shared_features(*cells)))
    yield _flattened(_of_golden(pair, ours.map(_feature_names)))
    yield _flattened(_of_output(pair, theirs.map(_feature_names)))
    yield _flattened(shared.where(pair.counterparts != NONE, "correct"))


def _feature_names(features: str) -> tuple[str, ...]:
    return tuple(_values(features))


@lru_cache(maxsize=1 << 12)
def _shared_features(gold: str, test: str) -> tuple[str, ...]:
    """The names of those that have the same value in both."""
    given = _values(test)
    return tuple(name for name, value in _values(gold).items() if given.get(name) == value)


def _rule_rows(answered: Answered) -> list[tuple[str, ...]]:
    """A rule builds an arc, so it is charged with no wrong tag."""
    divergences = answered.score.divergences
    if not builders.may_name_rules(answered.output):
        return [()] * len(divergences)
    rules = builders.rules_of_words(answered.output)
    return [rules[d.test_place] if d.kind in tag_faults.OF_ARCS else () for d in divergences]


def _rule_tallies(batch: Batch) -> Iterator[Tally]:
    outputs = [(output or b"").decode() for output in batch.outputs]
    naming = [number for number, output in enumerate(outputs) if builders.may_name_rules(output)]
    if not naming:
        return
    pair, errors, readings = paired(batch)
    rules: list[tuple[str, ...]] = [()] * len(pair.hosts)
    for number in set(naming) - errors.keys():
        own = builders.rules_of_words(readings.get(number, [outputs[number]])[0])
        first = pair.test_firsts[batch.bounds[number]]
        rules[first : first + len(own)] = own
    words = Tally("system", Coded.of(rules), pair.hosts)
    right = marked(pair.counterparts[Agreement(pair, frozenset()).link], len(rules))
    yield _flattened(words)
    yield _flattened(words.where(right, "correct"))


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
    tallies: Callable[[Batch], Iterable[Tally]] | None = None,
    metrics: Callable[[Mapping[str, float]], dict[str, Metric]] = _word_metrics,
    order: Sequence[str] = (),
) -> PartSlice:
    tallies = tallies or partial(_word_tallies, rows_of)
    rows, parts = partial(_word_rows, rows_of), partial(_words, rows_of)
    return PartSlice(rows, None, metrics, order, parts, tallies=tallies)


SLICING = Slicing(
    {
        "feature": PartSlice(
            _feature_rows, None, partial(_label_metrics, "UFeats"), tallies=_feature_tallies
        ),
        "relation": _by_word(_relations, _relation_tallies, partial(_label_metrics, "LAS")),
        "distance": _by_word(_distances, order=DISTANCES),
        "upos": _by_word(_upos),
        GRAMMAR_RULE: PartSlice(
            None, None, _rule_metrics, by_output=_rule_rows, tallies=_rule_tallies
        ),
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
