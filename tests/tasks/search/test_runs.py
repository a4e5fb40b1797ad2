"""Runs and judgements in other shapes than TREC's."""

import json

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.workflows.review import SuiteReview
from tests.support.nlu import lines
from tests.tasks.search.test_judgements import SECOND_PLACE, project, scored

QRELS = "1 0 8 2\n2 0 9 1\n"
RUN = "1 Q0 7 1 2.5 x\n1 Q0 8 2 1.5 x\n2 Q0 9 1 1.5 x\n"
HITS = [("1", "7", 1, 2.5), ("1", "8", 2, 1.5), ("2", "9", 1, 1.5)]
PENALTIES = pytest.approx({"1": 1 - SECOND_PLACE, "2": 0})


def penalties(suite):
    return {case.id: case.penalty for case in suite.cases}


@pytest.mark.parametrize(
    "run",
    [
        "1\t7\t1\n1\t8\t2\n2\t9\t1\n",
        "1\t7\t1\t\n1\t8\t2\t\n2\t9\t1\t\n",
        "2\t9\t0\n1\t7\t0\n1\t8\t1\n",
        "1\t8\t2\t9.5\n1\t7\t1\t0.5\n2\t9\t1\t1.5\n",
        "1\t7\t1\t20\n1\t8\t2\t10\n2\t9\t1\t10\n",
        "1\t8\t1.5\n1\t7\t2.5\n2\t9\t1.5\n",
        "qid,docno,rank,score\n1,7,0,2\n1,8,1,1\n2,9,0,1\n",
        "query-id;corpus-id;score\n1;8;1.5\n1;7;2.5\n2;9;0.5\n",
        "1.0,7.0,1.0\n1.0,8.0,2.0\n2.0,9.0,1.0\n",
        RUN.replace("x", "with stemming"),
        RUN.replace("Q0", "0").replace("x", "with stemming"),
        '{"3": {}, "1": {"8": 1.5, "7": 2.5}, "2": {"9": 1e-3}}',
        '{"1": {"8": 1, "7": 2}, "2": {"9": 1}}',
        lines(*({"qid": int(q), "pid": int(id), "rank": n} for q, id, n, _ in HITS)),
        json.dumps([{"query_id": q, "doc_id": id, "score": s} for q, id, _, s in HITS], indent=1),
    ],
)
def test_every_spelling_of_a_run_scores_alike(folder, run):
    assert penalties(scored(folder, QRELS, run)) == PENALTIES


@pytest.mark.parametrize(
    "golden",
    [
        '{"1": {"8": 2}, "2": {"9": 1.0}}',
        lines(
            {"query-id": "1", "corpus-id": "8", "score": 2},
            {"query-id": 2, "corpus-id": 9, "score": 1},
        ),
        "query,record,grade\n1.0,8.0,2.0\n2.0,9.0,1.0\n",
        "1.0 0 8.0 2\n2.0 0 9.0 1\n",
    ],
)
def test_every_spelling_of_judgements_scores_alike(folder, golden):
    assert penalties(scored(folder, golden, RUN)) == PENALTIES


def test_ids_that_are_meant_as_decimals_stay_apart(folder):
    golden = "1.0 0 7.0 1\n1.0 0 7 0\n1.1 0 7.0 1\n"
    suite = scored(folder, golden, "1.0 Q0 7 1 2 x\n1.1 Q0 7.0 1 2 x\n")
    assert penalties(suite) == {"1.0": 1, "1.1": 0}


def test_a_spreadsheets_ids_meet_their_queries_in_a_project(folder):
    project(folder, "query,record,grade\n1.0,b,2\n2.0,c,1\n", more="gate.min = { MAP = 0.7 }")
    folder.run("gate")


def test_close_scores_do_not_tie(folder):
    suite = scored(folder, "1 0 a 1\n", "1 Q0 a 1 1.000000001 x\n1 Q0 b 2 1 x\n")
    assert suite.penalty == 0


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("1\t8\t2\n2\t9\t1\n", "do not count up from 1"),
        ("1\t8\t2\n1\t7\t1\n2\t9\t1\n", "holds judgements"),
        ("query-id\tcorpus-id\tscore\n1\t8\t1\n", "holds judgements"),
        ('{"1": {"7": 1, "8": 1}}', "holds judgements"),
        (lines({"qid": 1, "doc_id": 8, "relevance": 2}), "holds judgements"),
        ('{"1": {"7": 1.5}, "2": {"8": 0.5}, "3": ["9"]}', "'3' has no object of records"),
        ('{"1": {"7": 1.5, "7": 0.5}}', "given twice"),
        ('{"1": {"7": "1.5", "8": NaN}}', "is not a number"),
        ("1 Q0 doc seven 1 2.5 x\n", "'seven' for its rank"),
    ],
)
def test_what_would_give_a_wrong_order_is_refused(folder, run, cause):
    with pytest.raises(InputError, match=cause):
        scored(folder, QRELS, run)


@pytest.mark.parametrize(
    "run", ["".join(f"1\td{n}\t{n}\n" for n in range(1, 11)), '{"1": {"7": 1.5}}', "1\t7\t1\t0.5\n"]
)
def test_a_run_is_no_golden(folder, run):
    with pytest.raises(InputError, match="not judgements"):
        scored(folder, run, RUN)


@pytest.mark.parametrize("more", [{"meta": {"n": 1}}, {"topic": "owls", "doc_id": 7}])
def test_utterances_with_numbers_are_no_judgements(folder, more):
    path = folder.write("a.jsonl", lines({**more, "text": "hi", "label": 1}))
    assert goldsuite.score(path, path).suites[0].task.name == "nlu"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '{\n "1": {\n  "b": 2\n }\n}\n',
            '{\n "2": {"c": 0},\n "1": {\n  "a": 3,\n  "b": 2\n }\n}\n',
        ),
        (
            lines({"qid": "1", "doc": "b", "rel": 2}),
            lines(*({"qid": q, "doc": d, "rel": int(n)} for q, d, n in ("2c0", "1a3", "1b2"))),
        ),
    ],
)
def test_a_grade_goes_into_json(folder, before, after):
    project(folder, before)
    folder.run("run")
    review = SuiteReview(config.find(folder.root), None, "latest")
    review.grade(0, 3)
    review.grade(1, 0)
    assert folder.read("gold.txt") == after
