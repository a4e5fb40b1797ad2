"""Editing native records. Only the values that change are spelled anew."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.formats.editing import cutting, json_values
from goldsuite.formats.editing.editor import Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.json_values import Span, Spelling
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.cases import Record
from goldsuite.tasks.calls import matchers, records, revising
from goldsuite.tasks.calls.formats import jsonl
from goldsuite.tasks.calls.records import Call


class CallsEditor(Editor):
    """A logged exchange keeps its reply, and gains the `calls` that correct it."""

    can_widen = True

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        gold = records.golden(self.records[index].body)
        test = records.answer(output)
        calls = revising.accepted(gold, test)
        besides = records.besides_calls(test) if edit_rules.snapshot else {}
        lost = _matchers(gold.calls) - _matchers(call for _, call in calls)
        notes = [f"the matcher {matcher} no longer holds, and is gone" for matcher in lost]
        return RevisedRecord([self._splice(index, calls, besides)], notes)

    def widen(self, index: int, output: str) -> RevisedRecord:
        gold = records.golden(self.records[index].body)
        calls = revising.widened(gold, records.answer(output))
        return RevisedRecord([self._splice(index, calls, {})])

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
        return deletions(cutting.of_values(self.text, (self._spans[index] for index in indices)))

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        if output:
            return self.revise(index, output, edit_rules).splices[0].text + "\n", ".json"
        return self.text[slice(*self._spans[index])] + "\n", ".json"

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        text = draft.strip()
        fields = records.fields_of(text)
        start, stop = self._spans[index]
        if "\n" in text and "\n" not in self.text[start:stop]:
            text = Spelling.of(self.text)(fields)
        return RevisedRecord([Splice(start, stop, text)])

    @property
    def _is_array(self) -> bool:
        return self.text.lstrip().startswith("[")

    @cached_property
    def _spans(self) -> list[Span]:
        """Where each record stands."""
        spans: list[Span] = []
        for start, stop in json_values.values(self.text):
            is_array = self.text[start] == "["
            spans += json_values.values(self.text, start + 1) if is_array else [(start, stop)]
        return spans

    def _splice(
        self,
        index: int,
        calls: Sequence[tuple[int | None, Call]],
        besides: dict[str, Any],
    ) -> Splice:
        start, stop = self._spans[index]
        text = self.text[start:stop]
        spell = Spelling.of(text)
        members = json_values.members(text)
        listed = members.get("calls", "[]")
        was = json_values.items(listed)
        now = [
            _spelled(call, was[at] if was and at is not None else "", spell) for at, call in calls
        ]
        changed: dict[str, str | None] = {"calls": spell.with_items(listed, now)}
        for key, value in besides.items():
            spelled = _respelled(members.get(key, "null"), value, spell)
            changed[key] = None if value is None else spelled
        return Splice(start, stop, spell.with_members(text, changed))


def _matchers(calls: Iterable[Call]) -> Counter[str]:
    patterns = [list(call.arguments.values()) for call in calls]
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
