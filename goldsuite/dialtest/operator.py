"""What an operator supplies, and finding one by its name."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from random import Random
from typing import ClassVar, TypeVar

from goldsuite import plugins
from goldsuite.dialtest import pairs
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.languages import LANGUAGES, Language
from goldsuite.dialtest.plan import Models
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.progress import SILENT, Progress

T = TypeVar("T")


class Operator(ABC):
    """Creating one loads what it needs, so that a missing model is found before any work."""

    languages: ClassVar[Collection[str] | None] = None
    """The codes of the languages that it knows, or None if it suits any."""
    cause: ClassVar[str] = ""
    """The weakness that its failures show, as in `a misspelt word`. By default, its own name."""

    def __init__(self, guard: Guard, models: Models, progress: Progress = SILENT) -> None:
        self.guard, self.models, self.progress = guard, models, progress
        self.load()

    def load(self) -> None:  # noqa: B027
        """Raise `InputError`, with the command that installs it, for whatever is missing."""

    @property
    def language(self) -> Language:
        """The habits of the suite's language."""
        return LANGUAGES.get(self.guard.language, Language(letters=r"\w"))

    def reads(self, source: Wording) -> bool:
        """Whether the utterance may be in a language that the operator knows."""
        return self.languages is None or self.language.could_be(source.text)

    def kind(self, rewrite: Wording) -> str:
        """What a weakness lists the edit as: by default, the word replaced or else put in."""
        edits = (pairs.pair(*edit) for edit in rewrite.edits)
        return ", ".join(old or new for old, new in edits)

    def aspect(self, source: Wording, rewrite: Wording) -> str:
        """The part of the cause, as in `at the end`. One that fails clearly more is split off."""
        return ""

    def parts(self, source: Wording, rewrite: Wording) -> Sequence[Wording]:
        """The rewrite's edits, each alone, if each is fair alone. A failure is shrunk to these."""
        return [rewrite]

    def prepare(self, sources: Sequence[Wording]) -> None:  # noqa: B027
        """These are about to be rewritten: the place for work that is cheaper in a batch."""

    @abstractmethod
    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        """Rewrites in random order, made with the methods of `source`.

        Few are taken, so be lazy. The caller drops repeats and applies the guard's common rules.
        """


def operator_named(name: str) -> type[Operator]:
    kind: type[Operator] = plugins.load("operators", name)
    return kind


def shuffled(items: Iterable[T], random: Random) -> list[T]:
    listed = list(items)
    random.shuffle(listed)
    return listed
