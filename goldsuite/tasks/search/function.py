"""A Python function as a search engine."""

import re
from collections.abc import Callable
from typing import Any

from goldsuite.model.system import CallFailed
from goldsuite.model.text import one_line
from goldsuite.tasks.search.queries import Engine, Malformed, Query, Reply, Unavailable

_ATTEMPTS = 3
_EXCERPT = 300
# A function that wraps a service passes on its client's errors, which say nothing of the query.
_CLASS = r"Timeout|TimedOut|Connect|URLError|RemoteDisconnected|RemoteProtocol|RateLimit"
_STATUS = r"(?:429|5\d\d)\b"
_PASSING = re.compile(
    rf"^[\w.]*(?:{_CLASS})\w*(?::|$)"
    rf"|^[\w.]*(?:HTTP|Status)\w*: \D*{_STATUS}|^[\w.]+: {_STATUS}|\btimed out\b"
    rf"|(?i:\b(?:HTTP(?: Error)?|status(?:[ _]code)?)[ :=]+{_STATUS})"
    rf"|\b{_STATUS}:? (?:Too Many|Server Error|Internal Server|Bad Gateway|Service Unav|Gateway)",
    re.MULTILINE,
)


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
                if failure.raised and not _PASSING.search(reason):
                    return Reply(query, limit, error=one_line(reason)[:_EXCERPT] or "an exception")
                continue
            if not isinstance(hits, list | tuple):
                raise Malformed(f"the function returned {type(hits).__name__}, not a list")
            return Reply(query, limit, list(hits))
        raise Unavailable(reason)

    return search


def call(function: str, query: Query, limit: int) -> str:
    """The call, as Python, that puts the query to a function."""
    return f"{function}({query.text!r}, fields={query.fields}, filters={query.filters}, {limit=})"
