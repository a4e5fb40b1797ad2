"""Utterances in rows under a header, whether the table is a CSV file or a sheet."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

import msgspec

from goldsuite.formats import jsonfile
from goldsuite.formats.tags import joined_tags, split_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted, some
from goldsuite.tasks.nlu.formats import _names, marks, other_keys
from goldsuite.tasks.nlu.formats.records import TAG, are_tags, attempt, broken, slots
from goldsuite.tasks.nlu.utterance import Utterance

NO_INTENT = "(none)"
TITLE_ROWS = 50
"""How far down a header is looked for."""
HEADER_CURE = (
    "Add a row that names the columns, such as: text, intent. Also read: id, slots, tags. "
    "Or name them in the suite's `fields`."
)

_LABELS = ("intent", "slots", "tags")
_COLUMNS = ("id", "text", "intent", "slots", "case_tags")
_OFFSETS = re.compile(r"\s*(\d{1,9}):(\d{1,9}):(\S.*?)\s*")
_JSON_LIST = re.compile(r"\[\s*[\[\]{(]")

TableRow = tuple[int, Sequence[str] | InputError]
Entry = dict[str, str]


class Mangled(str):
    """A cell that a spreadsheet has turned into a date or an error, so what was typed is lost."""


@dataclass(frozen=True)
class Header:
    line: int
    names: Sequence[str]

    @property
    def is_full(self) -> bool:
        """Whether it names something to score. Texts alone make a corpus."""
        return any(_names.meant(name) in _LABELS for name in self.names)

    def columns(self) -> dict[str, int]:
        try:
            found = _names.assigned(self.names, "column")
            _names.check_spelling(self.others(), found, "column")
        except InputError as error:
            raise error.at(None, self.line) from None
        return found

    def described(self) -> str:
        """Which column was taken for each field."""
        return _names.described({f: self.names[at].strip() for f, at in self.columns().items()})

    def others(self) -> list[str]:
        read = set(_names.assigned(self.names, "column").values())
        return [name for place, name in enumerate(self.names) if name.strip() and place not in read]


def find_header(rows: Iterable[TableRow]) -> Header | None:
    """The first row that names the text and a label; failing that, the text alone."""
    headers = [
        Header(line, cells)
        for line, cells in rows
        if not isinstance(cells, InputError)
        and not {"text", "tokens"}.isdisjoint(map(_names.meant, cells))
    ]
    # A title such as "Utterances" may stand above a wider header.
    return max(headers, key=lambda h: (h.is_full, h.is_full or _width(h.names) > 1), default=None)


def header_with(columns: Collection[str], rows: Iterable[TableRow]) -> Header | None:
    """The first row that names most of these columns, if any names one."""
    best = None
    most = 0
    for line, cells in islice(rows, TITLE_ROWS):
        if isinstance(cells, InputError):
            continue
        if (named := sum(name in columns for name in _names.respelled(cells, columns))) > most:
            best = Header(line, cells)
            most = named
    return best


def _width(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def unread(headers: Iterable[Header]) -> list[str]:
    names = dict.fromkeys(name for header in headers for name in header.others())
    return [f"the columns {some(names)}"] if names else []


def unscored(header: Header, rows: Iterable[TableRow]) -> Iterator[str]:
    """The columns that are not read and not blank, and the other keys of slots in JSON."""
    columns = header.columns()
    read = [header.names[place] for place in columns.values()]
    unread = _names.left_over(header.others(), read)
    places = {place: name for place, name in enumerate(header.names) if name in unread}
    filled: set[int] = set()
    keys: set[str] = set()
    for line, cells in rows:
        if line <= header.line or isinstance(cells, InputError):
            continue
        filled.update(place for place in places if place < len(cells) and cells[place].strip())
        place = columns.get("slots", len(cells))
        if place < len(cells) and cells[place].lstrip().startswith("[") and "{" in cells[place]:
            with suppress(InputError):  # A list of tags need not be JSON.
                keys.update(other_keys.of_slots(jsonfile.loads(cells[place])))
    yield from (f"column {places[place]!r}" for place in sorted(filled))
    yield from other_keys.named(keys)


def records(
    header: Header, rows: Iterable[TableRow], tags: Sequence[str] = (), ragged: bool = False
) -> Iterator[Record]:
    """The rows below the header. With `ragged`, cells beyond it are notes and not a fault."""
    columns = header.columns()
    listed = list(below(header, rows, ragged))
    if "tags" in columns and "case_tags" not in columns and not _holds_bio(listed, columns["tags"]):
        columns["case_tags"] = columns.pop("tags")
    unread = header.others()
    others = {name.strip(): place for place, name in enumerate(header.names) if name in unread}
    split = other_keys.split_among(tags)
    for line, cells in listed:
        if isinstance(cells, InputError):
            yield broken(cells, line)
            continue
        given = {f: cells[place] if place < len(cells) else "" for f, place in columns.items()}
        if any(cell.strip() for field, cell in given.items() if field != "id"):
            read = partial(from_cells, given, tags)
            found = attempt(read, line, given.get("text"), given.get("id", "").strip())
            besides = {name: cells[place] for name, place in others.items() if place < len(cells)}
            found.metadata = other_keys.metadata(besides | split)
            yield found


def below(header: Header, rows: Iterable[TableRow], ragged: bool) -> Iterator[TableRow]:
    """The rows under a header, less its repeats. One that is too wide comes as an error."""
    width = len(header.names)
    for line, cells in rows:
        if line <= header.line or cells == header.names:
            continue
        if not (ragged or isinstance(cells, InputError)) and "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells under {counted(width, 'column')}"
            yield line, InputError(cause, "Put double quotes round a text with a separator.")
        else:
            yield line, cells


def _holds_bio(rows: Sequence[TableRow], place: int) -> bool:
    listed = (cells for _, cells in rows if not isinstance(cells, InputError))
    words = (cell_words(cells[place]) for cells in listed if place < len(cells))
    return any(are_tags(tags) or (len(tags) > 1 and "O" in tags) for tags in words)


def cell_words(cell: str) -> list[str]:
    """`a b`, or a list as JSON or pandas writes it."""
    if (cell := cell.strip()).startswith(("['", '["')) and cell.endswith("]"):
        return [a or b for a, b in re.findall(r"""'([^']*)'|"([^"]*)\"""", cell)]
    return cell.split()


def with_case_tags(cells: dict[str, str]) -> dict[str, str]:
    """One row's cells, with `tags` as the case's own unless they are BIO tags."""
    words = cell_words(cells.get("tags", ""))
    if "tags" not in cells or "case_tags" in cells or "O" in words or are_tags(words):
        return cells
    return {"case_tags" if part == "tags" else part: cell for part, cell in cells.items()}


def from_cells(cells: dict[str, str], tags: Sequence[str]) -> Utterance:
    """A row, from the cell of each part."""
    for field in ("text", "intent"):
        if isinstance(cells.get(field), Mangled):
            raise InputError(
                f"the spreadsheet has turned the {field} into {cells[field]}",
                "Format the column as Text, and type the cell again.",
            )
    found = Utterance(
        id=cells.get("id", "").strip() or None,
        text=str(cells.get("text", "")),
        tokens=cell_words(cells.get("tokens", "")) or None,
        case_tags=[*split_tags(cells.get("case_tags", "")), *tags] or None,
    )
    if not (found.text.strip() or found.tokens):
        raise InputError("the row has no text", "Fill it in, or remove the row.")
    if "tags" in cells and (cells["tags"].strip() or "slots" not in cells):
        found.tags = cell_words(cells["tags"]) or ["O"] * len(found.tokens or found.text.split())
    if "slots" in cells:
        read_slots(cells["slots"].strip(), found)
    if intent := cells.get("intent", "").strip():
        found.intent = "" if intent == NO_INTENT else intent
        if intent.startswith(("['", '["')) and intent.endswith("]"):
            found.set_intents(cell_words(intent))
    elif "intent" in cells and not (cells.get("slots", "") + cells.get("tags", "")).strip():
        raise InputError(
            "the row has no intent",
            f"Give every row its own, with no merged cells; write {NO_INTENT} to expect none.",
        )
    return found


def read_slots(cell: str, found: Utterance) -> None:
    """Give an utterance the slots that a cell spells as tags, offsets, JSON or marks."""
    words = cell_words(cell)
    if not cell:
        found.slots = [] if found.tags is None else None
    elif cell == found.text.strip() and not are_tags(words):
        _read_marked(cell, found)
    elif words and TAG.fullmatch(words[0]) and not mark_in(cell):
        found.tags = words
    elif all(spans := [_OFFSETS.fullmatch(span) for span in cell.split(",")]):
        found.slots = slots([list(span.groups()) for span in spans if span])
    elif mark_in(cell) or cell.split() == found.text.split():
        _read_marked(cell, found)
    elif cell.startswith(("[", "{")):
        try:
            found.slots = slots(jsonfile.loads(cell))
        except InputError as error:
            raise InputError(f"in the slots: {error.cause}", error.cure) from None
    else:
        raise InputError(
            f"the slots {cell[:40]!r} do not say where they are",
            "Write start:end:label, one BIO tag a word, or a JSON list; "
            "or rename the column to leave slots unscored.",
        )


def _read_marked(cell: str, found: Utterance) -> None:
    text, marked = marks.unmarked(cell, mark_in(cell) or marks.COLON)
    if found.text.strip() in ("", cell):
        found.text = text
    found.slots = marks.respaced(marked, text, found.text)


def mark_in(cell: str) -> re.Pattern[str] | None:
    """How the cell marks slots inside its text, if it does."""
    if _JSON_LIST.match(cell) or cell.startswith(("['", '["', "{")):
        return None
    return next((mark for mark in (marks.LINK, marks.COLON) if mark.search(cell)), None)


def entry(given: Utterance) -> Entry:
    tags = joined_tags(given.case_tags or ())
    cells = {"id": given.id, "text": given.text, "case_tags": tags or None}
    if given.intent is not None:
        cells["intent"] = given.intent or NO_INTENT
    if given.has_slots:
        cells["slots"] = jsonfile.dumps(msgspec.to_builtins(given.all_slots()))
    return {field: cell for field, cell in cells.items() if cell is not None}


def grid(entries: Sequence[Entry]) -> list[list[str]]:
    """The header and the rows, with the columns that some entry has."""
    used = [c for c in _COLUMNS if c == "text" or any(c in entry for entry in entries)]
    return [used, *([entry.get(column, "") for column in used] for entry in entries)]
