"""Commands and plain servers get each case's conversation and tools."""

import json

from tests.support.calls import WEATHER, call, lines, project
from tests.support.http import serving

GOLD = [{"text": "Oslo", "calls": [call("weather", city="Oslo")]}]


def test_a_reply_path_reads_the_calls_inside_a_string(folder):
    def respond(asked):
        name = asked.body["tools"][0]["function"]["name"]
        calls = [call(name, city=asked.body["messages"][-1]["content"])]
        return {"output": {"text": f"```json\n{json.dumps({'calls': calls})}\n```"}}

    with serving(respond) as server:
        system = f'url = "{server.url}"\nreply = "output.text.calls"'
        project(folder, GOLD, 'tools = "tools.json"', system)
        folder.write("tools.json", json.dumps([WEATHER]))
        assert folder.run("run", "--format", "json").suite["metrics"]["Exact"]["correct"] == 1


def test_a_command_answers_a_log_that_has_no_replies(folder):
    command = 'command = ["python", "bot.py"]\ninput = "jsonl"'
    project(folder, "", 'mode = "snapshot"\ncorpus = "log.jsonl"', command)
    request = {"model": "m", "messages": [{"role": "user", "content": "Oslo"}], "tools": [WEATHER]}
    folder.write("log.jsonl", lines({"custom_id": "r1", "body": request}))
    folder.write(
        "bot.py",
        """
        import json, sys
        for case in map(json.loads, sys.stdin):
            name = case["tools"][0]["function"]["name"]
            calls = [{"name": name, "arguments": {"city": case["text"]}}]
            print(json.dumps({"id": case["id"], "calls": calls}), flush=True)
        """,
    )
    folder.run("run")
    folder.run("accept")
    assert json.loads(folder.read("g.jsonl")) == GOLD[0] | {"id": "r1", "tools": [WEATHER]}
    folder.run("gate")
