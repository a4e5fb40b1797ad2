"""Sending requests: time-outs, retries, limits, and giving up on a server that is gone."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line, printable
from goldsuite.systems.web.errors import (
    BadReply,
    BadStatus,
    Busy,
    Doubts,
    Dropped,
    RequestFailed,
    TimedOut,
    Unreachable,
)
from goldsuite.systems.web.pacing import LONGEST_PAUSE, Pace, delay_asked
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.settings import WebSettings

T = TypeVar("T")

_REDIRECTS = 5
_EXCERPT = 200
_BUSY = (429, 503, 529)
# How many requests in a row may end so before the server counts as gone.
_PATIENCE = {Unreachable: 3, Busy: 10, TimedOut: 10}
# After so many requests in a row that retries did not mend, an error is no passing one.
_FRUITLESS = 10
# A server that asks for a longer pause than this has run out of quota, and is not waited for.
_QUOTA_PAUSE = 600
_YEAR = timedelta(days=365).total_seconds()
# A proxy in the environment cannot reach this machine's own servers.
_DIRECT = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))


@dataclass(frozen=True)
class HttpReply:
    content: bytes
    seconds: float
    """The time that the successful attempt took."""
    charset: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        try:
            return self.content.decode(self.charset or "utf-8").lstrip("\ufeff")
        except (ValueError, LookupError):
            raise BadReply(f"the reply is not {self.charset or 'UTF-8'} text") from None


class Client:
    """Any number of threads may share one."""

    def __init__(
        self, settings: WebSettings, secrets: Secrets, retried: frozenset[int] = frozenset()
    ) -> None:
        self.status_of: Callable[[int, bytes], int] = lambda status, content: status
        """The status that a reply amounts to, for a service whose own may mislead."""
        self._settings = settings
        self._secrets = secrets
        self._retried = retried
        self._closed = threading.Event()
        self.pace = Pace(settings.rate)
        self._fruitless = 0
        self._misses = 0
        self._gone = ""
        self._witness: httpx.Request | None = None
        self._http = httpx.Client(
            headers={"User-Agent": "goldsuite", "Accept-Encoding": "gzip"},
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            timeout=settings.timeout,
            mounts=_DIRECT,
        )

    def send(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, Any] | None = None,
        json: Any = None,
        headers: Mapping[str, str] | None = None,
        doubts: Doubts | None = None,
    ) -> HttpReply:
        """A 2xx reply, or else `RequestFailed`. The settings' headers go with every request.

        The arguments are sent as they are: fill templates with `Secrets.fill` first. `params`
        add to the address's own query.
        """
        request = self._request(method, url, params, json, headers)
        if doubts and doubts.first_witness and self._witness is None:
            self._witness = self._request(method, url, params, doubts.first_witness, headers)
        try:
            reply = self._persist(request, doubts)
        except RequestFailed as failure:
            self._count(failure)
            raise
        self._misses = 0
        self._fruitless = 0
        self._witness = request
        return reply

    def _persist(self, request: httpx.Request, doubts: Doubts | None) -> HttpReply:
        retrying = Retrying(
            retry=retry_if_exception(self._worth_retrying),
            stop=stop_after_attempt(self._settings.retries + 1),
            wait=_backoff,
            sleep=self.pace.pause,
            reraise=True,
        )
        try:
            return retrying(self._attempt, request)
        except RequestFailed as failure:
            if not (doubts and self._witness and self._may_be_outage(failure, doubts)):
                raise
            try:
                self._attempt(self._witness)
            except RequestFailed as other:
                if isinstance(other, Busy | Unreachable) or self._may_be_outage(other, doubts):
                    raise Busy(f"{failure.reason}; it fails on other requests too", 503) from None
        return self._attempt(request)

    def _may_be_outage(self, failure: RequestFailed, doubts: Doubts) -> bool:
        if isinstance(failure, BadStatus):
            return failure.status in self._retried and not isinstance(failure, Busy)
        return isinstance(failure, doubts.failures)

    def status(self, url: str, seconds: float) -> int | None:
        """One GET's status: None if nothing listens there, 0 if something does but is silent."""
        request = self._request("GET", url, None, None, None)
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()
        try:
            response = _within(seconds, request, lambda: self._http.send(request, stream=True))
        except (httpx.ConnectError, httpx.ConnectTimeout, RuntimeError):
            return None
        except httpx.HTTPError:
            return 0
        response.close()
        return response.status_code

    def excerpt(self, content: bytes) -> str:
        """The start of a reply, fit to quote in a reason."""
        text = one_line(self._secrets.redact(content[: 1 << 16].decode(errors="replace")))
        return printable(text[:_EXCERPT]) + ("..." if len(text) > _EXCERPT else "")

    def close(self) -> None:
        self.give_up("the run was stopped")
        self._http.close()

    def give_up(self, reason: str) -> None:
        """Send nothing more: every further request is `Unreachable`, for this reason."""
        self._gone = self._gone or reason
        self._closed.set()
        self.pace.stop()

    def _request(
        self,
        method: str,
        url: str,
        params: Mapping[str, Any] | None,
        json: Any,
        headers: Mapping[str, str] | None,
    ) -> httpx.Request:
        self._secrets.learn_url(url)
        given = {**(headers or {}), **self._secrets.fill(self._settings.headers)}
        sent = {name.lower(): value.strip() for name, value in given.items()}
        for name, value in sent.items():
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"the header {name} is not one line of ASCII", "Correct it.")
        try:
            address = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
            if address.scheme not in ("http", "https") or not address.host:
                raise InputError(
                    f"{self._secrets.redact(url)} is not an HTTP address",
                    "Write it in full, as in http://localhost:5005.",
                )
            return self._http.build_request(method, address, json=json, headers=sent)
        except (httpx.InvalidURL, ValueError) as error:
            reason = self._secrets.redact(f"no request to {url[:2000]} can be made: {error}")
            raise Unreachable(reason) from None

    def _worth_retrying(self, error: BaseException) -> bool:
        if isinstance(error, BadStatus):
            may_pass = error.status in self._retried and self._fruitless < _FRUITLESS
            return may_pass or isinstance(error, Busy)
        return isinstance(error, Unreachable | Dropped) and not self._closed.is_set()

    def _count(self, failure: RequestFailed) -> None:
        patience = _PATIENCE.get(type(failure))
        self._misses = self._misses + 1 if patience else 0
        if isinstance(failure, BadStatus) and failure.status in self._retried:
            self._fruitless += 1
        if patience and self._misses >= patience:
            self.give_up(f"gave up after {self._misses} requests in a row: {failure.reason}")

    def _attempt(self, request: httpx.Request) -> HttpReply:
        seconds = 0.0
        for _ in range(_REDIRECTS + 1):
            with self.pace.turn():
                if self._closed.is_set():
                    raise Unreachable(self._gone)
                started = time.monotonic()
                response, content = self._exchange(request, self._settings.timeout - seconds)
                seconds += time.monotonic() - started
            # Another host is not followed to: it would get the secrets.
            following = response.next_request
            if following is None or not _same_server(request.url, following.url):
                break
            request = following
        status = self.status_of(response.status_code, content)
        if not httpx.codes.is_success(status):
            raise self._refusal(response, content, status)
        return HttpReply(content, seconds, response.charset_encoding, response.headers)

    def _exchange(self, request: httpx.Request, seconds: float) -> tuple[httpx.Response, bytes]:
        url = request.url
        deadline = time.monotonic() + seconds

        def exchange() -> tuple[httpx.Response, bytes]:
            with closing(self._http.send(request, stream=True)) as response:
                return response, _content(response, deadline)

        try:
            return _within(seconds, request, exchange)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            place = f"{url.scheme}://{url.netloc.decode()}"
            raise Unreachable(self._secrets.redact(f"cannot reach {place}: {error}")) from None
        except httpx.TimeoutException:
            raise TimedOut(f"no reply within {self._settings.timeout:g} seconds") from None
        except (httpx.DecodingError, httpx.InvalidURL) as error:
            raise BadReply(self._secrets.redact(f"the reply is damaged: {error}")) from None
        except (httpx.HTTPError, RuntimeError, OSError) as error:
            if self._closed.is_set():
                raise Unreachable(self._gone) from None
            raise Dropped(self._secrets.redact(f"the connection broke: {error}")) from None

    def _refusal(self, response: httpx.Response, content: bytes, status: int) -> RequestFailed:
        if response.has_redirect_location:
            content = b"it redirects to " + response.headers["Location"].encode()
        reason = f"the server answered {response.status_code}"
        reason += f": {self.excerpt(content)}" if content else ""
        kind = Busy if status in _BUSY else BadStatus
        pause = delay_asked(response.headers, content[: 1 << 16].decode(errors="replace"), _YEAR)
        if kind is Busy and pause and pause > _QUOTA_PAUSE:
            self.give_up(f"{_reset(pause)}; {reason}")
            return Unreachable(self._gone)
        return kind(reason, status, pause and min(pause, LONGEST_PAUSE))


def _reset(seconds: float) -> str:
    moment = datetime.now(UTC) + timedelta(seconds=seconds)
    return f"the quota resets at {moment:%Y-%m-%d %H:%M} UTC, in {seconds / 3600:.1f} hours"


def _within(seconds: float, request: httpx.Request, send: Callable[[], T]) -> T:
    """What `send` gives in time. httpx limits each read alone, so headers could trickle forever."""
    events: list[str] = []
    request.extensions["trace"] = lambda event, _: events.append(event)
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(send())
        except BaseException as error:
            result.set_exception(error)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(seconds)
    if result.done():
        return result.result()
    if any("send_request" in event for event in events):
        raise httpx.ReadTimeout("timed out")
    raise httpx.ConnectTimeout("timed out")


def _backoff(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, BadStatus) and error.wait is not None:
        return error.wait
    return min(0.25 * 2.0 ** (state.attempt_number - 1), 10)


def _same_server(old: httpx.URL, new: httpx.URL) -> bool:
    upgraded = (old.scheme, new.scheme) == ("http", "https")
    return (old.host, old.port) == (new.host, new.port) and (upgraded or old.scheme == new.scheme)


def _content(response: httpx.Response, deadline: float) -> bytes:
    # One layer of gzip expands a piece a thousandfold at most; other codings have no such bound.
    coding = response.headers.get("Content-Encoding", "").lower()
    if "," in coding or coding in ("br", "zstd"):
        raise BadReply("the reply is compressed in a way that was not asked for")
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > limits.REPLY_BYTES:
            raise BadReply(f"the reply is over the limit of {limits.REPLY_BYTES:,} bytes")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the reply trickles in")
    return bytes(content)
