"""Small files in the shapes that other tools write, each with its right score."""

import json

import pytest

from tests.support.command import DATA, Folder

WILD = DATA / "wild"
CASES = json.loads((WILD / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["gold"])
def test_a_file_gets_its_score_or_its_message(case):
    arguments = ["score", case["gold"], case["test"], "--format", "json"]
    ran = Folder(WILD).run(*arguments, code=case["exit"])
    for word in case.get("says", ()):
        assert word in ran.err
    if case["exit"]:
        return
    if "penalty" in case:
        assert ran.suite["penalty"] == pytest.approx(case["penalty"], abs=1e-4)
    if "kinds" in case:
        assert ran.suite["kinds"] == case["kinds"]
    for name, counts in case.get("metrics", {}).items():
        found = {key: ran.suite["metrics"][name][key] for key in counts}
        assert found == pytest.approx(counts, abs=1e-4)
