"""Accepting into NLU goldens: what each format keeps, and what it refuses."""

import json

import pytest

from goldsuite.model.errors import InputError
from tests.support.goldens import Bench, lines

TEXT = "fly to New York"
CITY = {"label": "city", "start": 7, "end": 15}
YORK = {"label": "city", "start": 11, "end": 15}


def answer(slots=(CITY,), intent="fly", text=TEXT):
    return lines({"text": text, "intent": intent, "slots": slots, "intent_probs": {intent: 0.9}})


@pytest.mark.parametrize(
    ("name", "golden", "old", "new"),
    [
        ("g.jsonl", '{"text":"fly to New York","intent":"go"}\n', '"go"', '"fly"'),
        ("g.jsonl", '{"text": "fly to New York", "slots": []}\n', "[]", json.dumps([CITY])),
        ("g.jsonl", '{"text":"fly to New York","tags":"O O O O"}', 'O O"', 'B-city I-city"'),
        (
            "g.jsonl",
            '{"text": "fly to New York", "tags": ["S-verb", "O", "O", "O"]}\n',
            '"S-verb", "O", "O", "O"',
            '"O", "O", "B-city", "E-city"',
        ),
        (
            "g.json",
            '[\n {\n  "Utterance": "fly to New York",\n  "entities": [\n   {"entity": "town",'
            ' "start": 7, "end": 15, "value": "NYC", "by": 2}\n  ]\n }\n]\n',
            "town",
            "city",
        ),
        ("g.jsonl", '{"text": "fly to New York", "slots": [[7, 10, "city"]]}\n', "10", "15"),
        ("g.csv", "text,intent\nfly to New York,go\n", ",go", ",fly"),
        ("g.csv", "text,intent,slots\nfly to New York,fly\na,b,0:1:x\n", ",fly", ",fly,7:15:city"),
        (
            "g.csv",
            'text,slots\nfly to New York,"[{""label"": ""x"", ""start"": 7, ""end"": 15}]"\n',
            '""x""',
            '""city""',
        ),
        (
            "g.tsv",
            "text\ttags\nfly to New York\t['O', 'O', 'B-x', 'O']\n",
            "'B-x', 'O'",
            "'B-city', 'I-city'",
        ),
        ("g.bio", "fly O\nto  O\nNew O\nYork   B-city\n", "O\nYork   B", "B-city\nYork   I"),
        (
            "g.conll",
            "# slots: 7:10:city\n1\tfly\tO\n2\tto\tO\n3\tNew\tB-city\n4\tYork\tO\n",
            ("7:10", "York\tO"),
            ("7:15", "York\tI-city"),
        ),
    ],
)
def test_only_what_the_golden_scores_changes_in_its_own_notation(folder, name, golden, old, new):
    bench, expected = Bench(folder, name, golden, answer()), golden
    bench.accept(0)
    for was, now in zip(old, new, strict=True) if isinstance(old, tuple) else [(old, new)]:
        expected = expected.replace(was, now)
    assert bench.text == expected
    assert bench.penalties()[0] == 0


def test_slots_are_placed_on_the_goldens_own_spacing_and_accents(folder):
    golden = {"text": "to  Bogota\u0301 now", "slots": []}
    given = answer([{"label": "city", "start": 3, "end": 9}], text="to Bogotá now")
    bench = Bench(folder, "g.jsonl", lines(golden), given)
    bench.accept(0)
    assert json.loads(bench.text)["slots"] == [{"label": "city", "start": 4, "end": 11}]


def test_a_value_that_leaves_with_its_slot_is_named(folder):
    golden = lines({"text": TEXT, "slots": [CITY | {"value": "NYC"}]})
    bench = Bench(folder, "g.jsonl", golden, answer([YORK]))
    assert bench.notes(0) == ["the value 'NYC' of the slot city leaves the golden"]
    assert json.loads(bench.text)["slots"] == [YORK]


def test_slots_stay_when_the_system_gives_only_intents(folder):
    golden = lines({"text": TEXT, "intent": "go", "slots": [CITY]})
    bench = Bench(folder, "g.jsonl", golden, lines({"text": TEXT, "intent": "fly"}))
    assert "the system gives no slots" in bench.notes(0)[0]
    assert bench.text == golden.replace('"go"', '"fly"')


def test_a_first_golden_holds_no_probabilities(folder):
    folder.write("corpus.txt", TEXT)
    bench = Bench(folder, "g.jsonl", None, answer(), "snapshot", 'corpus = "corpus.txt"')
    bench.accept()
    assert json.loads(bench.text).keys() == {"id", "text", "intent", "slots"}


def test_an_intent_is_never_written_as_a_formula(folder):
    bench = Bench(folder, "g.csv", f"text,intent\n{TEXT},go\n", answer(intent="=1+1"))
    bench.accept(0)
    assert bench.text == f"text,intent\n{TEXT},'=1+1\n"


TAGGED = "1\tfly\tgo\tO\n2\tto\tgo\tO\n3\tNew\tgo\tO\n4\tYork\tgo\tO\n"


@pytest.mark.parametrize(
    ("name", "golden", "output", "cause"),
    [
        ("g.bio", TAGGED, answer([CITY | {"end": 9}]), "cuts through one of its tokens"),
        ("g.bio", TAGGED, answer([CITY, YORK]), "overlap"),
        ("g.bio", TAGGED, answer([CITY | {"role": "to"}]), "would not score 0 (slot-label)"),
        ("g.bio", TAGGED, answer(intent=""), "which parts of it are scored"),
        ("g.json", json.dumps({"go": [{"data": [{"text": TEXT}]}]}), answer(), "format snips"),
        (
            "g.yml",
            f"nlu:\n- intent: go\n  examples:\n  - text: {TEXT}\n",
            answer(),
            "not a line of an `examples: |` block",
        ),
    ],
)
def test_what_a_format_cannot_take_is_refused_naming_convert(folder, name, golden, output, cause):
    bench = Bench(folder, name, golden, output)
    with pytest.raises(InputError, match="goldsuite convert") as caught:
        bench.accept(0)
    assert cause in str(caught.value)
    assert bench.text == golden


RASA = """\
nlu:
  # Flights
  - intent: go
    examples: |
      - from [Riga]{"entity": "city",  "role": "from"} to [NYC](town)
      - walk
      - run
  - intent: fly
    examples: |
      - take off
    metadata:
      owner: travel

  - synonym: New York
    examples: |
      - NYC
"""


def test_a_rasa_example_moves_to_its_new_intent_with_its_marks(folder):
    riga = {"label": "city", "start": 5, "end": 9, "role": "from"}
    output = (
        answer([riga, {"label": "town", "start": 13, "end": 16}], "fly", "from Riga to NYC")
        + answer([], "go", "walk")
        + answer([], "no", "run")
        + answer([{"label": "way", "start": 5, "end": 8}], "go", "take off")
    )
    bench = Bench(folder, "g.yml", RASA, output)
    bench.accept(0, 1, 2, 3)
    assert bench.penalties() == [0] * 4
    assert (
        bench.text
        == """\
nlu:
  # Flights
  - intent: go
    examples: |
      - walk
      - take [off](way)
  - intent: fly
    examples: |
      - from [Riga]{"entity": "city",  "role": "from"} to [NYC](town)
    metadata:
      owner: travel
  - intent: "no"
    examples: |
      - run

  - synonym: New York
    examples: |
      - NYC
"""
    )


def test_a_change_that_would_reach_another_case_is_refused(folder):
    golden = (
        f"nlu:\n- intent: a\n  examples: &same |\n    - {TEXT}\n- intent: b\n  examples: *same\n"
    )
    bench = Bench(folder, "g.yml", golden, answer(intent="a") + answer(intent="b"))
    with pytest.raises(InputError, match="alter other cases"):
        bench.accept(0)
    assert bench.text == golden


def test_a_long_utterance_with_a_slot_on_every_word_is_accepted(folder):
    """At this size, work that is cubic in the slots would take hours."""
    words = 5000

    def record(label):
        slots = [{"label": label, "start": 3 * n, "end": 3 * n + 2} for n in range(words)]
        return lines({"text": " ".join(["la"] * words), "intent": "sing", "slots": slots})

    bench = Bench(folder, "g.jsonl", record("note"), record("syllable"))
    bench.accept(0)
    assert bench.text == record("syllable")
