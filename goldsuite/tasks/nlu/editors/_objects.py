"""NLU goldens whose records are JSON objects: one a line, or in an array."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import CONVERT
from goldsuite.formats.editing.json_values import Span, Spelling, values
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.editors._utterances import UtteranceEditor


class ObjectEditor(UtteranceEditor):
    def lists(self, start: int, stop: int) -> Iterable[Span]:
        """The records, or arrays of them, in one of the file's outermost values."""
        return [(start, stop)]

    @cached_property
    def _objects(self) -> list[tuple[Span, bool]]:
        """Where each record stands, and whether that is in an array."""
        found = []
        for start, stop in (span for top in values(self.text) for span in self.lists(*top)):
            listed = self.text[start] == "["
            spans = values(self.text, start + 1) if listed else [(start, stop)]
            found += [(span, listed) for span in spans]
        if len(found) != len(self.records):
            raise InputError("the file's records are not a plain list of objects", CONVERT)
        return found

    def spelled(self, index: int) -> str:
        return self.text[slice(*self._objects[index][0])]

    def spelling(self, index: int) -> Spelling:
        return Spelling.of(self.spelled(index))

    def replaced(self, index: int, spelled: str) -> list[Splice]:
        return [Splice(*self._objects[index][0], spelled)]

    def remove(self, indices: Collection[int]) -> list[Splice]:
        spans = (self._objects[index][0] for index in indices)
        return deletions(cutting.of_values(self.text, spans))

    def after_last(self, objects: Sequence[Any]) -> list[Splice]:
        (start, stop), listed = self._objects[-1]
        spelled = list(map(self.spelling(-1), objects))
        if not listed:
            return self.at_end("".join(f"{line}\n" for line in spelled))
        before = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        comma = ", " if before.strip() else f",\n{before}"
        return [Splice(stop, stop, "".join(comma + item for item in spelled))]
