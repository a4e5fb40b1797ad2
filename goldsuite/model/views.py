"""What a task hands to reports: tables and figures that renderers draw without knowing the task."""

from typing import Literal

from msgspec import Struct

MOST_WHOLE_LINES = 500

Cell = str | int | float | None


class Table(Struct, frozen=True):
    """A breakdown. Reports cut long ones, so the rows that matter most come first.

    A column named `change` is shown with its sign, and a rise in it is bad news.
    """

    key: str
    """Its name in JSON."""
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    shape: Literal["rows", "matrix", "samples", "curve"] = "rows"
    """`matrix`: rows of (golden, test, count). `samples`: rows of (group, value), for box plots.

    `curve`: rows of a number and then shares, shown as rows and as a line for each share.
    """
    dimension: str = ""
    """The breakdown whose rows it has, if any: by its first column, or for `square` by two."""
    is_of_one_run: bool = False
    """Whether it shows the first run alone, as a list of cases does. Otherwise it has means."""

    @property
    def is_breakdown(self) -> bool:
        """Whether it is one of those that every task has, whose rows `--list` takes."""
        return self.key == f"by_{self.dimension}"


class Note(Struct, frozen=True):
    """A task's remark on a score or a diff."""

    text: str
    """A line for people; empty for none."""
    is_warning: bool = False
    fields: dict[str, object] = {}
    """What the suite gains in JSON."""


class DrawnWord(Struct, frozen=True):
    """A word of a drawn tree. `head` counts from 1; 0 is the root, None is outside the tree."""

    form: str
    lexeme: str
    features: str
    head: int | None
    relation: str
    marks: tuple[str, ...] = ()
    """The kinds of the divergences at this word."""


class Token(Struct, frozen=True):
    """One written form, such as `didn't`, for the nodes from `first` up to `stop`, from 0."""

    form: str
    first: int
    stop: int


class Tree(Struct, frozen=True, tag="tree"):
    nodes: list[DrawnWord]
    tokens: tuple[Token, ...] = ()
    note: str = ""
    """Why it has other words than the case, or several roots."""


class DrawnPhrase(Struct, frozen=True):
    """A node of a tree of phrases. A leaf has a `word`, and its `label` is the word's tag."""

    label: str
    word: str
    depth: int
    marks: tuple[str, ...] = ()


class Phrases(Struct, frozen=True, tag="phrases"):
    """A tree whose leaves are words. Each node is followed by those under it."""

    nodes: list[DrawnPhrase]
    first: int = 0
    """The `Divergence.place` of the first of them."""


class Span(Struct, frozen=True):
    start: int
    end: int
    label: str
    marks: tuple[str, ...] = ()


class Annotated(Struct, frozen=True, tag="annotated"):
    """A text with a label for the whole and labelled spans, which may overlap."""

    text: str
    label: str
    spans: list[Span]
    marks: tuple[str, ...] = ()
    """The kinds of the divergences in `label`."""
    confidence: float | None = None


class ListingEntry(Struct, frozen=True):
    text: str
    detail: str = ""
    marks: tuple[str, ...] = ()
    id: str = ""
    """What it is known by in another version's list, unless that is its text."""
    grade: int | None = None
    """How relevant it was judged. Above 0, its rise is good news."""


class Listing(Struct, frozen=True):
    """A ranked list, such as the hits of one query. `note` tells how to get it again."""

    title: str
    entries: list[ListingEntry]
    note: str = ""
    key: str = ""
    """Lists of one key, or else of one title, stand side by side."""
    remark: str = ""
    name: str = ""
    """Of the rule that the list breaks, if any: the label of its divergence."""
    demand: str = ""
    """What that rule demands."""


class Listings(Struct, frozen=True, tag="listings"):
    listings: list[Listing]


class Remark(Struct, frozen=True, tag="remark"):
    """Stands where there is nothing to draw, and says why."""

    text: str


class Plain(Struct, frozen=True, tag="plain"):
    """Text in a fixed-width font, which any task can use to show anything."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()
    """Where each stretch that diverges starts and stops, in order."""
    whole: "Plain | None" = None
    """Of an excerpt: all of the text, for a report that can fold it, unless it is very long."""


Figure = Tree | Phrases | Annotated | Listings | Remark | Plain


class Spot(Struct, frozen=True):
    """One spot of a case: what the golden has there, and what each version made of it.

    An entry of `tests` is None where that version agrees with the golden.
    """

    at: str
    gold: str
    tests: tuple[str | None, ...]
    kinds: tuple[str | None, ...]
