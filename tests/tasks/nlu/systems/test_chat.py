"""A language model as an NLU system, behind a server on loopback."""

import json

import pytest

from tests.support.http import serving
from tests.support.nlu import lines, slot

GOLDEN = [
    {"text": "to Oslo", "intent": "go", "slots": [slot("city", 3, 7)], "context": ["Hi", "Where?"]},
    {"text": "who won", "intent": "oos", "slots": [], "case_tags": ["other"]},
]
RIGHT = json.dumps({"intent": "go", "slots": [{"label": "city", "value": "Oslo"}]})


def run(folder, content, *arguments, finish_reason="stop"):
    """The suite's report, and the messages of each request. The first case gets `content`."""
    asked = []

    def reply(request):
        asked.append(request.body["messages"])
        is_first = asked[-1][-1]["content"] == "to Oslo"
        message = {"content": content if is_first else '{"intent": "oos"}'}
        return {
            "choices": [
                {"message": message, "finish_reason": finish_reason if is_first else "stop"}
            ]
        }

    folder.write("golden.jsonl", lines(*GOLDEN))
    with serving(reply) as server:
        system = f'[systems.llm]\nchat = "{server.url}"\nmodel = "small"\n'
        suite = '[suites.main]\ntask = "nlu"\nsystem = "llm"\ngolden = "golden.jsonl"\n'
        folder.write("goldsuite.toml", system + suite)
        return folder.run("run", "--format", "json", *arguments).suite, asked


def test_the_model_is_given_the_earlier_turns(folder):
    suite, (first, _) = run(folder, RIGHT)
    assert suite["penalty"] == 0
    turns = [(message["role"], message["content"]) for message in first[1:]]
    assert turns == [("user", "Hi"), ("assistant", "Where?"), ("user", "to Oslo")]


def test_it_is_asked_for_json_with_the_labels_of_the_whole_golden(folder):
    _, ((instructions, _),) = run(folder, RIGHT, "--tag", "other")
    assert all(part in instructions["content"] for part in ("JSON", '["go", "oos"]', '["city"]'))


@pytest.mark.parametrize(
    ("content", "kinds"),
    [
        (f"Here it is:\n```json\n{RIGHT}\n```\nAnything else?", {}),
        (f'<think>Is it {{"intent": "oos"}}?</think>{RIGHT}', {}),
        ('{"intent": "go", "slots": {"city": "Oslo", "day": null}}', {}),
        (RIGHT.replace('"value"', '"start": 90, "end": 99, "value"'), {}),
        (RIGHT.replace("Oslo", "Rome"), {"slot-value": 1}),
        ("You want to travel.", {"no-output": 1}),
        (RIGHT[:-1], {"no-output": 1}),
        (f'{RIGHT} or {{"intent": "oos"}}', {"no-output": 1}),
    ],
    ids=["fence", "thoughts", "table", "offsets", "value", "prose", "broken", "two answers"],
)
def test_the_answer_is_the_one_object_in_the_reply(folder, content, kinds):
    assert run(folder, content)[0]["kinds"] == kinds


def test_a_truncated_reply_is_no_answer(folder):
    assert run(folder, RIGHT, finish_reason="length")[0]["kinds"] == {"no-output": 1}
