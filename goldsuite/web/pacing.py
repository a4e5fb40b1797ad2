"""When the next request may go: the rate limit, and pauses that the server asks for."""

import math
import threading
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

LONGEST_PAUSE = 60.0


def retry_after(header: str) -> float | None:
    """The seconds that a `Retry-After` header asks for, up to `LONGEST_PAUSE`."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            moment = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        seconds = (moment - datetime.now(UTC)).total_seconds()
    return None if math.isnan(seconds) else min(max(seconds, 0), LONGEST_PAUSE)


class Pace:
    """One for all of a client's threads, so that a 429 to one of them holds back the rest."""

    def __init__(self, rate: float | None, closed: threading.Event) -> None:
        self._gap = 1 / rate if rate else 0.0
        self._closed = closed
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self) -> None:
        while not self._closed.is_set():
            with self._lock:
                now = time.monotonic()
                if (early := self._next - now) <= 0:
                    self._next = now + self._gap
                    return
            self._closed.wait(early)

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)
