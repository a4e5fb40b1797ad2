"""Relevance judgements as a golden: the figures, the files, and suites that have them."""

import json
import random
from pathlib import Path

import pytest
import pytrec_eval

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.workflows.convert import convert
from goldsuite.workflows.review import SuiteReview
from tests.support.search import as_lines

MEASURES = {
    "nDCG@10": "ndcg_cut_10",
    "MAP": "map",
    "MRR": "recip_rank",
    "P@10": "P_10",
    "Recall@100": "recall_100",
}
RECORDS = [
    {"id": "a", "title": "owls hunt mice", "venue": "Birds"},
    {"id": "b", "title": "owls sleep by day in old barns", "venue": "Birds"},
    {"id": "c", "title": "tall ships sail", "venue": "Sea"},
]
QRELS = "1 0 b 2\n2 0 c 1\n"
RUN = "1 Q0 a 1 2.0 x\n1 Q0 b 2 1.0 x\n2 Q0 c 1 1.0 x\n"
SECOND_PLACE = 0.6309297536


def qrels_of(grades):
    return "".join(f"{q} 0 {id} {n}\n" for q, own in grades.items() for id, n in own.items())


def run_of(scores):
    return "".join(f"{q} Q0 {id} 1 {n} x\n" for q, own in scores.items() for id, n in own.items())


def scored(folder, golden, run=RUN):
    (suite,) = goldsuite.score(
        folder.write("gold.txt", golden), folder.write("run.txt", run)
    ).suites
    return suite


def values(suite, cases=None):
    metrics = (suite.only(cases) if cases else suite).metrics
    return {name.lower(): metrics[name].value for name in MEASURES}


def project(folder, golden=QRELS, queries="1\towls\n2\ttall ships\n", more=""):
    folder.write("records.jsonl", as_lines(RECORDS))
    folder.write("gold.txt", golden or "")
    folder.write("queries.tsv", queries or "")
    lines = [
        '[systems.own]\nsqlite = "records.jsonl"',
        '[suites.s]\ntask = "search"\nsystem = "own"',
    ]
    lines += ['golden = "gold.txt"'] * bool(golden) + ['corpus = "queries.tsv"'] * bool(queries)
    folder.write("goldsuite.toml", "\n".join([*lines, more]))


@pytest.fixture
def expected(shared):
    return json.loads((shared / "expected" / "judged.json").read_bytes())


@pytest.mark.parametrize("name", ["plain", "porter", "titles"])
def test_the_figures_on_cranfield_equal_trec_evals(shared, expected, name):
    wanted = expected["runs"][name]
    files = shared / "data" / expected["qrels"], shared / "data" / wanted["file"]
    (suite,) = goldsuite.score(*files).suites
    assert values(suite) == pytest.approx(wanted["means"], abs=1e-9)
    by_query = {case.id: 1 - case.penalty for case in suite.cases}
    assert by_query == pytest.approx(wanted["ndcg@10_per_query"], abs=1e-8)
    assert suite.remarks[0].fields == {"unjudged": wanted["unjudged_in_top_10"] / 2250}


def test_the_edge_cases_equal_trec_evals(folder, expected):
    edge = expected["edge_cases"]
    suite = scored(folder, qrels_of(edge["qrels"]), run_of(edge["run"]))
    wanted = {**edge["results"], "not-in-run": dict.fromkeys(values(suite), 0)}
    for case in suite.cases:
        assert values(suite, [case]) == pytest.approx(wanted.pop(case.id), abs=1e-9)
    assert not wanted


def test_stemming_helps_99_of_cranfields_queries_and_harms_76(folder, shared):
    data = shared / "data" / "judged"
    files = (data / name for name in ("qrels.txt", "run.plain.txt", "run.porter.txt"))
    suite = folder.run("diff", "--gold", *files, "--format", "json").suite
    assert (suite["better"], suite["worse"], suite["same"]) == (99, 76, 50)


def test_a_live_run_on_cranfield_converts_to_a_run_that_trec_eval_agrees_on(folder, shared):
    data = shared / "data" / "judged"
    project(folder, (data / "qrels.txt").read_bytes(), (data / "queries.tsv").read_bytes())
    folder.write("records.jsonl", (data / "records.jsonl").read_bytes())
    metrics = folder.run("run", "--as", "v1", "--format", "json").suite["metrics"]
    folder.run("convert", "reports/v1/s.jsonl", "v1.run")
    grades = pytrec_eval.parse_qrel(folder.read("gold.txt").splitlines())
    run = pytrec_eval.parse_run(folder.read("v1.run").splitlines())
    official = pytrec_eval.RelevanceEvaluator(grades, MEASURES.values()).evaluate(run).values()
    for name, measure in MEASURES.items():
        assert metrics[name]["value"] == pytest.approx(sum(q[measure] for q in official) / 225)
    assert metrics["nDCG@10"]["value"] > 0.3


def test_random_runs_score_as_in_trec_eval(folder):
    chance = random.Random(1)
    records = [*map(str, range(140)), "é", "Z", "d-1"]
    # Some scores differ only beyond single precision, and trec_eval 10 tells them apart.
    levels = [-1.5, 0, 1, 1 + 1e-9, 1.001, 2, 1e30, 16777216, 16777217]
    grades = {}
    scores = {}
    for query in map(str, range(300)):
        judged = chance.sample(records, chance.choice([1, 5, 60]))
        grades[query] = {id: chance.choice([-1, 0, 0, 1, 2, 4]) for id in judged}
        hits = chance.sample(records, chance.choice([0, 3, 12, 130]))
        scores[query] = {id: chance.choice([*levels, chance.random()]) for id in hits}
    lines = run_of(scores).splitlines(keepends=True)
    chance.shuffle(lines)
    suite = scored(folder, qrels_of(grades), "".join(lines))
    floored = {q: {id: max(n, 0) for id, n in own.items()} for q, own in grades.items()}
    # pytrec_eval still holds single precision, so it gets small numbers in the same order.
    spaced = {
        query: {id: sorted(own.values()).index(score) for id, score in own.items()}
        for query, own in scores.items()
    }
    official = pytrec_eval.RelevanceEvaluator(floored, MEASURES.values()).evaluate(spaced)
    assert len(suite.cases) == 300
    for case in suite.cases:
        wanted = {name.lower(): official[case.id][measure] for name, measure in MEASURES.items()}
        assert values(suite, [case]) == pytest.approx(wanted, abs=1e-8)
        assert case.penalty == pytest.approx(1 - wanted["ndcg@10"], abs=1e-8)


def test_a_query_is_never_paired_by_its_place_or_a_like_id(folder):
    suite = scored(folder, "query-10 0 a 1\n", "query-11 Q0 a 1 1 x\n")
    assert (suite.penalty, values(suite)["map"]) == (1, 0)
    assert "1 case that the golden lacks" in suite.warnings[0]


@pytest.mark.parametrize(
    "golden",
    [
        "# made in May\n2\tQ0\tc\t1\n\n1\tQ0\tb\t2\n1\tQ0\tb\t2.0\n",
        "query,record,grade\n1,b,2\n2,c,1\n",
        "query-id\tcorpus-id\tscore\n1\tb\t2\n2\tc\t1\n",
        'Rating;Doc ID;Query ID;Query;Note\n2;b;1;owls;"two\nlines"\n1;c;2;tall ships;\n;;;;\n',
        "1\tb\t2\n2\tc\t1\n",
        "sep=;\nJudged in May;;\n\nquery;record;grade\n1;b;2\n2;c;1\n",
    ],
)
def test_every_spelling_of_the_judgements_scores_alike(folder, golden):
    penalties = {case.id: case.penalty for case in scored(folder, golden).cases}
    assert penalties == pytest.approx({"1": 1 - SECOND_PLACE, "2": 0})


@pytest.mark.parametrize(
    ("golden", "run", "file", "cause"),
    [
        (QRELS + "3 0 a\n", RUN, "gold.txt", "should have 4 columns, and has 3"),
        (QRELS + "3 0 a high\n", RUN, "gold.txt", "'high' is not a whole number"),
        (QRELS + "3 0 a 1.5\n", RUN, "gold.txt", "'1.5' is not a whole number"),
        (QRELS + "1 0 b 0\n", RUN, "gold.txt", "has the grades 2 and 0"),
        ("query,record,grade\n1,b,2\nowls, big,a,1\n", RUN, "gold.txt", "should have 3 cells"),
        (
            'query,record,grade\n1,b,2\n"owls,a,1\n2,c,1\n',
            RUN,
            "gold.txt",
            "quote in the row is not closed",
        ),
        ("query,record,grade\n1,b,2\n,a,1\n", RUN, "gold.txt", "has no query"),
        (QRELS, RUN.replace("c 1 1.0 x", "c 1 1.0"), "run.txt", "should have 6 columns"),
        (QRELS, RUN.replace("c 1 1.0", "c 1 nan"), "run.txt", "'nan' is not a number"),
        (QRELS, RUN.replace("c 1 1.0", "c 1 1,5"), "run.txt", "'1,5' is not a number"),
        (QRELS, RUN.replace("2 Q0 c", "1 Q0 a"), "run.txt", "'a' is listed again"),
    ],
)
def test_a_malformed_line_gets_file_line_and_cure(folder, golden, run, file, cause):
    with pytest.raises(InputError, match=cause) as raised:
        scored(folder, golden, run)
    assert (Path(raised.value.path).name, raised.value.line) == (file, 3)
    assert raised.value.cure


def test_a_run_is_no_golden(folder):
    with pytest.raises(InputError, match="not judgements"):
        scored(folder, RUN, QRELS)


def test_judgements_are_no_answers(folder):
    with pytest.raises(InputError, match="not hits"):
        scored(folder, QRELS, QRELS)


def test_rules_scale_the_penalty(folder):
    rules = folder.write("rules.toml", "[penalty]\nrelevance = 10\n")
    files = folder.write("gold.txt", QRELS), folder.write("run.txt", RUN)
    penalty = goldsuite.score(*files, rules=str(rules)).penalty
    assert penalty == pytest.approx(10 * (1 - SECOND_PLACE))


def test_versions_stay_comparable_when_the_judgements_change(folder):
    project(folder, more='gate.min = { "nDCG@10" = 0.9 }')
    folder.run("run", "--as", "live")
    folder.run("run", "--as", "file", "--from", folder.write("run.txt", RUN))
    assert "under the floor" in folder.run("gate", "file", "--baseline", "live", code=1).out
    folder.write("gold.txt", "2 0 c 1\n1 0 a 3\n1 0 b 2\n")
    suite = folder.run("gate", "file", "--baseline", "live", "--format", "json").suite
    assert (suite["compared"], suite["new"]["penalty"], suite["unjudged"]) == (2, 0, 0)
    convert(folder / "reports" / "live", folder / "live.run")
    assert folder.read("live.run").splitlines()[:2] == [
        "1 Q0 a 1 2 goldsuite",
        "1 Q0 b 2 1 goldsuite",
    ]


def test_judgements_go_beside_relations_and_serve_versions_recorded_without_them(folder):
    relations = 'relations = ["mp-title", "known-item"]\ncatalogue = "records.jsonl"'
    project(folder, None, "owls\ntall ships\n", relations)
    before = folder.run("run", "--as", "v1", "--format", "json").suite
    project(folder, "query,record,grade\nowls,b,2\n", "owls\ntall ships\n", relations)
    after = folder.run("run", "--as", "v2", "--format", "json").suite
    assert [case["id"] for case in after["cases"]] == [case["id"] for case in before["cases"]]
    assert after["metrics"]["known-item"]["valid"] == 2
    assert after["metrics"]["nDCG@10"] == {"value": pytest.approx(SECOND_PLACE), "cases": 1}
    assert folder.run("gate", "v2", "--baseline", "v1", "--format", "json").suite["compared"] == 2


def test_quotes_stay_in_a_query_unless_its_id_has_them_too(folder):
    project(folder, queries='"1"\t"""barn"" owls"\n2\t"tall ships"\n')
    cases = folder.run("run", "--format", "json").suite["cases"]
    assert [case["text"] for case in cases] == ['"barn" owls', '"tall ships"']


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ("1\towls\n", "1 golden case not in the corpus: 2"),
        ("1\towls\n2\tships\n3\tmice\n", "1 corpus case with no golden"),
        ("1\towls\n1\tships\n", "queries.tsv:2: the id '1' is used again"),
        ("1\towls\n2\t\n", "queries.tsv:2: the query has no text"),
        (None, "only the id of the query '1'"),
    ],
)
def test_queries_that_do_not_fit_the_judgements_give_no_verdict(folder, queries, message):
    project(folder, queries=queries, more="gate.min = { MAP = 0.1 }")
    assert message in folder.run("gate", code=2).err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            b"\xef\xbb\xbf# mine\r\n1\tQ0\tb\t2\r\n",
            b"\xef\xbb\xbf# mine\r\n1\tQ0\tb\t2\r\n1\tQ0\ta\t3\r\n2\tQ0\tc\t0\r\n",
        ),
        (
            b'grade;query;record;note\n2;owls;b;"two\nlines"',
            b'grade;query;record;note\n2;owls;b;"two\nlines"\n3;owls;a;\n0;tall ships;c;\n',
        ),
        (b"1,b,2\n9,z,1\n", b"1,b,2\n1,a,3\n9,z,1\n2,c,0\n"),
        (
            b"qid,query,doc,grade\n1,owls,b,2\n",
            b"qid,query,doc,grade\n1,owls,b,2\n1,owls,a,3\n2,tall ships,c,0\n",
        ),
    ],
)
def test_a_grade_adds_one_line_and_can_be_undone(folder, before, after):
    project(folder, before)
    folder.run("run")
    review = SuiteReview(config.find(folder.root), None, "latest")
    review.grade(0, 3)
    review.grade(1, 0)
    assert (folder / "gold.txt").read_bytes() == after
    assert review.current is None
    review.undo()
    review.undo()
    assert (folder / "gold.txt").read_bytes() == before
    assert [hit.id for hit in review.ungraded(0)] == ["a"]


def test_a_hit_that_was_judged_meanwhile_keeps_its_grade(folder):
    project(folder)
    folder.run("run")
    review = SuiteReview(config.find(folder.root), None, "latest")
    folder.write("gold.txt", QRELS + "1 0 a 1\n")
    with pytest.raises(InputError, match="has changed since"):
        review.grade(0, 3)
    assert folder.read("gold.txt") == QRELS + "1 0 a 1\n"


def test_a_relation_does_not_change_what_the_embedded_engine_finds_for_judgements(folder):
    def metric(settings):
        project(folder, "query,record,grade\nowls zebras,b,2\n", "owls zebras\n", settings)
        return folder.run("run", "--format", "json").suite["metrics"]["nDCG@10"]["value"]

    assert metric('relations = ["mp-title"]') == metric("") > 0
