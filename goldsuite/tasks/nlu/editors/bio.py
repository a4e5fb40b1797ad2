"""Editing a token a line: the tag's cell of a row, and the intent wherever it stands."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from goldsuite.formats import columns
from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import CONVERT
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.editors._utterances import Update, UtteranceEditor, offsets
from goldsuite.tasks.nlu.formats import bio, jsonl
from goldsuite.tasks.nlu.formats.tokens.blocks import KEYS, TokenLines, TokenRow
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout
from goldsuite.tasks.nlu.schemes import PREFIXED
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_INTENT = re.compile(r"[ \t]*#[ \t]*(?:intent|label)[ \t]*[:=] ?[ \t]*(.*?)[ \t]*$", re.I | re.M)
_SLOTS = re.compile(r"#[ \t]*slots[ \t]*[:=] ?((?:\d+:\d+:[^,\n]+,?)*)$", re.MULTILINE)
"""xSID lists the slots again in a comment, which must not go stale."""
_READ = re.compile(rf"[ \t]*#[ \t]*(?:{'|'.join(KEYS)})[ \t]*[:=]", re.IGNORECASE)
_FILLED_LINES = re.compile(r"(?:[^\S\n]*\S.*\n)*")
_TABBED, _SPACED = re.compile(r"\S(?:[^\t\n]*\S)?"), re.compile(r"\S+")
_FILLERS = ("_", "-", "-X-")

CellEdit = tuple[tuple[int, int], str]


class BioEditor(UtteranceEditor):
    def update(self, index: int, update: Update) -> list[Splice]:
        block = self._blocks[index]
        layout = self._layout.of_block(block)
        changes: list[CellEdit] = []
        if update.intent is not None:
            changes += [(found.span(1), update.intent) for found in self._all(_INTENT, block)]
            changes += self._intent_cells(block, layout, update)
        if update.slots is not None:
            changes += self._tag_cells(block, layout, update.gold, update.slots)
            changes += [(f.span(1), offsets(update.slots)) for f in self._all(_SLOTS, block)]
        return [Splice(*span, text) for span, text in changes]

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        last = jsonl.utterance(self.records[-1].body)
        layout = self._layout.of_block(self._blocks[-1])
        model = self._blocks[-1].rows[0]
        filled = list(zip(layout.names(), layout.cells(model), strict=False))
        if any(name == columns.UNREAD and cell not in _FILLERS for name, cell in filled):
            raise InputError("the file has columns that a new case cannot fill", CONVERT)
        first, second, *_ = self._cells(model)
        separator = "\t" if model.is_tabbed else self.text[first.end() : second.start()]
        lines = [] if self.text.endswith("\n\n") else [""]
        for utterance in utterances:
            scored = replace(utterance, intent=None) if last.intent is None else utterance
            for line in bio.PLUGIN.entry(scored).split("\n")[:-1]:
                if "\t" not in line:
                    lines.append(line)
                    continue
                new = dict(zip(("id", "token", "intent", "tag"), line.split("\t"), strict=True))
                new["tag"] = self._spelled(new["tag"])
                lines.append(separator.join(new.get(name, cell) for name, cell in filled))
        return self.at_end("".join(f"{line}\n" for line in lines))

    def remove(self, indices: Collection[int]) -> list[Splice]:
        spans = (span for index in indices for span in self._extent(self._blocks[index]))
        return deletions(cutting.of_lines(self.text, spans))

    def _extent(self, block: TokenLines) -> Iterator[tuple[int, int]]:
        """Its lines. Past a blank line, only the comments that are read are its own."""
        if not block.lines:
            comments = _FILLED_LINES.match(self.text, self.lines(block.line)[0])
            assert comments
            yield comments.span()
            return
        yield from map(self.lines, block.lines)
        is_apart = False
        for start, stop in map(self.lines, reversed(range(block.line, min(block.lines)))):
            is_apart |= self.text[start:stop].isspace()
            if not is_apart or _READ.match(self.text, start):
                yield start, stop

    @cached_property
    def _layout(self) -> TokenLayout:
        """Raises if the file is in a layout that is only read."""
        format, source = self.part.format, self.part.source
        assert isinstance(format, bio.Bio)
        layout = format.layout(source)
        rows = (row for block in layout.blocks(source) for row in block.rows)
        tags = (cell for row in rows for cell in layout.cells(row)[layout.tags[0] :][:1])
        if columns.separator_of(source) or layout.sentence:
            what = "as a table"
        elif len(layout.tags) > 1 or any(len(layout.scheme.read(tag)) > 1 for tag in tags):
            what = "with nested tags"
        elif layout.scheme.pattern != PREFIXED.pattern:
            what = f"with tags as {layout.scheme.example},"
        else:
            return layout
        raise source.error(f"a golden {what} is read, but cannot be edited in place", CONVERT)

    @cached_property
    def _blocks(self) -> list[TokenLines]:
        return list(self._layout.blocks(self.part.source))

    @cached_property
    def _marks(self) -> dict[str, str]:
        """The letters that the file has for the usual I and S."""
        column = self._layout.tags[0]
        rows = (self._layout.cells(row) for block in self._blocks for row in block.rows)
        used = {cell[:1] for cells in rows for cell in cells[column : column + 1]}
        return {usual: own for usual, own in ("IM", "SW") if own in used and usual not in used}

    def _spelled(self, tag: str) -> str:
        if tag == "O":
            return self._layout.scheme.outside
        return self._marks.get(tag[0], tag[0]) + tag[1:]

    def _intent_cells(
        self, block: TokenLines, layout: TokenLayout, update: Update
    ) -> Iterator[CellEdit]:
        if layout.intent is None:
            return
        for row in block.rows:
            if layout.cells(row)[layout.intent] == (update.gold.intent or "_"):
                yield self._span(row, layout, layout.intent), update.intent or "_"

    def _tag_cells(
        self, block: TokenLines, layout: TokenLayout, gold: Utterance, slots: Sequence[Slot]
    ) -> Iterator[CellEdit]:
        (column,) = layout.tags
        tags = self.tags(gold, slots)
        following = "O"
        for row in reversed(block.rows):
            cells = layout.cells(row)
            if cells[layout.token]:
                tag = following = tags.pop()
            else:  # White space is inside a slot only if the slot goes on after it.
                tag = f"I{following[1:]}" if following[0] in "IEL" else "O"
            if layout.scheme.read(cells[column]) != (tag,):
                yield self._span(row, layout, column), self._spelled(tag)

    def _cells(self, row: TokenRow) -> list[re.Match[str]]:
        """The cells of a row that are not empty."""
        pattern = _TABBED if row.is_tabbed else _SPACED
        return list(pattern.finditer(self.text, *self.lines(row.line)))

    def _span(self, row: TokenRow, layout: TokenLayout, column: int) -> tuple[int, int]:
        """A token may hold spaces or be blank, so a cell after it is counted from the end."""
        cells = layout.cells(row)
        if column < layout.token:
            return self._cells(row)[sum(map(bool, cells[:column]))].span()
        return self._cells(row)[-sum(map(bool, cells[column:]))].span()

    def _all(self, pattern: re.Pattern[str], block: TokenLines) -> Iterator[re.Match[str]]:
        """The comments of a block that match."""
        starts = (self.lines(line)[0] for line in range(block.line, block.rows[0].line))
        return filter(None, (pattern.match(self.text, start) for start in starts))


PLUGIN = BioEditor
