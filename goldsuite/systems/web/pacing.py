"""When the next request may go: the rate limit, and pauses that the server asks for."""

import math
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

LONGEST_PAUSE = 60.0

_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600}
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d{1,12})?) ?(ms|mil|s|m|h)")
_DELAY = re.compile(
    rf'(?:"retryDelay":\s*"|(?:retry|try again) (?:in|after) )((?:{_AMOUNT.pattern})+)', re.I
)


def delay_asked(headers: Mapping[str, str], body: str, most: float) -> float | None:
    """The seconds that a server asks for: in a header, or else in its error, as Gemini does."""
    milliseconds = retry_after(headers.get("retry-after-ms", ""), most * 1000)
    if milliseconds is not None:
        return milliseconds / 1000
    seconds = retry_after(headers.get("retry-after", ""), most)
    if seconds is None and (said := _DELAY.search(body)):
        amounts = _AMOUNT.findall(said[1].lower())
        return min(sum(float(number) * _SECONDS[unit] for number, unit in amounts), most)
    return seconds


def retry_after(header: str, most: float = LONGEST_PAUSE) -> float | None:
    """The seconds that a `Retry-After` header asks for, up to `most`."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            moment = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        seconds = (moment - datetime.now(UTC)).total_seconds()
    return None if math.isnan(seconds) else min(max(seconds, 0), most)


class Pace:
    """One for all of a client's threads, so that a 429 to one of them holds back the rest."""

    def __init__(self, rate: float | None) -> None:
        self._gap = 1 / rate if rate else 0.0
        self._most_at_once = math.inf
        self._under_way = 0
        self._last_start = -math.inf
        self._paused_until = -math.inf
        self._stopped = False
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until a request may go, or until `stop`. The body sends it."""
        with self._changed:
            while not self._stopped:
                early = max(self._last_start + self._gap, self._paused_until) - time.monotonic()
                if early <= 0 and self._under_way < self._most_at_once:
                    break
                self._changed.wait(early if early > 0 else None)
            self._last_start = time.monotonic()
            self._under_way += 1
        try:
            yield
        finally:
            with self._changed:
                self._under_way -= 1
                self._changed.notify_all()

    def pause(self, seconds: float) -> None:
        """Let no request go for so long."""
        with self._changed:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def limit(self, rate: float, at_once: float) -> None:
        """From now on, keep to so many requests a second, and so many at a time."""
        with self._changed:
            self._gap = 1 / rate
            self._most_at_once = at_once
            self._changed.notify_all()

    def stop(self) -> None:
        """End all waiting, for good."""
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
