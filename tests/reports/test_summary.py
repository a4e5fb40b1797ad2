"""The summary of a pull request, its annotations, and saying only what applies."""

import json
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import goldsuite
from goldsuite.cli.earlier_reports import is_report
from goldsuite.model.diffs import Significance
from goldsuite.reports.document import wording
from tests.support import reported
from tests.support.command import Folder
from tests.support.trees import chain, toy_project

FAILING = ("gate", "v54_1", "--baseline", "v54_2")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("summary"))
    folder.run("init", "--demo")
    return folder


def unfolded(markdown):
    return re.sub(r"<details>.*?</details>", "", markdown, flags=re.DOTALL)


def test_it_opens_with_a_line_a_suite_and_folds_every_table(demo):
    markdown = demo.run(*FAILING, "--format", "markdown", code=1).out
    lines = markdown.split("\n\n")[0].split("\n")
    assert len(lines) == len(demo.run(*FAILING, "--format", "json", code=1).json["suites"])
    assert lines[0].startswith("❌ **news** FAILED: LAS 88.00% **(-2.77)**, penalty 40 → 54")
    assert lines[-1].startswith("✅")
    seen = unfolded(markdown)
    assert seen.index("over max") < seen.index("### Findings") < seen.index("cases that fail")
    assert "|" not in seen
    assert "<table>" in MarkdownIt().enable("table").render(markdown)
    assert "macro average" not in markdown


def test_a_pass_is_short_but_shows_what_happened_to_the_tests(folder):
    toy_project(folder).run("run", "--as", "v1")
    assert len(unfolded(folder.run("gate", "--baseline", "v1", "--format", "markdown").out)) < 120
    folder.write("golden/main.conllu", folder.read("golden/main.conllu") + chain("Cats nap", 5))
    markdown = folder.run("gate", "--baseline", "v1", "--format", "markdown").out
    assert "1 case added: 5" in unfolded(markdown)


def test_in_github_actions_a_failing_case_is_an_annotation_on_its_line(folder):
    toy_project(folder, 'mode = "regression"\n')
    folder.write("golden/main.conllu", chain("Owls hunt", 1) + chain("100% ##[x] off", "a,b::c"))
    folder.write("faults.txt", "wrong off")
    assert "::error" not in folder.run("gate", code=1).err
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(folder.root.parent)}
    ran = folder.run("gate", "--format", "json", code=1, env=actions)
    (annotation,) = [line for line in ran.err.split("\n") if line.startswith("::")]
    _, where, message = annotation.split("::")
    file = f"{folder.root.name}/golden/main.conllu"
    assert where == f"error file={file},line=6,title=main%3A case a%2Cb%3A%3Ac"
    assert "100%25" in message and "expected dep, got wrong" in message and "##[" not in message
    assert not ran.json["passed"]


def test_a_table_of_one_row_is_a_line_and_a_snapshot_has_no_luck_of_training(folder):
    toy_project(folder, 'mode = "snapshot"\n').run("run", "--as", "v1")
    folder.write("faults.txt", "wrong mice")
    text = folder.run("gate", "--baseline", "v1", code=1).out
    assert "By kind: relation, old 0, new 1, change +1\n" in text
    assert "luck of training" not in text


def test_frames_are_shown_only_with_slots_and_stay_in_json(folder):
    folder.write("gold.jsonl", json.dumps({"text": "stop", "intent": "stop"}) + "\n")
    for format in ("text", "markdown", "html"):
        assert (
            "Frames" not in folder.run("score", "gold.jsonl", "gold.jsonl", "--format", format).out
        )
    assert (
        "Frames"
        in folder.run("score", "gold.jsonl", "gold.jsonl", "--format", "json").suite["metrics"]
    )
    diff = folder.run("diff", "--gold", *["gold.jsonl"] * 3, "--format", "markdown").out
    assert diff.startswith("**gold**: Intent 100.00%")


@pytest.mark.parametrize(
    ("p_value", "interval", "said"),
    [
        (0.06, (1, 9), "Not significant: p = 0.06"),
        (0.06, (0, 9), "Not significant: p = 0.06, 95% interval 0 to +9"),
        (0.04, (-1, 9), "Significant: p = 0.04"),
        (0.04, (1, 9), "Significant: p = 0.04, 95% interval +1 to +9"),
    ],
)
def test_an_interval_never_contradicts_its_verdict(folder, p_value, interval, said):
    gold = folder.write("gold", chain("Owls hunt"))
    (diff,) = goldsuite.diff(gold, gold, gold=gold).suites
    assert wording.significance(replace(diff, significance=Significance(p_value, interval))) == said


def test_a_mean_has_one_decimal(folder):
    reported.project(folder, "nlu")
    for seed, version in enumerate(("v1", "v2")):
        reported.spoil(folder, "nlu", seed, 3)
        folder.run("run", "--as", version, "--repeat", 3)
    text = folder.run("diff", "v1", "v2", "--by", "tag").out
    assert re.search(r"\d\.[37]\b", text)
    assert not re.search(r"\d\.(333|667)", text)


@pytest.mark.parametrize(
    ("opening", "is_ours"),
    [
        ("Any wording at all\n══════\n", True),
        ("## Any wording <!-- goldsuite -->\n", True),
        ('{\n  "schema": 1,\n  "generator": "goldsuite",\n  "anything": 1', True),
        ('{\n  "schema": 1,\n  "penalty": 0', True),
        ('{\n  "schema": 1,\n  "name": "mine"', False),
        ("# My notes\n\n## main: v1 <!-- goldsuite -->\n", False),
        ("## main: v1\n\n**Penalty** is what I call it\n", False),
        ("id,text,intent\n", False),
    ],
)
def test_a_report_is_known_by_its_mark(folder, opening, is_ours):
    assert is_report(folder.write("file", opening)) == is_ours
