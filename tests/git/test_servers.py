"""A server at a revision is that revision's own."""

import json

from tests.support.http import refusing
from tests.support.repositories import commit

SERVER = """
import http.server, json, pathlib, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()
        intent = pathlib.Path(__file__).with_name("intent").read_text()
        self.wfile.write(json.dumps({"intent": intent}).encode())

http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def broken_since_the_last_commit(folder, port, script):
    start = json.dumps(["python", script, str(port)])
    settings = f'[systems.bot]\nurl = "http://127.0.0.1:{port}"\nstart = {start}\n'
    settings += '[suites.bot]\ntask = "nlu"\nsystem = "bot"\ngolden = "bot.jsonl"\n'
    golden = '{"text": "hi", "intent": "greet"}\n'
    folder.git("init", "--quiet")
    files = {"goldsuite.toml": settings, "server.py": SERVER, "bot.jsonl": golden}
    commit(folder, "Start", {**files, "intent": "greet"})
    folder.write("intent", "leave")
    return folder


def test_each_side_launches_its_own_server(folder):
    with refusing() as port:
        project = broken_since_the_last_commit(folder, port, "server.py")
        ran = project.run("gate", "--baseline", "HEAD", "--format", "json", code=1)
    assert ran.suite["broken"] == 1


def test_a_server_that_would_start_from_todays_tree_is_refused(folder):
    with refusing() as port:
        project = broken_since_the_last_commit(folder, port, str(folder / "server.py"))
        assert "today's" in project.run("gate", "--baseline", "HEAD", code=2).err
