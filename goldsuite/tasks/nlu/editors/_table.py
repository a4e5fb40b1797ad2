"""Editing a table of text cell by cell, with slots in whichever notation it uses."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

import msgspec
from msgspec import Struct

from goldsuite.formats.delimited import guarded
from goldsuite.formats.editing.json_values import Spelling
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.formats.tags import joined_tags
from goldsuite.tasks.nlu.editors._slots import updated_slots
from goldsuite.tasks.nlu.editors._utterances import Update, UtteranceEditor, offsets, require_spans
from goldsuite.tasks.nlu.formats import delimited, marks, table
from goldsuite.tasks.nlu.formats.records import are_tags
from goldsuite.tasks.nlu.formats.table import NO_INTENT, Header
from goldsuite.tasks.nlu.formats.writing import tagged
from goldsuite.tasks.nlu.utterance import Slot, Utterance


class _Cell(Struct, frozen=True, gc=False):
    """From `start` to `stop` is the cell with its quotes, and without the padding round it."""

    start: int
    stop: int
    value: str
    quoted: bool


class TableEditor(UtteranceEditor):
    @cached_property
    def _layout(self) -> tuple[str, Header]:
        assert isinstance(self.part.format, delimited.Delimited)
        source = self.part.source
        return self.part.format.header(source)

    @cached_property
    def _columns(self) -> dict[str, int]:
        columns = self._layout[1].columns()
        if "tags" in columns and not any('"tags":' in record.body for record in self.records):
            columns.setdefault("case_tags", columns.pop("tags"))
        return columns

    def _row(self, index: int) -> list[_Cell]:
        separator = re.escape(self._layout[0])
        cell = re.compile(rf' *("(?:[^"]++|"")*+"|[^{separator}\n]*?) *([{separator}\n])')
        cells, at = [], self.lines(self.records[index].line)[0]
        while found := cell.match(self.text, at):
            quoted = re.fullmatch(r'"(?:[^"]++|"")*+"', found[1]) is not None
            value = found[1][1:-1].replace('""', '"') if quoted else found[1]
            cells.append(_Cell(*found.span(1), value.strip(), quoted))
            if found[2] == "\n":
                break
            at = found.end()
        return cells

    def _value(self, row: Sequence[_Cell], field: str) -> str:
        place = self._columns.get(field, len(row))
        return row[place].value if place < len(row) else ""

    def _sample(self, field: str) -> str:
        """A cell that shows how the column is written."""
        values = (self._value(self._row(index), field) for index in range(len(self.records)))
        return next((value for value in values if value not in ("", "[]")), "")

    @cached_property
    def _samples(self) -> dict[str, str]:
        return {f: self._sample(f) for f in ("slots", "tags", "tokens") if f in self._columns}

    @cached_property
    def _marked_sample(self) -> str:
        cells = (self._value(self._row(index), "slots") for index in range(len(self.records)))
        return next(filter(table.mark_in, cells), "")

    def update(self, index: int, update: Update) -> list[Splice]:
        row, values = self._row(index), {}
        if update.intent is not None:
            values["intent"] = update.intent or NO_INTENT
        if update.slots is not None:
            given = {f: self._value(row, f) for f in ("slots", "tags") if f in self._columns}
            for field in [f for f, value in given.items() if value] or list(given)[:1]:
                values[field] = self._slots(field, given[field], update)
        splices, end = [], self.text.index("\n", row[-1].stop)
        by_place = {self._columns[field]: value for field, value in values.items()}
        for place in range(max(by_place) + 1):
            if place >= len(row):
                splices.append(
                    Splice(end, end, self._layout[0] + self._spelled(by_place.get(place, "")))
                )
            elif place in by_place:
                cell = row[place]
                splices.append(
                    Splice(cell.start, cell.stop, self._spelled(by_place[place], cell.quoted))
                )
        return splices

    def _slots(self, field: str, old: str, update: Update) -> str:
        slots, model = update.slots or (), old if old not in ("", "[]") else self._samples[field]
        if field == "tags" or are_tags(table.cell_words(model)):
            return _listed(self.tags(update.gold, slots), model)
        mark = table.mark_in(old) or table.mark_in(self._marked_sample)
        if mark and all(slot.has_span for slot in slots):
            return marks.marked_as(mark, update.gold.text, slots)
        if old.startswith(("[", "{")) and old == model and not mark:
            return updated_slots(old, update, Spelling.of(old))
        return self._spans(slots, model, update.gold.intent is not None)

    def _spans(self, slots: Sequence[Slot], model: str, may_be_blank: bool) -> str:
        plain = all(s.has_span and s.role is s.group is None and "," not in s.label for s in slots)
        if not slots:
            return "" if may_be_blank and not model.startswith("[") else "[]"
        if plain and model and not model.startswith(("[", "{")):
            return offsets(slots, ", " if ", " in model else ",")
        return Spelling.of(model)(msgspec.to_builtins(list(slots)))

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        separator, header = self._layout
        quoted = all(cell.quoted for cell in self._row(len(self.records) - 1))
        fields = {place: field for field, place in self._columns.items()}
        lines = []
        for given in utterances:
            cells = (self._new(fields.get(place), given) for place in range(len(header.names)))
            lines.append(separator.join(self._spelled(cell, quoted) for cell in cells) + "\n")
        return self.at_end("".join(lines))

    def remove(self, indices: Collection[int]) -> list[Splice]:
        return deletions(map(self._span, indices))

    def _span(self, index: int) -> tuple[int, int]:
        """A row's lines: a quoted cell may have several."""
        start, _ = self.lines(self.records[index].line)
        return start, self.text.index("\n", self._row(index)[-1].stop) + 1

    def _new(self, field: str | None, given: Utterance) -> str:
        model = self._samples.get(field or "", "")
        if field == "tags" or (field == "slots" and are_tags(table.cell_words(model))):
            require_spans(given.all_slots())
        if field == "tokens":
            return _listed(tagged(given)[0], model)
        if field == "tags" or (field == "slots" and are_tags(table.cell_words(model))):
            if "tokens" in self._columns:
                return _listed(tagged(given)[1], model)
            return _listed(self.tags(Utterance(text=given.text), given.spans()), model)
        if field == "slots" and given.has_spanless:
            return self._spans(given.all_slots(), model, may_be_blank=False)
        if field == "slots" and (mark := table.mark_in(self._marked_sample)):
            return marks.marked_as(mark, given.text, given.spans())
        if field == "slots":
            return self._spans(given.spans(), model, given.intent is not None)
        return {
            "id": given.id or "",
            "text": given.text,
            "intent": NO_INTENT if given.intent == "" else given.intent or "",
            "case_tags": joined_tags(given.case_tags or ()),
        }.get(field or "", "")

    def _spelled(self, value: str, quoted: bool = False) -> str:
        value = guarded(value)
        separator = self._layout[0]
        # Much TSV knows no quoting, so there a quote inside a cell is left bare.
        has_quote = value.startswith('"') if separator == "\t" else '"' in value
        if quoted or has_quote or separator in value or "\n" in value or value != value.strip():
            return '"' + value.replace('"', '""') + '"'
        return value


def _listed(words: Sequence[str], model: str) -> str:
    """`a b`, or a list as JSON or pandas writes it."""
    if model.startswith("['"):
        return repr(list(words))
    return Spelling()(list(words)) if model.startswith('["') else " ".join(words)
