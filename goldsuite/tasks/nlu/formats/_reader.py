"""The general reader of records in JSON and tables, which a dialect or `fields` directs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Layout
from goldsuite.formats.lookup import every_format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted, some
from goldsuite.tasks.nlu.formats import _dialects, _entries, _names, other_keys, table
from goldsuite.tasks.nlu.formats._dialects import PARTS, Dialect, find, take
from goldsuite.tasks.nlu.formats._entries import FileEntry
from goldsuite.tasks.nlu.formats.records import attempt, broken, from_dict
from goldsuite.tasks.nlu.utterance import Utterance

_STATE = "Say where the text, the intent and the slots are with the suite's `fields`."


@dataclass(frozen=True)
class _Reading:
    """How one file is read."""

    source: Source
    fields: Mapping[str, str]
    refusals: Mapping[str, str]

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset().union(*map(_dialects.keys_in, filter(None, self.fields.values())))

    @cached_property
    def _is_json(self) -> bool:
        return _entries.is_json(self.source)

    def entries(self) -> Iterator[FileEntry]:
        if self._is_json:
            return _entries.of_json(self.source, self.fields.get("records"))
        return _entries.of_table(self.source, self._keys)

    def skips(self, entry: FileEntry) -> bool:
        if isinstance(entry.value, InputError):
            return False
        if not self._is_json and not any(cell.strip() for cell in entry.value.values()):
            return True
        return "skip" in self.fields and bool(find(self.fields["skip"], entry.value))

    def _usual(self, value: Any) -> dict[str, str]:
        """The keys of the parts that have no path, and go by their usual names."""
        keys = [key for key in value if key not in self._keys] if isinstance(value, dict) else []
        taken = {*self.fields, "tokens"} if "slots" in self.fields else self.fields
        keys = [key for key in keys if _names.meant(key) not in taken]
        keys = [key for key in keys if key in PARTS or _names.meant(key) not in keys]
        places = _names.assigned(keys, "key" if self._is_json else "column")
        standard_keys = {part: keys[place] for part, place in places.items()}
        has_turns = "context" in keys and isinstance(value["context"], list)
        return standard_keys | {"context": "context"} if has_turns else standard_keys

    def overrides(self, value: Any) -> bool:
        """Whether a path would hide a key that has a usual name for the same part."""
        keys = [key for key in value if key not in self._keys] if isinstance(value, dict) else []
        named = {"slots" if part == "tags" else part for part in map(_names.meant, keys)}
        return not named.isdisjoint(self.fields)

    def others(self, value: Any) -> dict[str, Any]:
        """What an entry holds besides its parts."""
        if not isinstance(value, dict):
            return {}
        read = self._keys.union(self._usual(value).values())
        return {key: inner for key, inner in value.items() if key not in read}

    def record(self, entry: FileEntry) -> Record:
        if isinstance(entry.value, InputError):
            return broken(entry.value, entry.line)
        text = _text(find(self.fields.get("text", "text"), entry.value))
        found = attempt(partial(self._utterance, entry), entry.line, text)
        if not found.error:
            held = entry.value if isinstance(entry.value, dict) else {}
            nested = {key: held[key] for key in held if isinstance(held[key], dict)}
            split = other_keys.split_among(entry.tags)
            found.metadata = other_keys.metadata(nested | self.others(entry.value) | split)
        return found

    def _utterance(self, entry: FileEntry) -> Utterance:
        for sign, cause in self.refusals.items():
            if find(sign, entry.value):
                raise InputError(cause, _STATE)
        paths = self._usual(entry.value) | dict(self.fields)
        given = {part: take(paths[part], entry.value) for part in PARTS if paths.get(part)}
        given = {part: value for part, value in given.items() if value is not None}
        if not self._is_json:
            cells = {part: _cell(value) for part, value in given.items()}
            if "intent" in cells and paths["intent"] not in entry.value:  # It joins several cells.
                tidy = {name: cell.strip() for name, cell in entry.value.items()}
                cells["intent"] = _cell(find(paths["intent"], tidy))
            found = table.from_cells(table.with_case_tags(cells), entry.tags)
            found.context = _turns(cells.get("context", ""))
            return found
        if isinstance(given.get("context"), str):
            given["context"] = _turns(given["context"])
        if "text" in given:
            given["text"] = _text(given["text"])
        if given.get("text") is None and "tokens" not in given:
            raise InputError("the record has no text", _STATE)
        if "intent" in given:
            given["intent"] = _intent(given["intent"])
        spelled = given.pop("slots") if isinstance(given.get("slots"), str) else None
        found = from_dict(given)
        if spelled is not None:
            table.read_slots(spelled.strip(), found)
        found.case_tags = [*(found.case_tags or ()), *entry.tags] or None
        return found


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else jsonfile.dumps(value)


def _turns(text: str) -> list[Any] | None:
    """A list in JSON, or else one turn."""
    if text.lstrip().startswith(('["', "[{", "[]")):
        return list(jsonfile.loads(text))
    return [text] if text.strip() else None


def _text(value: Any) -> Any:
    """Of an object, its only value, or the only one whose key is a usual name for a text."""
    if not isinstance(value, dict):
        return value
    keys = ["text"] if "text" in value else [k for k in value if _names.meant(k) == "text"]
    keys = keys or list(value)
    return value[keys[0]] if len(keys) == 1 else None


def _intent(value: Any) -> Any:
    """A class as it is, a list of classes, or a table that says which of them hold."""
    if isinstance(value, dict):
        for name, share in value.items():
            if share not in (0, 1):
                cause = f"the class {name!r} has {jsonfile.dumps(share)}, so it may hold or not"
                raise InputError(cause, "Give each class 1 or 0, or true or false.")
        value = [name for name, holds in value.items() if holds]
    return value[0] if isinstance(value, list) and len(value) == 1 else value


class DialectFormat(Format):
    """A tool's JSON or table. It is read, and never written or edited."""

    task = "nlu"
    suffixes = ()  # A damaged or empty file is left to the native reader of its suffix.
    mark = ""
    """A pattern that the start of such a file has, which spares other files a closer look."""
    dialects: Sequence[Dialect] = ()
    """A file may be in several at once, such as one for its intents and one for its slots."""
    standard_keys: Sequence[str] = ()
    """The tool's own bookkeeping, which nobody expects to be scored."""
    is_table = False

    def recognises(self, source: Source) -> bool:
        return next(self.dialects_of(source), None) is not None

    def dialects_of(self, source: Source) -> Iterator[Dialect]:
        """Those that the file shows."""
        if self.is_table == _entries.is_json(source) or not re.search(self.mark, source.head):
            return
        for dialect in self.dialects:
            try:
                if _is_in(source, dialect):
                    yield dialect
            except InputError:
                return  # The reader that its suffix names will say what is wrong.

    def with_layout(self, layout: Layout) -> Format | None:
        return stated(layout)

    def _reading(self, source: Source) -> _Reading:
        dialects = list(self.dialects_of(source)) or self.dialects[:1]
        refusals = {sign: cause for one in dialects for sign, cause in one.refusals.items()}
        return _Reading(source, _merged(dialects), refusals)

    def read(self, source: Source) -> Iterator[Record]:
        reading = self._reading(source)
        return (reading.record(entry) for entry in reading.entries() if not reading.skips(entry))

    def check_answers(self, source: Source) -> None:
        values = (entry.value for entry in self._reading(source).entries())
        other_keys.check_no_predictions(source, values)

    def describe(self, source: Source) -> str:
        fields = self._reading(source).fields
        return "fields: " + ", ".join(f"{part} = {path}" for part, path in fields.items() if path)

    def unread(self, source: Source) -> list[str]:
        return [f"the {what}" for what in self.unscored(source)]

    def unscored(self, source: Source) -> Iterator[str]:
        reading = self._reading(source)
        keys: set[str] = set()
        skipped = []
        for entry in reading.entries():
            if reading.skips(entry):
                skipped.append(str(entry.line))
            else:
                keys.update(key for key, value in reading.others(entry.value).items() if value)
        noun = "key" if _entries.is_json(source) else "column"
        yield from (f"{noun} {key!r}" for key in sorted(keys.difference(self.standard_keys)))
        if skipped:
            count = counted(len(skipped), "rejected or unlabelled record")
            yield f"{count} (line {some(skipped)})"


def _is_in(source: Source, dialect: Dialect) -> bool:
    reading = _Reading(source, dialect.fields, {})
    for entry in reading.entries():
        if find(dialect.sign, entry.value):
            return not (dialect.is_fallback and reading.overrides(entry.value))
    return False


def _merged(dialects: Sequence[Dialect]) -> dict[str, str]:
    return {part: path for dialect in dialects for part, path in dialect.fields.items()}


class _Stated(DialectFormat):
    """Records as a suite's `fields` describes them, on top of any dialect that the file shows."""

    name = "records"

    def __init__(self, fields: Mapping[str, str]) -> None:
        self._fields = fields

    def recognises(self, source: Source) -> bool:
        return not source.path.is_dir()

    def _reading(self, source: Source) -> _Reading:
        tools = [format for format in every_format("nlu") if isinstance(format, DialectFormat)]
        shown = next(filter(None, (list(tool.dialects_of(source)) for tool in tools)), [])
        labelled = "intent" in self._fields or "slots" in self._fields
        refusals = {} if labelled else {k: v for one in shown for k, v in one.refusals.items()}
        return _Reading(source, _merged(shown) | dict(self._fields), refusals)

    def read(self, source: Source) -> Iterator[Record]:
        self._check_paths(source)
        return super().read(source)

    def _check_paths(self, source: Source) -> None:
        """A mistyped path must not pass for a part that is left unscored."""
        reading = self._reading(source)
        first = next(reading.entries(), None)
        if first is None and (path := self._fields.get("records")):
            cure = "Give the key, or the JMESPath, of the list of records."
            raise source.error(f"fields.records = {path!r} finds nothing", cure, 1)
        if first is None or isinstance(first.value, InputError):
            return
        skip = self._fields.get("skip")
        if skip and not (_dialects.is_path(skip) or find(skip, first.value) is not None):
            cause = f"fields.skip = {skip!r} is no key, column or JMESPath"
            raise source.error(cause, "Write a test such as \"status == 'draft'\".", first.line)
        for part in filter(self._fields.get, PARTS):
            path = self._fields[part]
            if all(find(path, entry.value) is None for entry in reading.entries()):
                keys = some(map(repr, first.value), 20) if isinstance(first.value, dict) else "none"
                cause = f"fields.{part} = {path!r} finds nothing in any record"
                cure = f"Give a key, a column or a JMESPath. The first record's keys: {keys}."
                raise source.error(cause, cure, first.line)


def stated(layout: Layout) -> Format | None:
    """The reader that a suite's `fields` asks for. None if it states no fields."""
    if layout.columns or not layout.fields:
        return None
    _dialects.check(layout.fields)
    return _Stated(layout.fields)
