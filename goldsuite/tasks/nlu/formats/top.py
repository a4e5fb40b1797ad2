"""The bracketed parses of TOP, TOPv2, MTOP and STOP: in a table, in JSON, or one a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from goldsuite.files.source import Source
from goldsuite.formats import delimited, jsonfile
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import _names, _semantic_parses, other_keys, table
from goldsuite.tasks.nlu.formats._entries import FileEntry
from goldsuite.tasks.nlu.formats._semantic_parses import OPENING
from goldsuite.tasks.nlu.formats.records import attempt, broken, label
from goldsuite.tasks.nlu.utterance import Utterance

_MARK = re.compile(r'(?im)(?:^|[\t,;|"]) *"?\[ ?IN:\w')
_BARE = {
    1: ["parse"],
    2: ["text", "parse"],
    3: ["raw", "text", "parse"],
    8: ["id", "root", "spans", "text", "domain", "locale", "parse", "tokenized"],
}
"""The columns of a table with no header, by their number. TOP has three, and MTOP eight."""
_TAGS = ("domain", "locale")
_USUAL = ("raw", "root", "spans", "tokenized", *_TAGS)
_PREDICTION = re.compile(r"(?i)pred|hyp|output|actual")
_SAMPLE = 20
_SHAPE = "Write a header `utterance`, `semantic_parse`, and the same cells in each row."


class _ParseKeys(NamedTuple):
    """The columns or keys of a file."""

    parses: list[str]
    """Those that hold a parse, the reference first."""
    usual: dict[str, str]
    """The one for each field, among the rest."""


class Top(Format):
    name = "top"
    task = "nlu"
    suffixes = ()
    record_end = r"\n"

    def recognises(self, source: Source) -> bool:
        """A file that also names its intents or its slots is read by those."""
        with suppress(InputError):
            if _MARK.search(source.head):
                keys = _keys(source)
                named = {part for part, key in keys.usual.items() if key not in _USUAL}
                return "intent" not in keys.parses and not named & {"intent", "slots", "tags"}
        return False

    def read(self, source: Source) -> Iterator[Record]:
        keys = _keys(source)
        return (_record(entry, keys) for entry in _entries(source))

    def read_printed(self, text: str) -> Iterator[Record]:
        lines = "".join(f"{line}\n" for line in text.split("\n") if _MARK.search(line))
        printed = Source(Path("output"), content=lines.encode(errors="replace"))
        return self.read(printed) if lines else iter(())

    def check_answers(self, source: Source) -> None:
        parses = _keys(source).parses
        if len(parses) > 1 and _PREDICTION.search(parses[-1]):
            cause = f"the answers have parses under {some(map(repr, parses))}"
            raise source.error(cause, "Keep only the model's.")

    def describe(self, source: Source) -> str:
        keys = _keys(source)
        return _names.described({"text": keys.usual.get("text", "text"), "parse": keys.parses[0]})

    def unscored(self, source: Source) -> Iterator[str]:
        keys = _keys(source)
        values = (entry.value for entry in _entries(source) if isinstance(entry.value, dict))
        filled = {key for value in values for key in value if value[key]}
        others = filled.difference([keys.parses[0], *keys.usual.values(), *_USUAL])
        noun = "key" if jsonfile.opens(source) else "column"
        return (f"{noun} {key!r}" for key in sorted(others))


def _keys(source: Source) -> _ParseKeys:
    for line, value, _ in islice(_entries(source), _SAMPLE):
        held = value if isinstance(value, dict) else {}
        if parses := [key for key in held if _is_parse(held[key])]:
            rest = [key for key in held if key not in parses]
            try:
                usual = {part: rest[at] for part, at in _names.assigned(rest, "column").items()}
            except InputError as error:
                raise error.at(source.name, line) from None
            return _ParseKeys(sorted(parses, key=lambda key: bool(_PREDICTION.search(key))), usual)
    raise source.error("the first records have no parse that begins with [IN:", _SHAPE, 1)


def _is_parse(cell: Any) -> bool:
    return isinstance(cell, str) and OPENING.match(cell) is not None


def _entries(source: Source) -> Iterator[FileEntry]:
    if jsonfile.opens(source):
        yield from (FileEntry(line, value) for line, value in jsonfile.items(source))
        return
    rows = _rows(source)
    if header := _header(rows):
        for line, cells in table.below(header, rows, ragged=False):
            if isinstance(cells, InputError):
                yield FileEntry(line, cells)
            else:
                yield FileEntry(line, dict(zip(header.names, cells, strict=False)))


def _rows(source: Source) -> list[table.TableRow]:
    lines = [f"{line}\n" for _, line in source.lines()]

    def cells_beside_a_parse(separator: str) -> int:
        rows = (cells for _, cells in delimited.rows(lines[: table.TITLE_ROWS], separator))
        read = (cells for cells in rows if not isinstance(cells, InputError))
        whole = (row for row in read if any(_is_parse(c) and c.rstrip()[-1] == "]" for c in row))
        return len(next(whole, ()))

    has_tabs = "\t" in source.head
    separator = "\t" if has_tabs else max("\t,;|", key=cells_beside_a_parse)
    return list(delimited.rows(lines, separator))


def _header(rows: list[table.TableRow]) -> table.Header | None:
    """A row above the first parse, or else the names that so many bare columns have."""
    above: list[table.Header] = []
    for line, cells in rows[: table.TITLE_ROWS]:
        if isinstance(cells, InputError):
            continue
        if not any(map(_is_parse, cells)):
            above.append(table.Header(line, cells))
            continue
        named = (one for one in above if "text" in map(_names.meant, one.names))
        wide = [one for one in (*named, *above) if len(one.names) >= len(cells) > 1]
        if wide:
            return wide[0]
        return table.Header(0, _BARE[len(cells)]) if len(cells) in _BARE else None
    return None


def _record(entry: FileEntry, keys: _ParseKeys) -> Record:
    line, value, _ = entry
    if not isinstance(value, dict):
        is_error = isinstance(value, InputError)
        return broken(value if is_error else InputError("the record is no object", _SHAPE), line)
    given = {part: str(label(value.get(key)) or "") for part, key in keys.usual.items()}
    text, id = given.get("text", ""), given.get("id", "").strip() or None
    found = attempt(partial(_utterance, value, keys.parses[0], text, id), line, text, id)
    read = (*keys.parses, *keys.usual.values(), *_USUAL)
    found.metadata = other_keys.metadata({key: value[key] for key in value if key not in read})
    return found


def _utterance(value: dict[str, Any], key: str, text: str, id: str | None) -> Utterance:
    found = _semantic_parses.utterance(str(value.get(key) or ""), text)
    found.id = id
    found.case_tags = [str(value[name]) for name in _TAGS if value.get(name)] or None
    return found


PLUGIN = Top()
