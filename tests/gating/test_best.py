"""Drift: what `history` shows of it, and `max_drop_from_best`."""

import pytest

from tests.support.trees import toy_project

WORDS = ("mice", "night", "west")
LIMITS = "[suites.main.gate]\nmax_delta = 1\nmax_drop_from_best = { LAS = 0.2 }\n"


@pytest.fixture
def drifted(folder):
    """Each version has one more of the 13 words wrong."""
    toy_project(folder, LIMITS)
    for number in range(4):
        folder.write("faults.txt", "\n".join(f"wrong {word}" for word in WORDS[:number]))
        folder.run("run", "--as", f"v{number}")
    return folder


def test_small_drops_pass_until_they_add_up(drifted):
    drifted.run("gate", "v2", "--baseline", "v1")
    for judged in (["v3"], []):
        ran = drifted.run("gate", *judged, "--baseline", "v2", "--format", "json", code=1)
        assert ran.suite["reasons"] == [
            "LAS fell from 1.0000 to 0.7692 since v0, over max_drop_from_best = 0.2"
        ]


def test_a_version_is_not_held_to_a_later_one_or_to_a_few_cases(folder):
    toy_project(folder, LIMITS).run("run", "--as", "part", "--case", "1")
    folder.write("faults.txt", "\n".join(f"wrong {word}" for word in WORDS))
    for version in ("v1", "v2"):
        folder.run("run", "--as", version)
    folder.write("faults.txt", "")
    folder.run("run", "--as", "later")
    assert "leaves out part" in folder.run("gate", "v2", "--baseline", "v1").err


@pytest.mark.parametrize("limit", ["LSA = 0.2", "LAS = 2"])
def test_a_limit_that_could_never_bite_is_refused(folder, limit):
    toy_project(folder, LIMITS.replace("LAS = 0.2", limit)).run("run", "--as", "v1")
    assert "goldsuite.toml" in folder.run("gate", "--baseline", "v1", code=2).err


def test_history_names_what_broke_marks_drops_and_gives_the_distance(drifted):
    text = drifted.run("history", "--by", "length").out
    assert "v3 is 23.08 points of LAS from the best, v0" in text
    row = next(line for line in text.split("\n") if line.startswith("  v2"))
    assert row.split()[-4:] == ["84.62", "▼", "15.38", "2"]
    assert "Penalty by length: 1-10, v0 0, v1 1 ▼, v2 2 ▼, v3 3 ▼" in text
    suite = drifted.run("history", "--format", "json").suite
    assert [version["broken"] for version in suite["versions"]] == [[], ["1"], ["2"], ["3"]]
    assert (suite["best"], suite["versions"][1]["from_best"]) == ("v0", pytest.approx(1 / 13))
    assert "no slice" in drifted.run("history", "--by", "lenght", code=2).err
