"""Search services on loopback: stand-ins that follow a documented shape, and real programs."""

import json
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx

from tests.support.processes import eventually


@dataclass
class Asked:
    path: str
    params: dict
    body: object
    headers: dict


@contextmanager
def standing_in(answer):
    """Gives an address and the requests so far. `answer(asked)` gives a body, or (status, body)."""
    log = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, sent = (
                urlsplit(self.path),
                self.rfile.read(int(self.headers["Content-Length"] or 0)),
            )
            headers = {name.lower(): value for name, value in self.headers.items()}
            log.append(
                Asked(url.path, dict(parse_qsl(url.query)), sent and json.loads(sent), headers)
            )
            given = answer(log[-1])
            status, body = given if isinstance(given, tuple) else (200, given)
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Retry-After", "0")
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", log
        finally:
            server.shutdown()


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
