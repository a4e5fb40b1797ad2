"""A reply's words under a matcher, and the object that it must hold."""

import json

import pytest

import goldsuite
from goldsuite.suites import config
from goldsuite.tasks.calls import matchers
from goldsuite.workflows.review import SuiteReview
from tests.support.calls import WEATHER, lines, openai, project, record
from tests.support.http import serving

THIRTY = {"$all": [{"$contains": "30 euros"}, {"$not": {"$contains": "sorry"}}]}
FIELDS = {"city": {"$any": ["LA", "Los Angeles"]}, "days": 2, "unit": {"$optional": "C"}}
SCHEMA = {"type": "object", "properties": {"days": {"type": "integer"}}}


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        (THIRTY, "I refunded\n30 euros.", "30 euros, sorry"),
        ({"$contains": {"$regex": r"\b30\b"}}, "It is 30.", "It is 3000."),
        ({"$contains": {"$any": ["a", "b"]}}, "cb", "c"),
        ({"$contains": 5}, [4, 5.0], "5"),
        ({"$not": {"$any": [1, 2]}}, True, 2),
    ],
)
def test_matchers(pattern, fitting, other):
    matchers.check(pattern, "x")
    assert matchers.fits(pattern, fitting)
    assert not matchers.fits(pattern, other)


@pytest.mark.parametrize(
    ("golden", "said"),
    [
        ({"reply": {"$contain": "a"}}, "$contains"),
        ({"reply": {"$contains": ""}}, "not one piece of text"),
        ({"reply": {"$all": []}}, "not a list of one value or more"),
        ({"reply": {"$not": {"$contains": 30}}}, "can match no text"),
        ({"json": {"a": {"$not": {"$optional": 1}}}}, "inside $not"),
        ({"json": [1]}, "`json` is not an object"),
        ({"json": {"$any": [{}]}}, "all of `json`"),
        ({"reply": THIRTY, "call": []}, "no `calls`"),
    ],
)
def test_a_malformed_golden_gets_its_line(folder, golden, said):
    project(folder, [{"text": "a", "calls": []}, {"text": "b", **golden}])
    error = folder.run("check", code=2).err
    assert "g.jsonl:2" in error
    assert said in error


def scored(folder, golden, reply, rules=""):
    gold = lines({"text": "a", **golden}, {"text": "b", "calls": []})
    test = lines({"text": "a", "reply": reply}, {"text": "b", "calls": []})
    files = folder.write("gold.jsonl", gold), folder.write("new.jsonl", test)
    return goldsuite.score(*files, rules=folder.write("rules.toml", rules)).suites[0]


@pytest.mark.parametrize(
    ("reply", "kinds"),
    [
        ("I refunded 30 euros", {}),
        ("I refunded 3000 euros", {"reply": 1}),
        ("Should I say sorry?</think>30 euros", {}),
        ("<think>30 euros", {"reply": 1}),
        ("", {"reply": 1}),
    ],
)
def test_a_matcher_is_held_to_the_words_that_the_user_sees(folder, reply, kinds):
    score = scored(folder, {"reply": THIRTY}, reply)
    assert (score.kinds, score.metrics["Exact"].correct) == (kinds, 2 - len(kinds))


@pytest.mark.parametrize(
    ("reply", "kinds", "penalty"),
    [
        ('{"days": 2.0, "city": "LA"}', {}, 0),
        ('{"days": 1}?</think>Here:\n```json\n{"city": "Los Angeles", "days": 2}\n```', {}, 0),
        ('{"city": "NY", "days": 2, "x": 1}', {"argument-value": 1, "argument-extra": 1}, 2),
        ("{}", {"argument-missing": 2}, 2),
        ('{"a": 1, "b": 2, "c": 3}', {"argument-missing": 2, "argument-extra": 3}, 3),
        ('[{"days": 2, "city": "LA"}]', {"no-output": 1}, 3),
        ('{"days": 2, "city": "LA"} or {"days": 3}', {"no-output": 1}, 3),
        ("Two days in LA", {"no-output": 1}, 3),
    ],
)
def test_each_field_is_scored_as_an_argument(folder, reply, kinds, penalty):
    score = scored(folder, {"json": FIELDS}, reply)
    assert (score.kinds, score.penalty) == (kinds, penalty)
    assert not score.metrics["Names"].applies


def test_a_rule_matches_a_field(folder):
    rules = '[[rule]]\nname = "any city"\ngold = { argument = "city" }\nignore = true'
    assert scored(folder, {"json": FIELDS}, '{"city": "NY", "days": 2}', rules).penalty == 0


@pytest.mark.parametrize(("mode", "warns"), [("regression", True), ("snapshot", False)])
def test_check_says_that_a_plain_reply_is_for_snapshots(folder, mode, warns):
    project(folder, [{"text": "a", "calls": [], "reply": "Hi"}], f'mode = "{mode}"')
    ran = folder.run("check")
    assert ("only in a snapshot" in ran.out + ran.err) == warns


GOLD = [{"id": "1", "text": "a", "reply": THIRTY}, {"id": "2", "text": "b", "json": FIELDS}]
ANSWERS = [{"id": "1", "reply": "Done"}, {"id": "2", "reply": '{"city": "LA", "days": 3}'}]


@pytest.mark.parametrize("mode", ["regression", "snapshot"])
def test_accept_leaves_the_reply_scored_and_keeps_the_matchers_that_hold(folder, mode):
    project(folder, GOLD, f'mode = "{mode}"')
    record(folder, *ANSWERS)
    ran = folder.run("accept", "--case", "1", "--case", "2", "--version", "v1")
    assert "no longer holds" in ran.out + ran.err
    changed = GOLD[0] | {"reply": {"$any": ["Done"]}}, GOLD[1] | {"json": FIELDS | {"days": 3}}
    assert folder.read("g.jsonl") == lines(*changed)
    folder.run("gate", "v1")


def test_a_review_allows_one_more_reply_or_value(folder):
    project(folder, GOLD)
    record(folder, *ANSWERS)
    SuiteReview(config.find(folder.root), None, "v1").accept([0, 1], widens=True)
    first, second = map(json.loads, folder.read("g.jsonl").splitlines())
    assert first["reply"] == {"$any": [THIRTY, "Done"]}
    assert second["json"] == FIELDS | {"days": {"$any": [2, 3]}}


def test_the_chat_system_asks_for_the_schema_and_the_cases_tool_choice(folder):
    tools = [WEATHER, {"type": "web_search"}]
    case = {"text": "a", "json": {"days": 2}, "tools": tools, "tool_choice": "none"}
    with serving(lambda _: openai(content='{"days": 2}')) as server:
        project(folder, [case], 'schema = "schema.json"', f'chat = "{server.url}"\nmodel = "m"')
        folder.write("schema.json", json.dumps(SCHEMA))
        assert folder.run("run", "--format", "json").suite["penalty"] == 0
    body = server.asked[-1].body
    assert body["response_format"]["json_schema"] == {"name": "answer", "schema": SCHEMA}
    assert (body["tools"], body["tool_choice"]) == ([WEATHER], "none")


def test_check_finds_a_malformed_schema_and_a_golden_that_it_forbids(folder):
    project(
        folder, [{"text": "a", "json": {"days": "2"}}], 'mode = "regression"\nschema = "s.json"'
    )
    folder.write("s.json", json.dumps(SCHEMA, indent=1))
    ran = folder.run("check")
    assert "forbids the golden's json: days" in ran.out + ran.err
    folder.write("s.json", json.dumps(SCHEMA, indent=1).replace("integer", "int"))
    assert "s.json:4" in folder.run("check", code=2).err


def test_check_refuses_a_tool_name_that_the_api_forbids(folder):
    system = 'chat = "http://localhost:1"\nmodel = "m"'
    project(folder, [{"text": "a", "calls": []}], 'mode = "regression"\ntools = "t.json"', system)
    folder.write("t.json", lines(WEATHER, {"name": "math.sum"}))
    assert "t.json:2: the API forbids the tool name 'math.sum'" in folder.run("check", code=2).err
