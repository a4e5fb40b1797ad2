"""A file of generated cases, and what reviews have decided about each."""

from collections.abc import Sequence
from pathlib import Path

from goldsuite import formats, tasks
from goldsuite.dialtest import pairs
from goldsuite.formats.editing.changes import FileChange, changed_meanwhile
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.json_values import members
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.scoring import scorer
from goldsuite.suites.cases import read_golden
from goldsuite.suites.config import Project
from goldsuite.tasks.nlu.editors.jsonl import JsonlEditor
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Utterance

ACCEPTED, REJECTED = "accepted", "rejected"


class Variants:
    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.task = project, tasks.named("nlu")()
        (self._part,) = formats.parts(path, "jsonl", task="nlu")
        self.cases = read_golden([self._part], self.task)
        self.utterances: list[Utterance] = []
        for index, case in enumerate(self.cases):
            scorer.check_golden(self.task, self.cases, index)
            self.utterances.append(jsonl.utterance(case.golden))
            if not self.origin(index) or not _are_edits(self.origin(index).get("edits", [])):
                raise InputError(
                    "this is not a generated case: it has no `origin` that lists its edits",
                    "Give a suite's name, or a file that `goldsuite generate` wrote.",
                    *self.cases.place(index),
                )
        self.decisions = pairs.read(project.root)

    def origin(self, index: int) -> dict[str, object]:
        return self.utterances[index].origin or {}

    def pairs(self, index: int) -> list[pairs.Pair]:
        """The word pairs of its edits, in the order in which they were made."""
        edits = (self.utterances[index].origin or {}).get("edits", [])
        return list(dict.fromkeys(filter(any, (pairs.pair(*edit) for edit in edits))))

    def verdict(self, index: int) -> str | None:
        """A decision on the case itself, or else what follows from those on its word pairs."""
        if (own := self.origin(index).get("review")) in (ACCEPTED, REJECTED):
            return str(own)
        decided = {self.decisions.get(pair) for pair in self.pairs(index)}
        return REJECTED if False in decided else ACCEPTED if decided == {True} else None

    def pending(self) -> list[int]:
        return [index for index in range(len(self.cases)) if self.verdict(index) is None]

    def accepted(self) -> list[Case]:
        return [case for index, case in enumerate(self.cases) if self.verdict(index) == ACCEPTED]

    def marked(self, indices: Sequence[int], verdict: str) -> list[FileChange]:
        """The file with `origin.review` set in these cases."""
        file, splices = GoldenFile(self._part), []
        editor = file.editor
        assert isinstance(editor, JsonlEditor)
        if [record.text for record in editor.records] != self.cases.texts:
            raise changed_meanwhile(self._part.source.path)
        for index in indices:
            record, spell = editor.spelled(index), editor.spelling(index)
            origin = spell.with_members(members(record)["origin"], {"review": spell(verdict)})
            splices += editor.replaced(index, spell.with_members(record, {"origin": origin}))
        return file.edited(splices)[0]


def _are_edits(edits: object) -> bool:
    return isinstance(edits, list) and all(
        isinstance(edit, list) and list(map(type, edit)) == [str, str] for edit in edits
    )
