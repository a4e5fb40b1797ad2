"""Less usual shapes in which other tools write their records."""

import json

import pytest

from goldsuite.model.errors import InputError
from tests.support.nlu import read, slot

TEXT = "to Orléans"
CITY = [("city", "Orléans")]
SPAN = {"start": 3, "end": 10}


def piece(tag, word, start, end):
    return {"entity": tag, "word": word, "start": start, "end": end}


def saved(folder, content):
    return folder.write("golden", content if isinstance(content, str) else json.dumps(content))


@pytest.mark.parametrize(
    ("content", "intent", "spans"),
    [
        ([[TEXT, {"entities": []}]], None, []),
        ([[TEXT, {"links": {}, "entities": [[3, 10, "city"]]}]], None, CITY),
        ({"text": TEXT, "tokens": [{"text": "to"}], "spans": [slot("city", 3, 10)]}, None, CITY),
        ({"LabeledTestSetUtterances": [{"text": TEXT, "intent": "go", "entities": []}]}, "go", []),
        ({"text": TEXT, "entities": [piece("city", "Orléans", 2, 10)]}, None, CITY),
        (
            {
                "text": TEXT,
                "entities": [piece("B-city", "▁Or", 2, 5), piece("B-x", "léans", 5, 10)],
            },
            None,
            CITY,
        ),
        ("intent;answer_annotation;question\ngo;to [city : Orléans];Ask.\n", "go", CITY),
        ("scenario;intent;answer_annotation\ncar;car_go;to [city : Orléans]\n", "car_go", CITY),
        ("<!-- trips -->\n## intent:go\n- to [Orléans](city)\n", "go", CITY),
        (
            "# go\n- to {city=Orléans}\n- go [now]\n- (go|run)\n# ? Y\n```\n# A\n- b\n```\n",
            "go",
            CITY,
        ),
    ],
)
def test_a_file_is_read_as_its_tool_means_it(folder, content, intent, spans):
    assert read(saved(folder, content)) == [(TEXT, intent, spans)]


def test_a_choice_about_a_span_is_no_intent(folder):
    result = [
        {"from_name": "a", "type": "labels", "value": SPAN | {"labels": ["city"]}},
        {"from_name": "b", "type": "choices", "value": SPAN | {"choices": ["abroad"]}},
    ]
    task = {"data": {"text": TEXT}, "annotations": [{"result": result}]}
    assert read(saved(folder, [task])) == [(TEXT, None, CITY)]


def test_one_malformed_slot_does_not_leave_the_others_unscored(folder):
    whole = {"entity": "city", "startPos": "3", "endPos": "9"}
    record = {"text": TEXT, "intent": "go", "entities": [whole]}
    assert read(saved(folder, [record])) == [(TEXT, "go", CITY)]
    record["entities"].append({"entity": "city", "startPos": 0})
    with pytest.raises(InputError, match="does not fit the path"):
        read(saved(folder, [record]))


def test_flows_in_a_rasa_folder_add_no_cases(folder):
    folder.write("data/flows.yml", "flows:\n  trip:\n    steps: []\n")
    folder.write("data/nlu.yml", "nlu:\n- intent: go\n  examples: |\n    - to [Orléans](city)\n")
    assert read(folder / "data") == [(TEXT, "go", CITY)]


@pytest.mark.parametrize(
    "record",
    [
        {"tokens": ["to", "Orléans"], "labels": [0, 3]},
        {"tokens": ["to", "Orléans"], "ner_tags": [0, -100]},
        {"text": TEXT, "annotations": [{"label": 3, "user": 1}]},
    ],
)
def test_numbers_with_no_names_are_refused(folder, record):
    with pytest.raises(InputError, match="numbers"):
        read(saved(folder, record))


@pytest.mark.parametrize("share", [None, 0.5, "1"])
def test_a_class_that_may_hold_or_not_is_refused_by_its_name(folder, share):
    with pytest.raises(InputError, match="the class 'go' has"):
        read(saved(folder, [[TEXT, {"cats": {"stay": 0, "go": share}}]]))
