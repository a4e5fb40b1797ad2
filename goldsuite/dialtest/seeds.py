"""A seed: a golden's case as the search sees it. Each task that can be generated has its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

from goldsuite.dialtest.rewrites import Wording
from goldsuite.formats.editing.editor import Editor
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence

if TYPE_CHECKING:
    from goldsuite.dialtest.operator import Operator

Origin = Mapping[str, Any]
"""What a generated record says of where it came from."""


class Seed(ABC):
    """Creating one raises `InputError` if the case's golden is malformed."""

    noun: ClassVar[str]
    """What reports call a case."""
    usual_operators: ClassVar[Sequence[str]]
    must_pass: ClassVar[bool] = True
    """Whether a seed that the system gets wrong is left out."""
    has_impurity: ClassVar[bool] = True
    """Whether a system can say how unsure it is."""

    wording: Wording

    def __init__(self, case: Case) -> None:
        self.case = case
        self.id = case.id

    @classmethod
    def of_answer(cls, case: Case, answer: str) -> "Seed":
        """Of a case that has no golden: the system's own answer stands for one."""
        return cls(replace(case, golden=answer))

    @staticmethod
    @abstractmethod
    def operator(name: str) -> "type[Operator]":
        """The operator of that name. Raises `InputError` if the task has none."""

    @staticmethod
    @abstractmethod
    def unread(count: int, language: str) -> str:
        """A note on why operators leave out so many seeds."""

    @abstractmethod
    def merged(self, rewrites: Sequence[Wording]) -> Wording | None:
        """The seed with the edits of all these rewrites of it. None if they do not go together."""

    @abstractmethod
    def body(self, id: str, wording: Wording, origin: Origin | None = None) -> str:
        """The golden record of a rewrite."""

    @staticmethod
    @abstractmethod
    def origin(body: str) -> Origin | None:
        """The origin that a record states, if it has one."""

    @staticmethod
    @abstractmethod
    def reviewed(editor: Editor, index: int, verdict: str) -> Sequence[Splice]:
        """The change that sets `review` in a record's origin."""

    def impurity(self, case: Case, output: str, with_slots: bool) -> float | None:
        """How unsure the system is of its answer to a variant, if it says."""
        return None

    def blamed(self, divergences: Sequence[Divergence]) -> Sequence[Divergence]:
        """Those of a variant's divergences that can be laid at its edits' door."""
        return divergences
