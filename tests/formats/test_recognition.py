"""A file that is not understood is refused by its own name, and not as another task's."""

import pytest

import goldsuite
from goldsuite.formats import nearest, unread
from goldsuite.formats.lookup import every_format
from goldsuite.model.errors import InputError
from tests.support.nlu import lines

KNOWN = {
    "Alpino": '<?xml version="1.0"?>\n<alpino_ds version="1.3"><node/></alpino_ds>',
    "TIGER": '<corpus><body><s><graph><terminals>\n<t id="1" word="a"/></terminals>',
    "NEGRA": "#FORMAT 4\n#BOS 1 0\nEulen\tEule\tNN\t--\tSB\t500\n#EOS 1\n",
    "Watson": '{"intents": [{"intent": "pay", "examples": [{"text": "pay it"}]}]}',
    "Alexa": '{"interactionModel": {"languageModel": {"intents": []}}}',
    "promptfoo": "text,__expected\nhello,contains: hi\n",
    "multi-turn": lines({"id": "multi_turn_base_0", "question": [[]], "initial_config": {}}),
}
UTTERANCE = lines({"text": "a b", "intent": "x"})


def refusal(folder, golden, answers=None, name="gold.json"):
    path = folder.write(name, golden)
    with pytest.raises(InputError) as raised:
        goldsuite.score(path, folder.write("answers.json", answers) if answers else path)
    return raised.value


@pytest.mark.parametrize("name", KNOWN)
@pytest.mark.parametrize("file", ["gold", "gold.json", "gold.csv"])
def test_a_format_that_is_known_and_not_read_is_named(folder, name, file):
    assert len(KNOWN) == len(unread.UNREAD)
    assert name in refusal(folder, KNOWN[name], name=file).cause


@pytest.mark.parametrize(
    ("name", "content", "seen", "task"),
    [
        ("a.json", '{"runs": [{"qid": 1, "docs": ["a"]}]}', "'runs' has a list", "search"),
        ("a.jsonl", lines({"query": "owls", "relevant": ["a"]}), "'query', 'relevant'", "search"),
        (
            "a.jsonl",
            lines({"sentence_good": "a", "sentence_bad": "b"}),
            "'sentence_bad'",
            "grammar",
        ),
        ("a.csv", "sentence,acceptable\nOwls hunt.,1\n", "'sentence', 'acceptable'", "grammar"),
        ("a.csv", "topic;hits\n1;a b\n", "'topic', 'hits'", "search"),
        ("a.txt", "Owls hunt.\nHunt owls the.\n", "'Owls hunt.'", "grammar"),
    ],
)
def test_an_unknown_file_gets_what_was_seen_and_the_nearest_formats(
    folder, name, content, seen, task
):
    error = refusal(folder, content, name=name)
    assert seen in error.cause
    assert "intent" not in error.cause
    assert f"({task})" in error.cure.split("\n")[1]


def test_unknown_answers_are_told_of_the_goldens_task(folder):
    error = refusal(folder, "1 0 a 1\n", lines({"query": "1", "found": ["a"]}), "qrels.txt")
    assert "nlu" not in error.cause
    assert "(search)" in error.cure.split("\n")[1]


def test_each_sketch_is_of_a_real_format():
    known = {(format.task, format.name) for format in every_format()}
    assert {(sketch.task, sketch.name) for sketch in nearest.SKETCHES} <= known


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        (lines({"text": "a b", "slots": [{"label": "x", "start": 0, "end": 9}]}), "no span"),
        (lines({"text": "other", "slots": 7, "context": ["hi"]}), "not a list"),
        (lines({"text": "a b", "verdict": "x"}), "'verdict'"),
    ],
)
def test_answers_of_which_none_can_be_read_are_a_wrong_file(folder, answers, reason):
    error = refusal(folder, UTTERANCE, answers)
    assert (reason in error.cause, error.line) == (True, 1)


def test_one_answer_that_cannot_be_read_costs_only_its_case(folder):
    golden = folder.write("gold.jsonl", UTTERANCE + lines({"text": "c", "intent": "x"}))
    assert goldsuite.score(golden, folder.write("a.jsonl", UTTERANCE + "{oops\n")).penalty == 1
