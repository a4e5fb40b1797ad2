"""The ways in which a request comes to nothing. No reason holds a secret."""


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
    """A status other than 2xx. `wait` is what `Retry-After` asked for, in seconds."""

    def __init__(self, reason: str, status: int, wait: float | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.wait = wait


class Busy(BadStatus):
    """Still 429 or 503 after the retries."""
