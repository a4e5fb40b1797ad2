"""The embedded search engine: SQLite's FTS5 over a file of records, indexed in memory."""

import re
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from goldsuite.files.disk import shown
from goldsuite.files.settings import Encoding, Settings
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.model.text import composed
from goldsuite.tasks.search import catalogue
from goldsuite.tasks.search.function import call
from goldsuite.tasks.search.queries import Hit, Query, Reply, Value, has_value, has_words, values
from goldsuite.tasks.search.task import SearchTask

Match = Literal["all", "any"]

_MOST_KEYS = 500
_TITLE_WEIGHT = 4
# These scripts put no spaces between words, so each character is a token and a word is a phrase.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f]")


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", composed(text).replace("\0", " "))


def _phrases(text: str, between: str = " ") -> str:
    """Every word in quotes, so that none is read as FTS5 syntax."""
    words = (_spaced(word).strip().replace('"', '""') for word in text.split() if has_words(word))
    return between.join(f'"{word}"' for word in words) or '""'


class Index:
    """Hits have all words of a query's text, or any. They are ranked by BM25, and then by id."""

    def __init__(self, records: Sequence[Hit], title: str = "title", match: Match = "all") -> None:
        self._between = " OR " if match == "any" else " "
        self._records = sorted(records, key=lambda record: record["id"])
        keys = dict.fromkeys(key for record in self._records for key in record if key != "id")
        self._columns = {key: f"c{n}" for n, key in enumerate({title: None, **keys})}
        if len(self._columns) > _MOST_KEYS:
            raise InputError(f"the records have over {_MOST_KEYS} different keys", "Drop some.")
        self._sql = sqlite3.connect(":memory:", check_same_thread=False)
        columns = ", ".join(self._columns.values())
        tokens = "unicode61 remove_diacritics 2"
        self._sql.execute(
            f"CREATE VIRTUAL TABLE words USING fts5({columns}, content='', tokenize='{tokens}')"
        )
        self._sql.executemany(
            f"INSERT INTO words(rowid, {columns}) VALUES (?{', ?' * len(self._columns)})",
            (
                (row, *(_spaced(" ".join(map(str, values(record, k)))) for k in self._columns))
                for row, record in enumerate(self._records)
            ),
        )
        weakref.finalize(self, self._sql.close)

    @classmethod
    def of(
        cls,
        path: str | Path,
        title: str = "title",
        encoding: str | None = None,
        match: Match = "all",
    ) -> Self:
        records: dict[str, Hit] = {}
        for line, record in catalogue.records(Path(path), encoding):
            if records.setdefault(record["id"], record) is not record:
                cause = f"the id {record['id']!r} is used again"
                raise InputError(cause, "Give each record its own.", shown(Path(path)), line)
        return cls(list(records.values()), title, match)

    def __call__(
        self, text: str, *, fields: Mapping[str, str], filters: Mapping[str, Value], limit: int
    ) -> list[Hit]:
        if not self._columns.keys() >= fields.keys():
            return []
        match = [f"({_phrases(text, self._between)})"] if text else []
        match += (f"{self._columns[key]} : ({_phrases(words)})" for key, words in fields.items())
        # Rounded, because the order of the words changes the last bits of the sum.
        order = f"WHERE words MATCH ? ORDER BY round(bm25(words, {_TITLE_WEIGHT}), 9), rowid"
        rows = (
            self._sql.execute(f"SELECT rowid FROM words {order}", [" AND ".join(match)])
            if match
            else ((row,) for row in range(len(self._records)))
        )
        found: Iterable[Hit] = (self._records[row] for (row,) in rows)
        for key, value in filters.items():
            found = filter(partial(has_value, key=key, value=value), found)
        return list(islice(found, limit))


class SqliteSettings(Settings):
    sqlite: str
    encoding: Encoding | None = None
    match: Match | None = None
    """By default all words, but any where there are judgements, whose queries are long."""


class SqliteSystem(System):
    Settings = SqliteSettings
    settings: SqliteSettings
    task: SearchTask
    replicable = False

    def __init__(self, settings: SqliteSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        self._path = root / settings.sqlite.replace("\\", "/")
        if not self._path.is_file():
            raise InputError(
                f"the records {settings.sqlite} are not a file",
                "Correct the path, which starts from the folder of goldsuite.toml.",
            )
        title = self.task.options.key("title")
        given = [settings.sqlite, title, settings.encoding]
        needed = 3 if settings.encoding else 1 if title == "title" else 2
        arguments = list(map(repr, given[:needed]))
        self._match: Match = settings.match or ("any" if self.task.is_judged else "all")
        if self._match != "all":
            arguments.append(f"match={self._match!r}")
        self._opening = f"Index.of({', '.join(arguments)})"

    @classmethod
    def inputs(cls, settings: SqliteSettings) -> Sequence[str]:
        return [settings.sqlite]

    @cached_property
    def _index(self) -> Index:
        title = self.task.options.key("title")
        try:
            return Index.of(self._path, title, self.settings.encoding, self._match)
        except sqlite3.OperationalError as error:
            cure = "Use a Python whose SQLite has FTS5."
            raise NoVerdictError(f"the index cannot be built: {error}", cure) from None

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        return (self.task.put(case, self._search) for case in cases)

    def _search(self, query: Query, limit: int) -> Reply:
        hits = self._index(query.text, fields=query.fields, filters=query.filters, limit=limit)
        return Reply(query, limit, hits, request=call(self._opening, query, limit))

    def check_isolated(self, today: Path) -> None:
        if not self._path.resolve().is_relative_to(self.root.resolve()):
            raise InputError(
                f"the records {self.settings.sqlite} lie outside the project, "
                "so a revision cannot change them",
                "Keep them in the project's folder, under a relative path.",
            )


PLUGIN = SqliteSystem
