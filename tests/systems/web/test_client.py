"""Retries, limits and failures, against a real server."""

import gzip
import itertools
import socket
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from goldsuite.model import limits
from goldsuite.systems.web import errors
from goldsuite.systems.web.client import Client
from goldsuite.systems.web.pacing import LONGEST_PAUSE, retry_after
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.settings import WebSettings
from tests.support.http import Answer, refusing, serving

AT_ONCE = {"Retry-After": "0"}


def client(**settings):
    return closing(Client(WebSettings(**settings), Secrets(settings), frozenset({502})))


def in_turn(*answers):
    rest = iter(answers)
    return lambda _: next(rest)


def test_a_retry_waits_as_long_as_the_server_asks():
    busy = Answer(429, headers={"Retry-After": "1"})
    with serving(in_turn(busy, b"ok")) as server, client() as http:
        assert http.send("GET", server.url).text == "ok"
    assert server.asked[1].when - server.asked[0].when >= 1


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("2", 2), ("0.5", 0.5), ("-3", 0), ("86400", LONGEST_PAUSE), ("inf", LONGEST_PAUSE)],
)
def test_retry_after_is_capped(header, seconds):
    assert retry_after(header) == seconds


def test_retry_after_may_be_a_date_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=50), usegmt=True)
    assert 10 < retry_after(soon) <= 50
    assert retry_after("Thu, 01 Jan 1970 00:00:00 GMT") == 0
    assert [retry_after(header) for header in ("", "soon", "nan")] == [None] * 3


@pytest.mark.parametrize(
    ("status", "error", "tries"),
    [
        (429, errors.Busy, 3),
        (503, errors.Busy, 3),
        (502, errors.BadStatus, 3),
        (500, errors.BadStatus, 1),
        (404, errors.BadStatus, 1),
    ],
)
def test_retries_are_bounded_and_only_for_what_may_pass(status, error, tries):
    with serving(lambda _: Answer(status, b"sorry", AT_ONCE)) as server, client(retries=2) as http:
        with pytest.raises(error, match=f"answered {status}: sorry") as raised:
            http.send("GET", server.url)
        assert (type(raised.value), len(server.asked)) == (error, tries)


def test_a_dropped_connection_is_tried_again():
    with serving(in_turn(Answer(None), b"ok", Answer(None))) as server:
        with client() as http:
            assert http.send("GET", server.url).content == b"ok"
        with client(retries=0) as http, pytest.raises(errors.Dropped):
            http.send("GET", server.url)


def test_a_dead_server_is_given_up_on():
    with refusing() as port, client(retries=0) as http:
        reasons = []
        for _ in range(4):
            with pytest.raises(errors.Unreachable) as raised:
                http.send("GET", f"http://127.0.0.1:{port}/")
            reasons.append(raised.value.reason.split()[0])
    assert reasons == ["cannot", "cannot", "cannot", "gave"]


def trickle():
    while True:
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize("respond", [lambda _: time.sleep(30), lambda _: trickle()])
def test_the_time_out_covers_the_whole_reply(respond):
    with serving(respond) as server, client(timeout=0.3) as http, pytest.raises(errors.TimedOut):
        http.send("GET", server.url)


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (lambda: Answer(body=itertools.repeat(b" " * limits.MEGABYTE)), "over the limit"),
        (
            lambda: Answer(
                200, gzip.compress(bytes(limits.REPLY_BYTES + 1), 1), {"Content-Encoding": "gzip"}
            ),
            "over the limit",
        ),
        (lambda: Answer(200, b"x", {"Content-Encoding": "gzip, gzip"}), "compressed"),
        (lambda: Answer(200, b"not gzip", {"Content-Encoding": "gzip"}), "damaged"),
    ],
)
def test_a_reply_that_is_too_large_or_damaged_is_refused(answer, says):
    with serving(lambda _: answer()) as server, client() as http:
        with pytest.raises(errors.BadReply, match=says):
            http.send("GET", server.url)
        assert len(server.asked) == 1


def test_the_rate_holds_across_threads():
    with serving(lambda _: b"") as server, client(rate=20) as http:
        started = time.monotonic()
        threads = [threading.Thread(target=http.send, args=["GET", server.url]) for _ in range(6)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert server.asked[5].when - started >= 5 / 20


def test_a_redirect_is_followed_on_the_same_server_only():
    def respond(asked):
        places = {"/old": "/new", "/away": other.url}
        return Answer(307, b"", {"Location": places[asked.path]}) if asked.path in places else b"ok"

    with serving(lambda _: b"") as other, serving(respond) as server, client() as http:
        assert http.send("POST", f"{server.url}/old", json={"a": 1}).content == b"ok"
        assert server.asked[1].body == {"a": 1}
        with pytest.raises(errors.BadStatus, match=f"redirects to {other.url}"):
            http.send("GET", f"{server.url}/away")
    assert other.asked == []


def test_a_proxy_in_the_environment_is_not_used_for_this_machine(monkeypatch):
    with serving(lambda _: b"proxy") as proxy, serving(lambda _: b"direct") as server:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        with client() as http:
            assert http.send("GET", server.url).content == b"direct"


def test_the_time_out_covers_headers_that_trickle_in():
    def drip(listener):
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nSlow: ")
            for piece in itertools.islice(trickle(), 250):
                connection.sendall(piece)

    with socket.create_server(("127.0.0.1", 0)) as listener, client(timeout=0.5) as http:
        server = threading.Thread(target=drip, args=[listener], daemon=True)
        server.start()
        with pytest.raises(errors.TimedOut):
            http.send("GET", f"http://127.0.0.1:{listener.getsockname()[1]}")
        assert server.is_alive()


def test_an_error_that_never_passes_is_no_longer_retried():
    with serving(lambda _: Answer(502, b"", AT_ONCE)) as server, client(retries=1) as http:
        for _ in range(13):
            with pytest.raises(errors.BadStatus):
                http.send("GET", server.url)
    assert len(server.asked) == 10 * 2 + 3
