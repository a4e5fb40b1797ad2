"""`command` and `url` as search engines."""

import sys
from contextlib import closing

import pytest

from goldsuite.model.cases import Case, Status
from goldsuite.systems.lookup import chosen_by
from tests.support import search
from tests.support.http import Answer, serving

PROGRAM = """
import json, sys

for line in sys.stdin.readlines():
    asked = json.loads(line)
    hits = [{"id": asked["text"], "title": "Owls", "venue": "Birds"}][: asked["limit"]]
    if asked["text"] == "crash":
        sys.exit("out of memory")
    if asked["text"] == "refused" and asked["fields"]:
        print(json.dumps({"error": "no such field"}), flush=True)
    else:
        print(json.dumps({"hits": [] if asked["filters"] else hits}), flush=True)
"""


def ask(table, root, *texts):
    task = search.task()
    kind = chosen_by(table, "search")
    with closing(kind(kind.Settings.model_validate(table), task, root)) as system:
        outcomes = list(system.answer([Case(text, text) for text in texts]))
    return task, {outcome.id: outcome for outcome in outcomes}


def test_a_command_answers_queries_and_their_follow_ups(folder):
    folder.write("engine.py", PROGRAM)
    table = {"command": [sys.executable, "engine.py"]}
    task, outcomes = ask(table, folder.root, "owls", "crash", "refused")
    assert search.scored(task, outcomes["owls"])[0] == [("mp-published", "absent")]
    assert ("mp-title", "query-rejected") in search.scored(task, outcomes["refused"])[0]
    assert outcomes["crash"].status is Status.FAILED
    assert "out of memory" in outcomes["crash"].reason


HIT = {"id": "p1", "title": "Owls", "venue": "Birds"}


def test_a_server_is_sent_queries_and_their_follow_ups(folder):
    def respond(asked):
        return Answer(400) if asked.body["fields"] else [] if asked.body["filters"] else [HIT]

    with serving(respond) as server:
        task, outcomes = ask({"url": server.url}, folder.root, "owls")
    assert server.asked[0].body == {"text": "owls", "fields": {}, "filters": {}, "limit": 10}
    found, _ = search.scored(task, outcomes["owls"])
    assert found == [("mp-title", "query-rejected"), ("mp-published", "absent")]


def test_a_request_with_no_place_for_a_follow_up_skips_its_test(folder):
    with serving(lambda asked: {"found": [HIT]}) as server:
        table = {"url": server.url + "/?q={text}&n={limit}", "method": "GET", "reply": "found"}
        task, outcomes = ask(table, folder.root, "a&b")
    assert [asked.path for asked in server.asked] == ["/?q=a%26b&n=10"]
    assert search.scored(task, outcomes["a&b"])[1]["mp-title"].skipped == 1


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (Answer(500), Status.NOT_RUN),
        ({"results": [HIT]}, Status.FAILED),
        ({"hits": []}, Status.ANSWERED),
    ],
)
def test_only_an_empty_list_means_no_hits(folder, answer, status):
    with serving(lambda asked: answer) as server:
        _, outcomes = ask({"url": server.url, "retries": 0}, folder.root, "owls")
    assert outcomes["owls"].status is status
