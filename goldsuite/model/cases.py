"""Cases, the records that they are read from, and what a system made of them."""

import json
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Self

from msgspec import Struct

from goldsuite.model.errors import InputError


class Record(Struct, gc=False):
    """One sentence or utterance of a file.

    `body` is the record as self-contained text, ending in a line feed, in a form that its task
    reads: a CoNLL-U block, an `<S>` element or a line of native JSONL. A record that cannot be
    read carries its `error`, which stops a golden and costs an answer only its own case.
    """

    id: str | None
    text: str
    body: str
    line: int = 1
    tags: tuple[str, ...] = ()
    error: InputError | None = None
    metadata: dict[str, str] | None = None
    """What the file says about the case besides, such as its genre, to slice by."""
    context: str = ""
    """A JSON object of what a system is given besides the text, such as earlier turns."""


class Records(Struct, gc=False):
    """Consecutive records as columns. None of them has an error, metadata or a context."""

    ids: list[str | None]
    texts: list[str]
    bodies: bytes
    """In UTF-8, end to end."""
    sizes: list[int]
    """Of each body, in bytes."""
    lines: list[int]
    tags: list[tuple[str, ...]] | None = None
    """None where no record has any."""

    def tags_with(self, further: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
        """Each record's tags, followed by some that all have."""
        return [own + further for own in self.tags] if self.tags else [further] * len(self.ids)

    def one_by_one(self) -> Iterator[Record]:
        start = 0
        columns = self.ids, self.texts, self.sizes, self.lines, self.tags_with()
        for id, text, size, line, tags in zip(*columns, strict=True):
            yield Record(id, text, self.bodies[start : start + size].decode(), line, tags)
            start += size


class Alternative(Struct, frozen=True, gc=False):
    """Another right answer to a case, and where its record starts."""

    golden: str
    file: str
    line: int


class Case(Struct, frozen=True, gc=False):
    """An input for a system. `golden` is its record's body, or empty where it has no golden."""

    id: str
    text: str
    tags: tuple[str, ...] = ()
    golden: str = ""
    context: str = ""
    """As in its record. Cases with the same text and another context are other cases."""
    metadata: dict[str, str] | None = None
    alternatives: tuple[Alternative, ...] = ()

    @property
    def right_answers(self) -> list[str]:
        """Its golden, and then those of its alternatives."""
        return [self.golden, *(other.golden for other in self.alternatives)]


def context_names(contexts: Iterable[str]) -> set[str]:
    """The names under which some cases' contexts hold anything."""
    return {name for context in contexts if context for name in json.loads(context)}


class Status(StrEnum):
    ANSWERED = "answered"
    FAILED = "failed"
    """The system crashed, timed out or gave malformed output: a `no-output`."""
    NOT_RUN = "not-run"
    """The system could not be asked, so nothing is known."""
    ABSENT = "absent"
    """The version was recorded without this case."""

    def __init__(self, value: str) -> None:
        self.ran = value in ("answered", "failed")


class Outcome(Struct, frozen=True, omit_defaults=True, gc=False):
    """What became of one case in one run."""

    id: str
    text: str
    status: Status = Status.ANSWERED
    output: str = ""
    reason: str = ""
    joined: bool = False
    """The system merged this case with the one before, whose `output` holds both answers."""
    unstable: bool = False
    """Repeated runs gave different outputs."""
    input: str = ""
    """A digest of what the system was given, where that is more than the text."""
    starred: bool = False
    """Stars stand for a secret in the output, so it is not quite what the system said."""
    seconds: float | None = None
    """Latency, where the system can tell it. It is never stored with the outputs."""
    usage: dict[str, int] | None = None
    """What answering took, by a plural such as "input tokens". A manifest has the sums."""
    stages: dict[str, str] | None = None
    """What each stage of a pipeline printed, for a task whose outputs do not hold that."""

    @classmethod
    def answered(cls, case: Case, output: str, seconds: float | None = None) -> Self:
        return cls(case.id, case.text, output=output, seconds=seconds)

    @classmethod
    def failed(cls, case: Case, reason: str) -> Self:
        return cls(case.id, case.text, Status.FAILED, reason=reason)

    @classmethod
    def not_run(cls, case: Case, reason: str) -> Self:
        return cls(case.id, case.text, Status.NOT_RUN, reason=reason)
