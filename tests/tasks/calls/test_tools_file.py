"""A suite's `tools` file is sent or refused, and `convert` makes one from a log."""

import json

import pytest

from tests.support.calls import WEATHER, call, lines, openai, project

CLOCK = {"type": "function", "function": {"name": "clock"}}
AGENT = """
    def answer(texts, tools):
        return [[{"name": tool["function"]["name"]} for tool in own] for own in tools]
"""


def logged(text, *tools):
    request = {"messages": [{"role": "user", "content": text}]}
    reply = openai(*(call(tool["function"]["name"]) for tool in tools))
    return {"request": request | ({"tools": tools} if tools else {}), "response": reply}


@pytest.fixture(autouse=True)
def log(folder):
    exchanges = logged("a", CLOCK), logged("b", WEATHER), logged("c", WEATHER), logged("d")
    folder.write("log.jsonl", lines(*exchanges))
    folder.write("agent.py", AGENT)


@pytest.mark.parametrize("command", ["check", "run", "gate"])
def test_a_file_that_no_case_uses_is_refused(folder, command):
    golden = [{"text": "a", "tools": [CLOCK], "calls": []}, {"text": "b", "tools": [], "calls": []}]
    project(folder, golden, 'tools = "tools.json"', 'python = "agent:answer"')
    folder.write("tools.json", json.dumps([WEATHER]))
    error = folder.run(command, code=2).err
    assert "goldsuite.toml:6: no case is offered tools.json" in error
    assert "--tools" in error


def test_a_corpus_case_with_no_golden_yet_uses_the_file(folder):
    own = {"text": "a", "tools": [CLOCK], "calls": []}
    project(folder, [own], 'tools = "tools.json"\nmode = "snapshot"\ncorpus = "corpus.jsonl"')
    folder.write("corpus.jsonl", lines(own, {"text": "b"}))
    folder.write("tools.json", json.dumps([WEATHER]))
    folder.run("check")


def test_a_converted_log_is_offered_what_it_was_and_heeds_the_file(folder):
    converted = folder.run("convert", "log.jsonl", "g.jsonl")
    assert "are in g.tools.json" in converted.out
    assert "not offered in 2 cases" in converted.err
    assert json.loads(folder.read("g.tools.json")) == [WEATHER]
    own = [json.loads(line).get("tools") for line in folder.read("g.jsonl").splitlines()]
    assert own == [[CLOCK], None, None, []]
    project(folder, "", 'tools = "g.tools.json"', 'python = "agent:answer"')
    assert folder.run("run", "--as", "v1", "--format", "json").suite["penalty"] == 0
    folder.write("g.tools.json", json.dumps([CLOCK]))
    assert "call-name" in folder.run("gate", "--baseline", "v1", code=1).out


def test_the_file_may_lie_in_a_golden_folder(folder):
    folder.run("convert", "log.jsonl", "golden/g.jsonl")
    suite = 'task = "calls"\ngolden = "golden"\ntools = "golden/g.tools.json"'
    folder.write("goldsuite.toml", f"[suites.s]\n{suite}")
    assert "4 cases" in folder.run("check").out


def test_native_records_keep_their_tools_unless_a_file_is_named(folder):
    golden = [{"text": text, "calls": [], "tools": [WEATHER]} for text in "ab"]
    folder.write("old.jsonl", lines(*golden))
    folder.run("convert", "old.jsonl", "copy.jsonl")
    assert folder.read("copy.jsonl") == folder.read("old.jsonl")
    folder.run("convert", "old.jsonl", "g.jsonl", "--tools", "tools.json")
    assert "tools" not in folder.read("g.jsonl")
    assert json.loads(folder.read("tools.json")) == [WEATHER]


def test_a_file_that_holds_the_same_tools_is_left_as_it_is(folder):
    mine = json.dumps({"tools": [WEATHER["function"]]})
    folder.write("tools.json", mine)
    folder.run("convert", "log.jsonl", "g.jsonl", "--tools", "tools.json")
    assert folder.read("tools.json") == mine


@pytest.mark.parametrize(
    ("source", "tools", "said"),
    [
        ("log.jsonl", "other.json", "exists already"),
        ("log.jsonl", "agent.py", "exists already"),
        ("log.jsonl", "sub", "exists already"),
        ("log.jsonl", "log.jsonl", "would write over"),
        ("log.jsonl", "g.jsonl", "names OUT"),
        ("bare.jsonl", "tools.json", "no record has tools"),
        ("nlu.jsonl", "tools.json", "have no tools"),
    ],
)
def test_a_refusal_writes_nothing(folder, source, tools, said):
    folder.write("other.json", json.dumps([CLOCK]))
    folder.write("sub/note.txt", "Mine")
    folder.write("bare.jsonl", lines(logged("a")))
    folder.write("nlu.jsonl", lines({"text": "Hi", "intent": "greet"}))
    before = folder.snapshot()
    assert said in folder.run("convert", source, "g.jsonl", "--tools", tools, "--force", code=2).err
    assert folder.snapshot() == before
