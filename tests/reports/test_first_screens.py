"""What a text report says first, and that it ends soon."""

import re
from dataclasses import replace

import pytest

import goldsuite
from goldsuite.model.diffs import Diff
from goldsuite.reports.style import Style, renderer_named
from tests.support import planted
from tests.support.command import REPOSITORY, Folder
from tests.support.trees import chain, treebank

FAULTS = (planted.lose_passives, planted.lose_accusatives, planted.shorten_long_arcs)


def test_a_suite_fits_two_screens_unless_more_is_asked_for(folder):
    command = planted.write(folder, *FAULTS)
    text = folder.run(*command).out
    assert 60 < text.count("\n") <= 96
    assert text.index("Findings") < text.index("By kind") < text.index("Worse")
    assert folder.run("score", "gold.conllu", "new.conllu").out.count("\n") <= 96
    assert folder.run(*command, "--all").out.count("\n") > 1000


def test_each_suite_of_the_demo_fits_two_screens():
    text = Folder(REPOSITORY).run("diff", "v54_2", "v54_1").out
    assert max(part.count("\n") for part in re.split("\n═+\n", text)) <= 97


def test_short_cases_that_broke_come_first(folder):
    texts = {
        "long": "this one broke " + "and goes on " * 9,
        "wrong": "this one was wrong before",
        "short": "this one broke, and is short",
    }
    gold = "".join(chain(text, id) for id, text in texts.items())
    folder.write("gold", gold)
    folder.write("old", gold.replace("\twas\twas", "\twas\tbe"))
    folder.write("new", gold.replace("\tdep", "\tobj"))
    text = folder.run("diff", "--gold", "gold", "old", "new").out
    assert re.findall(r"^(\w+)  penalty", text, re.MULTILINE) == ["short", "long", "wrong"]


@pytest.fixture
def two_suites(folder):
    """In v2 `small` has 1 of 2 words right, and `large` all 8."""
    folder.write("banks/small.conllu", treebank("a b"))
    folder.write("banks/large.conllu", treebank("a b c d", "e f g h"))
    folder.write("goldsuite.toml", '[suites.ud]\ntask = "parse"\neach = "banks/*.conllu"\n')
    folder.write("wrong.conllu", treebank("a b").replace("dep", "obj"))
    for version, small in (("v1", "banks/small.conllu"), ("v2", "wrong.conllu")):
        folder.run("run", "small", "--as", version, "--from", small)
        folder.run("run", "large", "--as", version, "--from", "banks/large.conllu")
    return folder


def test_many_suites_open_with_a_table_and_their_macro_average(two_suites):
    title, _, header, *rows = two_suites.run("diff", "v1", "v2").out.split("\n\n")[0].split("\n")
    assert title == "Suites"
    assert header.split()[-4:] == ["LAS", "%", "Δ", "LAS"]
    assert [(row.split()[0], *row.split()[-2:]) for row in rows] == [
        ("large", "100.00", "0.00"),
        ("small", "50.00", "-50.00"),
        ("macro", "75.00", "-25.00"),
    ]
    average = two_suites.run("diff", "v1", "v2", "--format", "json").json["macro_average"]
    assert (average["old"]["LAS"], average["new"]["LAS"]) == (1, 0.75)
    gate = two_suites.run("gate", "v2", "--baseline", "v1", code=1).out
    assert re.match(r"Suites\n═+\n.*\nlarge +passed .*\nsmall +FAILED ", gate)
    assert "macro" not in two_suites.run("diff", "v1", "v2", "--suite", "small").out


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_diff_shows_what_recording_each_version_took(folder, format):
    gold = folder.write("gold", chain("Owls hunt"))
    (diff,) = goldsuite.diff(gold, gold, gold=gold).suites
    old = replace(diff.old, usage={"input tokens": 1200})
    new = replace(diff.new, usage={"input tokens": 3400})
    pieces = renderer_named(format)(Diff([replace(diff, old=old, new=new)]), Style())
    assert "Input tokens: 1,200 → 3,400" in "".join(pieces)
