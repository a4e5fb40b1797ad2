"""A real HTTP server on loopback that answers as a test tells it to."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Asked:
    method: str
    path: str
    headers: Any
    body: Any
    when: float = field(default_factory=time.monotonic)


@dataclass
class Answer:
    """`body` is bytes, JSON, or an iterator of bytes. With no status, the server hangs up."""

    status: int | None = 200
    body: Any = b""
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.command, self.path, self.headers, content and json.loads(content))
        self.server.asked.append(asked)
        answer = self.server.respond(asked)
        answer = answer if isinstance(answer, Answer) else Answer(body=answer)
        if answer.status is None:
            return
        body = answer.body
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        with suppress(OSError):
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [body] if isinstance(body, bytes) else body:
                self.wfile.write(piece)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving(respond):
    """Gives the server, with its `url` and the requests that it was `asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.asked = respond, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def refusing():
    """A port that is held, so that nobody else has it, and that accepts no connection."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
