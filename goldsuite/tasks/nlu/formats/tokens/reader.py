"""The general reader of utterances with a token a line, whatever their columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import UNREAD, Naming
from goldsuite.formats.format import Format
from goldsuite.formats.tags import split_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted, some
from goldsuite.tasks.nlu import schemes
from goldsuite.tasks.nlu.formats.records import broken, check_tags, record
from goldsuite.tasks.nlu.formats.tokens.blocks import Columns, TokenLines, TokenRow, row_of
from goldsuite.tasks.nlu.formats.tokens.detection import layout_of
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout
from goldsuite.tasks.nlu.formats.tokens.runs import EvenRun
from goldsuite.tasks.nlu.utterance import Utterance, locate

# xSID has these: a translation, and what the tags say again.
_USUAL_COMMENTS = ("text-en", "text_en", "slots")


@dataclass(frozen=True)
class _Study:
    """Finds a file's layout. Equal studies share their result."""

    stated: Naming | None = None
    answers: bool = False

    def __call__(self, source: Source) -> TokenLayout:
        return layout_of(source, self.stated, answers=self.answers)


class TokenColumns(Format):
    """Tokens and their tags, with the intent in a comment or a column."""

    task = "nlu"

    def __init__(self, stated: Naming | None = None, *, answers: bool = False) -> None:
        self._study = _Study(stated, answers)

    def layout(self, source: Source) -> TokenLayout:
        """How the file is read."""
        return source.studied(self._study)

    def for_answers(self) -> Format:
        return type(self)(self._study.stated, answers=True)

    def read(self, source: Source) -> Iterator[Record]:
        layout = self.layout(source)
        if layout.rivals:
            raise _two_readings(source, layout, answers=self._study.answers)
        for run in self.runs(source):
            if isinstance(run, TokenLines):
                yield self._record(run, layout)
            else:
                yield from _at_once(run, layout) or (self._record(b, layout) for b in run.blocks())

    def _record(self, block: TokenLines, layout: TokenLayout) -> Record:
        own = layout.of_block(block)
        try:
            return record(self.utterance(block, own), block.line)
        except InputError as error:
            text = block.comments.get("text") or " ".join(_tokens(block, own))
            return broken(error, block.line, text, block.comments.get("id"))

    def blocks(self, source: Source) -> Iterator[TokenLines]:
        """The file's utterances, as they stand in it."""
        return self.layout(source).blocks(source)

    def runs(self, source: Source) -> Iterator[EvenRun | TokenLines]:
        """The same. A format that has no `utterance` of its own may give the even ones in runs."""
        return self.blocks(source)

    def utterance(self, block: TokenLines, layout: TokenLayout) -> Utterance:
        """Raises `InputError`, with a line that counts from the block's first."""
        return _utterance(block, layout)

    def read_printed(self, text: str) -> Iterator[Record]:
        reader = type(self)(answers=True)
        whole = columns.printed(text)
        layout = reader.layout(whole)
        if not layout.has_tags or (layout.scheme == schemes.PLAIN and not layout.naming):
            layout = TokenLayout()  # Any two words of a banner would pass for a token and a label.
        header = layout.naming.header if layout.naming else 0
        lines = columns.lines(whole)
        kept = [line for n, line in lines if n == header or self.is_answer(line, layout)]
        return reader.read(columns.printed("\n".join(kept)))

    def is_answer(self, line: str, layout: TokenLayout) -> bool:
        """Whether a line that a system printed belongs to its answers, and is no banner."""
        if not line.strip() or line[0] == "#":
            return True
        row = row_of(0, line)
        return row.is_tabbed or layout.has_tag(row)

    def describe(self, source: Source) -> str:
        layout = self.layout(source)
        scheme = "" if layout.scheme.is_usual else f"; tags as {layout.scheme.example}"
        return columns.described(layout.names(), layout.naming) + scheme

    def unread(self, source: Source) -> list[str]:
        layout = self.layout(source)
        misspells = any(
            not _spells(_tokens(block, layout.of_block(block)), block.comments["text"])
            for block in self.blocks(source)
            if "text" in block.comments
        )
        found = ["texts that their tokens do not spell"] if misspells else []
        found += (f"the {what}" for what in layout.unread_columns)
        keys = layout.unread_comments
        return found + ([f"the comments {some(keys)}"] if keys else [])

    def unscored(self, source: Source) -> Iterator[str]:
        layout = self.layout(source)
        keys = (key for key in layout.unread_comments if key not in _USUAL_COMMENTS)
        yield from (f"comment {key!r}" for key in keys)
        yield from layout.unread_columns


def _two_readings(source: Source, layout: TokenLayout, *, answers: bool) -> InputError:
    in_doubt = (*layout.rivals, *layout.tags)
    meant = in_doubt[-1 if answers else 0]
    deciding = columns.deciding(replace(layout, tags=(meant,)).names(), answers=answers)
    listed = " and ".join(str(column + 1) for column in in_doubt)
    return source.error(
        f"the columns {listed} hold tags of one kind: either the right tags beside a model's, "
        "as conlleval takes them, or nested slots",
        f"To read column {meant + 1} alone, put {deciding}. "
        f"For nested slots, name them `{' '.join(replace(layout, tags=in_doubt).names())}`.",
    )


def _tokens(block: TokenLines, layout: TokenLayout) -> list[str]:
    rows = map(layout.cells, block.rows)
    tokens = (cells[layout.token if layout.token < len(cells) else 0] for cells in rows)
    return list(filter(None, tokens))


def _at_once(run: EvenRun, layout: TokenLayout) -> list[Record] | None:
    """None unless each row has just one tag, and nothing is wrong."""
    column, *nested = layout.tags
    if nested or len(run.columns) != layout.width or layout.scheme == schemes.PLAIN:
        return None
    read = {cell: layout.scheme.read(cell) for cell in set(run.columns[column])}
    if any(len(own) != 1 for own in read.values()):
        return None
    tokens = run.columns[layout.token]
    tags = [read[cell][0] for cell in run.columns[column]]
    intents = [] if layout.intent is None else run.columns[layout.intent]
    found = []
    try:
        check_tags(tokens, tags)
        for paragraph, (start, stop) in zip(run.paragraphs, pairwise(run.bounds), strict=True):
            own = _tagged(
                tokens[start:stop], tags[start:stop], intents[start:stop], paragraph.comments
            )
            found.append(record(own, paragraph.line))
    except InputError:
        return None
    return found


def _tagged(
    tokens: list[str], tags: list[str], intents: Sequence[str], comments: Mapping[str, str]
) -> Utterance:
    """`intents` are the cells of the column that has them, if any does."""
    found = Utterance(text=" ".join(tokens), tokens=tokens, tags=tags)
    if comments:
        found.id = comments.get("id") or None
        found.intent = comments.get("intent")
        found.case_tags = list(split_tags(comments.get("tags", ""))) or None
        if _spells(tokens, comments.get("text", "")):
            found.text = comments["text"]
    if intents:
        found.intent = _intent(intents, found.intent)
    return found


def _utterance(block: TokenLines, layout: TokenLayout) -> Utterance:
    cells = layout.by_column(block)
    if not _are_sound(cells, layout):
        for row in block.rows:
            _check(row, layout, block)
    given = list(cells[layout.token]) if cells else []
    tokens = list(filter(None, given))
    if not tokens:
        raise InputError("the utterance has no tokens", "Add a row for each, with its tag last.")
    layers = []
    for column in layout.tags:
        layers += schemes.layers(list(map(layout.scheme.read, cells[column])))
    if layout.scheme == schemes.PLAIN:
        layers = list(map(schemes.opened, layers))
    check_tags(given, layers[0])
    if len(tokens) < len(given):
        layers = [schemes.without_blanks(given, layer) for layer in layers]
    filled = [layer for layer in layers if set(layer) != {"O"}] or layers[:1]
    intents = () if layout.intent is None else cells[layout.intent]
    found = _tagged(tokens, filled[0], intents, block.comments)
    if len(filled) > 1:
        nested = (Utterance(text=found.text, tokens=tokens, tags=layer) for layer in filled)
        found.slots = list(dict.fromkeys(slot for one in nested for slot in one.spans()))
        found.tags = None
    return found


def _are_sound(cells: Columns, layout: TokenLayout) -> bool:
    """What `_check` finds row by row, at once."""
    if len(cells) < layout.width:
        return False
    return all(map(layout.scheme.read, {tag for c in layout.tags for tag in cells[c]}))


def _check(row: TokenRow, layout: TokenLayout, block: TokenLines) -> None:
    cells = layout.cells(row)
    is_short = len(cells) < layout.width
    wrong = [] if is_short else [c for c in layout.tags if not layout.scheme.read(cells[c])]
    if not is_short and not wrong:
        return
    cure = "End each row in O, or in a label with B- or I- before it."
    if not (layout.tag_is_last and layout.scheme.is_usual):
        cure = f"Tags here are {layout.scheme.outside} or like {layout.scheme.example}."
    if is_short and (not layout.tag_is_last or layout.scheme.read(row.cells[-1])):
        cause = f"the row has {counted(len(cells), 'column')}, not {layout.width}"
        cure = f"Give each row the columns {' '.join(layout.names())}."
    elif layout.tag_is_last:
        cause = f"the row ends in {row.cells[-1]!r}, where a tag should be"
    else:
        cause = f"column {wrong[0] + 1} has {cells[wrong[0]]!r}, where a tag should be"
    if not row.is_tabbed and any(map(schemes.PREFIXED.pattern.fullmatch, row.cells[1:-1])):
        cure += " A label that holds a space needs tabs between the columns."
    if not layout.has_tags or row.line == 1:
        cure += " For another layout or header, name the columns in the suite's `columns`."
    raise InputError(cause, cure, line=row.line - block.line + 1)


def _intent(cells: Sequence[str], commented: str | None) -> str | None:
    values = sorted(set(cells) - {"", UNREAD})
    if len(values) > 1 and commented is None:
        cause = f"the rows have several intents: {some(map(repr, values))}"
        raise InputError(cause, "Give them one, or part the utterances with a blank line.")
    # Some tools copy the golden's comments, and put their own answer in the column.
    if len(values) == 1 and commented not in (None, values[0]):
        raise InputError(
            f"the intent is {commented!r} in the comment but {values[0]!r} in the rows",
            "Make them agree, or remove the comment.",
        )
    return values[0] if len(values) == 1 else commented


def _spells(tokens: Sequence[str], text: str) -> bool:
    try:
        return bool(text and (text == " ".join(tokens) or locate(tokens, text)))
    except InputError:
        return False
