"""Where Rasa's own ways decide how its data is scored and written."""

import json

import pytest

from goldsuite.model.errors import InputError
from tests.support.goldens import Bench
from tests.support.nlu import lines, slot

YAML = 'version: "3.1"\nnlu:\n- intent: go\n  examples: |\n    - leave {}\n'
JSON = json.dumps({"rasa_nlu_data": {"common_examples": [{"text": "leave today", "intent": "go"}]}})
ANSWER = {"text": "leave today", "intent": "go"}
NESTED = ANSWER | {"slots": [slot("time", 6, 11, value={"from": "2027-01-01", "to": "2027-01-02"})]}


@pytest.mark.parametrize("mode", ["evaluation", "snapshot"])
def test_accept_writes_no_nested_value(folder, mode):
    bench = Bench(folder, "a.yml", YAML.format("today"), lines(NESTED), mode)
    bench.accept(0)
    assert bench.text == YAML.format("[today](time)")
    assert bench.penalties() == [0]


def test_json_wants_a_value_for_each_entity_so_a_nested_one_is_refused(folder):
    bench = Bench(folder, "a.json", JSON, lines(NESTED))
    with pytest.raises(InputError, match="slot-value"):
        bench.accept(0)
    assert bench.text == JSON


@pytest.mark.parametrize(
    ("name", "golden"), [("a.yml", YAML.format("today")), ("a.json", JSON)], ids=["yaml", "json"]
)
def test_accept_does_not_make_the_fallback_an_intent(folder, name, golden):
    bench = Bench(folder, name, golden, lines(ANSWER | {"intent": "nlu_fallback", "slots": []}))
    ran = folder.run("accept", "--case", bench.suite.cases.ids[0], code=2)
    assert "nlu_fallback says that Rasa was unsure" in ran.out + ran.err
    assert bench.text == golden


def test_a_data_folder_is_one_golden_that_accept_edits(folder):
    data = {
        "nlu.yml": YAML.format("[NYC](city)"),
        "synonyms.yml": "nlu:\n- synonym: New York\n  examples: |\n    - nyc\n",
        "lookups/cities.yml": "nlu:\n- lookup: city\n  examples: |\n    - Oslo\n",
        "stories.yml": "stories:\n- story: a\n  steps:\n  - intent: go\n",
        "rules.yml": 'version: "3.1"\nrules:\n- rule: a\n  steps:\n  - intent: go\n',
        "unused.yml": 'version: "3.1"\n',
    }
    answer = {
        "text": "leave NYC",
        "intent": "stay",
        "slots": [slot("city", 6, 9, value="New York")],
    }
    bench = Bench(folder, "data", data, lines(answer))
    assert bench.penalties() == [1]
    bench.accept(0)
    assert bench.penalties() == [0]
    assert "- intent: stay\n  examples: |\n    - leave [NYC](city)\n" in folder.read("data/nlu.yml")
    assert all(folder.read(f"data/{name}") == data[name] for name in data if name != "nlu.yml")


def test_logged_replies_lose_the_pretrained_entities_that_the_golden_never_has(folder):
    duckling = {"start": 6, "end": 11, "extractor": "DucklingEntityExtractor"}
    entities = [duckling | {"entity": label, "value": "2027-01-01"} for label in ("time", "day")]
    folder.write("a.yml", YAML.format("[today](time)"))
    folder.write("replies.jsonl", lines(ANSWER | {"intent": {"name": "go"}, "entities": entities}))
    ran = folder.run("score", "a.yml", "replies.jsonl", "--format", "json")
    assert ran.suite["penalty"] == 0
    assert "'day' entities of DucklingEntityExtractor are left out" in ran.err
