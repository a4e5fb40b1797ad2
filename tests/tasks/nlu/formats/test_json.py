"""The JSON formats: native records, Snips and MASSIVE."""

import json

import pytest

from goldsuite.formats.lookup import format_named
from goldsuite.model.errors import InputError
from tests.support.nlu import lines, read, records, slot, utterances

TRIP = {"text": "to Riga", "intent": "go", "slots": [slot("city", 3, 7)]}
GIST = ("to Riga", "go", [("city", "Riga")])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([TRIP, TRIP]),
        json.dumps([TRIP, TRIP], indent=2),
        json.dumps(TRIP, indent=2) + "\n" + json.dumps(TRIP, indent=4),
        f"[\n{json.dumps(TRIP)},\n{json.dumps(TRIP)}\n]",
    ],
)
def test_arrays_and_pretty_printing_read_as_lines_do(folder, content):
    assert read(folder.write("a.json", content)) == [GIST, GIST]


@pytest.mark.parametrize(
    "record",
    [
        TRIP | {"note": "mine", "label": 4},
        {"Text": "to Riga", "Intent": "go", "entities": [{"entity": "city", "start": 3, "end": 7}]},
        {"utterance": "to Riga", "label": 4, "label_text": "go", "spans": [[3, 7, "city"]]},
        TRIP | {"slots": [slot("city", "3", 7.0, confidence=0.9, text="Riga")]},
        {"tokens": ["to", "Riga"], "ner_tags": ["O", "B-city"], "intent": "go"},
        {"text": "to Riga", "tags": "O S-city", "intent": "go"},
    ],
)
def test_the_usual_names_for_keys_are_understood(folder, record):
    path = folder.write("a.jsonl", lines(record))
    assert (read(path), records(path)[0].text) == ([GIST], "to Riga")


def test_numbers_and_booleans_are_labels(folder):
    path = folder.write("a.jsonl", lines({"id": 7, "text": 42, "intent": False}))
    assert (records(path)[0].id, read(path)) == ("7", [("42", "false", None)])


def test_a_probability_that_is_nan_is_left_out(folder):
    record = TRIP | {"intent_probs": {"go": float("nan"), "stay": 0.5}}
    assert utterances(folder.write("a.jsonl", lines(record)))[0].intent_probs == {"stay": 0.5}


def test_tags_that_are_no_bio_belong_to_the_case(folder):
    path = folder.write("a.jsonl", lines(TRIP | {"tags": ["smoke", "travel"]}))
    assert (records(path)[0].tags, read(path)) == (("smoke", "travel"), [GIST])


@pytest.mark.parametrize(
    ("record", "says"),
    [
        ({"text": "a", "intent": "b", "solts": []}, "Did you mean 'slots'"),
        ({"text": "a", "intnet": "b", "slots": []}, "Did you mean 'intent'"),
        ({"text": "a", "intent": "b", "entitys": []}, "Did you mean 'entities'"),
        (TRIP | {"slots": [slot("city", 3, 7, rol="to")]}, "Did you mean 'role'"),
        ({"text": "a", "label": "b", "prediction": "c"}, "ambiguous"),
        ({"tokens": ["a"], "intent": "b", "labels": ["B-x"]}, "holds BIO tags"),
        (TRIP | {"slots": slot("city", 3, 7)}, "not a list"),
        (TRIP | {"slots": [{"label": "city", "text": "Riga"}]}, "start"),
        (TRIP | {"slots": [slot("city", float("nan"), 7)]}, "start"),
        ({"text": "\ud800", "intent": "b"}, "surrogate"),
        (TRIP | {"origin": {"a": json.loads("[" * 150 + "]" * 150)}}, "nested beyond"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_line(folder, record, says):
    with pytest.raises(InputError, match=rf"(?s)a.jsonl:2: .*{says}"):
        read(folder.write("a.jsonl", lines(TRIP) + json.dumps(record)))


def test_an_error_in_an_array_has_its_records_line(folder):
    content = json.dumps([TRIP, TRIP | {"slots": [slot("city", 3, 9)]}], indent=1)
    with pytest.raises(InputError, match=r"a.json:13: the slot 'city'"):
        read(folder.write("a.json", content))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ('[{"text": ' + "[" * 1_000_000, "nested beyond"),
        (json.dumps([TRIP], indent=1)[:-9], "cut short"),
        ('{"Go": [{"data": [{"text": "a"}]}], "Go": []}', "given twice"),
    ],
    ids=["deep", "truncated", "repeated key"],
)
def test_a_damaged_document_is_refused(folder, content, says):
    with pytest.raises(InputError, match=says):
        read(folder.write("a.json", content))


def test_a_damaged_first_line_costs_only_itself(folder):
    found = records(folder.write("a.jsonl", '{"text": "cut", "inte\n' + lines(TRIP)))
    assert [bool(record.error) for record in found] == [True, False]


@pytest.mark.parametrize("name", ["jsonl", "massive", "rasa-replies", "bio"])
def test_a_systems_banners_are_skipped(folder, name):
    format = format_named(name)
    text = format.write(records(folder.write("a.jsonl", lines(TRIP)))).contents[""].decode()
    found = format.read_printed(f"Loading the model...\n{text}[info] done\n")
    assert [(record.text, record.error) for record in found] == [("to Riga", None)]


def test_a_snips_data_set_labels_slots_by_their_names(folder):
    data = [{"text": "to ", "note": "x"}, {"text": "Riga", "entity": "place", "slot_name": "city"}]
    content = {"entities": {"place": {}}, "intents": {"go": {"utterances": [{"data": data}]}}}
    assert read(folder.write("a.json", json.dumps(content))) == [GIST]


def test_massive_keeps_the_texts_own_spacing(folder):
    record = {
        "partition": "test",
        "intent": "set",
        "utt": "五点叫我",
        "annot_utt": "[time : 五点] 叫我",
    }
    path = folder.write("a.jsonl", lines(record))
    assert read(path) == [("五点叫我", "set", [("time", "五点")])]
    assert utterances(path)[0].case_tags == ["test"]


def test_massive_refuses_a_broken_bracket(folder):
    record = {"intent": "set", "utt": "at 5:30", "annot_utt": "at [time : 5:30"}
    with pytest.raises(InputError, match=r":1: .*malformed"):
        read(folder.write("a.jsonl", lines(record)))
