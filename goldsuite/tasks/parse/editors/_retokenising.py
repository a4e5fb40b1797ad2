"""A golden CoNLL-U block made to agree with an output, whose words may be others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from goldsuite.formats.editing.editor import BY_HAND
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.editors._trees import Match
from goldsuite.tasks.parse.formats.conllu import numbered_rows
from goldsuite.tasks.parse.formats.rows import (
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Cells,
    edge_head,
    in_order,
    is_word,
    listed,
    renumbered_edge,
    renumbered_misc,
    unlisted,
    with_cells,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET

_COLUMNS = {"lemmas": LEMMA, "pos": UPOS, "xpos": XPOS, "features": FEATS, "relations": DEPREL}
_JOINED = "SpaceAfter=No"
_SPACING = frozenset({"SpaceAfter", "SpacesAfter", "SpacesBefore", "SpacesInToken"})

NumberedCells = tuple[int | None, Cells]
"""The golden's line that a row comes from, if any, and its new cells."""


class SentenceLines:
    """`output` is one CoNLL-U block. It is needed only where the words differ."""

    def __init__(self, text: str, match: Match, output: str) -> None:
        self.match = match
        self.lines = text.split("\n")[:-1]
        self.rows = {line - 1: cells for line, cells in numbered_rows(text)}
        self.words = [line for line, cells in self.rows.items() if is_word(cells)]
        self.answer = [cells for _, cells in numbered_rows(output) if "." not in cells[ID]]
        self.ids = {"0": "0"} | {str(old + 1): str(new + 1) for old, new in match.moved.items()}
        self.empty_nodes = self._place_empty_nodes()

    def revised(self) -> str:
        lines = self.lines.copy()
        for old, line in enumerate(self.words):
            lines[line] = self._line(line, self._survivor(old))
        return "\n".join([*lines, ""])

    def retokenised(self) -> str:
        first = min(self.rows)
        if len(self.rows) < len(self.lines) - first:
            raise InputError("its words change, and a comment stands among them", BY_HAND)
        rows = list(self._new_rows())
        self._check_leaving({line for line, _ in rows})
        if _is_connected(self.rows.values()) and not _is_connected(cells for _, cells in rows):
            raise InputError("with the output's words, its DEPS would fall apart", BY_HAND)
        self._respace([cells for _, cells in rows])
        return "\n".join([*self.lines[:first], *(self._line(*row) for row in rows), ""])

    def _line(self, line: int | None, cells: Cells) -> str:
        if line is not None:
            return with_cells(self.lines[line], self.rows[line], cells)
        model = self.lines[self.words[0]]
        return "\t".join(cells[: len(model.split("\t") if "\t" in model else model.split())])

    def _place_empty_nodes(self) -> dict[int, list[int]]:
        """The lines of the empty nodes that follow each new word. They get their new ids here."""
        placed: defaultdict[int, list[int]] = defaultdict(list)
        moved = self.match.moved
        for line, cells in self.rows.items():
            word, dot, _ = cells[ID].partition(".")
            if dot:
                old = int(word) - 1
                later = (new for other, new in moved.items() if other > old)
                after = min(later, default=len(self.match.test.forms))
                after = moved[old] + 1 if old in moved else after if old >= 0 else 0
                placed[after].append(line)
                same = self.match.same_words
                self.ids[cells[ID]] = cells[ID] if same else f"{after}.{len(placed[after])}"
        return placed

    def _renumber(self, id: str) -> str:
        if id.isdigit() and id not in self.ids and 0 < int(id) <= len(self.words):
            raise self.match.loss(int(id) - 1, "the DEPS or MISC that refers to it")
        return self.ids.get(id, id)

    def _basic_edge(self, new: int) -> str:
        return f"{self.match.test.heads[new]}:{self.match.test.relations[new]}"

    def _given_edges(self, new: int) -> list[str]:
        return [edge for edge in listed(self.match.test.deps[new]) if "." not in edge_head(edge)]

    def _survivor(self, old: int) -> Cells:
        was, new = self.rows[self.words[old]], self.match.moved[old]
        cells = was.copy()
        for name, value in self.match.taken(old).items():
            if name in _COLUMNS:
                cells[_COLUMNS[name]] = value
        for column, number in ((ID, new + 1), (HEAD, self.match.head(new))):
            if number != NO_HEAD and (cells[column] == UNSET or int(cells[column]) != number):
                cells[column] = str(number)
        cells[DEPS] = self._deps(was, new)
        cells[MISC] = renumbered_misc(was[MISC], self._renumber)
        return cells

    def _deps(self, was: Cells, new: int) -> str:
        """The output's edges where both sides have some. Edges from empty nodes always stay."""
        edges, given = listed(was[DEPS]), self._given_edges(new)
        if edges and given:
            kept = [renumbered_edge(e, self._renumber) for e in edges if "." in edge_head(e)]
            now = given + kept
        else:
            # An edge that only repeats the tree follows the tree when its head has gone.
            orphaned = was[HEAD] not in self.ids
            now = [
                self._basic_edge(new)
                if orphaned and edge_head(edge) == was[HEAD]
                else renumbered_edge(edge, self._renumber)
                for edge in edges
            ]
        return was[DEPS] if Counter(now) == Counter(edges) else in_order(now)

    def _newcomer(self, given: Cells) -> Cells:
        cells, new = given.copy(), int(given[ID]) - 1
        cells[DEPS] = unlisted(self._given_edges(new) or [self._basic_edge(new)])
        for column, deciding in (
            (LEMMA,) * 2,
            (UPOS,) * 2,
            (XPOS,) * 2,
            (FEATS, UPOS),
            (DEPREL,) * 2,
            (DEPS,) * 2,
        ):
            if all(self.rows[line][deciding] == UNSET for line in self.words):
                cells[column] = UNSET
        if self.match.head(new) == NO_HEAD:
            cells[HEAD] = UNSET
        return cells

    def _new_rows(self) -> Iterator[NumberedCells]:
        yield from self._empty_after(0)
        for given in self.answer:
            if not is_word(given):
                yield self._multiword(given)
                continue
            new = int(given[ID]) - 1
            if (old := self.match.origins.get(new)) is None:
                yield None, self._newcomer(given)
            else:
                cells = self._survivor(old)
                if squeezed(cells[FORM]) != squeezed(given[FORM]):
                    cells[FORM] = given[FORM]
                yield self.words[old], cells
            yield from self._empty_after(new + 1)

    @cached_property
    def _ranges(self) -> dict[tuple[str | None, str], int]:
        """The lines of the golden's multiword tokens, by a surviving word's new id and the form."""
        found = {}
        for line, cells in self.rows.items():
            first, dash, last = cells[ID].partition("-")
            for word in range(int(first), int(last) + 1) if dash else ():
                found[self.ids.get(str(word)), squeezed(cells[FORM])] = line
        return found

    def _multiword(self, given: Cells) -> NumberedCells:
        first, last = map(int, given[ID].split("-"))
        for word in range(first, last + 1):
            if (line := self._ranges.get((str(word), squeezed(given[FORM])))) is not None:
                return line, [given[ID], *self.rows[line][1:]]
        return None, given.copy()

    def _empty_after(self, word: int) -> Iterator[NumberedCells]:
        for line in self.empty_nodes.get(word, ()):
            cells = self.rows[line].copy()
            cells[ID] = self.ids[cells[ID]]
            cells[DEPS] = unlisted(
                [renumbered_edge(e, self._renumber) for e in listed(cells[DEPS])]
            )
            cells[MISC] = renumbered_misc(cells[MISC], self._renumber)
            yield line, cells

    def _check_leaving(self, staying: set[int | None]) -> None:
        """Refuse to drop a row that holds more than the output can put in its place."""
        replaced = _SPACING.union(*(_names(cells[MISC]) for cells in self.answer))
        enhanced = any(cells[DEPS] != UNSET for cells in self.answer)
        for line, cells in self.rows.items():
            if line in staying:
                continue
            word = int(cells[ID].partition("-")[0]) - 1
            if own := [name for name in _names(cells[MISC]) if name not in replaced]:
                if not is_word(cells):
                    cause = f"the output lacks the token {cells[FORM]!r}, so its MISC would be lost"
                    raise InputError(cause, BY_HAND)
                raise self.match.loss(word, f"its MISC {', '.join(own)}")
            heads = [edge_head(edge) for edge in listed(cells[DEPS])]
            if any("." in head or (head != cells[HEAD] and not enhanced) for head in heads):
                raise self.match.loss(word, "its DEPS")

    def _respace(self, rows: Sequence[Cells]) -> None:
        """Keep `SpaceAfter` spelling the golden's text, on tokens and never inside them."""
        if not self.match.same_text:
            return
        spaces, length = set(), 0
        for cells in _tokens(list(self.rows.values())):
            for piece in cells[FORM].split():
                spaces.add(length := length + len(squeezed(piece)))
            if _JOINED in listed(cells[MISC]):
                spaces.discard(length)
        joined, length = set(), 0
        for cells in _tokens(rows):
            if (length := length + len(squeezed(cells[FORM]))) not in spaces:
                joined.add(cells[ID])
        for cells in rows:
            items = listed(cells[MISC])
            if (cells[ID] in joined) != (_JOINED in items):
                rest = [item for item in items if item != _JOINED]
                cells[MISC] = unlisted(rest + [_JOINED] * (cells[ID] in joined))


def _is_connected(rows: Iterable[Cells]) -> bool:
    """Whether enhanced dependencies lead from the root to every word."""
    below, words = defaultdict(list), set()
    for cells in rows:
        words |= {cells[ID]} if is_word(cells) else set()
        for edge in listed(cells[DEPS]):
            below[edge_head(edge)].append(cells[ID])
    reached = ["0"]
    for id in reached:
        reached += below.pop(id, ())
    return words.issubset(reached)


def _names(misc: str) -> list[str]:
    return [item.partition("=")[0] for item in listed(misc)]


def _tokens(rows: Sequence[Cells]) -> Iterator[Cells]:
    covered = 0
    for cells in rows:
        if "-" in cells[ID]:
            covered = int(cells[ID].partition("-")[2])
            yield cells
        elif is_word(cells) and int(cells[ID]) > covered:
            yield cells
