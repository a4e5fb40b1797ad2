"""Search suites through the real commands."""

import json

import pytest
from scipy import stats

from goldsuite.tasks.search.rates import Rocof
from tests.support.command import REPOSITORY
from tests.support.search import CATALOGUE, RANKING_EFFECTS, as_lines, configure, read_records

RECORDS = read_records(CATALOGUE)
PAPERS_TWO = ["mp-title", "mp-published"]
FUNCTION = """
    import os
    from goldsuite.tasks.search.systems.sqlite import Index

    index = Index.of("records.jsonl")

    def search(text, *, fields, filters, limit):
        fault = os.environ.get("FAULT")
        if fault == "slow" and text == "treebank":
            raise TimeoutError
        if fault == "colon" and ":" in fields.get("title", ""):
            raise ValueError("unknown field")
        if fault == "lossy" and "Pars" in fields.get("title", ""):
            return []
        with open("asked", "a") as log:
            print(text, file=log)
        return index(text, fields=fields, filters=filters, limit=limit)
"""


@pytest.fixture
def project(folder):
    """Sets the suite up over some records, on the embedded engine unless told otherwise."""

    def set_up(records=RECORDS, system=None, **suite):
        folder.write("records.jsonl", as_lines(records))
        folder.write("engine.py", FUNCTION)
        configure(folder, system or {"sqlite": "records.jsonl"}, **suite)

    return set_up


def test_a_fault_fails_the_gate_and_is_shown_with_its_queries(folder, project):
    project(system={"python": "engine:search"}, relations=PAPERS_TWO)
    metrics = folder.run("run", "--as", "v1", "--format", "json").suite["metrics"]
    assert metrics["mp-title"] == {"violations": 0, "valid": 39, "skipped": 1, "rocof": 0}
    shown = folder.run("gate", "--baseline", "v1", "--all", env={"FAULT": "lossy"}, code=1).out
    title = "Dependency Parsing on a Pocket Calculator"
    for part in (
        "source: dependency parsing",
        f"1. {title} (p013, Parsing Letters of Nowhere)  ← absent",
        f'mp-title: dependency parsing title:"{title}"  ← p013 is not found',
        f"search('dependency parsing', fields={{'title': '{title}'}}, filters={{}}, limit=10)",
    ):
        assert part in shown
    (folder / "engine.py").unlink()
    diff = folder.run("diff", "v1", "latest", "--format", "json").suite
    (found,) = diff["cases"][0]["divergences"]
    assert (found["kind"], found["at"], found["penalty"]) == ("absent", "mp-title", 1)
    assert json.loads(found["gold"]) == {"text": "dependency parsing", "fields": {}, "filters": {}}
    assert json.loads(found["test"])["fields"] == {"title": title}
    assert diff["tables"]["missed"][0]["title"] == title


def test_rules_price_by_kind_and_relation_and_leave_the_rates(folder, project):
    folder.write(
        "rules.toml",
        """
        [penalty]
        query-rejected = 3
        [[rule]]
        name = "alone"
        kind = "query-rejected"
        gold = { relation = "top1-absent" }
        ignore = true
        """,
    )
    relations = ["mp-title", "top1-absent"]
    project(system={"python": "engine:search"}, relations=relations, rules="rules.toml")
    suite = folder.run("run", "--format", "json", env={"FAULT": "colon"}).suite
    count = suite["metrics"]["top1-absent"]["violations"]
    assert count > 0
    assert (suite["penalty"], suite["ignored"]) == (3 * count, {"alone": count})


def test_an_incomplete_run_has_no_verdict_and_resumes_where_it_stopped(folder, project):
    project(system={"python": "engine:search"}, relations=PAPERS_TWO)
    folder.run("run", "--as", "v1")
    stopped = folder.run("gate", "--baseline", "v1", env={"FAULT": "slow"}, code=3)
    assert "1 case not run" in stopped.err
    (folder / "asked").unlink()
    folder.run("run", "--resume")
    assert set(folder.read("asked").splitlines()) == {"treebank"}
    folder.run("gate", "latest", "--baseline", "v1")


def test_an_index_with_less_to_violate_does_not_pass(folder, project):
    project(relations=PAPERS_TWO, corpus="words.txt")
    folder.write("words.txt", "parsing\nsearch\ntesting\neditorial\n")
    folder.run("run", "--as", "v1")
    no_venue = [r | {"venue": None} if "Parsing" in r["title"] else r for r in RECORDS]
    for records, reason in (
        ([], "4 cases answered in v1 and not now"),
        (RECORDS[::3], "the hits fell from"),
        (no_venue, "mp-published is now skipped in 1 case whose first hit was testable"),
    ):
        folder.write("records.jsonl", as_lines(records))
        verdict = folder.run("gate", "--baseline", "v1", "--format", "json", code=1).suite
        assert verdict["delta"] == 0
        assert any(reason in given for given in verdict["reasons"]), verdict["reasons"]
    project(RECORDS[::3], relations=PAPERS_TWO, corpus="words.txt", max_loss=0.9)
    folder.run("gate", "--baseline", "v1")


def test_a_relation_that_tested_nothing_does_not_pass(folder, project):
    project([{"id": r["id"], "title": r["title"]} for r in RECORDS], mode="regression")
    reasons = folder.run("gate", "--format", "json", code=1).suite["reasons"]
    assert reasons[0] == "every test of mp-published was skipped"


def test_a_shrunken_catalogue_hides_no_case_of_the_baseline(folder, project):
    project(catalogue="records.jsonl")
    folder.run("run", "--as", "v1")
    folder.write("records.jsonl", as_lines(RECORDS[:30]))
    assert folder.run("gate", "--baseline", "v1", "--format", "json", code=1).suite["added"] == []


def test_a_version_without_the_replies_for_a_new_relation_is_never_judged(folder, project):
    project(relations=["mp-title"])
    folder.run("run", "--as", "v1")
    project(relations=PAPERS_TWO)
    for arguments, code in ((["v1"], 3), ([], 2)):
        refused = folder.run("gate", *arguments, "--baseline", "v1", code=code)
        assert "recorded without the relation mp-published" in refused.err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"relations": ["mp-titel"]}, "Did you mean 'mp-title'?"),
        ({"relations": []}, "has no golden"),
        ({"catalogue": None}, "known-item has no records to look for"),
        ({"catalogue": "lost.jsonl"}, "lost.jsonl is not a file"),
        ({"catalogue": None, "corpus": None, "relations": "mp-title"}, "has no queries"),
        ({"keys.venu": "journal"}, "Did you mean 'venue'?"),
        ({"depth": 10}, "not beyond `window`"),
        ({"draw": 41}, "only 40 distinct"),
    ],
)
def test_check_names_a_wrong_setting(folder, project, settings, message):
    project(**settings)
    assert message in folder.run("check", code=2).err


def test_the_manuals_relation_works_as_a_plug_in(folder, project):
    manual = (REPOSITORY / "docs/search.md").read_text("utf-8")
    folder.write("site/upper.py", manual.split("```python\n")[-1].split("```")[0])
    folder.write("site/upper-1.dist-info/METADATA", "Name: upper\nVersion: 1\n")
    entry = "[goldsuite.relations]\nupper-case = upper:PLUGIN\n"
    folder.write("site/upper-1.dist-info/entry_points.txt", entry)
    project(relations="upper-case", system={"python": "engine:search"})
    env = {"PYTHONPATH": str(folder / "site")}
    suite = folder.run("run", "--jobs", "2", "--format", "json", env=env).suite
    assert (suite["penalty"], suite["metrics"]["upper-case"]["valid"]) == (0, 39)
    assert "DEPENDENCY PARSING" in folder.read("asked")


def test_a_report_cannot_replace_the_records(folder, project):
    folder.write("known.jsonl", as_lines(RECORDS))
    project(catalogue="known.jsonl")
    for name in ("known.jsonl", "records.jsonl"):
        assert "write over" in folder.run("run", "--output", name, code=2).err


def test_the_papers_size_gives_33_observations_of_each_relation(folder, shared):
    records = str(shared / "data/dblp/records.jsonl")
    configure(folder, {"sqlite": records}, corpus=records, catalogue=None, relations=None)
    suite = folder.run("run", "--format", "json").suite
    assert [(m["valid"], m["skipped"]) for m in suite["metrics"].values()] == [(990, 0)] * 2
    assert [row["observations"] for row in suite["tables"]["rocof"]] == [33, 33]
    assert set(suite["kinds"]) <= RANKING_EFFECTS


@pytest.mark.parametrize(("violations", "valid"), [(0, 990), (3, 990), (1, 2), (30, 30)])
def test_the_interval_is_scipys(violations, valid):
    expected = stats.binomtest(violations, valid).proportion_ci(method="wilson")
    assert Rocof.of(violations, valid - violations, 5).interval == pytest.approx(tuple(expected))


def test_an_engine_that_gives_every_query_the_same_hits_fails(folder, project):
    project(system={"python": "engine:search"}, relations=PAPERS_TWO)
    folder.run("run", "--as", "v1")
    same = f"def search(text, *, fields, filters, limit):\n    return {RECORDS[:10]!r}\n"
    folder.write("engine.py", same)
    shown = folder.run("gate", "--baseline", "v1", code=1).out
    assert "distinct records over all queries fell" in shown
    configure(folder, {"python": "engine:search"}, relations=PAPERS_TWO, max_loss=1)
    folder.run("gate", "--baseline", "v1")
