"""Editing native records. Only the values that change are spelled anew."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.formats.editing import cutting, json_values
from goldsuite.formats.editing.editor import CONVERT, Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.json_values import Span, Spelling
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, suggest
from goldsuite.systems.web import completions
from goldsuite.tasks.calls import compare, matchers, records, revising, snapshot
from goldsuite.tasks.calls.formats import jsonl, logs
from goldsuite.tasks.calls.formats.logs import Purpose
from goldsuite.tasks.calls.records import Call


@dataclass(frozen=True)
class _Place:
    """Where a record stands."""

    line: Span
    turn: Span | None = None
    """For a turn of a transcript, its message."""

    @property
    def span(self) -> Span:
        """The object that holds what is expected."""
        return self.turn or self.line


class CallsEditor(Editor):
    """A logged reply or a recorded turn stays as it is, and gains the `calls` that correct it."""

    can_widen = True

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        gold = records.golden(self.records[index].body)
        test = records.answer(output)
        calls = revising.accepted(gold, test)
        besides = {}
        if edit_rules.snapshot:
            besides = records.besides_calls(test)
            if not snapshot.minds_the_words(gold):
                del besides["reply"]
            if test.json is not None:
                besides["json"] = records.as_data(test.json)
        scored = revising.revised_reply(gold, test, widens=False)
        was = _matchers(compare.with_object(gold), gold.reply)
        lost = was - _matchers((call for _, call in calls), list(scored.values()))
        notes = [f"the matcher {matcher} no longer holds, and is gone" for matcher in lost]
        return RevisedRecord([self._splice(index, calls, besides | scored)], notes)

    def widen(self, index: int, output: str) -> RevisedRecord:
        gold = records.golden(self.records[index].body)
        test = records.answer(output)
        besides = revising.revised_reply(gold, test, widens=True)
        return RevisedRecord([self._splice(index, revising.widened(gold, test), besides)])

    def append(self, added: Sequence[Record]) -> list[Splice]:
        spell = Spelling.of(self.text)
        lines = [spell(jsonl.as_golden(record)) for record in added]
        if not self._is_array:
            return self.at_end("".join(f"{line}\n" for line in lines))
        if not self._spans:
            start = self.text.index("[") + 1
            return [Splice(start, start, ",\n".join(lines))]
        end = self._spans[-1][1]
        return [Splice(end, end, "".join(f",\n{line}" for line in lines))]

    def remove(self, indices: Collection[int]) -> list[Splice]:
        lines = {self._places[index].line for index in indices}
        if sum(place.line in lines for place in self._places) > len(indices):
            cause = "the other turns of its transcript are cases too"
            raise InputError(cause, "Shorten the transcript by hand, or remove all its turns.")
        return deletions(cutting.of_values(self.text, sorted(lines)))

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        place = self._places[index]
        text = self.text[slice(*place.span)]
        if output:
            text = self.revise(index, output, edit_rules).splices[0].text
        if place.turn:  # Only what is expected of it: its message is part of later cases.
            fields = records.fields_of(text if output else self.records[index].body)
            text = jsonfile.dumps({k: fields[k] for k in records.EXPECTATIONS if k in fields})
        return text + "\n", ".json"

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        text = draft.strip()
        fields = records.fields_of(text)
        place = self._places[index]
        was = self.text[slice(*place.span)]
        spell = Spelling.of(self.text)
        if place.turn:
            for key in fields.keys() - records.EXPECTATIONS:
                raise InputError(f"a turn has no {key!r}", suggest(key, records.EXPECTATIONS))
            fields.setdefault("calls", [])
            stated = {key: spell(value) for key, value in fields.items()}
            text = spell.with_members(was, dict.fromkeys(records.EXPECTATIONS) | stated)
        elif "\n" in text and "\n" not in was:
            text = spell(fields)
        return RevisedRecord([Splice(*place.span, text)])

    @property
    def _is_array(self) -> bool:
        return self.text.lstrip().startswith("[")

    @cached_property
    def _spans(self) -> list[Span]:
        """Where each line, or each item of an array, stands."""
        spans: list[Span] = []
        for start, stop in json_values.values(self.text):
            is_array = self.text[start] == "["
            spans += json_values.values(self.text, start + 1) if is_array else [(start, stop)]
        return spans

    @cached_property
    def _places(self) -> list[_Place]:
        """One for each record."""
        places = []
        for span in self._spans:
            line = jsonfile.loads(self.text[slice(*span)])
            exchanges = logs.exchanges(line, Purpose.GOLDEN, {}) if logs.is_logged(line) else []
            turns = [exchange.place for exchange in exchanges if exchange.place is not None]
            if not turns:
                places.append(_Place(span))
                continue
            start = span[0]
            for key in logs.path_to_messages(line):
                start, _ = json_values.places(self.text, start)[key]
            if self.text[start] != "[":
                raise InputError("a transcript's messages are in a string of JSON", CONVERT)
            messages = list(json_values.values(self.text, start + 1))
            places += (_Place(span, messages[turn]) for turn in turns)
        return places

    def _splice(
        self,
        index: int,
        calls: Sequence[tuple[int | None, Call]],
        besides: dict[str, Any],
    ) -> Splice:
        start, stop = self._places[index].span
        text = self.text[start:stop]
        spell = Spelling.of(text)
        members = json_values.members(text)
        listed = members.get("calls", "[]")
        was = json_values.items(listed)
        now = [
            _spelled(call, was[at] if was and at is not None else "", spell) for at, call in calls
        ]
        changed: dict[str, str | None] = {"calls": spell.with_items(listed, now)}
        fields = jsonfile.loads(text)
        is_native = not (self._places[index].turn or logs.is_logged(fields))
        if is_native and not now and "calls" not in members and any(besides.values()):
            changed.clear()  # A record that expects only words need not say so.
        for key, value in besides.items():
            if value is None and completions.is_reply(fields.get(key)):
                continue  # It is the logged reply itself.
            spelled = _respelled(members.get(key, "null"), value, spell)
            changed[key] = None if value is None else spelled
        return Splice(start, stop, spell.with_members(text, changed))


def _matchers(calls: Iterable[Call], others: Any) -> Counter[str]:
    patterns = [others, *(list(call.arguments.values()) for call in calls)]
    return Counter(map(jsonfile.dumps, matchers.matchers_in(patterns)))


def _spelled(call: Call, was: str, spell: Spelling) -> str:
    """A call, in the spelling of the one that it replaces and with any notes that that had."""
    arguments = {matchers.escaped(key): pattern for key, pattern in call.arguments.items()}
    fields = {"name": call.name, "arguments": arguments}
    old = jsonfile.loads(was) if was else {}
    if "name" not in old:
        return spell(fields)
    if not arguments and "arguments" not in old:
        del fields["arguments"]
    return _respelled(was, old | fields, spell)


def _respelled(text: str, value: Any, spell: Spelling) -> str:
    """The value, spelled as `text` is in all that they share."""
    old = jsonfile.loads(text)
    if jsonfile.dumps(old) == jsonfile.dumps(value):
        return text
    if isinstance(old, dict) and isinstance(value, dict) and old.keys() & value.keys():
        members = json_values.members(text)
        changed: dict[str, str | None] = dict.fromkeys(old.keys() - value.keys())
        for key, inner in value.items():
            changed[key] = _respelled(members[key], inner, spell) if key in old else spell(inner)
        return spell.with_members(text, changed)
    if isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
        items = zip(json_values.items(text), value, strict=True)
        return spell.with_items(text, [_respelled(was, now, spell) for was, now in items])
    return spell(value)


PLUGIN = CallsEditor
