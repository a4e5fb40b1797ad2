"""The task `text`: its file of snapshots, its diff, and a snapshot suite's life."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.files.source import Source
from goldsuite.formats.lookup import format_named
from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Case, Record
from goldsuite.model.task import compared
from goldsuite.tasks.text.task import TextTask
from tests.support.tools import lacking

FORMAT = format_named("text")
PIECES = [
    *'ab >|#"\\\t\n\r\0\x1a\x1b\x85\xa0\u2028\ufeff\ud800🙂',
    "<<<<<<< a",
    ">>>>>> b",
    "# id: 1",
]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
SUITE = """
[suites.main]
task = "text"
mode = "snapshot"
system = "it"
corpus = "corpus.txt"
golden = "golden/main.snap"
"""
TOOL = """
import os, time

def answer(texts):
    if "BOOM" in texts:
        raise ValueError("no rule")
    tag = os.environ.get("TAG", "V")
    return [None if t == "NONE" else f"{time.time()} s\\n{t}".replace("hunt", tag) for t in texts]
"""


@given(st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=4))
def test_any_content_survives_an_editor_that_trims_lines(pairs):
    records = [Record(None, text, Snapshot(text, output).body) for text, output in pairs]
    written = FORMAT.write(records).contents[""].decode()
    saved = "\r\n".join(line.rstrip() for line in written.split("\n")).encode("utf-8-sig")
    back = FORMAT.read(Source(Path("saved"), content=saved))
    assert [Snapshot.of(record.body) for record in back] == [Snapshot(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("golden", "message"),
    [
        ("> a\n| b\nc\n", "g.snap:3: the line 'c' is neither input nor output"),
        ("> a\n| b\n\n| c\n", "g.snap:4: the output has no input"),
        ('> a\n|"b\n', "g.snap:2: the quoted line is not a JSON string"),
    ],
)
def test_a_slip_in_the_golden_is_named_by_its_line(folder, golden, message):
    folder.write("g.snap", golden)
    assert message in folder.run("score", "g.snap", "g.snap", code=2).err


@pytest.mark.parametrize(
    ("old", "new", "at", "marked"),
    [
        ("a\nthe owl/N hunts", "a\nthe owl/V hunts", "line 2", (["N"], ["V"])),
        ("a b", "a b ", "line 1", ([], ["·"])),
        ("a\tb", "a b", "line 1", (["→"], ["·"])),
        ("a\nb", "a\n\nb", "line 2", ([], ["¶"])),
    ],
)
def test_the_words_that_changed_are_marked(old, new, at, marked):
    task = TextTask()
    cases = [Case("1", "in", golden=Snapshot("in", old).body)]
    output = Snapshot("in", new).body
    (divergence,) = compared(task, cases, output, frozenset())[0].divergences
    assert (divergence.kind, divergence.at) == ("output", at)
    figures = task.figures(cases, 0, output, [divergence])
    assert tuple([f.text[start:stop] for start, stop in f.marks] for f in figures) == marked


def test_scrubbing_twice_takes_out_no_more():
    task = TextTask.configured({"scrub": [r"\d+", r"\[\w*.\]"]}, Path())
    case = Case("1", "in")
    kept = task.outputs.keep(case, Snapshot(None, "took 12 [ms]").body)
    assert kept == "> in\n| took […] […]\n"
    assert task.outputs.keep(case, kept) == kept


def project(folder, corpus, settings=r"scrub = ['^[\d.]+']"):
    folder.write("tool.py", TOOL)
    folder.write("corpus.txt", corpus)
    folder.write("goldsuite.toml", f'[systems.it]\npython = "tool:answer"\n{SUITE}{settings}\n')


def test_a_snapshot_is_accepted_passes_and_fails_on_a_change(folder):
    project(folder, "Owls hunt\n Owls  sleep\n")
    folder.run("run")
    folder.run("accept")
    golden = "> Owls hunt\n| […] s\n| Owls V\n\n>  Owls  sleep\n| […] s\n|  Owls  sleep\n"
    assert folder.read("golden/main.snap") == golden
    folder.run("gate")
    failed = folder.run("gate", "--format", "json", env={"TAG": "N"}, code=1).suite
    assert failed["kinds"] == {"output": 1}
    folder.run("accept")
    assert folder.read("golden/main.snap") == golden.replace("Owls V", "Owls N")


def test_a_first_run_shows_the_cases_on_which_the_system_failed(folder):
    project(folder, "Owls hunt\nBOOM\nNONE\n")
    assert "`goldsuite run main`" in folder.run("gate", code=2).err
    summary, boom, none, next_step = folder.run("run").out.splitlines()[2:]
    assert summary == "3 cases with no golden yet: 1 answered, 2 with no output"
    assert boom.endswith("BOOM: ValueError: no rule (at tool.py:6)")
    assert "NONE: " in none and "the answer is None, not a string" in none
    assert next_step.endswith("goldsuite accept main")
    waiting = folder.run("run", "--format", "json").suite["without_golden"]
    assert [case["text"] for case in waiting["failed"]] == ["BOOM", "NONE"]


def test_a_bad_expression_is_named_by_its_line(folder):
    project(folder, "Owls hunt\n", "scrub = ['(s']")
    assert "goldsuite.toml:10: '(s' is not a regular expression" in folder.run("check", code=2).err


def test_apertium_translations_are_kept_line_by_line(folder):
    if not shutil.which("apertium"):
        lacking("apertium")
    folder.write("corpus.txt", "The dog sleeps.\nI see a house.\n")
    folder.write("goldsuite.toml", f'[systems.it]\ncommand = ["apertium", "eng-spa"]\n{SUITE}')
    folder.run("run")
    folder.run("accept")
    first, second = folder.read("golden/main.snap").split("\n\n")
    assert "perro" in first and "casa" in second


def test_a_scrub_that_leaves_nothing_to_compare_is_warned_of(folder):
    project(folder, "Owls hunt\n", "scrub = ['.+']")
    folder.run("run")
    folder.run("accept")
    assert "leaves nothing of the output" in folder.run("gate").err


def test_an_input_of_two_lines_is_kept_out_of_the_corpus(folder):
    project(folder, "Owls hunt\n")
    assert "one input a line" in folder.run("add", "main", "a\nb", "--yes", code=2).err
