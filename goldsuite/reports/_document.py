"""The blocks that the text and Markdown reports are both made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from goldsuite.reports._drawing import Drawn

Tone = Literal["", "good", "bad", "strong", "faint"]
Phrase = tuple[str, Tone]


def tone_of(change: float) -> Tone:
    """A rise in penalty is bad news."""
    return "bad" if change > 0 else "good" if change < 0 else ""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    tone: Tone = ""


@dataclass(frozen=True)
class Paragraph:
    lines: Sequence[Sequence[Phrase]]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    rows: Sequence[Sequence[Phrase]]
    numeric: Sequence[bool]
    title: str = ""


@dataclass(frozen=True)
class Drawings:
    """Titled figures, which may stand side by side."""

    panels: Sequence[tuple[str, Sequence[Drawn]]]


@dataclass(frozen=True)
class Item:
    """A case: what it is, and what there is to see in it."""

    title: Sequence[Phrase]
    body: Sequence["Block"]


Block = Heading | Paragraph | Grid | Drawings | Item
