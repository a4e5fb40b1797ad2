"""The NLU task's kinds, metrics, rules and tables."""

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from tests.support.nlu import lines, slot

TEXT = "fly to New York today"
CITY, DATE = slot("city", 7, 15), slot("date", 16, 21)
GOLD = {"text": TEXT, "intent": "book", "slots": [CITY, DATE]}


def score(folder, gold, test, **options):
    paths = folder.write("gold.jsonl", lines(*gold)), folder.write("test.jsonl", lines(*test))
    return goldsuite.score(*paths, **options).suites[0]


def counts(suite, name):
    metric = suite.metrics[name]
    return metric.correct, metric.gold, metric.system


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        ({"slots": [DATE, CITY]}, {}),
        ({"intent": "cancel"}, {"intent": 1}),
        ({"intent": None}, {"intent": 1}),
        ({"slots": [slot("town", 7, 15), DATE]}, {"slot-label": 1}),
        ({"slots": [CITY | {"role": "to"}, DATE | {"group": 1}]}, {"slot-label": 2}),
        ({"slots": [slot("city", 11, 15), DATE]}, {"slot-span": 1}),
        ({"slots": [slot("town", 11, 15), DATE]}, {"slot-missing": 1, "slot-extra": 1}),
        (
            {"slots": [slot("city", 7, 10), slot("city", 11, 15), DATE]},
            {"slot-span": 1, "slot-extra": 1},
        ),
        ({"slots": [CITY, CITY, DATE]}, {"slot-extra": 1}),
        ({"slots": []}, {"slot-missing": 2}),
        ({"slots": [CITY | {"value": "NYC"}, slot("date", 15, 21)]}, {}),
        ({"text": "fly  to NewYork today", "slots": [slot("city", 8, 15), DATE]}, {}),
        ({"slots": None, "tags": ["O", "O", "I-city", "I-city", "B-date"]}, {}),
    ],
)
def test_each_difference_has_its_kind(folder, change, kinds):
    suite = score(folder, [GOLD], [GOLD | change])
    assert (suite.kinds, suite.penalty) == (kinds, sum(kinds.values()))


def test_values_differ_only_where_both_give_one(folder):
    gold = GOLD | {"slots": [CITY | {"value": "NYC"}, DATE | {"value": "now"}]}
    suite = score(folder, [gold], [GOLD | {"slots": [CITY | {"value": "York"}, DATE]}])
    assert suite.kinds == {"slot-value": 1}
    assert (counts(suite, "Slots"), counts(suite, "Frames")) == ((2, 2, 2), (0, 1, 1))


@pytest.mark.parametrize(
    "change",
    [
        {"slots": [slot("city", 7, 99)]},
        {"slots": None, "tokens": TEXT.split(), "tags": ["O"]},
        {"slots": "city"},
        {"intent": [{"name": "a"}]},
    ],
)
def test_a_malformed_record_costs_an_answer_its_case_and_stops_a_golden(folder, change):
    other = {"text": "hi", "intent": "greet"}
    suite = score(folder, [GOLD, other], [GOLD | change, other])
    assert (suite.kinds, suite.penalty) == ({"no-output": 1}, 3)
    with pytest.raises(InputError, match=r"gold.jsonl:2: "):
        score(folder, [other, GOLD | change], [other, GOLD])


def test_what_the_golden_leaves_out_is_not_scored(folder):
    answer = GOLD | {"intent": "cancel"}
    assert score(folder, [{"text": TEXT, "intent": "cancel"}], [answer]).penalty == 0
    assert score(folder, [{"text": TEXT, "slots": [CITY, DATE]}], [answer]).penalty == 0
    assert score(folder, [{"text": TEXT, "slots": []}], [answer]).kinds == {"slot-extra": 2}


def test_repeated_utterances_are_all_kept_and_pair_by_place(folder):
    gold = [{"text": "yes", "intent": intent} for intent in ("affirm", "agree", "affirm")]
    suite = score(folder, gold, [gold[0]] * 3)
    assert [case.penalty for case in suite.cases] == [0, 1, 0]
    assert len({case.id for case in suite.cases}) == 3


def test_answers_as_tokens_and_tags_pair_without_ids(folder):
    tagged = {"tokens": TEXT.split(), "tags": ["O", "O", "I-city", "I-city", "B-date"]}
    gold = [{"id": "a", "text": "hi!", "intent": "greet", "slots": []}, GOLD | {"id": "b"}]
    test = [tagged | {"intent": "book"}, {"tokens": ["hi", "!"], "tags": "O O", "intent": "greet"}]
    suite = score(folder, gold, test)
    assert suite.penalty == 0
    assert (counts(suite, "Slots"), counts(suite, "SlotsStrict")) == ((2, 2, 2), (1, 2, 1))


def test_rules_match_intents_and_labels_and_leave_metrics_alone(folder):
    rules = folder.write(
        "rules.toml",
        """
        [[rule]]
        name = "close"
        kind = "intent"
        among = [["book", "reserve"]]
        ignore = true

        [[rule]]
        name = "dates"
        gold = { label = "date", intent = "book" }
        penalty = 5
        """,
    )
    suite = score(folder, [GOLD], [GOLD | {"intent": "reserve", "slots": []}], rules=str(rules))
    assert (suite.penalty, suite.ignored) == (6, {"close": 1})
    assert counts(suite, "Intent") == (0, 1, 1)


def test_a_diff_marks_slots_and_lists_confusions_and_confident_mistakes(folder):
    wrong = {"intent": "cancel", "intent_probs": {"cancel": 0.97}, "slots": [slot("city", 11, 15)]}
    folder.write("gold.jsonl", lines(GOLD))
    folder.write("new.jsonl", lines(GOLD | wrong))
    out = folder.run("diff", "--gold", "gold.jsonl", "gold.jsonl", "new.jsonl").out
    assert "New [York]" in out
    grown, confident = out.split("Intent confusions that grew")[1].split("New confident mistakes")
    assert grown.startswith(": book, answer cancel, old 0, new 1")
    assert TEXT in confident
