"""The demo is honest, and works wherever goldsuite is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import goldsuite
from tests.support.command import DATA, REPOSITORY


@pytest.fixture
def demo(folder):
    folder.run("init", "--demo")
    return folder


def test_the_second_version_is_better_but_not_everywhere():
    (news,) = goldsuite.diff("v54_1", "v54_2", project=REPOSITORY, suites=["news"]).suites
    assert news.delta < 0 < news.worse < news.better
    assert news.new.penalty > 0


def test_the_second_version_is_what_the_systems_give_today(demo):
    assert demo.run("check").err == ""
    demo.run("run", "--as", "again")
    recorded, again = (demo.snapshot(f"reports/{name}") for name in ("v54_2", "again"))
    assert [name.name for name in recorded if recorded[name] != again[name]] == ["manifest.json"]


def test_breaking_a_rule_fails_the_phrases_that_illustrate_it(demo):
    demo.write("grammar.toml", demo.read("grammar.toml").replace("NUM> S", "NUM> V"))
    assert "numeral" in demo.run("gate", "--suite", "grammar", code=1).out
    demo.run("gate", "--suite", "grammar", "--tag", "article")


def test_show_draws_the_trees_and_the_raw_edits(demo):
    shown = demo.run("show", "35", "v54_1", "v54_2").out
    assert shown.count("─ Tourists") == 3
    assert "adverb of buy" in shown
    assert "'DOM' '3'" in demo.run("show", "35", "v54_2", "--xml").out
    assert "several cases" in demo.run("show", "a0", code=2).err
    assert "a38" in demo.run("show", "a38").out


def test_a_search_suite_cannot_be_recorded_from_a_file(demo):
    ran = demo.run("run", "papers", "--from", "reports/v54_1/papers.jsonl", code=2)
    assert "cannot be recorded from a file" in ran.err


def test_init_never_writes_over_anything(demo):
    (demo / "goldsuite.toml").unlink()
    demo.write("golden/news.tgt", "years of annotation")
    before = demo.snapshot()
    assert "exists already" in demo.run("init", "--demo", code=2).err
    assert demo.snapshot() == before


@pytest.mark.parametrize("golden", ["etap/gold.tgt", "inputs/gold.conllu", "inputs/rasa.yml"])
def test_init_starts_a_project_around_a_golden(folder, golden):
    folder.run("init", "--golden", DATA / golden)
    assert "ok" in folder.run("check").out
    folder.run("run", "--as", "v1", "--from", DATA / golden)
    folder.run("run", "--as", "v2", "--from", DATA / golden)
    folder.run("gate", "v2", "--baseline", "v1")


def test_a_wheel_carries_the_demo(folder):
    """The wheel is installed apart, and borrows only its dependencies from this environment."""
    source = folder / "source"
    shutil.copytree(REPOSITORY, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "site", source], check=True)
    shutil.rmtree(source)
    paths = [str(folder / "site"), str(Path(pytest.__file__).parents[1])]
    for arguments in ("init demo --demo", "run", "diff v54_1 v54_2 --format html", "gate"):
        subprocess.run(
            [sys.executable, "-S", "-m", "goldsuite", *arguments.split()],
            cwd=folder / "demo" if (folder / "demo").exists() else folder.root,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
    assert (folder / "demo/golden/news.tgt").read_bytes() == (
        REPOSITORY / "golden/news.tgt"
    ).read_bytes()
