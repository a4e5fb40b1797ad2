"""A regression cannot hide behind an outage, an edit to the corpus, or a better total."""

import tomllib

import pytest

import goldsuite
from tests.support.command import DATA
from tests.support.nlu import lines, slot
from tests.support.recording import intent_project, record_files, record_intents
from tests.support.trees import chain

RIGHT = ["a"] * 100


def judged(folder, golden, old, new, gate=""):
    intent_project(folder, golden, gate)
    record_intents(folder, "v1", old)
    record_intents(folder, "v2", new)
    return verdict(folder)


def verdict(folder):
    return goldsuite.gate("v2", project=folder.root).suites[0]


def test_an_outage_in_the_baseline_buys_no_credit(folder):
    outage = [None] * 30 + RIGHT[30:]
    assert judged(folder, RIGHT, outage, RIGHT).passed
    record_intents(folder, "v2", RIGHT[:80] + ["b"] * 20)
    ran = folder.run("gate", "v2", code=1)
    assert "the penalty changed by +20, over max_delta = 0" in ran.out
    assert "Compared 70 of 100 cases with v1" in ran.out
    assert "The limits apply to the cases that v1 answered" in ran.out


def test_an_outage_in_the_baseline_hides_no_fall_of_a_metric(folder):
    gate = "max_delta = 50\nmax_drop = { Intent = 0.1 }"
    suite = judged(folder, RIGHT, [None] * 30 + RIGHT[30:], RIGHT[:80] + ["b"] * 20, gate)
    assert suite.reasons == ["Intent fell from 1.0000 to 0.7143, over max_drop = 0.1"]


def test_cases_that_fail_on_both_sides_are_compared(folder):
    mostly_failing = [None] * 90 + RIGHT[90:]
    suite = judged(folder, RIGHT, mostly_failing, mostly_failing)
    assert (suite.passed, suite.compared) == (True, 100)


@pytest.mark.parametrize("lacking", ["added", "unanswered"])
def test_too_few_compared_cases_give_no_verdict(folder, lacking):
    def with_gate(gate, new):
        intent_project(folder, RIGHT[:1] if lacking == "added" else RIGHT)
        record_intents(folder, "v1", RIGHT[:1])
        intent_project(folder, RIGHT, gate)
        record_intents(folder, "v2", new)
        return verdict(folder)

    with pytest.raises(goldsuite.InputError, match=r"only 1 of the 100 cases.*min_compared = 0.5"):
        with_gate("", RIGHT)
    assert with_gate("min_compared = 0.01", RIGHT).passed
    assert with_gate("max_new_penalty = 0", RIGHT).passed
    assert not with_gate("max_new_penalty = 0", [*RIGHT[:99], "b"]).passed


def test_cases_that_left_the_suite_are_counted(folder):
    assert not judged(folder, RIGHT, RIGHT, RIGHT).warnings
    intent_project(folder, RIGHT[:97])
    assert "v1 has 3 cases that today's suite lacks: 97, 98, 99" in verdict(folder).warnings


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit"])
def test_every_report_says_how_many_cases_were_compared(folder, format):
    judged(folder, RIGHT, RIGHT, RIGHT)
    assert "Compared 100 of 100 cases with v1" in folder.run("gate", "v2", "--format", format).out


def starved(folder, cases, gate=""):
    """The total improves, while the intent `rare` is never right any more."""
    golden = ["rare"] * cases + RIGHT
    old = golden[:-20] + ["b"] * 20
    return judged(folder, golden, old, ["a"] * len(golden), gate)


def test_a_lost_intent_is_named_and_can_be_limited(folder):
    suite = starved(folder, 10)
    assert suite.passed
    assert "1 intent never right any more: rare" in suite.warnings
    (breach,) = starved(folder, 10, "max_label_drop = 0.2").breaches
    assert "the recall of the intent rare fell from 1.0000 to 0.0000" in breach.reason
    assert breach.cases == tuple(map(str, range(10)))
    assert starved(folder, 9, "max_label_drop = 0.2").passed


@pytest.mark.parametrize(("lost", "passed"), [(2, True), (3, False)])
def test_a_label_may_fall_by_exactly_the_limit(folder, lost, passed):
    golden = ["rare"] * 10 + RIGHT
    gate = "max_delta = 5\nmax_label_drop = 0.2"
    assert judged(folder, golden, golden, ["a"] * lost + golden[lost:], gate).passed == passed


def test_what_a_rule_ignores_is_no_loss_of_a_label(folder):
    folder.write("rules.toml", '[[rule]]\namong = [["rare", "a"]]\nignore = true')
    starved(folder, 10)
    intent_project(folder, ["rare"] * 10 + RIGHT, "max_label_drop = 0.2", 'rules = "rules.toml"')
    assert verdict(folder).passed


def two_files(folder, task, golden, old, new, gate):
    folder.write("golden.txt", golden)
    settings = f'[suites.main]\ntask = "{task}"\ngolden = "golden.txt"\n'
    folder.write("goldsuite.toml", f'{settings}[suites.main.gate]\nbaseline = "v1"\n{gate}')
    record_files(folder, "v1", old)
    record_files(folder, "v2", new)
    return verdict(folder)


def test_a_slot_label_is_watched_too(folder):
    def utterances(intent, slots):
        return lines(
            *({"text": f"to Rome {n}", "intent": intent, "slots": slots} for n in range(10))
        )

    city = [slot("city", 3, 7)]
    sides = utterances("go", city), utterances("stay", city), utterances("go", [])
    (reason,) = two_files(folder, "nlu", *sides, "max_label_drop = 0.2").reasons
    assert reason.startswith("the recall of the slot city fell")


def test_a_metric_that_falls_with_the_penalty_is_named_and_can_be_limited(folder):
    golden = "".join(chain(f"Owls hunt{n}", n) for n in range(10))
    sides = golden, golden.replace("\tX\t", "\tY\t"), golden.replace("\tdep\t", "\tobj\t")
    suite = two_files(folder, "parse", *sides, "")
    assert suite.passed
    assert "the penalty fell, but LAS fell from 1.0000 to 0.5000" in " ".join(suite.warnings)
    assert two_files(folder, "parse", *sides, "max_drop = { LAS = 0.5 }").passed
    limited = two_files(folder, "parse", *sides, "max_drop = { LAS = 0.005 }\nmax_label_drop = 0.2")
    assert limited.reasons == [
        "LAS fell from 1.0000 to 0.5000, over max_drop = 0.005",
        "the recall of the relation dep fell from 1.0000 to 0.0000, over max_label_drop = 0.2",
    ]


def test_a_limit_on_an_unknown_metric_is_refused(folder):
    with pytest.raises(goldsuite.InputError, match="no metric 'Intents'"):
        judged(folder, RIGHT, RIGHT, RIGHT, "max_drop = { Intents = 0.1 }")


@pytest.mark.parametrize(
    ("golden", "metric"), [("gold.conllu", "LAS"), ("answers.jsonl", "Frames")]
)
def test_a_new_project_has_both_limits_on_drops(folder, golden, metric):
    folder.run("init", "--golden", DATA / "inputs" / golden)
    (suite,) = tomllib.loads(folder.read("goldsuite.toml"))["suites"].values()
    assert suite["gate"]["max_label_drop"] == 0.2
    assert suite["gate"]["max_drop"][metric] == 0.005
