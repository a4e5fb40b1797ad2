"""A Python function as a search engine."""

from collections.abc import Callable
from typing import Any

from goldsuite.model.system import CallFailed
from goldsuite.model.text import one_line
from goldsuite.tasks.search.outages import is_outage
from goldsuite.tasks.search.queries import Engine, Malformed, Query, Reply, Unavailable

_ATTEMPTS = 3
_EXCERPT = 300


def as_engine(function: Callable[..., Any]) -> Engine:
    """An exception is the engine's refusal of the query, unless it is one that may pass."""

    def search(query: Query, limit: int) -> Reply:
        for _ in range(_ATTEMPTS):
            try:
                hits = function(
                    query.text, fields=dict(query.fields), filters=dict(query.filters), limit=limit
                )
            except CallFailed as failure:
                reason = failure.reason
                if not _may_pass(failure, query):
                    return Reply(query, limit, error=one_line(reason)[:_EXCERPT] or "an exception")
                continue
            if not isinstance(hits, list | tuple):
                raise Malformed(f"the function returned {type(hits).__name__}, not a list")
            return Reply(query, limit, list(hits))
        raise Unavailable(reason)

    return search


def _may_pass(failure: CallFailed, query: Query) -> bool:
    asked = " ".join(map(str, [query.text, *query.fields.values(), *query.filters.values()]))
    causes = failure.causes or [failure.reason]
    return not failure.raised or any(is_outage(cause, asked) for cause in causes)


def call(function: str, query: Query, limit: int) -> str:
    """The call, as Python, that puts the query to a function."""
    return f"{function}({query.text!r}, fields={query.fields}, filters={query.filters}, {limit=})"
