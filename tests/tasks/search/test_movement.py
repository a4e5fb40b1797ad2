"""Hits that moved, and runs in which nothing was tested."""

import random

import pytest

from goldsuite.tasks.search.movement import overlap
from tests.support.command import Folder

ENGINE = """
import os

def search(text, *, fields, filters, limit):
    hits = [{"id": f"{text}-{n}", "title": f"paper {n}"} for n in range(10)]
    if os.environ.get("FAULT") == "reversed" and text != "steady":
        hits.reverse()
    return [] if os.environ.get("FAULT") == "empty" else hits
"""
SETTINGS = """
[systems.own]
python = "engine:search"

[suites.s]
task = "search"
system = "own"
corpus = "queries.txt"
relations = ["mp-title"]
"""


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("moved"))
    folder.write("engine.py", ENGINE)
    folder.write("queries.txt", "owls\nsteady\n")
    folder.write("goldsuite.toml", SETTINGS)
    for fault in ("none", "reversed"):
        folder.run("run", "--as", fault, env={"FAULT": fault})
    return folder


def test_the_overlap_of_equally_long_lists_follows_the_published_formula():
    chance = random.Random(1)
    for _ in range(200):
        k = chance.randint(1, 12)
        old, new = (chance.sample("abcdefghijklmno", k) for _ in range(2))
        shared = [len({*old[:d]} & {*new[:d]}) for d in range(k + 1)]
        summed = sum(shared[d] / d * 0.9**d for d in range(1, k + 1))
        assert overlap(old, new) == pytest.approx(shared[k] / k * 0.9**k + summed * 0.1 / 0.9)


def test_a_list_that_lost_hits_has_moved():
    assert overlap("abc", "") == 0
    assert 0 < overlap("abc", "ab") == overlap("ab", "abc") < 1


def test_a_reversed_ranking_is_reported_with_both_lists(recorded):
    suite = recorded.run("diff", "none", "reversed", "--format", "json").suite
    ids = [f"owls-{n}" for n in range(10)]
    (moved,) = suite["moved"]
    assert (moved["old"], moved["new"]) == (ids, ids[::-1])
    assert suite["ranking"] == {"changed": 1, "overlap": pytest.approx(0.7558, abs=1e-4)}
    assert [case["text"] for case in suite["cases"]] == ["owls"]
    for format in ("text", "markdown", "html"):
        report = recorded.run("diff", "none", "reversed", "--format", format).out.replace("\\", "")
        assert ", ".join(ids) in report
        assert ", ".join(reversed(ids)) in report


def test_the_gate_warns_and_min_overlap_makes_that_a_limit(recorded):
    judge = ("gate", "reversed", "--baseline", "none")
    assert "the hits moved for 1 of 2 queries" in recorded.run(*judge).err
    recorded.write("goldsuite.toml", SETTINGS + "gate = { min_overlap = 0.8, max.mp-title = 1 }")
    assert "under min_overlap = 0.8" in recorded.run(*judge, code=1).out
    assert "moved" not in recorded.run("gate", "--baseline", "none").err
    assert "min_overlap has no baseline" in recorded.run("gate", "none", code=2).err


def test_a_run_with_nothing_but_skips_says_so_first(recorded):
    lines = recorded.run("run", env={"FAULT": "empty"}).out.splitlines()
    assert lines[2].startswith("Nothing was tested")
    assert "2 cases: 0 right, 0 with a penalty, 2 not tested" in lines
