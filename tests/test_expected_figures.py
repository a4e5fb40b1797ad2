"""Figures that other implementations gave, on made cases and on real data."""

import json

import pytest
from msgspec import structs

import goldsuite
from tests.support.command import DATA

INPUTS = json.loads((DATA / "inputs" / "expected.json").read_text())
DIFF_FIELDS = ("delta", "stdev", "better", "worse", "same", "broken", "fixed")


def assert_score(suite, expected):
    assert suite.penalty == expected.get("penalty", suite.penalty)
    assert suite.kinds == expected.get("kinds", suite.kinds)
    for name, counts in expected.get("metrics", {}).items():
        found = structs.asdict(suite.metrics[name])
        assert {key: found[key] for key in counts} == counts, name


def assert_diff(suite, expected):
    assert {key: round(getattr(suite, key), 4) for key in DIFF_FIELDS} == {
        key: expected[key] for key in DIFF_FIELDS
    }


@pytest.mark.parametrize("rules", ["none", "etap"])
def test_the_etap_cases(rules):
    home = DATA / "etap"
    expected = json.loads((home / "expected.json").read_text())[rules]
    files = home / "old.tgt", home / "new.tgt"
    (diff,) = goldsuite.diff(
        *files, gold=home / "gold.tgt", rules=None if rules == "none" else rules
    ).suites
    assert_diff(diff, expected["diff"])
    for score, figures in ((diff.old, expected["old"]), (diff.new, expected["new"])):
        assert_score(score, figures)
        assert score.ignored == figures["ignored"]
        assert {case.id: case.penalty for case in score.cases} == figures["cases"]


@pytest.mark.parametrize("case", INPUTS, ids=[case["why"] for case in INPUTS])
def test_files_as_people_save_them(folder, case):
    files = (DATA / "inputs" / case[side] for side in ("gold", "test"))
    ran = folder.run("score", *files, "--format", "json", code=case["exit"])
    if case["exit"]:
        assert [word for word in case["says"] if word not in ran.err] == []
    else:
        assert (ran.json["penalty"], ran.suite["kinds"]) == (case["penalty"], case.get("kinds", {}))


def test_real_parses_have_the_official_counts(shared):
    data, expected = shared / "data", json.loads((shared / "expected/parses.json").read_text())
    for figures in expected["score"]:
        assert_score(
            goldsuite.score(data / figures["gold"], data / figures["test"]).suites[0], figures
        )
    for figures in expected["diff"]:
        old, new, gold = (data / figures[side] for side in ("old", "new", "gold"))
        assert_diff(goldsuite.diff(old, new, gold=gold).suites[0], figures)


def test_real_nlu_runs_have_seqevals_counts(shared):
    data, expected = shared / "data", json.loads((shared / "expected/nlu.json").read_text())
    runs = [data / figures["test"] for figures in expected["score"]]
    (diff,) = goldsuite.diff(*runs, gold=data / expected["gold"]).suites
    assert_score(diff.old, expected["score"][0])
    assert_score(diff.new, expected["score"][1])
    assert_diff(diff, expected["diff"])


def test_syntagrus_files_score_zero_against_themselves(shared):
    home = shared / "data/tgt"
    for path in (*home.glob("*.tgt"), home):
        (suite,) = goldsuite.score(path, path).suites
        assert suite.penalty == 0
        assert suite.metrics["LAS"].f1 == 1
