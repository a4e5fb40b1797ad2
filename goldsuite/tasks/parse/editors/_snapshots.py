"""A snapshot's sentence made to state all that an output does.

It keeps what is the user's (id, tags and comments), what `ignore_features` names, and its own
spelling of whatever has not changed.
"""

from collections.abc import Set

from goldsuite.formats.editing.splices import Splice, spliced
from goldsuite.model.errors import some
from goldsuite.tasks.parse import shapes
from goldsuite.tasks.parse.editors._trees import Match
from goldsuite.tasks.parse.formats import rows
from goldsuite.tasks.parse.formats.conllu import numbered_rows
from goldsuite.tasks.parse.formats.markup import Element, attributes, with_attributes
from goldsuite.tasks.parse.formats.rows import Cells
from goldsuite.tasks.parse.formats.spelled import Spelled
from goldsuite.tasks.parse.same_words import SameWords
from goldsuite.tasks.parse.sentence import UNSET
from goldsuite.tasks.parse.statements import (
    COLUMNS,
    Values,
    changed,
    is_changed,
    statements,
)

_CONLL_X = 8
_SPARED = {
    "lemmas": ("LEMMA", "KSNAME"),
    "pos": ("UPOS", "FEAT"),
    "features": ("FEATS", "FEAT"),
    "relations": ("DEPREL", "LINK"),
}
_IGNORABLE = ("XPOS", "DEPS", "MISC")
"""The tree's own columns are compared whatever `ignore_features` says."""
_USERS = ("ID", "TAGS", "alternative_of", "ALTERNATIVE_OF", *shapes.NAMES)


def followed_rows(text: str, match: Match, output: str) -> str:
    """A CoNLL-U block with the rows of `output`, which is one block."""
    lines = text.split("\n")[:-1]
    old = {line - 1: cells for line, cells in numbered_rows(text)}
    by_id = {cells[rows.ID]: line for line, cells in old.items()}
    words = [line for line, cells in old.items() if rows.is_word(cells)]
    new: list[tuple[int | None, Cells]] = []
    for _, given in numbered_rows(output):
        if rows.is_word(given):
            origin = match.origins.get(int(given[rows.ID]) - 1)
            line = None if origin is None else words[origin]
        else:
            line = by_id.get(given[rows.ID])
        new.append((line, given if line is None else _matched_cells(old[line], given, match)))

    narrow = lines[words[0]].count("\t") == _CONLL_X - 1
    widens = narrow and any(set(cells[_CONLL_X:]) != {UNSET} for _, cells in new)
    written = [line for number, line in enumerate(lines) if number not in old]
    for line, cells in new:
        if line is None or widens:
            written.append("\t".join(cells[:_CONLL_X] if narrow and not widens else cells))
        else:
            written.append(rows.with_cells(lines[line], old[line], cells))
    return "\n".join([*written, ""])


def _matched_cells(was: Cells, given: Cells, match: Match) -> Cells:
    ignored = match.edit_rules.ignore_features
    kept = ignored.intersection(_IGNORABLE if match.same_words else ("XPOS",))
    if rows.is_word(was):
        kept |= _spared(match, int(was[rows.ID]) - 1)
    return _followed_cells(was, given, kept, ignored)


def followed_words(same: SameWords, ignored: frozenset[str]) -> tuple[str, bool]:
    """`followed_rows` where no column is spared, and whether there may be `losses`."""
    written = same.rows.copy()
    kept = ignored.intersection(_IGNORABLE)
    may_lose = False
    for number, was, given in same.changed:
        written[number] = "\t".join(_followed_cells(was, given, kept, ignored))
        may_lose |= any(given[c] == UNSET != was[c] for c in (rows.XPOS, rows.HEAD, rows.DEPS))
        may_lose |= was[rows.MISC] not in (given[rows.MISC], UNSET, "SpaceAfter=No")
    return same.comments + "\n".join(written) + "\n", may_lose


def _followed_cells(was: Cells, given: Cells, kept: Set[str], ignored: frozenset[str]) -> Cells:
    cells = was.copy()
    for index, (ours, theirs) in enumerate(zip(was, given, strict=True)):
        if ours != theirs and COLUMNS[index] not in kept and is_changed(index, ours, theirs):
            is_list = ignored and index in (rows.FEATS, rows.MISC)
            cells[index] = _merged(ours, theirs, ignored) if is_list else theirs
    return cells


def _spared(match: Match, old: int) -> set[str]:
    """A golden word's columns that the system never fills, and whose loss a rule ignores."""
    names = set(match.edit_rules.spared)
    if match.gold.pos[old] == UNSET:
        names -= {"pos", "features"}
    if not (match.gold.heads[old] and match.test.heads[match.moved[old]]):
        names.discard("relations")
    return {column for name in names for column in _SPARED[name]}


def _merged(ours: str, theirs: str, ignored: frozenset[str]) -> str:
    """The output's items, but the snapshot's own where they are ignored."""

    def is_kept(item: str) -> bool:
        return item in ignored or item.partition("=")[0] in ignored

    kept = [item for item in rows.listed(ours) if is_kept(item)]
    items = [item for item in rows.listed(theirs) if not is_kept(item)]
    return rows.unlisted(sorted(items + kept, key=str.lower) if kept else items)


def followed_markup(text: str, match: Match, output: str) -> str:
    """An `<S>` that has the words and tree of `output`, with its other attributes and elements."""
    gold = Spelled(text)
    answer = Spelled(output)
    ours = statements(text)
    theirs = statements(output)
    ignored = match.edit_rules.ignore_features
    splices = []
    for place, (word, given) in enumerate(zip(gold.words, answer.words, strict=True)):
        names = _names(ours.words[place], theirs.words[place], ignored)
        if place in match.origins:
            names -= _spared(match, match.origins[place])
        if any(name.startswith("<") or name == "FORM" for name in names):
            # Its content has changed too.
            rest = output[given.inside : given.stop]
            end = "/>" if answer.tag(given).endswith("/>") else ">"
            tag = _retagged(gold.tag(word), answer.tag(given), names).rstrip("/>") + end
            splices.append(Splice(word.start, word.stop, tag + rest))
        elif names:
            tag = _retagged(gold.tag(word), answer.tag(given), names)
            splices.append(Splice(word.start, word.inside, tag))

    (own,), (stated,) = ours.parts.values(), theirs.parts.values()
    names = _names(own, stated, ignored).difference(_USERS)
    tag = _retagged(gold.tag(gold.element), answer.tag(answer.element), names)
    splices.append(Splice(gold.element.start, gold.element.inside, tag))
    for name in sorted(name.strip("<>") for name in names if name.startswith("<")):
        splices += _exchanged(gold, answer, name)
    return spliced(text, splices)


def _names(ours: Values, theirs: Values, ignored: frozenset[str]) -> set[str]:
    """The attributes that differ, and the elements, as `<LF>`."""
    columns = changed(ours, theirs, ignored)
    return {column[-1] if column[-1].startswith("<") else column[0] for column in columns}


def _retagged(tag: str, given: str, names: set[str]) -> str:
    stated = attributes(given)
    present = attributes(tag) | stated
    differing = [name for name in present if name.rpartition(":")[2] in names - {"DOM"}]
    return with_attributes(tag, {name: stated.get(name) for name in differing})


def _exchanged(gold: Spelled, answer: Spelled, name: str) -> list[Splice]:
    """Splices that put the answer's child elements of that name in place of the golden's."""
    new = [answer.text[c.start : c.stop] for c in answer.children if c.name == name]
    old = [child for child in gold.children if child.name == name]
    splices = [Splice(c.start, c.stop, text) for c, text in zip(old, new, strict=False)]
    splices += (Splice(c.start, _line_end(gold.text, c), "") for c in old[len(new) :])
    end = gold.element.closing
    separator = "\n" * gold.text.endswith("\n", 0, end)
    return [*splices, Splice(end, end, "".join(text + separator for text in new[len(old) :]))]


def _line_end(text: str, element: Element) -> int:
    """An element that has a line to itself takes the line with it."""
    alone = text.endswith("\n", 0, element.start) and text.startswith("\n", element.stop)
    return element.stop + alone


def losses(golden: str, revised: str) -> list[str]:
    """A note on the columns that a sentence had, and has no more."""

    def filled(body: str) -> set[str]:
        columns = statements(body).stated_columns()
        return {" ".join(column) if column[0] == "MISC" else column[0] for column in columns}

    # These come and go with any change of an analysis.
    usual = {"LEMMA", "UPOS", "FEATS", "FEAT", "DEPREL", "LINK", "MISC SpaceAfter", *shapes.NAMES}
    gone = sorted(filled(golden) - filled(revised) - usual)
    return [f"the system gives no {some(gone)} here, so the snapshot has none now"] if gone else []
