import json

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.utterance import Slot
from tests.support.nlu import lines, read, records, utterances

HEAD = "nlu:\n- intent: go\n  examples: |\n"


def slots(folder, example, rest=""):
    (found,) = utterances(folder.write("nlu.yml", f"{HEAD}    - {example}\n{rest}"))
    return found.text, found.slots


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("(city)", [Slot("city", 3, 5)]),
        ("(city:New York)", [Slot("city", 3, 5, "New York")]),
        ('{"entity": "city", "role": "to", "group": 1}', [Slot("city", 3, 5, None, "to", "1")]),
        ('{"entity": "city", "value": {"a": "}"}}', [Slot("city", 3, 5, {"a": "}"})]),
        ('[{"entity": "city"}, {"entity": "state"}]', [Slot("city", 3, 5), Slot("state", 3, 5)]),
    ],
)
def test_each_way_to_mark_an_entity(folder, markup, expected):
    assert slots(folder, f"to [NY]{markup} [soon] (ok)") == ("to NY [soon] (ok)", expected)


def test_a_synonym_gives_its_value_whatever_the_case(folder):
    synonym = (
        "- synonym: New York\n  examples: |\n    - ny\n- regex: zip\n  examples: |\n    - [0]{5}"
    )
    _, found = slots(folder, "[NY](city) [NY](city:own)", synonym)
    assert [slot.value for slot in found] == ["New York", "own"]


def test_examples_may_be_a_list_and_an_intent_may_come_again(folder):
    path = folder.write(
        "nlu.yml",
        """\
        nlu:
          - intent: off
            examples:
              - text: |
                  stop [it](thing)
                metadata: {sentiment: low}
              - 010
        ---
        nlu:
          - intent: off
            examples: |
              # a comment
              - a\u2028b # c
        """,
    )
    assert read(path) == [
        ("stop it", "off", [("thing", "it")]),
        ("010", "off", []),
        ("a\u2028b # c", "off", []),
    ]
    assert [record.line for record in records(path)] == [4, 7, 13]


BOMB = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (HEAD + "    - a\n    b\n", ":5: the example does not begin"),
        (HEAD + '    - a\n    - [b]{"entity": city}\n', ":5: not valid JSON"),
        (HEAD + "    - a\n\t- b\n", ":5: not valid YAML"),
        (HEAD + "    - a\n  examples: |\n    - b\n", ":5: the key 'examples' is given twice"),
        (HEAD.replace("|", ">") + "    - a\n    - b\n", ":3: the examples are not a `|` block"),
        (HEAD.replace("examples", "exmaples") + "    - a\n", ":2: unknown key 'exmaples'"),
        (HEAD.replace("intent", "intnet") + "    - a\n", ":2: the item names no intent"),
        ("stories: []\n", ":1: the format is not recognised"),
        (f"a0: &a0 lol\n{BOMB}nlu: *a30\n", "aliases expand beyond the limit"),
        ("nlu: &a [*a]\n", "has no anchor"),
        ("nlu: " + "[" * 100_000, "nested beyond the limit"),
    ],
    ids=lambda value: value[-25:],
)
def test_yaml_that_would_lose_examples_or_explode_is_refused(folder, content, says):
    with pytest.raises(InputError) as raised:
        read(folder.write("nlu.yml", content))
    assert says in str(raised.value)


def test_json_has_synonyms_and_expects_no_entity_where_none_is_given(folder):
    entity = {"start": 0, "end": 2, "entity": "city", "value": "NY", "role": "to"}
    data = {
        "common_examples": [
            {"text": "NY", "intent": "go", "entities": [entity]},
            {"text": "hi", "intent": "greet"},
        ],
        "entity_synonyms": [{"value": "New York", "synonyms": ["ny"]}],
    }
    found = utterances(folder.write("nlu.json", json.dumps({"rasa_nlu_data": data})))
    assert [one.slots for one in found] == [[Slot("city", 0, 2, "New York", "to")], []]


def reply(folder, name, **more):
    given = {"text": "two", "intent": {"name": name, "confidence": 0.7}, **more}
    return utterances(folder.write("replies.jsonl", lines(given)))[0]


def test_the_fallback_is_an_answer_but_has_no_probability(folder):
    ranking = [{"name": "nlu_fallback", "confidence": 0.7}, {"name": "go", "confidence": 0.6}]
    found = reply(folder, "nlu_fallback", intent_ranking=ranking)
    assert (found.intent, found.intent_probs) == ("nlu_fallback", {"go": 0.6})


def test_an_entity_that_two_extractors_report_counts_once(folder):
    entity = {"entity": "number", "start": 0, "end": 3}
    entities = [
        entity | {"value": "two", "role": "seats", "extractor": "DIETClassifier"},
        entity | {"value": 2, "extractor": "DucklingEntityExtractor"},
        entity | {"entity": "time", "value": "02:00"},
    ]
    found = reply(folder, "go", entities=entities)
    assert found.slots == [Slot("number", 0, 3, 2, "seats"), Slot("time", 0, 3, "02:00")]


def test_a_retrieval_intent_is_given_in_full(folder):
    selector = {"default": {"response": {"intent_response_key": "faq/hours"}}}
    assert reply(folder, "faq", response_selector=selector).intent_probs == {"faq/hours": 0.7}
    assert reply(folder, "go", response_selector=selector).intent == "go"


def test_a_logged_failure_belongs_to_its_request(folder):
    good = {"request": {"text": "a"}, "response": {"text": "a", "intent": {"name": None}}}
    bad = {"request": {"text": "b"}, "status": 500, "response": {"status": "failure"}}
    found = records(folder.write("log.jsonl", lines(good, bad)))
    assert [(record.text, bool(record.error)) for record in found] == [("a", False), ("b", True)]


def test_one_reply_among_native_records_costs_only_itself(folder):
    native, odd = {"text": "a", "intent": "go"}, {"text": "b", "intent": {"name": "go"}}
    path = folder.write("answers.jsonl", lines(odd, native, native))
    assert goldsuite.score(folder.write("gold.jsonl", lines(native, native)), path).penalty == 0
