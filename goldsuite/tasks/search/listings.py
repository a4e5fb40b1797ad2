"""A case's queries and their hits, as reports draw them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from goldsuite.model.views import Listing, ListingEntry, Listings
from goldsuite.tasks.search import function, relevance
from goldsuite.tasks.search.options import SearchOptions
from goldsuite.tasks.search.queries import Hit, Reply, values
from goldsuite.tasks.search.trial import Violation

KINDS = {
    "absent": "The follow-up query does not find the record, however deep one looks.",
    "below-window": "It finds the record, but past the window: the hits that count as found.",
    "outranked": "Another record with the same title is in the window instead.",
    "unstable": "The query gives another answer when it is repeated or reordered.",
    "filter-leak": "A hit does not satisfy the query's filter.",
    "query-rejected": "The engine answers the follow-up query with an error.",
}
"""The kinds of violation, and what each means."""
_RANKING = "ranking"


def text(hit: Hit, key: str) -> str:
    return "; ".join(map(str, values(hit, key)))


def of_replies(replies: Sequence[Reply], options: SearchOptions) -> Listings:
    """Every query, for a case that has no violation to point at."""
    roles = ["source", *["follow-up"] * (len(replies) - 1)]
    return Listings([_listing(*pair, options) for pair in zip(roles, replies, strict=True)])


def of_grades(query: str, grades: Mapping[str, int], given: Listing | None = None) -> Listings:
    """The best ranking that a query's judgements allow. What is not among the `given` is missed."""
    best = sorted((id for id in grades if grades[id] > 0), key=lambda id: -grades[id])
    found = {entry.id for entry in given.entries} if given else set(best)
    entries = [
        ListingEntry(
            id, f"grade {grades[id]}", (relevance.KIND,) * (id not in found), id, grades[id]
        )
        for id in best[: relevance.CUT]
    ]
    more = len(best) - len(entries)
    return Listings([Listing(query, entries, f"and {more:,} more" if more else "", _RANKING)])


def of_ranking(reply: Reply, judged: relevance.Judged | None, options: SearchOptions) -> Listing:
    """The first hits, each with its grade."""
    grades = judged.grades_for(reply.ids) if judged else {}
    entries = []
    for hit in reply.hits[: max(options.window, relevance.CUT)]:
        id = hit["id"]
        grade = f"grade {grades[id]}" if id in grades else "unjudged"
        title = text(hit, options.key("title"))
        detail = f"{id}, {grade}" if title else grade
        entries.append(ListingEntry(title or id, detail, id=id, grade=grades.get(id)))
    return Listing("hits", entries, reply.request, _RANKING)


def of_violations(
    violations: Mapping[str, Violation], demands: Mapping[str, str], options: SearchOptions
) -> Listings:
    """Both queries of each violation. Those that several share are shown once."""
    sources: list[Listing] = []
    follow_ups: list[Listing] = []
    for name, found in violations.items():
        if found.source.query != found.follow_up.query:
            missed = [
                (other.missed["id"], other.kind)
                for other in violations.values()
                if other.missed and other.source.query == found.source.query
            ]
            sources.append(_listing("source", found.source, options, missed))
        if found.repeat:
            follow_ups.append(_listing("repeated", found.repeat, options))
        follow_up = _follow_up(name, found, options)
        remark = follow_up.remark or found.kind
        follow_ups.append(replace(follow_up, name=name, demand=demands[name], remark=remark))
    listed = sources + follow_ups
    return Listings([one for i, one in enumerate(listed) if one not in listed[:i]])


def _follow_up(name: str, found: Violation, options: SearchOptions) -> Listing:
    reply = found.follow_up
    record = found.record
    if reply.error or record is None:
        return _listing(name, reply, options, remark=reply.error)
    if not found.missed:
        return _listing(name, reply, options, [(record["id"], found.kind)])
    place = f"at rank {found.rank}" if found.rank else "not found"
    return _listing(name, reply, options, remark=f"{record['id']} is {place}")


def _listing(
    role: str,
    reply: Reply,
    options: SearchOptions,
    marks: Sequence[tuple[str, str]] = (),
    remark: str = "",
) -> Listing:
    """`marks` holds pairs of a record's id and a kind."""
    entries = [
        _entry(hit, options, tuple(dict.fromkeys(kind for id, kind in marks if id == hit["id"])))
        for hit in reply.hits
    ]
    note = reply.unsent or reply.request or function.call("search", reply.query, reply.limit)
    key = f"{reply.query}" + " again" * reply.again
    return Listing(f"{role}: {reply.query}", entries, note, key, remark)


def _entry(hit: Hit, options: SearchOptions, marks: tuple[str, ...]) -> ListingEntry:
    venue = text(hit, options.key("venue"))
    detail = ", ".join(filter(None, (hit["id"], venue)))
    return ListingEntry(text(hit, options.key("title")), detail, marks, hit["id"])
