"""`accept`, `promote`, snapshots, and allowing one more value in a review."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.suites import config
from goldsuite.tasks.calls import matchers, records, revising
from goldsuite.workflows.review import SuiteReview
from tests.support.calls import WEATHER, call, kinds, lines, openai, project, record

CASE = (
    '{"id":"7", "text":"Weather in LA?", "by":1.50, "calls":[{"name":"weather","arguments":'
    '{"city":{"$any":["LA","Los Angeles"]},"unit":{"$optional":"C"},'
    '"at":{"hour":{"$near":[9.0,1]},"day":"Mon"}}}]}\n'
)
STRICT = '[suites.strict]\ntask = "calls"\nmode = "regression"\ngolden = "strict.jsonl"'
TUESDAY = call("weather", city="LA", at={"hour": 10, "day": "Tue"})


@pytest.mark.parametrize("layout", ["{}", "[\n  {}]\n"])
def test_accept_keeps_the_matchers_that_hold_and_every_other_byte(folder, layout):
    project(folder, layout.format(CASE))
    record(folder, {"id": "7", "calls": [TUESDAY]})
    folder.run("accept", "--case", "7", "--version", "v1")
    assert folder.read("g.jsonl") == layout.format(CASE.replace("Mon", "Tue"))


def test_accept_names_a_matcher_that_it_drops(folder):
    project(folder, CASE)
    record(folder, {"id": "7", "calls": [call("weather", city="NY", at={"hour": 9, "day": "Mon"})]})
    ran = folder.run("accept", "--case", "7", "--version", "v1")
    assert folder.read("g.jsonl") == CASE.replace('{"$any":["LA","Los Angeles"]}', '"NY"')
    assert '{"$any": ["LA", "Los Angeles"]} no longer holds' in ran.out + ran.err


def test_accept_corrects_a_logged_exchange_and_keeps_its_reply(folder):
    exchange = {"id": "7", "text": "Hi", "response": openai(TUESDAY)}
    project(folder, [exchange])
    record(folder, {"id": "7", "calls": []})
    folder.run("accept", "--case", "7", "--version", "v1")
    assert json.loads(folder.read("g.jsonl")) == exchange | {"calls": []}


KEYS = st.sampled_from(["a", "b", "$any", "$gt"])
VALUES = st.recursive(
    st.sampled_from([1, 1.0, True, None, "1", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)
ARGUMENTS = st.dictionaries(KEYS, VALUES, max_size=3)


def revised(revise, old, new):
    gold = records.golden(lines({"text": "", "calls": old}))
    found = revise(gold, records.answer(lines({"calls": new})))
    return [
        {"name": c.name, "arguments": {matchers.escaped(k): v for k, v in c.arguments.items()}}
        for _, c in found
    ]


@given(ARGUMENTS, ARGUMENTS, ARGUMENTS)
def test_widening_allows_both_answers_and_accepting_allows_the_last(first, second, third):
    one, two, three = ([call("f", **arguments)] for arguments in (first, second, third))
    both = revised(revising.widened, revised(revising.accepted, [], one), two)
    assert kinds(both, one) == kinds(both, two) == []
    assert revised(revising.accepted, both, two) == both
    assert kinds(revised(revising.accepted, both, three), three) == []


def test_a_review_adds_an_answer_as_one_more_value(folder):
    project(folder, CASE + lines({"id": "8", "text": "Hi", "calls": []}))
    answer = call("weather", city="L.A.", unit="F", days=1)
    record(folder, {"id": "7", "calls": [answer]}, {"id": "8", "calls": [answer]})
    review = SuiteReview(config.find(folder.root), None, "v1")
    review.accept([0], widens=True)
    assert json.loads(folder.read("g.jsonl").split("\n")[0])["calls"][0]["arguments"] == {
        "city": {"$any": ["LA", "Los Angeles", "L.A."]},
        "unit": {"$optional": {"$any": ["C", "F"]}},
        "at": {"$optional": {"hour": {"$near": [9.0, 1]}, "day": "Mon"}},
        "days": {"$optional": 1},
    }
    review.accept([1], widens=True)
    assert "alternative_of" in folder.read("g.jsonl")
    review.undo()
    review.undo()
    assert folder.read("g.jsonl").startswith(CASE)


def test_a_snapshot_of_conversations_minds_every_change(folder):
    turns = [{"role": "assistant", "content": "Now?"}, {"role": "user", "content": "Yes"}]
    corpus = [{"id": "1", "messages": turns, "tools": [WEATHER]}, {"id": "2", "text": "Hi"}]
    project(folder, "", 'mode = "snapshot"\ncorpus = "corpus.jsonl"')
    folder.write("corpus.jsonl", lines(*corpus))
    calls = [call("f", query={"$gt": 1}), call("g")]
    record(folder, {"id": "1", "calls": calls}, {"id": "2", "calls": [], "reply": "Hello"})
    folder.run("accept", "--version", "v1")
    assert json.loads(folder.read("g.jsonl").split("\n")[0])["messages"] == turns
    folder.run("gate", "v1")
    changed = {"id": "1", "calls": calls[::-1]}, {"id": "2", "calls": [], "mood": "glad"}
    assert record(folder, *changed, version="v2")["kinds"] == {"other": 3}
    folder.run("gate", "v2", code=1)
    folder.run("accept", "--version", "v2")
    folder.run("gate", "v2")
    folder.run("gate", "v1", code=1)


def test_promote_keeps_the_matchers(folder):
    project(folder, CASE)
    record(folder, {"id": "7", "calls": [call("weather", city="LA", at={"hour": 8, "day": "Mon"})]})
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + STRICT)
    folder.run("promote", "main", "strict", "--version", "v1")
    assert json.loads(folder.read("strict.jsonl")) == json.loads(CASE)


def test_promote_keeps_a_conversation_and_its_tools(folder):
    turns = [{"role": "assistant", "content": "Now?"}, {"role": "user", "content": "Yes"}]
    case = {"id": "1", "messages": turns, "tools": [WEATHER], "calls": []}
    other = {"id": "2", "text": "Yes", "calls": []}
    project(folder, [case, other])
    record(folder, case, other)
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + STRICT)
    folder.run("promote", "main", "strict", "--version", "v1")
    assert list(map(json.loads, folder.read("strict.jsonl").splitlines())) == [case, other]


def test_add_appends_a_text_or_a_conversation(folder):
    project(folder, CASE, system='python = "bot:answer"')
    folder.write(
        "bot.py",
        """
        def answer(texts, messages):
            return [[{"name": "f", "arguments": {"turns": len(turns)}}] for turns in messages]
        """,
    )
    turns = [{"role": "assistant", "content": "Now?"}, {"role": "user", "content": "Yes"}]
    folder.run("add", "main", "Yes", "--yes")
    folder.run("add", "main", json.dumps({"messages": turns}), "--yes")
    assert list(map(json.loads, folder.read("g.jsonl").splitlines()[1:])) == [
        {"id": "8", "text": "Yes", "calls": [call("f", turns=1)]},
        {"id": "9", "messages": turns, "calls": [call("f", turns=2)]},
    ]
