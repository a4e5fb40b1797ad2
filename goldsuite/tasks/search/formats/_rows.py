"""Rows of a query, a record and a number, in a table or in JSON: judgements, or hits."""

import re
from collections.abc import Iterable, Mapping, Sequence

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line

Row = Mapping[str, str]
"""What stands under each role of `_NAMES`."""

WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:\.0*)?")
NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
SAMPLE = 200
"""How many rows show what a file holds."""

_NAMES = {
    "id": ("queryid", "qid", "topic", "topicid"),
    "query": ("query", "querytext"),
    "record": (
        *("record", "recordid", "doc", "docid", "docno", "documentid", "corpusid"),
        *("productid", "itemid", "document", "pid", "passageid"),
    ),
    "grade": ("grade", "rating", "relevance", "rel", "judgement", "judgment"),
    "score": ("score",),
    "label": ("label",),
    "rank": ("rank",),
}
GRADES = ("grade", "score", "label")
"""The roles that may give a judgement's grade, the likeliest first."""


def roles(names: Iterable[str]) -> dict[str, int]:
    """The place of each role among columns or keys. Empty unless they name a judgement or a hit."""
    folded = [re.sub(r"[ _-]", "", name.lower()) for name in names]
    places = {}
    for role, known in _NAMES.items():
        if name := next((name for name in known if name in folded), None):
            places[role] = folded.index(name)
    is_whole = places.keys() & {"id", "query"} and places.keys() & {*GRADES, "rank"}
    return places if is_whole and "record" in places else {}


def named(row: Row, line: int, cure: str) -> tuple[str, str, str]:
    """A row's query, its record, and the query's words if it has them."""
    text = composed(one_line(row["query"])) if "query" in row else ""
    query = row.get("id", text)
    if not (query and row["record"]):
        raise InputError(f"the row has no {'record' if query else 'query'}", cure, line=line)
    return query, row["record"], text


def are_hits(rows: Sequence[Row]) -> bool:
    """Whether they cannot be judgements: they have ranks alone, or scores that are fractions."""
    if not rows or rows[0].keys() & {"grade", "label"}:
        return False
    scores = [row["score"] for row in rows if "score" in row]
    fractions = sum(bool(NUMBER.fullmatch(s)) and not WHOLE_NUMBER.fullmatch(s) for s in scores)
    return not scores or 2 * fractions >= len(scores)
