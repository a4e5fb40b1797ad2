"""Search services on loopback: stand-ins that follow a documented shape, and real programs."""

import socket
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

import httpx

from tests.support.http import Answer, serving
from tests.support.processes import eventually


@dataclass
class Search:
    path: str
    params: dict
    body: object
    headers: dict


@contextmanager
def standing_in(answer):
    """Gives an address and the searches so far. `answer` gives a body, or (status, body)."""
    log = []

    def respond(asked):
        url = urlsplit(asked.path)
        headers = {name.lower(): value for name, value in asked.headers.items()}
        log.append(Search(url.path, dict(parse_qsl(url.query)), asked.body, headers))
        given = answer(log[-1])
        return Answer(*given, {"Retry-After": "0"}) if isinstance(given, tuple) else given

    with serving(respond) as server:
        yield server.url, log


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, url, log, headers=None, **options):
    """A real server, and a client for it that raises on an error."""
    hooks = {"response": [httpx.Response.raise_for_status]}
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
        httpx.Client(
            base_url=url, headers=headers, trust_env=False, timeout=120, event_hooks=hooks
        ) as client,
    ):

        def answers():
            assert process.poll() is None, log.read_text()[-3000:]
            with suppress(httpx.HTTPError):
                return client.get("/")

        try:
            eventually(answers, 300)
            yield client
        finally:
            process.kill()
