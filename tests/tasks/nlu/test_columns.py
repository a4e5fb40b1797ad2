"""The scorer in columns finds what comparing one case at a time does, and bulk reading likewise."""

import unicodedata
from collections import Counter
from random import Random

import pytest

from goldsuite.formats import recognition
from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case, Record
from goldsuite.tasks.nlu.compare import UtteranceFacts
from goldsuite.tasks.nlu.task import NluTask, answer, golden
from tests.support import plain_nlu
from tests.support.nlu import lines

WORDS = ["to", "a", "6", "Orléans", "naïve", "😀", "new", "york"]
LABELS = ["city", "date", "durée", unicodedata.normalize("NFD", "durée")]
TAGS = ["O"] * 12 + [f"{prefix}-{label}" for prefix in "BBIIIES" for label in LABELS]
VALUES = [None, None, None, None, "6", 6, 6.0, "york", ["a"]]
INTENTS = ["go", "go", "go", "stay", "go#stay", "stay#go", ["stay", "go"], ""]


def some_slot(random, text):
    slot = {"label": random.choice(LABELS), "value": random.choice(VALUES)}
    if slot["value"] is None or random.random() < 0.7:
        slot["start"] = random.randrange(0, len(text), 3)
        slot["end"] = min(slot["start"] + random.choice([2, 3, 6]), len(text))
    return slot | random.choice([{}, {}, {}, {"role": "to"}, {"group": "1"}])


def some_record(random, tokens):
    text = random.choice([" ", " ", "  ", ""]).join(tokens)
    tagged = {"tokens": tokens, "tags": random.choices(TAGS, k=len(tokens))}
    listed = {"slots": [some_slot(random, text) for _ in range(random.randrange(5))]}
    said = random.choice([tagged, tagged, listed, listed, tagged | listed, {}])
    has_intent = not said or random.random() < 0.9
    return {"text": text} | said | ({"intent": random.choice(INTENTS)} if has_intent else {})


def edited(random, gold):
    record = gold | {"intent": random.choice(INTENTS)}
    if "tags" in gold:
        record["tags"] = [random.choice([tag] * 3 + [random.choice(TAGS)]) for tag in gold["tags"]]
    if "slots" in gold:
        kept = [slot for slot in gold["slots"] * 2 if random.random() < 0.5]
        revalued = (slot | {"value": random.choice(VALUES)} for slot in kept if "end" in slot)
        record["slots"] = random.choice([kept, list(revalued)])
    return record


def some_case(random):
    tokens = random.choices(WORDS, k=random.randint(1, 6))
    gold = some_record(random, tokens)
    respelled = [unicodedata.normalize("NFD", token) for token in tokens]
    reworded = [token.upper() for token in tokens[1:]] + ["now"]
    others = [some_record(random, own) for own in (tokens, tokens, respelled, reworded)]
    test = random.choice([gold, edited(random, gold), edited(random, gold), *others, None])
    return Case("1", gold["text"], golden=lines(gold)), test and lines(test)


@pytest.mark.parametrize("size", [1, 3, 2500])
def test_a_batch_is_scored_as_its_cases_are_one_by_one(size):
    random, task, kinds = Random(size), NluTask(), Counter()
    for _ in range(max(300 // size, 1)):
        given = [some_case(random) for _ in range(size)]
        batch = Batch.of([([case], output) for case, output in given])
        compared = task.compare_batch(batch, frozenset()).one_by_one(task.traits)
        for (case, output), found in zip(given, compared, strict=True):
            expected = plain_nlu.compare(golden(case), output and answer(case, output))
            slot_facts = list(map(list, UtteranceFacts(*found.facts)[3:8]))
            assert (found.divergences, +Counter(found.counts), slot_facts) == expected, case
            kinds.update(divergence.kind for divergence in found.divergences)
    assert size < 2500 or kinds.keys() == task.kinds.keys() - {"other"}


def test_rules_see_the_intent_and_the_label_of_each_side():
    gold = lines({"intent": "go", "tokens": ["a", "b"], "tags": ["B-x", "B-y"]})
    test = lines({"intent": "stay", "tokens": ["a", "b"], "tags": ["O", "B-z"]})
    case = Case("1", "a b", golden=gold)
    batch = Batch.of([([case], gold), ([case], None), ([case], test)])
    task = NluTask()
    compared = task.compare_batch(batch, frozenset()).one_by_one(task.traits)
    assert [found.sides(d) for found in compared for d in found.divergences] == [
        ({"intent": "go"}, {}),
        ({"intent": "go"}, {"intent": "stay"}),
        ({"intent": "go", "label": "x"}, {"intent": "stay"}),
        ({"intent": "go", "label": "y"}, {"intent": "stay", "label": "z"}),
    ]


def one_by_one(found):
    if isinstance(found, Record):
        yield found
        return
    start = 0
    for id, text, size, line in zip(found.ids, found.texts, found.sizes, found.lines, strict=True):
        yield Record(id, text, found.bodies[start : start + size].decode(), line)
        start += size


def assert_read_alike(path):
    (part,) = recognition.parts(path, task="nlu")
    in_bulk = [one for found in part.format.read_bulk(part.source) for one in one_by_one(found)]
    assert list(map(repr, in_bulk)) == list(map(repr, part.format.read(part.source)))


@pytest.mark.parametrize(
    "line",
    [
        '{"id": 7, "text": "é\u2028b", "intent": "x"}\r',
        '{"id": "", "text": "", "slots": []}',
        '{"text": "a", "intent": "x", "tags": ["smoke", "fast"]}',
        '{"text": "a", "intent": "x", "case_tags": ["smoke"]}',
        '{"text": "a", "intent": "x", "context": ["hi"]}',
        '{"text": "a", "intent": "x", "locale": "en"}',
        '{"tokens": ["a"], "tags": ["O"]}',
        '{"text": "a", "intent": "x"} {"text": "b"}',
        '{"text": "cut',
        " ",
    ],
)
def test_json_lines_are_read_in_bulk_as_one_by_one(folder, line):
    plain = lines({"text": "go on", "intent": "go"})
    assert_read_alike(folder.write("a.jsonl", f"{plain}{line}\n{plain}"))


@pytest.mark.parametrize(("words", "tags"), [('"é"  \\', "B-x O"), ("a b", "O"), ("a", "x")])
def test_a_folder_is_read_in_bulk_as_one_by_one(folder, words, tags):
    folder.write("a/seq.in", "go on\n" * 300 + f"\n{words}\n")
    folder.write("a/seq.out", "O B-x\n" * 300 + f"\n{tags}\n")
    folder.write("a/label", "go\n" * 301)
    assert_read_alike(folder / "a")
