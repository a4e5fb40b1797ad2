"""A file that holds a data set's training split beside the others."""

import json

import pytest

from tests.support.nlu import lines

CLINC = json.dumps({"train": [["a", "x"]], "oos_train": [["b", "oos"]], "test": [["c", "x"]]})
ANSWERS = lines(*({"text": text, "intent": "x"} for text in "abc"))


def texts(folder, golden, *flags):
    files = folder.write("gold.txt", golden), folder.write("answers.jsonl", ANSWERS)
    suite = folder.run("score", *files, *flags, "--format", "json").suite
    is_told = any("--tag train" in warning for warning in suite["warnings"])
    return "".join(case["text"] for case in suite["cases"]), is_told


@pytest.mark.parametrize(
    "golden",
    [
        CLINC,
        "text,intent,Split\na,x,train\nc,x,dev\n",
        lines(
            {"utt": "a", "annot_utt": "a", "intent": "x", "partition": "train"},
            {"utt": "c", "annot_utt": "c", "intent": "x", "partition": "test"},
        ),
    ],
)
def test_the_training_split_is_scored_only_when_asked(folder, golden):
    assert texts(folder, golden) == ("c", True)
    assert texts(folder, golden, "--tag", "train") == ("a", False)


@pytest.mark.parametrize(
    "golden",
    [
        json.dumps({"train": [["a", "x"], ["c", "x"]]}),
        "text,intent,case tags\na,x,train\nc,x,test\n",
    ],
)
def test_a_lone_split_and_a_users_own_tag_stay(folder, golden):
    assert texts(folder, golden) == ("ac", False)


@pytest.mark.parametrize(
    ("fields", "cases"), [("", "1 case,"), ('fields = { records = "*[]" }', "3 cases,")]
)
def test_a_suite_leaves_it_out_too(folder, fields, cases):
    folder.write("gold.json", CLINC)
    folder.write("goldsuite.toml", f'[suites.s]\ntask = "nlu"\ngolden = "gold.json"\n{fields}')
    assert cases in folder.run("check").out
