"""Every part of a provider's message is understood, or refused by name."""

import json

import pytest

import goldsuite
from goldsuite.systems.web import completions
from tests.support.calls import WEATHER, call, lines, openai

ARGUMENTS = {"q": "DROP TABLE users"}
SPELLED = json.dumps(ARGUMENTS)
SQL = call("run_sql", **ARGUMENTS)


def responses(*items):
    return {"object": "response", "status": "completed", "output": list(items)}


def claude(*parts):
    return {"type": "message", "role": "assistant", "content": list(parts)}


def gemini(*parts, reason="STOP"):
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]}


def bedrock(*parts, reason="end_turn"):
    return {"output": {"message": {"role": "assistant", "content": parts}}, "stopReason": reason}


def chat(**message):
    return {"choices": [{"message": {"role": "assistant", **message}, "finish_reason": "stop"}]}


USE = {"id": "1", "name": "run_sql", "input": ARGUMENTS}
LISTED = {"id": "1", "name": "run_sql", "args": ARGUMENTS}


def scored(folder, expected, reply):
    gold = [{"id": "a", "text": "a", "calls": expected}, {"id": "b", "text": "b", "calls": []}]
    answers = [{"id": "a", "response": reply}, {"id": "b", "calls": []}]
    files = folder.write("gold.jsonl", lines(*gold)), folder.write("log.jsonl", lines(*answers))
    return goldsuite.score(*files).suites[0]


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        (responses({"type": "mcp_call", "name": "run_sql", "arguments": SPELLED}), SQL),
        (responses({"type": "mcp_approval_request", "name": "run_sql", "arguments": SPELLED}), SQL),
        (responses({"type": "custom_tool_call", "name": "f", "input": "x"}), call("f", input="x")),
        (responses({"type": "shell_call", "action": {"commands": []}}), call("shell", commands=[])),
        (chat(tool_calls=[{"type": "custom", "custom": USE}]), call("run_sql", input=ARGUMENTS)),
        (chat(function_call={"name": "now", "arguments": ""}), call("now")),
        (claude({"type": "thinking"}, {"type": "mcp_tool_use", **USE}), SQL),
        (claude({"type": "server_tool_use", **USE}, {"type": "web_search_tool_result"}), SQL),
        (gemini({"functionCall": LISTED, "thoughtSignature": "x"}), SQL),
        (gemini({"function_call": LISTED, "text": None, "audio_metadata": None}), SQL),
        (bedrock({"reasoningContent": {}}, {"toolUse": USE}, reason="tool_use"), SQL),
        ({"type": "ai", "content": [{"type": "tool_use", **USE}], "tool_calls": [LISTED]}, SQL),
        ({"type": "ai", "data": {"content": "", "tool_calls": [LISTED]}}, SQL),
        ({"id": ["x", "AIMessage"], "kwargs": {"content": "", "tool_calls": [LISTED]}}, SQL),
    ],
)
def test_a_call_is_read_in_any_shape(folder, reply, meant):
    assert scored(folder, [meant], reply).kinds == {}
    assert scored(folder, [], reply).kinds == {"call-extra": 1}


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        (responses({"type": "teleport_call"}), "'teleport_call'"),
        (claude({"type": "hologram"}), "'hologram'"),
        (gemini({"toolCall": {}}), "'toolCall'"),
        (gemini({"inlineData": {}}), "'inlineData'"),
        (gemini(reason="MALFORMED_FUNCTION_CALL"), "malformed_function_call"),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "refused"),
        (bedrock({"text": "No."}, reason="guardrail_intervened"), "refused"),
        (chat(content="Done", function_calls=[SQL]), "'function_calls'"),
        (openai(finish="tool_calls"), "holds no call"),
        ({"message": {"role": "assistant", "content": "I"}, "done_reason": "length"}, "truncated"),
        ({"type": "ai", "content": "", "invalid_tool_calls": [{"name": "f"}]}, "f is invalid"),
        (chat(content=f"<tool_call>{json.dumps(SQL)}</tool_call>"), "<tool_call>"),
        (chat(content=f"[TOOL_CALLS] [{json.dumps(SQL)}]"), "[TOOL_CALLS]"),
        (chat(content=json.dumps(SQL)), "bare JSON"),
    ],
)
def test_what_is_not_understood_is_named_and_never_passes_for_no_call(folder, reply, named):
    score = scored(folder, [], reply)
    assert score.kinds == {"no-output": 1}
    assert named in score.cases[0].reason


def test_a_call_that_the_model_only_thinks_of_is_none(folder):
    reply = chat(content=f"<tool_call>{json.dumps(SQL)}</tool_call>? No.</think>Hello")
    assert scored(folder, [], reply).kinds == {}


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 94, "prompt_tokens_details": {"cached_tokens": 90}},
        {"input_tokens": 94, "input_tokens_details": {"cached_tokens": 90}},
        {"input_tokens": 1, "cache_creation_input_tokens": 3, "cache_read_input_tokens": 90},
        {"inputTokens": 4, "cacheReadInputTokens": 90},
        {"promptTokenCount": 94, "cachedContentTokenCount": 90},
    ],
)
def test_input_tokens_include_those_from_the_providers_cache(usage):
    tokens = completions.read(chat(content="Hi") | {"usage": usage}).tokens
    assert tokens == {"input tokens": 94, "cached input tokens": 90}


def converted(folder, *logged):
    folder.write("log.jsonl", lines(*logged))
    folder.run("convert", "log.jsonl", "gold.jsonl")
    return [json.loads(line) for line in folder.read("gold.jsonl").splitlines()]


NAMED = {"type": "function", "function": {"name": "weather"}}


@pytest.mark.parametrize(
    ("stated", "kept"),
    [
        ({"tool_choice": "none"}, "none"),
        ({"tool_choice": NAMED}, NAMED),
        ({"tool_choice": {"type": "function", "name": "weather"}}, NAMED),
        ({"tool_choice": {"type": "any"}}, "required"),
        ({"tool_choice": {"type": "tool", "name": "weather"}}, NAMED),
        ({"toolConfig": {"toolChoice": {"any": {}}}}, "required"),
        ({"toolConfig": {"functionCallingConfig": {"mode": "NONE"}}}, "none"),
    ],
)
def test_a_case_keeps_its_tool_choice(folder, stated, kept):
    request = {"input": "Hi", "tools": [WEATHER], **stated}
    (case,) = converted(folder, {"request": request, "response": openai()})
    assert case["tool_choice"] == kept


SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
CAPITALS = {"type": "OBJECT", "properties": {"city": {"type": "STRING"}}}


@pytest.mark.parametrize(
    "tools",
    [
        [{"functionDeclarations": [{"name": "f", "parameters": CAPITALS}]}, {"googleSearch": {}}],
        [{"toolSpec": {"name": "f", "inputSchema": {"json": SCHEMA}}}],
        json.dumps([{"name": "f", "parameters": {"city": {"type": "str, optional"}}}]),
        [{"name": "f", "input_schema": SCHEMA}, {"type": "mcp", "authorization": "sk-secret"}],
    ],
)
def test_tools_are_read_in_any_shape(folder, tools):
    (case,) = converted(folder, {"request": {"input": "Hi", "tools": tools}, "response": openai()})
    assert case["tools"][0]["function"] == {"name": "f", "parameters": SCHEMA}
    assert "sk-secret" not in str(case)


def test_a_request_goes_on_from_the_response_that_it_names(folder):
    called = {"type": "function_call", "call_id": "c", "name": "run_sql", "arguments": SPELLED}
    result = {"type": "function_call_output", "call_id": "c", "output": "gone"}
    _, second = converted(
        folder,
        {"request": {"input": "Hi"}, "response": responses(called) | {"id": "resp_1"}},
        {"request": {"previous_response_id": "resp_1", "input": [result]}, "response": responses()},
    )
    assert [message["role"] for message in second["messages"]] == ["user", "assistant", "tool"]


def test_the_leaderboards_prose_may_be_a_list_of_strings(folder):
    gold = folder.write("gold.jsonl", lines({"id": "a", "text": "Hi", "calls": []}))
    results = folder.write("result.json", lines({"id": "a", "result": ["I cannot.", "Sorry."]}))
    assert goldsuite.score(gold, results).suites[0].metrics["Exact"].correct == 1
