"""The limits that a new project starts with."""

import tomllib

import pytest

from tests.support.command import DATA

UD = "Tokens Sentences Words UPOS XPOS UFeats AllTags Lemmas UAS LAS CLAS MLAS BLEX".split()
ROW = "1\tGo\tgo\tVERB\tVB\t_\t0\troot\t{}\t_\n\n"


def guarded(folder):
    (suite,) = tomllib.loads(folder.read("goldsuite.toml"))["suites"].values()
    return set(suite["gate"]["max_drop"])


@pytest.mark.parametrize(
    ("golden", "metrics"),
    [
        ("grammar/golden.batch", "Coverage Rejection"),
        ("text/golden.snap", "Exact TextWords"),
        ("calls/golden.jsonl", "Exact Names Arguments"),
        ("brackets/golden.ptb", "Brackets Tags Exact Evalb"),
        ("nlu/golden.jsonl", "Intent Frames"),
        ("search/golden.qrels", "nDCG@10 MAP MRR P@10 Recall@100"),
    ],
)
def test_every_metric_of_the_golden_is_guarded(folder, golden, metrics):
    folder.run("init", "--golden", DATA / "tasks" / golden)
    assert guarded(folder) == set(metrics.split())


@pytest.mark.parametrize(("deps", "enhanced"), [("_", []), ("0:root", ["ELAS", "EULAS"])])
def test_enhanced_graphs_are_guarded_where_the_golden_has_them(folder, deps, enhanced):
    folder.run("init", "--golden", folder.write("g.conllu", ROW.format(deps)))
    assert guarded(folder) == {*UD, *enhanced}


def test_with_no_golden_all_of_a_parser_s_metrics_are_guarded(folder):
    folder.run("init")
    assert guarded(folder) == {*UD, "ELAS", "EULAS"}


def test_a_grammar_that_accepts_everything_fails(folder):
    folder.run("init", "--golden", folder.write("g.batch", "a good\nb good\nc good\n*d bad\n"))
    folder.write("grammar.py", "def readings(texts):\n    return [int('a g' in t) for t in texts]")
    folder.run("run", "--as", "v1")
    folder.write("grammar.py", "def readings(texts):\n    return [1] * len(texts)")
    assert "Rejection fell" in folder.run("gate", "--baseline", "v1", code=1).out
