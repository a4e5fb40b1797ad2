"""Real NLU data sets: nothing is lost in reading them, or on the way through JSONL."""

import csv
import re

import pytest

import goldsuite
from goldsuite.workflows.convert import convert
from tests.support.nlu import utterances


def matches(pattern):
    return lambda text: len(re.findall(pattern, text, re.MULTILINE))


def rasa_examples(text):
    return matches(r"^    - ")(text.partition("- synonym:")[0])


RASA = "rasa", rasa_examples, matches(r"\][({]")
XSID = "bio", matches(r"^# text"), matches(r"\tB-")
# Each with its format, and ways to count its cases and slots that owe nothing to the readers.
SAMPLES = {
    "banking77/test.csv": ("csv", lambda t: len([*csv.DictReader(t.splitlines())]), lambda _: 0),
    "massive/massive.readme_records.jsonl": ("massive", matches('"utt"'), matches(" : ")),
    "rasa/company_test.json": ("rasa-json", matches('"text":'), matches('"entity":')),
    "rasa/demo-rasa-composite-entities.yml": RASA,
    "rasa/financial-demo.nlu.yml": RASA,
    "snips/validate_PlayMusic.json": ("snips", matches('"data":'), matches('"entity":')),
    "xsid/en.valid.conll": XSID,
    "xsid/en.valid.v0.conll": XSID,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_whole_and_survives_a_round_trip(shared, folder, name):
    path, (format, cases, slots) = shared / "data/nlu-formats" / name, SAMPLES[name]
    text = path.read_text(encoding="utf-8")
    assert convert(path, folder / "a.jsonl").source == format
    convert(folder / "a.jsonl", folder / "back", format)
    for test in (path, folder / "a.jsonl", folder / "back"):
        (suite,) = goldsuite.score(path, test).suites
        assert (suite.penalty, len(suite.cases)) == (0, cases(text))
        assert suite.metrics["Slots"].correct == slots(text)
    assert utterances(folder / "a.jsonl") == utterances(path)
