"""Logged requests and replies, as answers and as the start of a golden."""

import json

import pytest

import goldsuite
from tests.support.calls import WEATHER, anthropic, call, lines, openai, project, record

OSLO = call("weather", city="Oslo")
GOLD = [
    {"id": "a", "text": "Weather in Oslo?", "calls": [OSLO]},
    {"id": "b", "text": "Thanks", "calls": []},
]


def asking(text):
    return {"model": "m", "messages": [{"role": "user", "content": text}], "tools": [WEATHER]}


def responses(*calls):
    items = [c | {"type": "function_call", "arguments": json.dumps(c["arguments"])} for c in calls]
    return {"id": "resp_1", "object": "response", "status": "completed", "output": items}


def trained(case):
    request = asking(case["text"])
    request["messages"].append(openai(*case["calls"])["choices"][0]["message"])
    return request


SHAPES = {
    "beside its id": lambda case: {"id": case["id"], "response": anthropic(*case["calls"])},
    "with its id": lambda case: openai(*case["calls"]) | {"id": case["id"]},
    "with its request": lambda case: {
        "request": asking(case["text"]),
        "response": responses(*case["calls"]),
    },
    "OpenAI's batch": lambda case: {
        "id": "batch_req_1",
        "custom_id": case["id"],
        "response": {"status_code": 200, "body": openai(*case["calls"])},
        "error": None,
    },
    "Anthropic's batch": lambda case: {
        "custom_id": case["id"],
        "result": {"type": "succeeded", "message": anthropic(*case["calls"])},
    },
    "training data": trained,
}


def scored(folder, *answers):
    files = folder.write("gold.jsonl", lines(*GOLD)), folder.write("log.jsonl", lines(*answers))
    return goldsuite.score(*files).suites[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_logged_reply_answers_its_case_in_any_order(folder, shape):
    assert scored(folder, *map(SHAPES[shape], GOLD[::-1])).penalty == 0
    swapped = [GOLD[0] | {"calls": []}, GOLD[1] | {"calls": [OSLO]}]
    assert scored(folder, *map(SHAPES[shape], swapped)).kinds == {
        "call-missing": 1,
        "call-extra": 1,
    }


@pytest.mark.parametrize("reply", [openai, anthropic, responses])
def test_bare_replies_pair_by_place(folder, reply):
    assert scored(folder, reply(OSLO), reply()).penalty == 0
    assert scored(folder, reply(), reply(OSLO)).penalty == 3


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (openai(content="I will", finish="length"), "truncated"),
        (anthropic(stop="max_tokens"), "truncated"),
        (responses() | {"status": "incomplete"}, "truncated"),
        (openai(refusal="No."), "refused"),
        ({"error": {"message": "overloaded"}}, "overloaded"),
        ({"calls": [], "error": "timed out"}, "timed out"),
        ({"response": "You are welcome"}, "no `calls`"),
    ],
)
def test_what_is_no_whole_answer_never_passes_for_no_call(folder, reply, reason):
    score = scored(folder, {"id": "a", "calls": [OSLO]}, reply | {"id": "b"})
    assert score.kinds == {"no-output": 1}
    assert reason in score.cases[1].reason


def test_a_log_becomes_a_golden_without_its_keys(folder):
    query = call("find", filter={"$any": {"$gt": 5}})
    request = {
        "api_key": "sk-secret",
        "system": "Be brief.",
        "tools": [{"name": "find", "input_schema": {"type": "object"}}],
        "messages": [
            {"role": "user", "content": "Weather in Oslo?"},
            {"role": "assistant", "content": anthropic(OSLO)["content"]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_1"}]},
            {"role": "user", "content": [{"type": "text", "text": "Find more"}]},
        ],
    }
    exchange = {"headers": {"x-api-key": "sk-secret"}, "request": request}
    log = folder.write("log.jsonl", lines(exchange | {"response": anthropic(query)}))
    folder.run("convert", "log.jsonl", "gold.jsonl")
    assert "sk-secret" not in folder.read("gold.jsonl")
    golden = json.loads(folder.read("gold.jsonl"))
    roles = [message["role"] for message in golden["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "user"]
    assert golden["messages"][2]["tool_calls"][0]["function"]["name"] == "weather"
    assert golden["tools"][0]["function"] == {"name": "find", "parameters": {"type": "object"}}
    (suite,) = goldsuite.score(folder / "gold.jsonl", log).suites
    assert (suite.penalty, suite.cases[0].text) == (0, "Find more")


def test_utterances_with_a_key_named_calls_stay_utterances(folder):
    gold = folder.write("gold.jsonl", lines({"text": "Hi", "intent": "greet", "calls": []}))
    assert goldsuite.score(gold, gold).suites[0].task.name == "nlu"


def test_a_log_of_a_new_prompt_pairs_by_what_the_user_said(folder):
    def dialogue(city, prompt):
        turns = [("system", prompt), ("user", f"I am in {city}"), ("user", "Weather?")]
        return {"messages": [{"role": role, "content": said} for role, said in turns]}

    def statuses(*cities):
        logged = (
            {"request": dialogue(city, "New"), "response": openai(call("weather", city=city))}
            for city in cities
        )
        suite = record(folder, *logged, version="-".join(cities))
        assert not suite["kinds"].keys() - {"no-output"}
        return [case["status"] for case in suite["cases"]]

    cases = [dialogue(c, "Old") | {"calls": [call("weather", city=c)]} for c in ("LA", "NY")]
    project(folder, cases)
    assert statuses("NY", "LA") == ["answered", "answered"]
    assert statuses("Rome", "NY") == ["failed", "answered"]
