"""Small goldens of calls, and replies in the shapes that OpenAI and Anthropic give."""

import json

from goldsuite.model import task as tasks
from goldsuite.model.cases import Case
from goldsuite.tasks.calls.task import CallsTask

WEATHER = {
    "type": "function",
    "function": {
        "name": "weather",
        "parameters": {
            "type": "object",
            "properties": {
                "city": {"type": "string"},
                "unit": {"type": "string", "enum": ["C", "F"]},
                "days": {"type": "integer", "maximum": 7},
            },
            "required": ["city"],
        },
    },
}


def call(name, /, **arguments):
    return {"name": name, "arguments": arguments}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def compared(gold, test, ordered=False, **fields):
    """The comparison of two lists of calls. `fields` go into the golden."""
    task = CallsTask(ordered)
    case = Case("1", "Hi", golden=lines({"text": "Hi", "calls": gold, **fields}))
    return tasks.compared(task, [case], lines({"calls": test}), frozenset())[0]


def kinds(gold, test, **options):
    return [divergence.kind for divergence in compared(gold, test, **options).divergences]


def openai(*calls, content=None, finish=None, refusal=None):
    tool_calls = [
        {"id": "call_1", "type": "function", "function": c | {"arguments": _spelled(c)}}
        for c in calls
    ]
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "choices": [
            {
                "index": 0,
                "message": message | ({"tool_calls": tool_calls} if calls else {}),
                "finish_reason": finish or ("tool_calls" if calls else "stop"),
            }
        ],
        "usage": {"prompt_tokens": 50, "completion_tokens": 7, "total_tokens": 57},
    }


def _spelled(call):
    return (
        call["arguments"] if isinstance(call["arguments"], str) else json.dumps(call["arguments"])
    )


def anthropic(*calls, stop=None):
    uses = [
        {"type": "tool_use", "id": "toolu_1", "name": c["name"], "input": c["arguments"]}
        for c in calls
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": "One moment."}, *uses],
        "stop_reason": stop or ("tool_use" if calls else "end_turn"),
    }


def project(folder, golden, settings="", system=""):
    """A project whose one suite, `main`, has the golden `g.jsonl`."""
    if golden:
        folder.write("g.jsonl", (golden if isinstance(golden, str) else lines(*golden)).encode())
    suite = f'[suites.main]\ntask = "calls"\ngolden = "g.jsonl"\n{settings}\n'
    if system:
        suite = f'[systems.mine]\n{system}\n{suite}system = "mine"\n'
    folder.write("goldsuite.toml", suite)


def record(folder, *answers, version="v1"):
    """Record a version from a file of these answers."""
    folder.write("answers.jsonl", lines(*answers))
    return folder.run("run", "--as", version, "--from", "answers.jsonl", "--format", "json").suite
