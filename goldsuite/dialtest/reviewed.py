"""A file of generated cases, and what reviews have decided about each."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from goldsuite.dialtest import pairs
from goldsuite.dialtest.seeds import Origin
from goldsuite.dialtest.tasks import SEEDS
from goldsuite.files.source import Source
from goldsuite.formats import recognition
from goldsuite.formats.editing.changes import FileChange, changed_meanwhile
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.format import Part
from goldsuite.formats.lookup import format_named
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.scoring import scorer
from goldsuite.suites.cases import read_golden
from goldsuite.suites.config import Project
from goldsuite.tasks.lookup import task_named

ACCEPTED, REJECTED = "accepted", "rejected"

_MARKS = {".": "stop", "!": "exclamation", "?": "question", "...": "ellipsis"}
_ARTICLE = re.compile(r"^an? |(?<= with )an? ")


def generated_part(path: Path) -> Part:
    """The file as `generate` writes one: trees, or else native JSONL."""
    source = Source(path)
    format = recognition.recognise(source)
    if format is None or format.task != "parse":
        format = format_named("jsonl", "nlu")
    return Part(source, format, "")


def tag_of(weakness: str) -> str:
    """A weakness's name as it is typed in a flag or a setting: `idle-word-at-the-end`."""
    spelled = " ".join(_MARKS.get(word, word) for word in weakness.replace(": ", " ").split())
    return "-".join(re.findall(r"\w+", _ARTICLE.sub("", spelled.lower())))


class Variants:
    """The cases of a file that `generate` wrote."""

    def __init__(self, project: Project, path: Path) -> None:
        self.project = project
        self._part = generated_part(path)
        self.task = task_named(self._part.format.task)()
        self._kind = SEEDS[self.task.name]
        self.cases = read_golden([self._part], self.task)
        self._origins: list[Origin] = []
        for index, case in enumerate(self.cases):
            scorer.check_golden(self.task, self.cases, index)
            origin = self._kind.origin(case.golden)
            if not origin or not _are_edits(origin.get("edits", [])):
                raise InputError(
                    "this is not a generated case: it has no `origin` that lists its edits",
                    "Give a suite's name, or a file that `goldsuite generate` wrote.",
                    *self.cases.place(index),
                )
            self._origins.append(origin)
        self.decisions = pairs.read(project.root)

    def origin(self, index: int) -> Origin:
        return self._origins[index]

    def pairs(self, index: int) -> list[pairs.WordPair]:
        """The word pairs of its edits, in the order in which they were made."""
        edits = self.origin(index).get("edits", [])
        return list(dict.fromkeys(filter(any, (pairs.pair(*edit) for edit in edits))))

    def verdict(self, index: int) -> str | None:
        """A decision on the case itself, or else what follows from those on its word pairs."""
        if (own := self.origin(index).get("review")) in (ACCEPTED, REJECTED):
            return str(own)
        decided = {self.decisions.get(pair) for pair in self.pairs(index)}
        return REJECTED if False in decided else ACCEPTED if decided == {True} else None

    def has_failed(self, index: int) -> bool:
        """Whether the system got it wrong when it was generated."""
        return bool(self.origin(index).get("failed"))

    def pending(self) -> list[int]:
        return [index for index in range(len(self.cases)) if self.verdict(index) is None]

    def accepted(self) -> list[Case]:
        """Each that failed is tagged with its weakness."""
        indices = (index for index in range(len(self.cases)) if self.verdict(index) == ACCEPTED)
        return list(map(self._tagged, indices))

    def _tagged(self, index: int) -> Case:
        case = self.cases[index]
        weakness = self.origin(index).get("weakness")
        own = [tag_of(weakness)] if isinstance(weakness, str) else []
        return replace(case, tags=tuple(dict.fromkeys([*case.tags, *filter(None, own)])))

    def marked(self, indices: Sequence[int], verdict: str) -> list[FileChange]:
        """The file with `origin.review` set in these cases."""
        file = GoldenFile(self._part)
        if [record.text for record in file.editor.records] != self.cases.texts:
            raise changed_meanwhile(self._part.source.path)
        splices = [own for i in indices for own in self._kind.reviewed(file.editor, i, verdict)]
        return file.edited(splices)[0]


def _are_edits(edits: object) -> bool:
    return isinstance(edits, list) and all(
        isinstance(edit, list) and list(map(type, edit)) == [str, str] for edit in edits
    )
