"""`rank` puts versions side by side, and claims only the differences that hold."""

import pytest

from tests.support.trees import chain, toy_project

TEXTS = [f"word{number} follows" for number in range(12)]


def parsed(wrong):
    """An output with a mistake in each of the first `wrong` cases."""
    relations = ["odd"] * wrong + ["dep"] * (len(TEXTS) - wrong)
    return "".join(chain(text, n + 1, relation=relations[n]) for n, text in enumerate(TEXTS))


@pytest.fixture
def files(folder):
    for name, wrong in {"gold": 0, "good": 1, "fair": 7, "poor": 8, "twin": 1}.items():
        folder.write(f"{name}.conllu", parsed(wrong))
    return folder


def test_files_are_ranked_and_a_difference_must_survive_the_correction(files):
    names = ("poor.conllu", "good.conllu", "fair.conllu")
    suite = files.run("rank", "--gold", "gold.conllu", *names, "--format", "json").suite
    ranked = [
        (v["version"], v["penalty"], v["metrics"]["LAS"]["correct"]) for v in suite["versions"]
    ]
    assert ranked == [("good.conllu", 1, 23), ("fair.conllu", 7, 17), ("poor.conllu", 8, 16)]
    fair, poor, _ = suite["pairs"]
    assert fair["p_value"] == pytest.approx(2 / 2**6, abs=0.005)
    assert fair["p_holm"] == pytest.approx(2 * fair["p_value"])
    assert poor["p_holm"] == pytest.approx(3 * poor["p_value"])
    assert not fair["significant"]
    assert [case["id"] for case in suite["cases"]] == ["1"]


def test_equals_share_a_rank_and_a_clear_difference_holds(files):
    files.write("awful.conllu", parsed(12))
    names = ("good.conllu", "twin.conllu", "awful.conllu")
    suite = files.run("rank", "--gold", "gold.conllu", *names, "--format", "json").suite
    assert [version["rank"] for version in suite["versions"]] == [1, 1, 3]
    assert [pair["significant"] for pair in suite["pairs"]] == [False, True, True]


def test_versions_are_ranked_on_the_cases_that_all_ran(files):
    toy_project(files, texts=TEXTS).run("run", "--as", "v1", "--from", "poor.conllu")
    files.run("run", "--as", "v2", "--case", "1", "--case", "12")
    ran = files.run("rank", "v1", "v2")
    assert "10 cases left out" in ran.err
    assert "on 2 cases" in ran.out
    assert ["penalty", "0", "1"] in [line.split() for line in ran.out.split("\n")]
    assert "at least two" in files.run("rank", "v1", code=2).err
    assert "given twice" in files.run("rank", "v1", "v1", code=2).err


@pytest.mark.parametrize("name", ["rank.txt", "rank.md", "rank.json"])
def test_a_report_replaces_an_earlier_one(files, name):
    for other in ("fair.conllu", "poor.conllu"):
        files.run("rank", "--gold", "gold.conllu", "good.conllu", other, "--output", name)
        assert other in files.read(name)
