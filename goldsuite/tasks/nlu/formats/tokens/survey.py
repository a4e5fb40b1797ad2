"""Counting what the rows of a file with a token a line hold, in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import eq

from goldsuite.formats.columns import Naming
from goldsuite.tasks.nlu.formats.tokens.blocks import Columns, TokenLines, TokenRow, first_number


@dataclass
class Rows:
    """What the rows of one width hold."""

    cells: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    total: int = 0
    blocks: int = 0
    numbered_blocks: int = 0
    counts_from_start: bool = False
    repeats: Counter[int] = field(default_factory=Counter)
    """For each column, the rows that repeat the cell above."""
    long_blocks: int = 0
    even_thirds: int = 0
    """The blocks of several rows whose third column is the same all the way down."""

    def is_repetitive(self, column: int) -> bool:
        """Whether a column repeats itself as an utterance's number does, and a token's does not."""
        return self.repeats[column] > self.total / 3

    def add(self, by_column: Columns) -> None:
        self.total += len(by_column[0])
        self.blocks += 1
        if (first := first_number(by_column[0])) is not None:
            self.numbered_blocks += 1
            self.counts_from_start = self.counts_from_start or first <= 1
        for column, cells in enumerate(by_column):
            self.cells[column].update(cells)
            if column == 0 or cells[0].isdecimal():
                self.repeats[column] += sum(map(eq, cells, cells[1:]))
        if len(by_column[0]) > 1:
            self.long_blocks += 1
            self.even_thirds += len(by_column) > 2 and len(set(by_column[2])) == 1


class TokenSurvey:
    """What a pass over the whole file finds."""

    def __init__(self, found: Iterable[TokenLines], naming: Naming | None) -> None:
        self.by_width: defaultdict[int, Rows] = defaultdict(Rows)
        self.widths: Counter[int] = Counter()
        """How many rows have each width, as they stand in the file."""
        self.comments: set[str] = set()
        self.intents: set[str] = set()
        self.is_ragged = False
        """Whether some utterance has rows of several widths, with spaces between the cells."""
        self.own_widths: set[int] = set()
        """The widths of utterances that are too even to owe them to spaces in their tokens."""
        for block in found:
            self._add(block, naming)

    def _add(self, block: TokenLines, naming: Naming | None) -> None:
        self.comments.update(block.comments)
        if "intent" in block.comments:
            self.intents.add(block.comments["intent"])
        width = len(block.even_columns)
        if width > 1 and (not naming or width == len(naming.names)):
            self.widths[width] += len(block.lines)
            self._add_even(block.even_columns)
            return
        rows = [_placed(row, naming) for row in block.rows] if naming else block.rows
        widths = [len(row.cells) for row in rows]
        if naming:
            self.widths.update(len(r.cells) + r.indent * r.is_tabbed for r in block.rows)
        else:
            self.widths.update(widths)
        distinct = set(widths) - {1}
        for width in distinct:
            part = [row for row in rows if len(row.cells) == width]
            by_column = list(zip(*(row.cells for row in part), strict=True))
            if len(distinct) == 1:
                self._add_even(by_column)
            else:
                self.by_width[width].add(by_column)
                self.is_ragged = self.is_ragged or not part[0].is_tabbed

    def _add_even(self, by_column: Columns) -> None:
        self.by_width[len(by_column)].add(by_column)
        if len(by_column[0]) > 2 or first_number(by_column[0]) in (0, 1):
            self.own_widths.add(len(by_column))

    def last_cells(self) -> Counter[str]:
        """What the rows end in, whatever their width."""
        return sum((rows.cells[width - 1] for width, rows in self.by_width.items()), Counter[str]())

    def width(self) -> int:
        """The usual one. Where many tokens hold a space, that is not the commonest."""
        totals = Counter({width: rows for width, rows in self.widths.items() if width > 1})
        if not totals or (self.is_ragged and totals[2] >= 0.2 * totals.total()):
            return 2
        return max(sorted(totals), key=totals.__getitem__)


def _placed(row: TokenRow, naming: Naming) -> TokenRow:
    """A row with a cell for each name, where tabs show which are empty."""
    if not row.is_tabbed:
        return row
    width = len(naming.names)
    return TokenRow(row.line, [*[""] * row.indent, *row.cells, *[""] * width][:width], 0, True)
