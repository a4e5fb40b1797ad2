"""What an NLU system cannot get past the gate."""

import json

import pytest

from goldsuite.goldens.golden import commit
from goldsuite.goldens.outputs import Outputs
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.task import compared
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.tasks.nlu.task import NluTask
from tests.support.nlu import lines, slot

CITY = slot("city", 3, 5)
BARE = {"text": "to NY", "intent": "go"}
PLAIN = BARE | {"slots": [CITY]}
VALUED = BARE | {"slots": [CITY | {"value": "New York"}]}
ECHOED = BARE | {"slots": [CITY | {"value": "NY"}]}
RASA = "nlu:\n- intent: go\n  examples: |\n    - to [NY]({})\n"
RASA_JSON = json.dumps(
    {"rasa_nlu_data": {"common_examples": [BARE | {"entities": ECHOED["slots"]}]}}
)


def project(folder, golden, settings, name="gold.jsonl"):
    folder.write(name, golden)
    folder.write("goldsuite.toml", f'[suites.bot]\ntask = "nlu"\ngolden = "{name}"\n{settings}\n')


def record(folder, version, *answers):
    folder.write("answers.jsonl", lines(*answers))
    return folder.run("run", "--from", "answers.jsonl", "--as", version)


def test_labels_are_spelled_as_divergences_spell_them():
    golden = lines({"text": "to NY", "intent": "cafe\u0301", "slots": [CITY | {"role": "to"}]})
    case = Case("1", "to NY", golden=golden)
    task = NluTask()
    (comparison,) = compared(task, [case], lines({"intent": "go", "slots": []}), frozenset())
    missed = [(task.kinds[d.kind].misses, d.gold_label) for d in comparison.divergences]
    assert list(task.labels(case)) == missed == [("intent", "café"), ("slot", "city")]


@pytest.mark.parametrize(("answered", "code"), [(17, 1), (18, 0)])
def test_an_unanswered_case_counts_against_a_floor(folder, answered, code):
    cases = [{"text": f"case {number}", "intent": "go"} for number in range(20)]
    gate = 'gate = { baseline = "v1", min = { Intent = 0.9, Frames = 0.9 } }'
    project(folder, lines(*cases), gate)
    assert f"{answered * 5}.0" in record(folder, "v1", *cases[:answered]).out
    record(folder, "v2", *cases[:answered])
    suite = folder.run("gate", "v2", "--format", "json", code=code).suite
    assert len(suite["reasons"]) == 2 * code
    assert suite["new"]["metrics"]["Intent"]["f1"] == 2 * answered / (20 + answered)


def test_a_system_that_stops_giving_values_fails_and_one_that_never_did_is_warned_of(folder):
    project(folder, lines(VALUED), "")
    assert "slot value" not in record(folder, "valued", VALUED).err
    assert "a golden slot value is not checked" in record(folder, "plain", PLAIN).err
    ran = folder.run("gate", "plain", "--baseline", "valued", "--format", "json", code=1)
    assert "1 case with a slot value in the baseline and none now" in str(ran.suite["reasons"])
    assert len(ran.suite["cases"]) == 1
    record(folder, "again", PLAIN)
    folder.run("gate", "again", "--baseline", "plain")
    folder.run("gate", "valued", "--baseline", "plain")


def outputs(folder, answer):
    (suite,) = open_suites(config.load(folder.root), ())
    case = suite.cases[0]
    outcome = Outcome.answered(case, suite.task.outputs.keep(case, lines(answer)))
    return Outputs(suite, suite.answers("v1", [outcome]))


def accept(folder, answer):
    patch = outputs(folder, answer).patch([0])
    assert patch.refused == {}
    commit(config.load(folder.root), patch.files)


@pytest.mark.parametrize(
    ("name", "golden", "answer"),
    [
        ("a.jsonl", lines(PLAIN), VALUED),
        ("a.jsonl", lines(PLAIN), ECHOED),
        ("a.jsonl", lines(VALUED), PLAIN),
        ("a.jsonl", lines(ECHOED), PLAIN),
        ("a.jsonl", lines(BARE), ECHOED),
        ("a.jsonl", lines(BARE), BARE | {"tags": ["O", "B-city"]}),
        ("a.jsonl", lines({"text": "to NY", "slots": [CITY]}), PLAIN),
        ("a.jsonl", lines(BARE), BARE | {"arguments": {"to": "NY"}}),
        ("a.jsonl", lines(BARE | {"arguments": 1}), BARE | {"arguments": 2}),
        ("a.jsonl", lines(BARE | {"other_keys": {"arguments": 1}}), BARE),
        ("a.jsonl", lines(PLAIN), BARE | {"slots": [CITY | {"unit": "town"}]}),
        ("a.yml", RASA.format("city"), VALUED),
        ("a.yml", RASA.format("city:New York"), PLAIN),
        ("a.json", RASA_JSON.replace('"value": "NY"', '"value": "New York"'), PLAIN),
        ("a.tsv", f"text\tintent\tslots\nto NY\tgo\t{json.dumps(VALUED['slots'])}\n", PLAIN),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_snapshot_minds_any_change_until_it_is_accepted(folder, name, golden, answer):
    project(folder, golden, 'mode = "regression"', name)
    renames_words = (golden, answer) == (RASA.format("city"), VALUED)
    assert outputs(folder, answer).score.kinds == ({"slot-value": 1} if renames_words else {})
    project(folder, golden, 'mode = "snapshot"', name)
    assert outputs(folder, answer).score.kinds == {"other": 1}
    accept(folder, answer)
    assert outputs(folder, answer).score.kinds == {}


@pytest.mark.parametrize(
    ("name", "golden", "answer", "warned"),
    [
        ("a.jsonl", lines(BARE), BARE | {"intent_probs": {"go": 0.9}, "confidence": 0.9}, False),
        ("a.jsonl", lines(BARE), BARE | {"slots": []}, False),
        ("a.jsonl", lines(BARE | {"tokens": ["to", "NY"], "tags": ["O", "B-city"]}), VALUED, True),
        ("a.yml", RASA.format("city"), ECHOED, False),
        ("a.yml", RASA.format("city"), PLAIN | {"arguments": 1}, True),
        ("a.csv", "text,intent\nto NY,go\n", PLAIN, True),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_what_a_snapshot_cannot_store_is_no_divergence(folder, name, golden, answer, warned):
    project(folder, golden, 'mode = "snapshot"', name)
    score = outputs(folder, answer).score
    assert score.kinds == {}
    assert any("has no place for it" in warning for warning in score.warnings) == warned


def test_a_persons_note_stays_in_a_snapshot(folder):
    project(folder, lines(BARE | {"note": "ask Legal"}), 'mode = "snapshot"')
    assert outputs(folder, BARE).score.kinds == {}
    accept(folder, BARE | {"arguments": 1})
    accept(folder, BARE)
    assert folder.read("gold.jsonl") == lines(BARE | {"note": "ask Legal"})


def test_a_rule_ignores_one_key_of_a_snapshot(folder):
    project(folder, lines(BARE), 'mode = "snapshot"\nrules = "rules.toml"')
    rule = '[[rule]]\nname = "timings"\nkind = "other"\ntest = { key = "ms" }\nignore = true\n'
    folder.write("rules.toml", rule)
    score = outputs(folder, BARE | {"ms": 3, "arguments": 1}).score
    assert score.ignored == {"timings": 1}
    assert [d.at for d in score.cases[0].divergences if not d.ignored] == ["arguments"]


def test_a_first_snapshot_keeps_all_that_a_python_system_says(folder):
    said = ECHOED | {"arguments": {"to": "NY"}}
    folder.write("said.json", json.dumps(said))
    folder.write("bot.py", "import json\npredict = lambda texts: [json.load(open('said.json'))]\n")
    folder.write("texts.txt", "to NY\n")
    folder.write(
        "goldsuite.toml",
        """
        systems.bot.python = "bot:predict"
        [suites.bot]
        task = "nlu"
        mode = "snapshot"
        system = "bot"
        corpus = "texts.txt"
        golden = "gold.jsonl"
        """,
    )
    folder.run("run")
    folder.run("accept")
    assert "warning" not in folder.run("gate").err
    folder.write("said.json", json.dumps(ECHOED))
    assert "arguments" in folder.run("gate", code=1).out
