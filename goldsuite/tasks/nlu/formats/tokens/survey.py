"""Counting what the rows of a file with a token a line hold, in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import eq

from goldsuite.formats.columns import Naming
from goldsuite.tasks.nlu.formats.tokens.blocks import Columns, TokenLines, TokenRow, first_number
from goldsuite.tasks.nlu.formats.tokens.runs import EvenRun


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

    def add(self, by_column: Columns, bounds: Sequence[int]) -> bool:
        """The rows of the utterances between some bounds. True if one shows this to be its width.

        A short one with no numbers may owe it to spaces in its tokens.
        """
        spans = list(pairwise(bounds))
        firsts = [first_number(by_column[0][start:stop]) for start, stop in spans]
        numbered = [first for first in firsts if first is not None]
        counts_from_start = min(numbered, default=2) <= 1
        long = [slice(start, stop) for start, stop in spans if stop - start > 1]
        self.total += bounds[-1]
        self.blocks += len(spans)
        self.numbered_blocks += len(numbered)
        self.counts_from_start |= counts_from_start
        self.long_blocks += len(long)
        for column, cells in enumerate(by_column):
            self.cells[column].update(cells)
            if column == 0 or cells[0].isdecimal():
                across = sum(cells[start - 1] == cells[start] for start in bounds[1:-1])
                self.repeats[column] += sum(map(eq, cells, cells[1:])) - across
        if len(by_column) > 2:
            self.even_thirds += sum(len(set(by_column[2][rows])) == 1 for rows in long)
        return counts_from_start or any(stop - start > 2 for start, stop in spans)


class TokenSurvey:
    """What a pass over the whole file finds."""

    def __init__(self, found: Iterable[EvenRun | TokenLines], naming: Naming | None) -> None:
        self.by_width: defaultdict[int, Rows] = defaultdict(Rows)
        self.widths: Counter[int] = Counter()
        """How many rows have each width, as they stand in the file."""
        self.comments: set[str] = set()
        self.intents: set[str] = set()
        self.is_ragged = False
        """Whether some utterance has rows of several widths, with spaces between the cells."""
        self.own_widths: set[int] = set()
        """The widths of utterances that are too even to owe them to spaces in their tokens."""
        for run in found:
            if isinstance(run, TokenLines):
                self._add(run, naming)
            elif naming and len(run.columns) != len(naming.names):
                for block in run.blocks():
                    self._add(block, naming)
            else:
                self._add_run(run)

    def _add_run(self, run: EvenRun) -> None:
        for paragraph in run.paragraphs:
            if paragraph.comments:
                self._add_comments(paragraph.comments)
        self.widths[len(run.columns)] += run.bounds[-1]
        self._add_even(run.columns, run.bounds)

    def _add_comments(self, comments: dict[str, str]) -> None:
        self.comments.update(comments)
        if "intent" in comments:
            self.intents.add(comments["intent"])

    def _add(self, block: TokenLines, naming: Naming | None) -> None:
        self._add_comments(block.comments)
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
                self._add_even(by_column, [0, len(part)])
            else:
                self.by_width[width].add(by_column, [0, len(part)])
                self.is_ragged = self.is_ragged or not part[0].is_tabbed

    def _add_even(self, by_column: Columns, bounds: Sequence[int]) -> None:
        if self.by_width[len(by_column)].add(by_column, bounds):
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
