"""Which column of a token's line holds what."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import UNREAD, Naming
from goldsuite.tasks.nlu.formats.tokens.blocks import (
    Columns,
    TokenLines,
    TokenRow,
    blocks,
    first_number,
)
from goldsuite.tasks.nlu.formats.tokens.runs import EvenRun, runs
from goldsuite.tasks.nlu.schemes import PREFIXED, Scheme


@dataclass(frozen=True, kw_only=True)
class TokenLayout:
    """Columns count from 0."""

    width: int = 2
    token: int = 0
    tags: tuple[int, ...] = (1,)
    """Several hold nested slots."""
    scheme: Scheme = PREFIXED
    number: int | None = None
    sentence: tuple[int, ...] = ()
    """The columns whose change begins an utterance."""
    intent: int | None = None
    naming: Naming | None = None
    rivals: tuple[int, ...] = ()
    """Other columns that may as well hold the right tags."""
    has_spaced_tokens: bool = True
    """Whether a row with spaces for tabs and cells to spare has a space in its token."""
    has_tags: bool = True
    """If not, no column looks like tags, and the rest is a guess by which to word errors."""
    unread_columns: tuple[str, ...] = ()
    """Those that hold something, in a few words each."""
    unread_comments: tuple[str, ...] = ()

    @property
    def tag_is_last(self) -> bool:
        return self.tags == (self.width - 1,)

    def names(self) -> list[str]:
        """Its columns, as the suite's `columns` would name them."""
        roles = {self.number: "id", self.intent: "intent", self.token: "token"}
        roles.update((column, "sentence") for column in self.sentence)
        roles.update((column, "tag") for column in self.tags)
        return [roles.get(column, UNREAD) for column in range(self.width)]

    def blocks(self, source: Source) -> Iterator[TokenLines]:
        """The file's utterances."""
        sentence = self._sentence if self.sentence else None
        return blocks(below_header(source, self.naming), self.fits, sentence)

    def runs(self, source: Source) -> Iterator[EvenRun | TokenLines]:
        """The same, with the even ones in runs."""
        if self.sentence:
            return self.blocks(source)
        return runs(below_header(source, self.naming), self.fits)

    def _sentence(self, row: TokenRow) -> list[str]:
        cells = self.cells(row)
        return [cells[column] for column in self.sentence if column < len(cells)]

    def fits(self, row: TokenRow) -> bool:
        """Whether a line has a tag in its place, and no more cells than a row may have."""
        if self.tag_is_last and row.is_unlike_comment:
            return bool(self.scheme.read(row.cells[-1]))
        is_whole = len(row.cells) == self.width or (row.is_tabbed and len(row.cells) > self.tags[0])
        return is_whole and bool(self.scheme.read(row.cells[self.tags[0]]))

    def has_tag(self, row: TokenRow) -> bool:
        """Whether a row has a token, and a tag in its place."""
        if self.tag_is_last:
            return len(row.cells) + row.indent > 1 and bool(self.scheme.read(row.cells[-1]))
        cells = self.cells(row)
        return len(cells) >= self.width and bool(self.scheme.read(cells[self.tags[0]]))

    def cells(self, row: TokenRow) -> list[str]:
        """A row's cells in their columns. One that lacks a column that is read stays short."""
        cells = row.cells
        spare = len(cells) - self.width
        if not spare and not (row.indent and self.naming):
            return cells
        if row.is_tabbed and self.naming:
            cells = [""] * row.indent + cells
        elif spare == -1 and row.indent and self.token == 0:  # The token is white space.
            cells = ["", *cells]
        elif spare == -1 and not row.is_tabbed and self.token and self._lacks_token(cells):
            cells = [*cells[: self.token], "", *cells[self.token :]]
        elif spare > 0 and not row.is_tabbed and self.has_spaced_tokens:
            stop = self.token + spare + 1
            cells = [*cells[: self.token], " ".join(cells[self.token : stop]), *cells[stop:]]
        elif spare > 0 and self.tag_is_last:
            cells = [*cells[: self.width - 1], cells[-1]]
        if len(cells) > max(self.token, *self.tags):
            cells = cells + [""] * (self.width - len(cells))
        return cells

    def by_column(self, block: TokenLines) -> Columns:
        """An utterance's cells by column. The last columns are lacking if some row is short."""
        return list(zip(*map(self.cells, block.rows), strict=False))

    def _lacks_token(self, cells: list[str]) -> bool:
        return self.token == self.width - 1 and bool(self.scheme.read(cells[self.tags[0]]))

    def of_block(self, block: TokenLines) -> "TokenLayout":
        """Files that were joined may differ in their columns, as long as the tag is last."""
        if self.naming or not self.tag_is_last:
            return self
        if not block.lines:
            return self
        first = block.rows[0]
        width = len(first.cells)
        if width in (1, self.width) or (first.indent and width < self.width):
            return self
        is_even = all(len(row.cells) == width for row in block.rows)
        is_numbered = width > 2 and first_number([row.cells[0] for row in block.rows]) in (0, 1)
        if width > self.width:
            has_own = is_even and (first.is_tabbed or not self.has_spaced_tokens)
        else:
            has_own = is_even or (first.is_tabbed and self.number is None)
        if not has_own:
            return self
        number = 0 if is_numbered else None
        tags = (width - 1,)
        return replace(
            self, width=width, token=int(is_numbered), tags=tags, number=number, intent=None
        )


def below_header(source: Source, naming: Naming | None) -> Iterator[tuple[int, str]]:
    """A file's lines, less its titles and its header, which joined files repeat."""
    lines = columns.lines(source)
    return _without_header(lines, naming.header) if naming and naming.header else lines


def _without_header(lines: Iterator[tuple[int, str]], place: int) -> Iterator[tuple[int, str]]:
    header = None
    for number, line in lines:
        if number == place:
            header = line
        elif (number > place and line != header) or line.startswith("# "):
            yield number, line
