"""One test of one relation: what a relation may ask, and what it may find.

A relation is written once. While a suite runs, its questions go to the engine; when a version is
scored, to the recorded replies.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from goldsuite.tasks.search.options import SearchOptions
from goldsuite.tasks.search.queries import Hit, Query, Reply, Value, folded, has_words, values


class Skip(Exception):
    """The case gives the relation nothing to test."""


class Violation(Struct, frozen=True):
    kind: str
    source: Reply
    follow_up: Reply
    record: Hit | None = None
    """The record that was missed, or that leaked."""
    rank: int = 0
    """Where that record stands in the follow-up, however deep; 0 for nowhere."""
    repeat: Reply | None = None
    """The source query's second answer, where it differs from the first."""

    @property
    def missed(self) -> Hit | None:
        """The record, if the follow-up should have had it among its hits and had not."""
        return None if self.record and self.follow_up.rank(self.record["id"]) else self.record


@dataclass(frozen=True)
class Trial:
    text: str
    key: str
    """The records' key that the relation is about."""
    options: SearchOptions
    item: Hit | None
    """A record drawn from the suite's catalogue."""
    reply: Callable[[Query, int, bool], Reply]

    def ask(self, query: Query) -> Reply:
        """The hits in the window. Skips where the engine's language cannot say the query."""
        if (reply := self.reply(query, self.options.window, False)).unsent:
            raise Skip
        return reply

    def source(self) -> Reply:
        """The answer to the case's own query. Skips where it is empty."""
        if not (reply := self.ask(Query(self.text))).hits:
            raise Skip
        return reply

    def value(self, record: Hit) -> Value:
        """The record's value, or its first, under `key`. Skips where it has none to search by."""
        found = values(record, self.key)
        if not found or not has_words(str(found[0])):
            raise Skip
        return found[0]

    def with_words(self, text: str, record: Hit) -> Query:
        """`text`, and the words of the record's value: in their field, or as more text."""
        words = str(self.value(record))
        if self.options.follow_up == "text":
            return Query(f"{text} {words}".strip())
        return Query(text, fields={self.key: words})

    def with_filter(self, record: Hit) -> Query:
        return Query(self.text, filters={self.key: self.value(record)})

    def finds(self, record: Hit, query: Query, source: Reply | None = None) -> Violation | None:
        """None if the record is in the window of the query's hits. Otherwise, why it is not."""
        id = record["id"]
        follow_up = self.ask(query)
        if follow_up.rank(id):
            return None
        source = source or follow_up
        if follow_up.error:
            return Violation("query-rejected", source, follow_up, record)
        rank, exhausted = self._look_deeper(query, id)
        repeat = self.reply(source.query, self.options.window, True)
        changed = repeat if not repeat.error and repeat.ids != source.ids else None
        # A shifting order must not excuse a record that the query does not match at all.
        flickers = changed and (id in source.ids) != (id in changed.ids)
        if exhausted and not flickers:
            kind = "absent"
        elif changed or 0 < rank <= self.options.window:
            kind = "unstable"
        elif any(self._same_title(record, hit) for hit in follow_up.hits):
            kind = "outranked"
        else:
            kind = "below-window" if rank else "absent"
        return Violation(kind, source, follow_up, record, rank, changed)

    def _look_deeper(self, query: Query, id: str) -> tuple[int, bool]:
        """The record's rank or 0, and whether the hits ran out without it."""
        for limit in self.options.depths:
            reply = self.reply(query, limit, False)
            if reply.error or reply.rank(id):
                return reply.rank(id), False
            if len(reply.hits) < reply.limit:
                return 0, True
        return 0, False

    def _same_title(self, one: Hit, other: Hit) -> bool:
        ours, theirs = (
            [
                "".join(filter(str.isalnum, folded(v)))
                for v in values(hit, self.options.key("title"))
            ]
            for hit in (one, other)
        )
        return any(ours) and ours == theirs


@dataclass(frozen=True)
class Relation:
    """What a module in `relations` sets as its `PLUGIN`."""

    check: Callable[[Trial], Violation | None]
    """None where the relation holds. It may raise `Skip`."""
    expects: str
    """What must hold, in a few words."""
    about: Literal["title", "venue"] = "title"
    needs_catalogue: bool = False
