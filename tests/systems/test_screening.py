"""A secret in any system's answer is recorded as stars, and such an answer enters no golden."""

import json
import sys
from xml.sax.saxutils import escape

import pytest

from tests.support.goldens import lines
from tests.support.http import serving

KEY = 'sk-4f9&x/Q"7'
ENV = {"SHOP_API_KEY_PROD": KEY}
TOOL = """
    import os, sys

    def said(text):
        key = os.environ["SHOP_API_KEY_PROD"]
        return {"leak": f"sent {key}", "stars": "sent " + "*" * len(key)}.get(text, text)

    def answer(texts):
        return list(map(said, texts))

    if __name__ == "__main__":
        for line in sys.stdin:
            print(said(line.strip()), flush=True)
"""
COMMAND = f'command = [{json.dumps(sys.executable)}, "tool.py"]'
SNAPSHOT = 'mode = "snapshot"\ncorpus = "corpus.txt"\n'


def project(folder, system, task="text", golden="golden.snap", settings=SNAPSHOT):
    folder.write("tool.py", TOOL)
    folder.write("corpus.txt", "plain\nleak\nstars\n")
    suite = f'[suites.main]\ntask = "{task}"\nsystem = "own"\ngolden = "{golden}"\n{settings}'
    folder.write("goldsuite.toml", f"[systems.own]\n{system}\n{suite}")
    return folder


def leaks(folder):
    return [str(path) for path, content in folder.snapshot().items() if b"4f9" in content]


@pytest.mark.parametrize("system", [COMMAND, 'python = "tool:answer"'], ids=["command", "python"])
def test_accept_takes_an_answers_own_stars_but_not_those_for_a_secret(folder, system):
    project(folder, system).run("run", "--as", "v1", "--output", "r.html", env=ENV)
    assert leaks(folder) == []
    assert folder.read("reports/v1/main.snap").count("| sent " + "*" * len(KEY)) == 2
    assert "holds a secret" in folder.run("accept", "--version", "v1", "--case", "leak", code=2).err
    assert "holds a secret" in folder.run("accept").err
    golden = folder.read("golden.snap")
    assert "> stars\n| sent ***" in golden and "leak" not in golden
    folder.run("accept", code=2)


def test_a_revisions_answers_are_starred_too(folder):
    project(folder, COMMAND).git("init", "--initial-branch", "main")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    ran = folder.run("accept", "--version", "main", "--case", "leak", env=ENV, code=2)
    assert "holds a secret" in ran.err
    assert [path for path in leaks(folder) if not path.startswith(".git/")] == []


def test_a_secret_that_the_case_holds_is_its_own_text(folder):
    project(folder, COMMAND).write("corpus.txt", f"say {KEY}\n")
    folder.run("run", env=ENV)
    folder.run("accept")
    assert folder.read("golden.snap") == f"> say {KEY}\n| say {KEY}\n"


def test_add_refuses_a_starred_answer(folder):
    project(folder, COMMAND, settings="").write("golden.snap", "> plain\n| plain\n")
    assert "holds a secret" in folder.run("add", "main", "leak", "--yes", env=ENV, code=2).err
    folder.run("add", "main", "stars", "--yes", env=ENV)
    assert "leak" not in folder.read("golden.snap")


def test_promote_refuses_an_answer_that_is_right_only_by_its_stars(folder):
    kept = '[suites.kept]\ntask = "text"\nmode = "regression"\nsystem = "own"\ngolden = "kept.snap"'
    project(folder, COMMAND, settings=kept)
    folder.write("golden.snap", f"> leak\n| sent {'*' * len(KEY)}\n")
    folder.run("run", "main", env=ENV)
    assert "holds a secret" in folder.run("promote", "main", "kept", code=2).err


def test_a_server_that_repeats_a_key_of_the_environment(folder):
    def respond(asked):
        return {"intent": KEY if asked.body["text"] == "leak" else "fine"}

    with serving(respond) as server:
        project(folder, f'url = "{server.url}"', "nlu", "golden.jsonl").run("run", env=ENV)
    assert leaks(folder) == []
    assert "holds a secret" in folder.run("accept", "--case", "leak", code=2).err


def test_a_models_cached_answer_stays_marked(folder):
    call = {"function": {"name": "find", "arguments": json.dumps({"key": KEY})}}
    reply = {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}
    folder.write("golden.jsonl", lines({"id": "1", "text": "Find it", "calls": []}))
    folder.write("tools.json", json.dumps([{"name": "find", "parameters": {"type": "object"}}]))
    with serving(lambda _: reply) as server:
        system = f'chat = "{server.url}/v1"\nmodel = "m"\ncache = true'
        project(folder, system, "calls", "golden.jsonl", 'tools = "tools.json"')
        for _ in range(2):
            folder.run("run", env=ENV)
            assert "holds a secret" in folder.run("accept", "--case", "1", code=2).err
        assert len(server.asked) == 1
    assert leaks(folder) == []


def test_a_recorded_file_of_xml_stays_well_formed(folder):
    tree = (
        '<text><body><S ID="1"><W DOM="_root" FEAT="S" ID="1" LEMMA="{}">owl</W></S></body></text>'
    )
    project(folder, COMMAND, "parse", "golden.tgt", "").write("golden.tgt", tree.format("owl"))
    given = folder.write("out.tgt", tree.format(escape(KEY, {'"': "&quot;"})))
    ran = folder.run("run", "--from", given, "--format", "json", env=ENV)
    assert leaks(folder) == ["out.tgt"]
    assert "no-output" not in ran.suite["kinds"] and "****" in ran.out
