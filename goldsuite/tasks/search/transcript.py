"""A case's output: every request and reply on one line, on which the relations can be replayed."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from goldsuite.model.errors import InputError
from goldsuite.model.task import Unrecorded
from goldsuite.tasks.search.queries import Engine, Hit, Query, Reply, Value, hit_of

_OPENING = re.compile(r'\s*\{"id":"(?:[^"\\]|\\.)*","plan":\{"relations":')


class RequestPlan(Struct, frozen=True):
    """The settings that decide which requests are made."""

    relations: dict[str, str]
    """Each relation, and the key that it is about."""
    follow_up: str
    window: int

    def check_covers(self, today: "RequestPlan") -> None:
        """Raise unless a run under this plan has all that `today` needs, whatever the case.

        Deciding case by case would keep just the cases that had nothing to test.
        """
        for name, key in today.relations.items():
            if name not in self.relations:
                raise Unrecorded(f"recorded without the relation {name}")
            if self.relations[name] != key:
                raise Unrecorded(f"recorded with {name} on {self.relations[name]!r}, not {key!r}")
        if today.relations and self.follow_up != today.follow_up:
            raise Unrecorded(f'recorded with follow_up = "{self.follow_up}"')
        if self.window < today.window:
            raise Unrecorded(f"recorded with the narrower window = {self.window}")


_FROM_FILE = RequestPlan({}, "", 0)


class Recorder:
    """Puts queries to an engine, each once, and keeps the replies."""

    def __init__(self, engine: Engine, keys: Collection[str]) -> None:
        self._engine = engine
        self._keys = keys
        self.replies: list[Reply] = []

    def reply(self, query: Query, limit: int, again: bool = False) -> Reply:
        for reply in self.replies:
            if (reply.query, reply.limit, reply.again) == (query, limit, again):
                return reply
        given = self._engine(query, limit)
        # Scores and abstracts would make the record large, and different on every run.
        hits = [hit_of(hit, self._keys) for hit in given.hits[:limit]]
        self.replies.append(replace(given, hits=hits, again=again))
        return self.replies[-1]


class Transcript(Struct, frozen=True):
    id: str
    plan: RequestPlan
    item: Hit | None
    """The catalogue's record that this case looked for."""
    replies: list[Reply]

    @property
    def source(self) -> Query:
        return self.replies[0].query

    @property
    def is_from_file(self) -> bool:
        """Whether it is a run file's ranking, for which no engine was asked anything."""
        return self.plan == _FROM_FILE

    def ranking(self) -> Reply:
        """The deepest answer to the source query, with each record at its first place only."""
        answers = (r for r in self.replies if r.query == self.source and not (r.again or r.error))
        deepest = max(answers, key=lambda reply: reply.limit, default=self.replies[0])
        return replace(deepest, hits=list({hit["id"]: hit for hit in deepest.hits}.values()))

    def reply(self, query: Query, limit: int, again: bool = False) -> Reply:
        """The recorded reply that fits best.

        Repeats and deeper looks only explain a violation. One that a narrower window has made
        is explained from what there is.
        """
        known = sorted((r for r in self.replies if r.query == query), key=lambda r: r.limit)
        if not known:
            raise Unrecorded(f"recorded without a reply to: {query}")
        alike = [reply for reply in known if reply.again == again] or known
        best = next((reply for reply in alike if reply.limit >= limit), alike[-1])
        return replace(best, hits=best.hits[:limit], limit=min(limit, best.limit))


class _Exchange(Struct, omit_defaults=True, kw_only=True):
    text: str = ""
    fields: dict[str, str] = {}
    filters: dict[str, Value] = {}
    limit: int
    again: bool = False
    request: str = ""
    error: str = ""
    unsent: str = ""
    hits: list[str | dict[str, Any]] = []
    """A bare id stands for a record given earlier on the line, or one beyond the window."""


class _TranscriptLine(Struct, omit_defaults=True, kw_only=True):
    id: str
    plan: RequestPlan
    item: Hit | None = None
    replies: Annotated[list[_Exchange], Meta(min_length=1)]


class _RankedIds(Struct, forbid_unknown_fields=True):
    limit: int
    text: str = ""
    hits: list[str] = []


class _RankingLine(Struct, forbid_unknown_fields=True):
    id: str
    plan: RequestPlan
    replies: tuple[_RankedIds]


_decode = msgspec.json.Decoder(_TranscriptLine).decode
_decode_ranking = msgspec.json.Decoder(_RankingLine).decode


def opens(text: str) -> bool:
    """Whether the text starts as `write` starts it."""
    return bool(_OPENING.match(text))


def write(transcript: Transcript) -> str:
    replies = list(_exchanges(transcript.replies, transcript.plan.window))
    line = _TranscriptLine(
        id=transcript.id, plan=transcript.plan, item=transcript.item, replies=replies
    )
    return msgspec.json.encode(line).decode() + "\n"


def of_ranking(query: str, ids: Sequence[str]) -> str:
    """A run file's hits for the query with that id, as `write` has them."""
    reply = _Exchange(text=query, limit=len(ids), hits=list(ids))
    line = _TranscriptLine(id=query, plan=_FROM_FILE, replies=[reply])
    return msgspec.json.encode(line).decode() + "\n"


def ranking_in(output: str) -> list[str] | None:
    """The ids in what `of_ranking` wrote, with no object for each hit. None for other outputs."""
    try:
        line = _decode_ranking(output)
    except (ValueError, RecursionError):
        return None
    return list(dict.fromkeys(line.replies[0].hits)) if line.plan == _FROM_FILE else None


def _exchanges(replies: Iterable[Reply], window: int) -> Iterator[_Exchange]:
    seen: dict[str, Hit] = {}
    for number, reply in enumerate(replies):
        hits: list[str | Hit] = []
        for place, hit in enumerate(reply.hits):
            is_in_window = place < window and (reply.limit <= window or number == 0)
            if not is_in_window or seen.get(hit["id"]) == hit:
                hits.append(hit["id"])
            else:
                hits.append(hit)
                seen[hit["id"]] = hit
        yield _Exchange(
            **msgspec.structs.asdict(reply.query),
            limit=reply.limit,
            again=reply.again,
            request=reply.request,
            error=reply.error,
            unsent=reply.unsent,
            hits=hits,
        )


def read(output: str) -> Transcript:
    seen: dict[str, Hit] = {}

    def whole(hit: str | Hit) -> Hit:
        if isinstance(hit, str):
            return seen.get(hit) or {"id": hit}
        seen[hit["id"]] = hit
        return hit

    try:
        line = _decode(output)
        replies = [
            Reply(
                Query(e.text, e.fields, e.filters),
                e.limit,
                list(map(whole, e.hits)),
                e.error,
                e.unsent,
                e.request,
                e.again,
            )
            for e in line.replies
        ]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"not a record of a search: {error}", "Run the suite again.") from None
    return Transcript(line.id, line.plan, line.item, replies)
