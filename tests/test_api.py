"""Results that a notebook can use, and CSV."""

import csv
import io
import json

import lxml.html
import pytest

import goldsuite
from tests.support import reported
from tests.support.drilled import DRILLED
from tests.support.trees import chain, toy_project


@pytest.fixture
def project(folder):
    goldsuite.run(version="v1", project=toy_project(folder).root)
    folder.write("faults.txt", "wrong mice\nwrong night")
    assert goldsuite.run("main", version="v2", project=folder.root).penalty == 2
    return folder


def test_to_dict_is_the_commands_json(project):
    asked = {"project": project.root, "by": "length"}
    for result, command, code in (
        (goldsuite.diff("v1", "v2", **asked), "diff v1 v2", 0),
        (goldsuite.gate("v2", baseline="v1", **asked), "gate v2 --baseline v1", 1),
        (goldsuite.history(**asked), "history", 0),
        (goldsuite.run(**asked), "run", 0),
    ):
        printed = project.run(*command.split(), "--by", "length", "--format", "json", code=code)
        assert result.to_dict() == printed.json
        assert result.suites[0].to_dict() == printed.suite
        assert "main" in lxml.html.fromstring(result._repr_html_()).text_content()


def test_a_diff_has_flat_tables_findings_and_words(project):
    (suite,) = goldsuite.diff("v1", "v2", project=project.root).suites
    cases = [(row["id"], row["delta"], row["broken"]) for row in suite.table("cases")]
    assert cases == [("1", 1, True), ("2", 1, True)]
    faults = [(row["version"], row["at"], row["word"]) for row in suite.table("divergences")]
    assert faults == [("v2", "mice", 3), ("v2", "night", 4)]
    assert suite.cases[0].new.divergences[0].word == 3
    assert [(row["version"], row["penalty"]) for row in suite.table("versions")] == [
        ("v1", 0),
        ("v2", 2),
    ]
    assert suite.table("kind") == [{"kind": "relation", "old": 0, "new": 2, "change": 2}]
    assert suite.table("length")[0]["new_LAS"] == suite.new.metrics["LAS"].value
    assert len(suite.new.table("cases")) == 4
    assert [finding.name for finding in suite.findings] == [
        f["name"] for f in suite.to_dict()["findings"]
    ]
    with pytest.raises(goldsuite.InputError, match="no table 'case'"):
        suite.table("case")
    with pytest.raises(goldsuite.InputError, match="no slice"):
        goldsuite.diff("v1", "v2", project=project.root, by="lenght")


@pytest.mark.parametrize("name", DRILLED)
def test_every_tasks_tables_are_flat(folder, name):
    reported.project(folder, name)
    for seed, version in enumerate(("v1", "v2")):
        reported.spoil(folder, name, seed, 1)
        folder.run("run", "--as", version)
    (judged,) = goldsuite.gate("v2", baseline="v1", project=folder.root).suites
    for suite in (judged, judged.score):
        for table in ("cases", "divergences", "versions", "kind", *suite.to_dict()["tables"]):
            values = [value for row in suite.table(table) for value in row.values()]
            assert {type(value) for value in values} <= {str, int, float, bool, type(None)}


def test_a_failed_assert_shows_the_reasons(project):
    verdict = goldsuite.gate("v2", baseline="v1", project=project.root)
    with pytest.raises(AssertionError, match=r"main failed: the penalty changed by \+2"):
        assert verdict
    assert isinstance(verdict, goldsuite.Verdict)


def test_run_replaces_a_version_only_with_force(project):
    with pytest.raises(goldsuite.InputError):
        goldsuite.run(version="v1", project=project.root)
    assert goldsuite.run(version="v1", force=True, project=project.root).penalty == 2


def test_markup_stays_text_in_a_notebook(folder):
    gold = folder.write("gold", chain("<script>x</script> <b>y", "<i>"))
    test = folder.write("test", folder.read("gold").replace("dep", "<u>"))
    shown = lxml.html.fromstring(goldsuite.score(gold, test)._repr_html_())
    assert shown.xpath("//script | //b | //i | //u") == []
    assert "<script>x</script> <b>y" in shown.text_content()


def test_csv_has_a_row_a_case_and_no_formula(folder):
    texts = ["=1+1", "+a", "-b", "@c", 'say "a,\rb"']
    for name, intent in (("gold", "a"), ("old", "b")):
        records = ({"id": f"={n}", "text": text, "intent": intent} for n, text in enumerate(texts))
        folder.write(f"{name}.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    for _ in range(2):  # The second replaces the first.
        folder.run("diff", "--gold", "gold.jsonl", "old.jsonl", "gold.jsonl", "--output", "d.csv")
    rows = list(csv.DictReader(io.StringIO((folder / "d.csv").read_bytes().decode(), newline="")))
    assert [row["text"] for row in rows] == ["'=1+1", "'+a", "'-b", "'@c", texts[-1]]
    assert {(row["id"][:2], row["delta"], row["fixed"]) for row in rows} == {("'=", "-1", "True")}
