"""What an NLU golden holds and nothing scores is named."""

import json

import pytest
from openpyxl import Workbook

from goldsuite.formats import recognition
from goldsuite.suites.cases import read_golden
from goldsuite.tasks.nlu.task import NluTask
from tests.support.nlu import lines, slot

PLAY = {"text": "play jazz", "intent": "play"}
GENRE = slot("genre", 5, 9)
MASSIVE = {"id": "1", "utt": "hi", "annot_utt": "hi", "intent": "greet", "locale": "en-US"}
REPLY = {"text": "hi", "intent": {"name": "greet"}, "entities": [], "text_tokens": [[0, 2]]}
RASA = "nlu:\n- intent: play\n  examples: |\n    - play [jazz]{}\n"
BIO = "# text = hi\n# intent = greet\n{}1\thi\tgreet\tO\n"


def rasa_json(**more):
    return json.dumps({"rasa_nlu_data": {"common_examples": [PLAY | more]}})


def snips(**more):
    piece = {"text": "jazz", "entity": "music", "slot_name": "genre"}
    return json.dumps({"play": [{"data": [piece], **more}]})


def warnings(path):
    return read_golden(recognition.parts(path), NluTask()).warnings


@pytest.mark.parametrize(
    ("name", "plain", "fuller", "named"),
    [
        ("a.jsonl", lines(PLAY), lines(PLAY, PLAY | {"arguments": {}}), "key 'arguments'"),
        ("a.json", json.dumps([PLAY]), json.dumps([PLAY | {"reply": "ok"}]), "key 'reply'"),
        (
            "a.jsonl",
            lines(PLAY | {"entities": [GENRE | {"text": "jazz"}]}),
            lines(PLAY | {"entities": [GENRE | {"unit": "x"}]}),
            "key 'slots.unit'",
        ),
        (
            "a.jsonl",
            lines({"text": "hi", "label": 3, "label_text": "greet"}),
            lines({"text": "hi", "label": 3, "label_text": "greet", "mood": "glad"}),
            "key 'mood'",
        ),
        (
            "a.jsonl",
            lines(MASSIVE | {"worker_id": "1", "slot_method": [], "judgments": []}),
            lines(MASSIVE | {"arguments": 1}),
            "key 'arguments'",
        ),
        ("a.jsonl", lines(REPLY), lines(REPLY | {"action": "wave"}), "key 'action'"),
        ("a.json", rasa_json(), rasa_json(arguments=1), "key 'arguments'"),
        ("a.json", snips(), snips(arguments=1), "key 'arguments'"),
        (
            "a.yml",
            RASA.format("(genre) re: it") + "- regex: zip\n  examples: |\n    - \\d+\n",
            RASA.format("(genre)") + "  arguments: x\n",
            "key 'arguments'",
        ),
        (
            "a.yml",
            RASA.format('{"entity": "genre", "role": "r"}'),
            RASA.format('{"entity": "genre", "unit": "r"}'),
            "key 'slots.unit'",
        ),
        ("a.csv", "text,intent,Reply\nhi,a,\n", "text,intent,Reply\nhi,a,b\n", "column 'Reply'"),
        (
            "a.tsv",
            f"text\tslots\nplay jazz\t{json.dumps([GENRE])}\n",
            f"text\tslots\nplay jazz\t{json.dumps([GENRE | {'unit': 1}])}\n",
            "key 'slots.unit'",
        ),
        ("a.conll", BIO.format("# text-en = hi\n"), BIO.format("# act = x\n"), "comment 'act'"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_each_format_names_what_it_leaves_out(folder, name, plain, fuller, named):
    assert warnings(folder.write(name, plain)) == []
    (warning,) = warnings(folder.write(name, fuller))
    assert warning.startswith(f"nothing scores the {named}, in ")


def test_a_workbook_names_its_columns_and_sheets(folder):
    book = Workbook()
    book.active.append(["text", "intent", "arguments"])
    book.active.append(["hi", "greet", "x"])
    book.create_sheet("More").append(["bye", "leave"])
    book.save(folder / "a.xlsx")
    (warning,) = warnings(folder / "a.xlsx")
    assert "the column 'arguments', the sheet 'More'" in warning


def test_check_and_score_both_say_it(folder):
    folder.write("a.jsonl", lines(PLAY | {"arguments": {"genre": "jazz"}}))
    folder.write(
        "goldsuite.toml", '[suites.a]\ntask = "nlu"\ngolden = "a.jsonl"\nmode = "regression"'
    )
    for command in (["check"], ["score", "a.jsonl", "a.jsonl"]):
        assert "nothing scores the key 'arguments', in a.jsonl" in folder.run(*command).err
