"""The ways in which a request comes to nothing. No reason holds a secret."""

from dataclasses import dataclass
from typing import Any


class RequestFailed(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Unreachable(RequestFailed):
    """No connection could be made, or the client has given up or been closed."""


class TimedOut(RequestFailed):
    """The reply was not whole within `timeout`."""


class BadReply(RequestFailed):
    """The reply cannot be used: too large, undecodable, or not what the settings describe."""


class Dropped(BadReply):
    """The server took the request and hung up, each time."""


class BadStatus(RequestFailed):
    """A status other than 2xx. `wait` is the delay that it asked for, in seconds."""

    def __init__(self, reason: str, status: int, wait: float | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.wait = wait


class Busy(BadStatus):
    """Still 429, 503 or 529 after the retries, or failing on other requests too."""


@dataclass(frozen=True)
class Doubts:
    """How to tell a request that a server fails on from an outage.

    A failure counts as the request's own only if the server then answers a witness, and fails on
    the request again. The witness is the latest request that was answered.
    """

    failures: tuple[type[RequestFailed], ...] = (Dropped,)
    """Those to doubt, besides the statuses that are retried."""
    first_witness: Any = None
    """A body to send while no request has been answered."""
