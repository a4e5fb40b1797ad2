"""Slots that have a value and no span."""

import json
import random
from itertools import permutations

import pytest

from goldsuite.formats.format import Unwritable
from goldsuite.formats.lookup import format_named
from goldsuite.model import task as tasks
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.editors._drafts import drafted, undrafted
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.task import NluTask
from tests.support.goldens import Bench
from tests.support.nlu import lines, slot

TEXT = "to Oslo at six"
CITY, TIME = slot("city", 3, 7), slot("time", 11, 14, value="06:00")


def valued(label, value, **more):
    return {"label": label, "value": value, **more}


def said(slots):
    return lines({"text": TEXT, "intent": "go", "slots": slots})


def compared(gold, test):
    return tasks.compared(NluTask(), [Case("1", TEXT, golden=said(gold))], said(test), frozenset())[
        0
    ]


@pytest.mark.parametrize(
    ("gold", "test", "kinds", "right"),
    [
        ([valued("a", 1), valued("a", 2)], [valued("a", "2"), valued("a", 1.0)], [], 2),
        ([valued("a", 1), valued("a", 2)], [valued("a", 3), valued("a", 1)], ["slot-value"], 1),
        ([valued("a", 1)], [valued("b", 1)], ["slot-missing", "slot-extra"], 0),
        ([valued("a", 1, role="to")], [valued("a", 1, role="from")], ["slot-label"], 1),
        ([valued("a", {"x": 1, "y": 2})], [valued("a", {"y": 2, "x": 1})], [], 1),
        ([valued("a", False)], [valued("a", False), valued("a", False)], ["slot-extra"], 1),
        ([CITY, TIME], {"time": "06:00", "city": "Oslo", "day": None}, [], 2),
        ([CITY, TIME], {"time": "six", "city": ["Oslo"]}, ["slot-value"], 1),
        ([valued("city", "Oslo"), valued("time", "06:00")], [CITY, TIME], [], 2),
        ([valued("city", "Rome")], [CITY], ["slot-value"], 0),
        ([CITY, valued("city", "Oslo")], [valued("city", "Oslo"), CITY], [], 2),
    ],
)
def test_they_match_by_label_and_value(gold, test, kinds, right):
    found = compared(gold, test)
    assert [divergence.kind for divergence in found.divergences] == kinds
    assert found.counts["slots"] == right


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"label": "city"}, "neither a span nor a value"),
        (valued("city", "Oslo", start=3), "no span|only one of"),
        (valued("city", "Oslo", startIndex=3, endIndex=6), "'startIndex'"),
    ],
)
def test_a_span_that_is_not_understood_does_not_pass_for_none(given, says):
    with pytest.raises(InputError, match=says):
        jsonl.utterance(said([given]))


def test_a_report_shows_both_values(folder):
    folder.write("a.jsonl", said([valued("time", "06:00")]))
    folder.write("b.jsonl", said([valued("time", "18:00")]))
    out = folder.run("score", "a.jsonl", "b.jsonl").out
    assert f"{TEXT} + [06:00](time)" in out and f"{TEXT} + [18:00](time)" in out


@pytest.mark.parametrize(
    ("gold", "test", "accepted"),
    [
        (
            [valued("a", 1, note="mine"), valued("a", 2, note="yours")],
            [valued("a", 3), valued("a", 1)],
            [valued("a", 1, note="mine"), valued("a", 3, note="yours")],
        ),
        ([CITY, TIME], {"city": "Oslo", "time": "18:00"}, [CITY, TIME | {"value": "18:00"}]),
        ([CITY], {"city": "Oslo", "day": "six"}, [CITY, slot("day", 11, 14)]),
        ([CITY], {"city": "Oslo", "day": "Monday"}, [CITY, valued("day", "Monday")]),
        ([valued("city", "Rome")], [CITY], [valued("city", "Oslo")]),
        ({"city": "Rome", "day": None}, {"city": "Oslo"}, {"city": "Oslo", "day": None}),
    ],
)
def test_accept_keeps_the_goldens_manner(folder, gold, test, accepted):
    bench = Bench(folder, "a.jsonl", said(gold), said(test))
    bench.accept(0)
    assert json.loads(bench.text)["slots"] == accepted


@pytest.mark.parametrize("mode", ["evaluation", "snapshot"])
@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_any_answer_can_be_accepted(folder, format, mode):
    chance = random.Random(1)
    pool = [CITY, TIME, slot("city", 0, 7), valued("city", "Oslo"), valued("city", "Rome")]
    pool += [valued("time", "06:00"), valued("time", "six"), valued("city", "Oslo", role="to")]
    cases = [{"id": str(n), "text": TEXT, "intent": "go"} for n in range(150)]
    gold = [case | {"slots": chance.sample(pool, chance.randrange(4))} for case in cases]
    test = [case | {"slots": chance.sample(pool, chance.randrange(4))} for case in cases]
    records = [jsonl.record(jsonl.from_dict(record)) for record in gold]
    golden = format_named(format, "nlu").write(records).contents[""]
    bench = Bench(folder, f"a.{format}", golden, lines(*test), mode)
    bench.accept(*range(150))
    assert set(bench.penalties()) == {0}


def test_a_snapshot_minds_a_span_that_goes_or_comes(folder):
    for was, now in permutations([[CITY], [valued("city", "Oslo")]]):
        bench = Bench(folder, "a.jsonl", said(was), said(now), "snapshot")
        assert bench.penalties() == [1]
        bench.accept()
        assert json.loads(bench.text)["slots"] == now


def test_a_golden_of_marks_takes_only_what_is_in_its_text(folder):
    golden = f"nlu:\n- intent: go\n  examples: |\n    - {TEXT}\n"
    bench = Bench(folder, "a.yml", golden, said({"city": "Oslo"}))
    bench.accept(0)
    assert "to [Oslo](city) at six" in bench.text
    bench = Bench(folder, "a.yml", golden, said({"city": "Rome"}))
    with pytest.raises(InputError, match="has a value and no span"):
        bench.accept(0)
    assert bench.text == golden


@pytest.mark.parametrize("format", ["rasa", "bio", "massive", "snips"])
def test_convert_does_not_drop_one(format):
    record = jsonl.record(jsonl.utterance(said([valued("city", "Rome")])))
    with pytest.raises(Unwritable, match="a slot with no span"):
        format_named(format, "nlu").write([record])


def test_a_person_can_edit_one_in_a_draft():
    gold = jsonl.utterance(said([CITY, valued("day", "Monday")]))
    edited = undrafted(drafted(gold).replace("Monday", "Friday"), gold)
    assert [(s.label, s.stated(TEXT)) for s in edited.slots] == [
        ("city", "Oslo"),
        ("day", "Friday"),
    ]
