"""Finding the layout of a file with a token a line, from its columns' names and all its rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import eq

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import Naming
from goldsuite.tasks.nlu.formats.tokens.blocks import Block, Row, blocks, row_of
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout, below_header
from goldsuite.tasks.nlu.formats.tokens.schemes import PREFIXED, Scheme, labels, scheme_of
from goldsuite.tasks.nlu.utterance import chunks

_NAMES = {
    "token": "token word form wordform surface char character tokens words text",
    "tag": "tag tags label labels ner ne nertag nertags netag bio biotag iob iobtag iob2 slot slots"
    " entity namedentity necoarselit outer gold goldtag goldlabel true truetag truelabel truth",
    "inner": "inner nested",
    "predicted": "predicted pred prediction predtag predlabel predictedtag predictedlabel guess",
    "id": "id index idx position tokenid wordid",
    "sentence": "sentence sent sentenceid sentid sentenceidx sentenceno sentencenumber utteranceid"
    " doc docid document documentid",
    "intent": "intent",
}
ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
"""What a column holds, by its name."""

_PHRASES = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP NC VC PC".split())
_NO_INTENT = ("_", "-", "-X-")
_NEARLY_ALL = 0.9
_SOURCE_LINE = re.compile(r"^#[\t,;]", re.MULTILINE)
"""GermEval begins each sentence so."""


@dataclass
class _Rows:
    """What the rows of one width hold."""

    cells: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    total: int = 0
    blocks: int = 0
    counting: int = 0
    """The blocks whose rows are numbered."""
    counts_from_start: bool = False
    repeats: Counter[int] = field(default_factory=Counter)
    """For each column, the rows that repeat the cell above."""
    long_blocks: int = 0
    even_thirds: int = 0
    """The blocks of several rows whose third column is the same all the way down."""

    def add(self, block: Block) -> None:
        self.total += len(block.rows)
        self.blocks += 1
        if numbers := block.numbers():
            self.counting += 1
            self.counts_from_start = self.counts_from_start or numbers[0] <= 1
        self.long_blocks += len(block.rows) > 1
        for column, cells in enumerate(zip(*(row.cells for row in block.rows), strict=True)):
            self.cells[column].update(cells)
            if column == 0 or cells[0].isdecimal():
                self.repeats[column] += sum(map(eq, cells, cells[1:]))
            self.even_thirds += column == 2 and len(cells) > 1 and len(set(cells)) == 1


class _Survey:
    """What a pass over the whole file finds."""

    def __init__(self, found: Iterable[Block], naming: Naming | None) -> None:
        self.by_width: defaultdict[int, _Rows] = defaultdict(_Rows)
        self.widths: Counter[int] = Counter()
        """How many rows have each width, as they stand in the file."""
        self.last: Counter[str] = Counter()
        self.intents: set[str] = set()
        self.is_ragged = False
        """Whether some utterance has rows of several widths, with spaces between the cells."""
        self.own_widths: set[int] = set()
        """The widths of utterances that are too even to owe them to spaces in their tokens."""
        for block in found:
            self._add(block, naming)

    def _add(self, block: Block, naming: Naming | None) -> None:
        if "intent" in block.comments:
            self.intents.add(block.comments["intent"])
        rows = [_placed(row, naming) for row in block.rows] if naming else block.rows
        widths = [len(row.cells) for row in rows]
        if naming:
            self.widths.update(len(r.cells) + r.indent * r.is_tabbed for r in block.rows)
        else:
            self.widths.update(widths)
        distinct = set(widths) - {1}
        for width in distinct:
            part = Block(rows=[row for row in rows if len(row.cells) == width])
            self.by_width[width].add(part)
            self.last.update([row.cells[-1] for row in part.rows])
            if len(distinct) > 1:
                self.is_ragged = self.is_ragged or not part.rows[0].is_tabbed
            elif len(part.rows) > 2 or part.counts_from_start:
                self.own_widths.add(width)

    def width(self) -> int:
        """The usual one. Where many tokens hold a space, that is not the commonest."""
        totals = Counter({width: rows for width, rows in self.widths.items() if width > 1})
        if not totals or (self.is_ragged and totals[2] >= 0.2 * totals.total()):
            return 2
        return max(sorted(totals), key=totals.__getitem__)


def _placed(row: Row, naming: Naming) -> Row:
    """A row with a cell for each name, where tabs show which are empty."""
    if not row.is_tabbed:
        return row
    width = len(naming.names)
    return Row(row.line, [*[""] * row.indent, *row.cells, *[""] * width][:width], 0, True)


def is_header(keys: Collection[str]) -> bool:
    """Whether these names are those of a token's column and of a tag's."""
    roles = {ROLES.get(key) for key in keys}
    return "token" in roles and not roles.isdisjoint(("tag", "predicted"))


def layout_of(source: Source, stated: Naming | None, *, answers: bool) -> TokenLayout:
    """As stated, as the file names its columns, or else as its rows show."""
    naming = columns.naming(source, is_header)
    if stated:
        naming = replace(stated, header=naming.header if naming else 0)
    elif naming and "token" not in map(ROLES.get, naming.keys):
        naming = None
    survey = _Survey(blocks(below_header(source, naming)), naming)
    if naming and stated and (spare := survey.width() - len(naming.names)) > 0:
        naming = replace(naming, names=(*naming.names, *[""] * spare))
        survey = _Survey(blocks(below_header(source, naming)), naming)
    if naming and not stated and len(naming.names) not in survey.by_width:
        naming = None  # A tool that writes other columns may still copy the comments.
    if not naming:
        return _recognised(source, survey, answers=answers)
    layout = _named(source, survey, naming, answers=answers)
    return _with_unknown_header(source, layout) if stated and not naming.header else layout


def _named(source: Source, survey: _Survey, naming: Naming, *, answers: bool) -> TokenLayout:
    width = len(naming.names)
    rows = survey.by_width[width]
    places: defaultdict[str, list[int]] = defaultdict(list)
    for name, role in ROLES.items():  # Of two names for one thing, the first in `ROLES` counts.
        places[role] += [column for column, key in enumerate(naming.keys) if key == name]
    # With no blank lines, a first column under any name may be what tells utterances apart.
    is_unparted = naming.header and rows.blocks == 1 and not places["sentence"]
    numbers = [0, *places["id"]] if is_unparted and naming.keys[0] not in ROLES else places["id"]
    repeated = [column for column in numbers if rows.repeats[column] > rows.total / 3]
    layout = TokenLayout(
        width=width,
        token=places["token"][0],
        number=next(iter(places["id"]), None),
        sentence=tuple(c for c in (*places["sentence"], *repeated) if any(rows.cells[c])),
        intent=next(iter(places["intent"]), None),
        naming=naming,
    )
    named = sorted(places["tag"] + places["inner"])
    if places["predicted"] and (answers or not named):
        named = places["predicted"]
    schemes = _schemes(rows, named, plain=named)
    if named and (places["inner"] or len({naming.keys[column] for column in named}) == 1):
        together = sum((rows.cells[column] for column in named), Counter[str]())
        scheme = scheme_of(together, plain=True)
        return replace(layout, tags=tuple(named), scheme=scheme or PREFIXED, has_tags=bool(scheme))
    others = [column for column in range(width) if column != layout.token]
    schemes = schemes or _schemes(rows, others, plain=())
    return _with_tags(source, layout, rows, schemes, answers=answers)


def _with_unknown_header(source: Source, layout: TokenLayout) -> TokenLayout:
    """Under stated columns, a first row with no tag is the file's own header."""
    for number, line in columns.lines(source):
        if line.strip() and not line.startswith("#") and layout.naming:
            row = row_of(number, line)
            cells = layout.cells(row)
            if len(cells) == layout.width and not layout.scheme.read(cells[layout.tags[0]]):
                return replace(layout, naming=replace(layout.naming, header=number))
            break
    return layout


def _recognised(source: Source, survey: _Survey, *, answers: bool) -> TokenLayout:
    width = survey.width()
    rows = survey.by_width[width]
    is_numbered = (
        width > 2
        and rows.counting >= _NEARLY_ALL * rows.blocks
        and (rows.counts_from_start or rows.total > 10)
    )
    has_wider = any(own > width for own in survey.own_widths)
    layout = TokenLayout(
        width=width,
        token=int(is_numbered),
        number=0 if is_numbered else None,
        sentence=(0,) if is_numbered and rows.repeats[0] > rows.total / 3 else (),
        has_spaced_tokens=survey.is_ragged or not has_wider,
    )
    if is_numbered and width == 4 and _holds_intents(rows, survey.intents):
        layout = replace(layout, intent=2)
    others = [column for column in range(layout.token + 1, width - 1) if column != layout.intent]
    schemes = _schemes(rows, others, plain=())
    if last := scheme_of(survey.last, plain=True):
        schemes[width - 1] = last
    if not schemes and (first := scheme_of(rows.cells[layout.token])):
        return replace(layout, token=layout.token + 1, tags=(layout.token,), scheme=first)
    return _with_tags(source, layout, rows, schemes, answers=answers)


def _holds_intents(rows: _Rows, commented: set[str]) -> bool:
    """The third of four columns may as well be a part of speech or a tag, which vary."""
    values = rows.cells[2].keys() - _NO_INTENT
    if not values or "O" in values - commented:
        return False
    if not rows.long_blocks:
        return not any(map(PREFIXED.read, values - commented))
    return rows.even_thirds >= _NEARLY_ALL * rows.long_blocks


def _schemes(rows: _Rows, among: Sequence[int], plain: Collection[int]) -> dict[int, Scheme]:
    found = {column: scheme_of(rows.cells[column], plain=column in plain) for column in among}
    return {column: scheme for column, scheme in found.items() if scheme}


def _with_tags(
    source: Source, layout: TokenLayout, rows: _Rows, schemes: dict[int, Scheme], *, answers: bool
) -> TokenLayout:
    """The last column of tags is read, unless those before it are of the same kind."""
    if not schemes:
        return replace(layout, tags=(layout.width - 1,), has_tags=False)
    *earlier, last = sorted(schemes)
    layout = replace(layout, tags=(last,), scheme=schemes[last])
    used = {column: labels(rows.cells[column], scheme) for column, scheme in schemes.items()}
    # Phrases, as CoNLL-2003 has before its entities, rival only other phrases.
    earlier = [c for c in earlier if used[c] and (used[c] & used[last] or not used[c] & _PHRASES)]
    if not earlier:
        return layout
    together = replace(layout, tags=(*earlier, last), scheme=schemes[earlier[0]])
    spans = _spans(source, together)
    if layout.number is not None and all(_is_nested(*pair) for pair in pairwise(spans)):
        # With nothing nested, it may as well be the right tags beside a model that found none.
        is_open = answers and not any(spans[1:]) and not _SOURCE_LINE.search(source.head)
        return replace(layout, rivals=tuple(earlier)) if is_open else together
    rivals = [
        column
        for column, own in zip(earlier, spans, strict=False)
        if own != spans[-1] and (used[column] & used[last] or not used[last])
    ]
    # Of two such columns the last is the answer, as conlleval has it.
    return layout if answers and len(rivals) == 1 else replace(layout, rivals=tuple(rivals))


_Span = tuple[int, int, str]
"""The lines of a slot's first and last token, and its label."""


def _spans(source: Source, layout: TokenLayout) -> list[set[_Span]]:
    """The slots of each column of tags."""
    found: list[set[_Span]] = [set() for _ in layout.tags]
    for block in layout.blocks(source):
        whole = [row for row in block.rows if len(layout.cells(row)) >= layout.width]
        for spans, column in zip(found, layout.tags, strict=True):
            read = (layout.scheme.read(layout.cells(row)[column]) for row in whole)
            for first, stop, label, _ in chunks(tuple(tags[0] if tags else "O" for tags in read)):
                spans.add((whole[first].line, whole[stop - 1].line, label))
    return found


def _is_nested(outer: set[_Span], inner: set[_Span]) -> bool:
    """Whether a column marks parts of the other's slots, and does not say those slots again."""
    covered = {line for first, last, _ in outer for line in range(first, last + 1)}
    parts = [span for span in inner - outer if covered.issuperset(span[:2])]
    same_extent = {span[:2] for span in outer} & {span[:2] for span in inner}
    return len(parts) >= _NEARLY_ALL * len(inner) and len(same_extent) <= _NEARLY_ALL * len(outer)
