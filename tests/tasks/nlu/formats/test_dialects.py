"""Other tools' records, and the `fields` that states an unknown dialect."""

import csv
import io
import json
import random

import pytest

from goldsuite.formats import recognition
from goldsuite.formats.format import Layout
from goldsuite.model.errors import InputError
from tests.support.goldens import Bench
from tests.support.nlu import lines, read, records, slot

WORDS = ["fly", "O", "to", "Malmö", "北京", "🙂", "6", "it's", 'a"b', "x;y", "p,q", "I-pod", "null"]
LABELS = ["city", "no", "1", "день", "to.city"]
INTENTS = ["book", "no", "7", "faq/hours", "привет"]


def random_case(chance, at_least):
    """A text, its intent, and the start, end and label of each slot."""
    words = ["say", *chance.choices(WORDS, k=chance.randint(1, 6))]
    spans = []
    start = 0
    for word in words:
        if len(spans) < at_least or chance.random() < 0.3:
            spans.append((start, start + len(word), chance.choice(LABELS)))
        start += len(word) + 1
    return " ".join(words), chance.choice(INTENTS), spans


def marked(text, spans, shape):
    for start, end, label in reversed(spans):
        text = text[:start] + shape.format(label=label, words=text[start:end]) + text[end:]
    return text


def each(record):
    return lambda cases: lines(*(record(*case) for case in cases))


def array(record, around=lambda listed: listed):
    return lambda cases: json.dumps(around([record(*case) for case in cases]), indent=1)


def objects(spans, start="start", end="end", label="label", last=0):
    return [{start: first, end: stop - last, label: name} for first, stop, name in spans]


def label_studio(text, intent, spans):
    values = [("labels", {"start": a, "end": b, "labels": [label]}) for a, b, label in spans]
    values.append(("choices", {"choices": [intent]}))
    result = [{"from_name": kind, "type": kind, "value": value} for kind, value in values]
    return {"data": {"text": text}, "annotations": [{"result": result}]}


def label_studio_min(text, intent, spans):
    labels = [{"start": a, "end": b, "labels": [label]} for a, b, label in spans]
    return {"text": text, "intent": intent, "annotation_id": 1} | (
        {"label": labels} if spans else {}
    )


def prodigy(text, intent, spans):
    found = {"text": text, "tokens": [{"text": word} for word in text.split()], "accept": [intent]}
    return found | {"answer": "accept"} | ({"spans": objects(spans)} if spans else {})


def luis(text, intent, spans):
    entities = objects(spans, "startPos", "endPos", "entity", last=1)
    return {"text": text, "intent": intent, "entities": entities}


def luis_api(text, intent, spans):
    labels = objects(spans, "startCharIndex", "endCharIndex", "entityName", last=1)
    return {"text": text, "intentName": intent, "entityLabels": labels}


def hwu64(cases):
    table = io.StringIO()
    writer = csv.writer(table, delimiter=";", lineterminator="\n")
    writer.writerow(["scenario", "intent", "status", "answer_annotation", "question"])
    for text, intent, spans in cases:
        writer.writerow(["home", intent, "", marked(text, spans, "[{label} : {words}]"), "Ask."])
    return table.getvalue()


def sections(heading, shape):
    return lambda cases: "".join(
        f"{heading}{intent}\n- {marked(text, spans, shape)}\n\n" for text, intent, spans in cases
    )


def offsets(spans):
    return objects(spans, "start_offset", "end_offset")


BOTH, INTENT, SLOTS = ("{}", True), ("{}", False), (None, True)
DIALECTS = {
    "doccano classes": (each(lambda t, i, s: {"text": t, "label": [i]}), INTENT),
    "doccano data": (each(lambda t, i, s: {"data": t, "label": s}), SLOTS),
    "doccano labels": (each(lambda t, i, s: {"text": t, "labels": s}), SLOTS),
    "doccano cats": (each(lambda t, i, s: {"text": t, "entities": s, "cats": [i]}), BOTH),
    "doccano offsets": (each(lambda t, i, s: {"text": t, "entities": offsets(s)}), SLOTS),
    "doccano annotations": (each(lambda t, i, s: {"text": t, "annotations": offsets(s)}), SLOTS),
    "prodigy manual": (each(prodigy), BOTH),
    "label-studio full": (array(label_studio), BOTH),
    "label-studio min": (array(label_studio_min), BOTH),
    "spacy pairs": (array(lambda t, i, s: [t, {"entities": s}]), SLOTS),
    "spacy lines": (each(lambda t, i, s: [t, {"entities": s}]), SLOTS),
    "spacy cats": (array(lambda t, i, s: [t, {"cats": {"other": 0.0, i: 1.0}}]), INTENT),
    "spacy annotator": (
        array(lambda t, i, s: [t, {"entities": s}], lambda pairs: {"annotations": pairs}),
        SLOTS,
    ),
    "luis batch": (array(luis), BOTH),
    "luis app": (array(luis, lambda listed: {"intents": [], "utterances": listed}), BOTH),
    "luis api": (array(luis_api), BOTH),
    "clinc150 splits": (array(lambda t, i, s: [t, i], lambda pairs: {"test": pairs}), INTENT),
    "hwu64 table": (hwu64, ("home_{}", True)),
    "fasttext lines": (lambda cases: "".join(f"__label__{i} {t}\n" for t, i, _ in cases), INTENT),
    "rasa-markdown text": (sections("## intent:", "[{words}]({label})"), BOTH),
    "lu text": (sections("# ", "{{@{label}={words}}}"), BOTH),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_random_cases_read_back_however_the_file_is_saved(folder, dialect):
    write, (intent_shape, has_slots) = DIALECTS[dialect]
    for seed in range(12):
        chance = random.Random(seed)
        cases = [random_case(chance, 0) for _ in range(chance.randint(0, 5))]
        cases.insert(chance.randint(0, len(cases)), random_case(chance, 1))
        text = write(cases).replace("\n", chance.choice(["\n", "\r\n"]))
        path = folder.write("data", text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
        assert recognition.parts(path)[0].format.name == dialect.split()[0]
        assert read(path) == [
            (
                text,
                intent_shape and intent_shape.format(intent),
                [(label, text[start:end]) for start, end, label in spans] if has_slots else None,
            )
            for text, intent, spans in cases
        ]


@pytest.mark.parametrize(
    "record",
    [
        {"text": "hi", "expected_intent": "greet", "labels": ["smoke"]},
        {"text": "hi", "label": "greet", "labels": ["smoke"]},
        {"text": "hi", "intent": "greet", "cats": ["smoke"], "data": "other"},
        {"utterance": "hi", "intent": "greet", "labels": ["smoke"], "data": "other"},
    ],
)
def test_a_dialects_key_does_not_hide_a_usual_one(folder, record):
    assert read(folder.write("a.jsonl", lines(record))) == [("hi", "greet", None)]


def test_a_table_may_be_typed_with_capitals_and_spaces(folder):
    table = "Scenario;Intent;Answer Annotation;Question\nalarm; set ;at [time : six];Ask.\n"
    assert read(folder.write("a.csv", table)) == [("at six", "alarm_set", [("time", "six")])]


def test_what_an_annotator_rejected_is_no_case_and_is_said(folder):
    good = {"text": "a b", "spans": [slot("x", 0, 1), slot("y", 2, 3, answer="reject")]}
    folder.write("a.jsonl", lines(good | {"answer": "accept"}, {"text": "c", "answer": "ignore"}))
    assert read(folder / "a.jsonl") == [("a b", None, [("x", "a")])]
    assert "1 rejected or unlabelled record (line 2)" in folder.run("score", *["a.jsonl"] * 2).err


def test_annotators_who_disagree_are_not_chosen_between(folder):
    task, other = (label_studio("hi", intent, []) for intent in ("greet", "bye"))
    task["annotations"] += other["annotations"] + task["annotations"]
    path = folder.write("a.json", json.dumps([task]))
    with pytest.raises(InputError, match="annotations that differ") as refused:
        read(path)
    assert "`fields`" in refused.value.cure
    chosen = Layout(fields={"intent": "annotations[1].result[0].value.choices"})
    assert read(path, task="nlu", layout=chosen) == [("hi", "bye", None)]


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("a.jsonl", lines({"text": "hi", "intent": "greet", "predicted_intent": "bye"})),
        ("a.jsonl", lines({"text": "hi", "intent": "greet", "actual_intent": "bye"})),
        ("a.jsonl", lines({"text": "hi", "label": ["greet"], "y_pred": "bye"})),
        ("a.jsonl", lines({"utt": "hi", "annot_utt": "hi", "intent": "greet", "pred": "bye"})),
        ("a.json", json.dumps([label_studio("hi", "greet", []) | {"predictions": [{"a": 1}]}])),
        ("a.csv", "text,label,pred_label\nhi,greet,bye\n"),
    ],
    ids=range(6),
)
def test_answers_that_quote_the_golden_do_not_score_as_perfect(folder, name, answers):
    folder.write("gold.jsonl", lines({"text": "hi", "intent": "greet"}))
    folder.write(name, answers)
    assert "model's" in folder.run("score", "gold.jsonl", name, code=2).err


NESTED = {"items": [{"n": 4, "said": {"raw": "to Oslo"}, "goal": "go", "marks": [[3, 4, "city"]]}]}
FIELDS = {
    "records": "items",
    "id": "n",
    "text": "said.raw",
    "intent": "goal",
    "slots": "marks[*].{start: [0], end: sum([[0], [1]]), label: [2]}",
}


def test_fields_states_an_unknown_json_dialect(folder):
    path = folder.write("a.json", json.dumps(NESTED))
    options = {"task": "nlu", "layout": Layout(fields=FIELDS)}
    assert read(path, **options) == [("to Oslo", "go", [("city", "Oslo")])]
    assert records(path, **options)[0].id == "4"


def test_fields_decides_between_two_columns_that_fit(folder):
    path = folder.write("a.csv", "Checked in May\n\nquery;sentence;What for?\nhi;hello;greet\n")
    layout = Layout(fields={"text": "sentence", "intent": "What for?"})
    assert read(path, task="nlu", layout=layout) == [("hello", "greet", None)]
    with pytest.raises(InputError, match="'query' and 'sentence' are ambiguous") as refused:
        read(path)
    assert "`fields`" in refused.value.cure


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"intent": "gaol"}, "fields.intent = 'gaol' finds nothing"),
        ({"intnet": "goal"}, "unknown key 'intnet'"),
        ({"records": "itmes"}, "fields.records = 'itmes' finds nothing"),
        ({"skip": "n =="}, "fields.skip = 'n ==' is no key, column or JMESPath"),
    ],
)
def test_a_mistake_in_fields_is_named(folder, change, says):
    path = folder.write("a.json", json.dumps(NESTED))
    with pytest.raises(InputError, match=says):
        read(path, task="nlu", layout=Layout(fields=FIELDS | change))


@pytest.mark.parametrize(
    ("name", "golden", "settings"),
    [
        ("a.jsonl", lines({"text": "hi", "label": ["greet"]}), ""),
        ("a.txt", "__label__greet hi\n", ""),
        ("a.jsonl", lines({"q": "hi", "a": "greet"}), 'fields = { text = "q", intent = "a" }'),
    ],
    ids=["doccano", "fasttext", "fields"],
)
def test_accept_leaves_a_read_only_dialect_alone(folder, name, golden, settings):
    bench = Bench(folder, name, golden, lines({"text": "hi", "intent": "bye"}), settings=settings)
    ran = folder.run("accept", "--case", bench.suite.cases.ids[0], code=2)
    assert "goldsuite convert" in ran.err
    assert bench.text == golden


def test_accept_keeps_slots_that_a_table_marks_inline(folder):
    golden = "text,slots\nOslo now,[city : Oslo] now\nto Rome,to Rome\n"
    answers = [
        {"text": "Oslo now", "slots": [slot("time", 5, 8)]},
        {"text": "to Rome", "slots": [slot("city", 3, 7)]},
    ]
    bench = Bench(folder, "a.csv", golden, lines(*answers))
    bench.accept(0, 1)
    assert bench.text == "text,slots\nOslo now,Oslo [time : now]\nto Rome,to [city : Rome]\n"
