"""Sets of readings, in both spellings, against a golden."""

import json
import re
from collections import Counter

import pytest

from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Case
from goldsuite.model.task import compared
from goldsuite.tasks.readings.task import ReadingsTask

HUNT = "^Owls/owl<n><pl>$ ^hunt/hunt<n><sg>/hunt<vblex><pres>$"


def kinds(gold, test, snapshot=False):
    case = Case("1", "Owls hunt", golden=Snapshot("Owls hunt", gold).body)
    (found,) = compared(ReadingsTask().bind(snapshot=snapshot), [case], Snapshot(None, test).body)
    return [divergence.kind for divergence in found.divergences]


@pytest.mark.parametrize("snapshot", [False, True])
@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("^Owls/owl<n><pl>$ ^hunt/hunt<vblex><pres>/hunt<n><sg>$", []),
        (HUNT.replace("<sg>", "<sg><SELECT:9:a>/¬hunt<adj><SELECT:9:a>"), []),
        ('"<Owls>"\n\towl n  pl \n"<hunt>"\n\t"hunt" vblex pres IFF:2\n\t"hunt" n sg', []),
        (HUNT.replace("/hunt<n><sg>", ""), ["reading-missing"]),
        (HUNT.replace("/hunt<n>", "/¬hunt<n>"), ["reading-missing"]),
        (HUNT.replace("<pl>", "<pl>/owl<adj>"), ["reading-extra"]),
        (HUNT.replace("<n><pl>", "<pl><n>"), ["reading-missing", "reading-extra"]),
        (HUNT.replace("<pl>", "<pl>+be<v>"), ["reading-missing", "reading-extra"]),
        ("^Owls/owl<n><pl>$ ^hunt/*hunt$", ["unknown-word"]),
        ("^Owls/owl<n><pl>$", ["missing-word"]),
        (HUNT + "^./.<sent>$", ["extra-word"]),
    ],
)
def test_each_difference_has_its_kind(test, expected, snapshot):
    assert kinds(HUNT, test, snapshot) == expected


def test_a_subreading_is_the_same_in_both_spellings():
    lines = '"<the same>"\n\t"the" det\n\t\t"same" adj\n\t"pick# up" v'
    assert kinds(lines, "^the same/pick<v># up/the<det>+same<adj>$") == []


def test_only_a_snapshot_holds_the_text_between_words():
    assert kinds(HUNT, HUNT + " !") == []
    assert kinds(HUNT, HUNT + " !", snapshot=True) == ["output"]
    assert kinds("Los búhos cazan", "Los búhos caza") == ["output"]


def test_the_counts_on_a_real_folder_are_those_of_a_separate_count(folder, shared):
    expected = json.loads((shared / "expected/readings.json").read_text())
    for side in ("gold", "test"):
        text = (shared / "data" / expected[side]).read_text("utf-8")
        for id in expected["cases_whose_words_differ"]:
            text = re.sub(rf"(?s)\[{id}.*?\[/{id}\]\n", "", text)
        folder.write(f"{side}.txt", text.encode())
    report = folder.run("score", "gold.txt", "test.txt", "--format", "json", "--by", "grammar-rule")
    suite, totals = report.suite, expected["totals_of_the_others"]
    found = {case["id"]: Counter(d["kind"] for d in case["divergences"]) for case in suite["cases"]}
    assert found == {id: case["kinds"] for id, case in expected["cases"].items()}
    for count in ("gold", "system", "correct"):
        assert suite["metrics"]["Readings"][count] == totals[count]
    assert suite["metrics"]["Cohorts"]["gold"] == totals["words"]
    by_rule = {row["name"]: row["penalty"] for row in suite["slices"]["grammar-rule"]}
    assert by_rule == suite["removed_by"] == expected["removed_by"]
    whole = folder.run("score", *(shared / "data" / expected[side] for side in ("gold", "test")))
    assert "25 cases" in whole.out


def test_rules_match_lemma_and_tags(folder):
    folder.write("gold.cg", HUNT + "\n")
    folder.write("test.cg", "^Owls/owl<n><pl>/owl<adj>$ ^hunt/hunt<n><sg>$\n")
    rules = """\
        [[rule]]
        name = "verbs"
        gold = { lemma = "hunt", tags = "vblex" }
        penalty = 5
        """
    folder.write("rules.toml", rules)
    ran = folder.run("score", "gold.cg", "test.cg", "--rules", "rules.toml", "--format", "json")
    assert ran.suite["penalty"] == 6


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        ('"<a>"\n\t"a" n\n"<b\n\t"b" n\n', 3, "Write a word as"),
        ('"<a>"\n\t"a" n\n"<b>"\n\t"b n\n', 4, "a space after the quote"),
        ('"<a>"\n\t"a" n\n\n\t"b" n\n', 4, "Put its word above it"),
        ("^a/a<n>$\n^b/b<n> ^c/c<n>$\n", 2, "End each word with $"),
    ],
)
def test_a_malformed_cohort_gets_file_line_and_cure(folder, text, line, cure):
    folder.write("gold.cg", text.encode())
    said = folder.run("score", "gold.cg", "gold.cg", code=2).err
    assert f"gold.cg:{line}:" in said
    assert cure in said


def test_giving_up_on_an_ambiguous_word_does_not_pass_for_progress(folder):
    folder.write("gold.snap", "> hunt\n| ^hunt/hunt<v>$\n")
    folder.write("old.snap", "> hunt\n| ^hunt/hunt<v>/hunt<n>/hunt<adj>$\n")
    folder.write("new.snap", "> hunt\n| ^hunt/*hunt$\n")
    folder.write("goldsuite.toml", '[suites.a]\ntask = "readings"\ngolden = "gold.snap"\n')
    for name in ("old", "new"):
        folder.run("run", "--from", f"{name}.snap", "--as", name)
    assert "lost right readings" in folder.run("gate", "new", "--baseline", "old", code=1).out
