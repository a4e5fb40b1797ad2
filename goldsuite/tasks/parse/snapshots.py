"""Finding the changes from a snapshot that no other kind of divergence describes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from goldsuite.model.batches import Batch, Comparisons, Divergences
from goldsuite.model.divergences import OTHER, Divergence
from goldsuite.tasks.parse import shapes
from goldsuite.tasks.parse.align import Characters, linked_words
from goldsuite.tasks.parse.bodies import as_one, is_xml, readings
from goldsuite.tasks.parse.formats.rows import FORM, HEAD, ID
from goldsuite.tasks.parse.same_words import SameWords, same_words
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET
from goldsuite.tasks.parse.statements import (
    SENTENCE,
    Column,
    Statements,
    Values,
    changed,
    differing_values,
    statements,
)
from goldsuite.tasks.parse.words import shown

_LEXEME = ("LEMMA", "KSNAME")
_FEATURES = ("UPOS", "FEATS", "FEAT")
_LINK = ("DEPREL", "LINK")
_DESCRIBES = {
    "unknown-word": _LEXEME + _FEATURES,
    "lexeme": _LEXEME,
    "features": _FEATURES,
    **dict.fromkeys(("root-lost", "root-gained", "fictitious-link", "head", "relation"), _LINK),
}
"""The columns of a word that each kind speaks for."""
_Described = dict[int, tuple[str, ...]]
"""The same for all the divergences at each word of a sentence."""
_HEADS = ("HEAD", "DOM")
_OTHER_FORMAT = "the snapshot and the output differ in format, so only their trees are compared,"


def add_changes(found: Comparisons, batch: Batch, ignored: frozenset[str]) -> None:
    """Add an `other` to the comparisons for each change that they do not yet show."""
    for noted in [body for body in batch.goldens if shapes.READINGS.encode() in body]:
        shapes.further_readings(shapes.noted(noted.decode()))  # Raises if they are damaged.
    described = _described(found.divergences)
    rows: list[int] = []
    added: list[Divergence] = []
    for number, output in enumerate(batch.outputs):
        for row in batch.rows(number):
            if output is None or row in found.failures or output == batch.goldens[row]:
                continue
            golden, text = batch.goldens[row].decode(), output.decode()
            if len(batch.rows(number)) > 1:
                changes = [_other(("sentences",), "", "a sentence", "merged with its neighbour")]
            elif is_xml(golden) != is_xml(text):
                found.notes[row] += (_OTHER_FORMAT,)
                continue
            elif same := same_words(golden, text):
                changes = list(_cell_changes(same, described[row], ignored))
            else:
                changes = list(_changes(golden, text, described[row], ignored))
            added += (d for d in changes if ignored.isdisjoint(d.gold_label.split()))
            rows += [row] * (len(added) - len(rows))
    others = Divergences.of(np.array(rows, np.int64), added)
    found.divergences = Divergences.in_order([found.divergences, others])


def _described(known: Divergences) -> defaultdict[int, _Described]:
    """By case."""
    found: defaultdict[int, _Described] = defaultdict(dict)
    columns = known.kind.map(lambda kind: _DESCRIBES.get(kind, ())).tolist()
    for case, place, own in zip(known.case.tolist(), known.place.tolist(), columns, strict=True):
        found[case][place] = found[case].get(place, ()) + own
    return found


def _cell_changes(
    same: SameWords, described: _Described, ignored: frozenset[str]
) -> Iterator[Divergence]:
    for _, was, now in same.changed:
        place = int(was[ID]) - 1
        spoken_for = described.get(place, ()) + _HEADS * (was[HEAD] != UNSET)
        ours, theirs = differing_values(was, now, spoken_for)
        for column in changed(ours, theirs, ignored):
            yield _other(column, was[FORM], *_written(column, ours, theirs), place, place)


def _changes(
    golden: str, output: str, described: _Described, ignored: frozenset[str]
) -> Iterator[Divergence]:
    gold = statements(golden)
    text = Characters([gold.sentence]).characters
    first, _ = readings(output, text)
    test = statements(as_one(first))
    links = linked_words(gold.sentence, test.sentence)
    for place, test_place in links:
        ours, theirs = gold.differing(place, test, test_place)
        spoken_for = described.get(place, ()) + _HEADS * (gold.sentence.heads[place] != NO_HEAD)
        for column in changed(ours, theirs, ignored):
            if column[0] not in spoken_for:
                at = shown(gold.sentence, place)
                yield _other(column, at, *_written(column, ours, theirs), place, test_place)
    yield from _part_changes(gold, test, ignored)

    was = shapes.noted(golden)
    now = shapes.noted(output) | shapes.shape(output, text)
    yield from _split_changes(was, now)
    yield from _reading_changes(shapes.further_readings(was), shapes.further_readings(now), ignored)
    if is_xml(output) and len(links) == len(gold.words) == len(test.words):
        ours_text = was.get(shapes.TEXT) or text
        theirs_text = (
            shapes.noted(output).get(shapes.TEXT) or Characters([test.sentence]).characters
        )
        if ours_text != theirs_text:
            yield _other(("punctuation",), "", ours_text, theirs_text)


def _part_changes(
    gold: Statements, test: Statements, ignored: frozenset[str]
) -> Iterator[Divergence]:
    """In empty nodes, multiword tokens, and the attributes and children of an `<S>`."""
    for sort, name in gold.parts | test.parts:
        ours = gold.parts.get((sort, name))
        theirs = test.parts.get((sort, name))
        if ours is None or theirs is None:
            yield _other((sort,), f"{sort} {name}", _form(ours), _form(theirs))
            continue
        for column in changed(ours, theirs, ignored):
            if sort != SENTENCE:
                yield _other((sort, *column), f"{sort} {name}", *_written(column, ours, theirs))
            elif column[0] not in shapes.NAMES:
                yield _other(column, "<S>", *_written(column, ours, theirs))


def _split_changes(was: dict[str, str], now: dict[str, str]) -> Iterator[Divergence]:
    """With one root, a split shows in the tree. Several roots with no note leave it open."""
    ours = was.get(shapes.SENTENCES)
    theirs = now.get(shapes.SENTENCES)
    if ours and theirs and ours != theirs:
        yield _other(("sentences",), "", f"sentences at word {ours}", f"sentences at word {theirs}")


def _reading_changes(
    was: Sequence[str], now: Sequence[str], ignored: frozenset[str]
) -> Iterator[Divergence]:
    if len(was) != len(now):
        yield _other(("readings",), "", f"readings: {len(was) + 1}", f"readings: {len(now) + 1}")
        return
    for number, bodies in enumerate(zip(was, now, strict=True), 2):
        gold, test = map(statements, bodies)
        found = list(_part_changes(gold, test, ignored))
        nothing: Values = {}
        for ours, theirs in zip_longest(gold.words, test.words, fillvalue=nothing):
            at = (ours or theirs).get(("FORM",), UNSET)
            for column in changed(ours, theirs, ignored):
                found.append(_other(column, at, *_written(column, ours, theirs)))
        for divergence in found:
            divergence.at += f" (reading {number})"
            divergence.gold_label += " readings"
            yield divergence


def _form(values: Values | None) -> str | None:
    return None if values is None else values.get(("FORM",), UNSET)


def _written(column: Column, ours: Values, theirs: Values) -> tuple[str, str]:
    """Both sides' values after the column's name, as reports show them."""
    return f"{column[0]} {ours.get(column, UNSET)}", f"{column[0]} {theirs.get(column, UNSET)}"


def _other(
    column: Column,
    at: str,
    gold: str | None,
    test: str | None,
    place: int = -1,
    test_place: int = -1,
) -> Divergence:
    """Its `gold_label` holds the names by which a rule may ignore it."""
    return Divergence(OTHER, at, gold, test, place, test_place, " ".join(column))
