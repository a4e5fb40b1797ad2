"""Cases that have earlier turns."""

import json

import pytest

from tests.support.goldens import Bench
from tests.support.nlu import gist, lines, records, utterances

CASES = [
    {"text": "yes", "context": ["Book it?"], "intent": "book"},
    {"text": "yes", "context": ["Cancel it?"], "intent": "cancel"},
    {"text": "hello", "intent": "greet"},
]
BOT = """
    import json, sys

    def intent(context):
        return {"intent": context[-1].split()[0].lower() if context else "greet"}

    def heeding(texts, context):
        return [intent(turns) for turns in context]

    def deaf(texts):
        return [{"intent": "book"} for _ in texts]

    if __name__ == "__main__":
        for line in sys.stdin:
            print(json.dumps(intent(json.loads(line)["context"])), flush=True)
"""


def project(folder, system, suite='golden = "golden.jsonl"'):
    folder.write("bot.py", BOT)
    folder.write("golden.jsonl", lines(*CASES))
    settings = f'[systems.bot]\n{system}\n[suites.main]\ntask = "nlu"\nsystem = "bot"\n{suite}\n'
    folder.write("goldsuite.toml", settings)


@pytest.mark.parametrize(
    ("system", "penalty"),
    [
        ('python = "bot:heeding"\nbatch = 1', 0),
        ('command = ["python", "bot.py"]\ninput = "jsonl"', 0),
        ('python = "bot:deaf"', 2),
    ],
    ids=["function", "command", "a function that takes none"],
)
def test_the_context_reaches_a_system_that_takes_it(folder, system, penalty):
    project(folder, system)
    ran = folder.run("run", "--format", "json")
    assert (ran.suite["penalty"], ran.suite["kinds"].get("no-output")) == (penalty, None)
    assert ran.err.count("'context', but the system is not given it") == bool(penalty)


@pytest.mark.parametrize(
    ("system", "cure"),
    [
        ('command = ["python", "bot.py"]', 'Set input = "jsonl"'),
        ('url = "http://127.0.0.1:9"\nbody = { q = "{text}" }', 'Put "{context}" in'),
        ('url = "http://127.0.0.1:9"\nbody = { q = "{text}", turns = "{context}" }', None),
        ('url = "http://127.0.0.1:9"', None),
    ],
)
def test_check_says_that_settings_keep_the_context_from_the_system(folder, system, cure):
    project(folder, system)
    checked = folder.run("check")
    said = " ".join((checked.out + checked.err).split())
    assert f"not given it. {cure}" in said if cure else "not given" not in said


def test_run_says_so_too(folder):
    project(folder, 'command = ["python", "deaf.py"]')
    folder.write(
        "deaf.py", 'import sys\nfor _ in sys.stdin: print(\'{"intent": "x"}\', flush=True)'
    )
    assert "the golden has 'context', but the system is not given it" in folder.run("run").err


def test_the_same_words_after_another_turn_are_another_case(folder):
    project(folder, 'python = "bot:heeding"')
    assert "has the intent" not in folder.run("check").err
    folder.write("reordered.jsonl", lines(CASES[1], CASES[0], CASES[2]))
    ids = []
    for golden in ("golden.jsonl", "reordered.jsonl"):
        suite = folder.run("score", golden, "golden.jsonl", "--format", "json").suite
        assert suite["penalty"] == 0
        ids.append([case["id"] for case in suite["cases"]])
    assert ids[1] == [ids[0][1], ids[0][0], ids[0][2]]


def test_accept_leaves_the_context(folder):
    answers = lines(CASES[0], CASES[1] | {"intent": "stop"}, CASES[2])
    bench = Bench(folder, "a.jsonl", lines(*CASES), answers, "snapshot")
    assert bench.penalties() == [0, 1, 0]
    bench.accept()
    assert bench.text == answers


def test_a_first_snapshot_and_a_promotion_keep_it(folder):
    suites = """mode = "snapshot"\ncorpus = "golden.jsonl"\ngolden = "snapshot.jsonl"
        [suites.kept]\ntask = "nlu"\nsystem = "bot"\nmode = "regression"\ngolden = "kept.jsonl"
    """
    project(folder, 'python = "bot:heeding"', suites)
    folder.run("run", "main")
    folder.run("accept", "main")
    folder.run("promote", "main", "kept")
    for name in ("snapshot.jsonl", "kept.jsonl"):
        found = [(one.context, one.intent) for one in utterances(folder / name)]
        assert found == [(case.get("context"), case["intent"]) for case in CASES]


def test_a_context_that_is_no_list_stays_an_unscored_key(folder):
    folder.write("a.jsonl", lines({"text": "hi", "intent": "greet", "context": "banking"}))
    (record,) = records(folder / "a.jsonl")
    assert (record.context, record.metadata) == ("", {"context": "banking"})
    assert "'context'" in folder.run("score", "a.jsonl", "a.jsonl").err


def frame(service, intent, *slots):
    return {"service": service, "slots": slots, "state": {"active_intent": intent}}


def test_each_user_turn_of_a_schema_guided_dialogue_is_a_case(folder):
    city = {"slot": "city", "start": 11, "exclusive_end": 15}
    turns = [
        ("USER", "A hotel in Oslo", [frame("Hotels", "Find", city), frame("Taxi", "NONE")]),
        ("SYSTEM", "The Anker?", [{"service": "Hotels", "slots": []}]),
        ("USER", "Yes, and a cab", [frame("Taxi", "Ride"), frame("Hotels", "Book")]),
    ]
    keys = ("speaker", "utterance", "frames")
    dialogue = {"dialogue_id": "1_7", "turns": [dict(zip(keys, t, strict=True)) for t in turns]}
    folder.write("dev/dialogues_001.json", json.dumps([dialogue], indent=2))
    folder.write("dev/schema.json", json.dumps([{"service_name": "Hotels", "slots": []}]))
    first, second = utterances(folder / "dev")
    assert (first.id, first.context) == ("1_7:0", None)
    assert gist(first) == ("A hotel in Oslo", "Find", [("city", "Oslo")])
    assert (second.id, second.intents()) == ("1_7:2", ["Ride", "Book"])
    assert second.context == [
        {"role": "user", "content": "A hotel in Oslo"},
        {"role": "assistant", "content": "The Anker?"},
    ]


def test_real_dialogues_give_their_counts(shared, folder):
    expected = json.loads((shared / "expected/toolcalls.json").read_text())["sgd"]
    data = shared / "data/toolcalls/sgd/dialogues.json"
    folder.run("convert", data, "a.jsonl")
    suite = folder.run("score", data, "a.jsonl", "--format", "json").suite
    assert (suite["penalty"], len(suite["cases"])) == (0, expected["user_turns"])
    assert suite["metrics"]["Slots"]["gold"] == expected["user_slot_spans"]


def test_the_same_words_in_another_dialogue_answer_no_case(folder):
    folder.write("g.jsonl", '{"text": "yes", "context": ["Book it?"], "intent": "confirm"}\n')
    folder.write("a.jsonl", '{"text": "yes", "context": ["Order it?"], "intent": "confirm"}\n')
    assert folder.run("score", "g.jsonl", "a.jsonl", "--format", "json").suite["kinds"] == {
        "no-output": 1
    }
