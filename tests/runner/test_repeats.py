"""Each of several runs knows its number, is kept, and can be resumed."""

import json
import shutil
import socket

import pytest

from goldsuite.store.versions import Store

BOT = """
import json, os, sys

def predict(texts):
    run = os.environ["GOLDSUITE_RUN"]
    if os.path.exists(f"broken-{run}"):
        raise ValueError
    model = open("model").read() if os.path.exists("model") else ""
    return [{"text": text, "intent": run + model} for text in texts]

if __name__ == "__main__":
    for answer in predict(sys.stdin.read().splitlines()):
        print(json.dumps(answer))
"""
SERVER = """
import http.server, json, os, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"]))
        run = os.environ["GOLDSUITE_RUN"]
        self.send_response(503 if b"bye" in text and os.path.exists(f"busy-{run}") else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"intent": run}).encode())

http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""
BUILD = 'build = ["sh", "-c", "printf /$GOLDSUITE_RUN | tee -a builds > model"]\n'
FUNCTION = 'python = "bot:predict"\n'


def bot_project(folder, system, suites=("main",)):
    folder.write("bot.py", BOT)
    folder.write("golden.jsonl", '{"text": "hi", "intent": "0"}\n{"text": "bye", "intent": "0"}\n')
    table = '[suites.{}]\ntask = "nlu"\nsystem = "bot"\ngolden = "golden.jsonl"\n'
    folder.write("goldsuite.toml", f"[systems.bot]\n{system}" + "".join(map(table.format, suites)))
    return folder


def server(folder):
    folder.write("server.py", SERVER)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    return f'url = "{url}"\nstart = ["python", "server.py", "{port}"]\nretries = 0\n'


def intents(folder, suite="main"):
    """What each run of v1 said to the last case."""
    runs = Store(folder.root).version("v1").runs(suite)
    return [json.loads(list(run)[-1].output)["intent"] for run in runs]


@pytest.mark.parametrize("system", [FUNCTION, 'command = ["python", "bot.py"]\n', server])
def test_every_kind_of_system_is_told_the_number_of_the_run(folder, system):
    bot_project(folder, system(folder) if callable(system) else system)
    folder.run("run", "--as", "v1", "--repeat", "2", "--jobs", "2")
    assert intents(folder) == ["0", "1"]


def test_a_plain_run_is_number_0_whatever_the_shell_says(folder):
    bot_project(folder, FUNCTION + BUILD).run("run", "--as", "v1", env={"GOLDSUITE_RUN": "7"})
    assert intents(folder) == ["0/0"]


def test_one_build_serves_all_runs(folder):
    bot_project(folder, FUNCTION + BUILD).run("run", "--as", "v1", "--repeat", "2")
    assert (intents(folder), folder.read("builds")) == (["0/0", "1/0"], "/0")


def test_suites_share_each_rebuild_and_a_resume_repeats_none_that_is_done(folder):
    bot_project(folder, f"{FUNCTION}{BUILD}rebuild = true\n", ("main", "more"))
    folder.write("broken-2", "")
    assert "in run 2" in folder.run("run", "--as", "v1", "--repeat", "3", code=3).err
    (folder / "broken-2").unlink()
    folder.run("run", "--as", "v1", "--repeat", "3", "--resume")
    assert intents(folder) == intents(folder, "more") == ["0/0", "1/1", "2/2"]
    assert folder.read("builds") == "/0/1/2/2"


def test_a_case_not_run_in_a_later_run_leaves_the_version_incomplete(folder):
    bot_project(folder, server(folder))
    folder.write("busy-1", "")
    folder.run("run", "--as", "v1", "--repeat", "2", code=3)
    folder.run("gate", "v1", "--baseline", "v1", code=3)
    (folder / "busy-1").unlink()
    shutil.rmtree(folder / ".goldsuite")
    assert "--repeat has changed" in folder.run("run", "--as", "v1", "--resume", code=2).err
    folder.run("run", "--as", "v1", "--repeat", "2", "--resume")
    assert intents(folder) == ["0", "1"]


def test_the_gate_repeats_only_when_asked(folder):
    bot_project(folder, FUNCTION).run("run", "--as", "v1", "--repeat", "2")
    latest = Store(folder.root).version("latest")
    folder.run("gate", "--baseline", "v1")
    assert len(latest.runs("main")) == 1
    folder.run("gate", "--baseline", "v1", "--repeat", "2")
    assert len(latest.runs("main")) == 2
