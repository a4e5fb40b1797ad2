"""Several right answers: reading them, scoring against them, editing them, and the gate."""

import json

import pytest

from goldsuite.model.errors import InputError
from goldsuite.workflows.accept import prune
from goldsuite.workflows.review import SuiteReview
from tests.support import branches, drilled, goldens
from tests.support.goldens import Bench, lines
from tests.support.merged import FORMATS, Entry

HOLDERS = [
    *("parse/conllu", "parse/etap", "nlu/jsonl", "nlu/jsonl array", "nlu/massive"),
    *("brackets/brackets", "grammar/sentences", "text/text"),
]
OWLS = [Entry(f"owl{number}", 0) for number in range(3)]


def bench_of(folder, name, mode="evaluation"):
    """The system gives the other answer to the last two cases."""
    file, write = FORMATS[name]
    answers = write([OWLS[0], Entry("owl1", 1), Entry("owl2", 1)])
    return Bench(folder, file, write(OWLS), answers, mode, task=name.partition("/")[0])


def said(text, intent, **more):
    return {"text": text, "intent": intent, **more}


@pytest.mark.parametrize("mode", ["evaluation", "snapshot"])
@pytest.mark.parametrize("name", HOLDERS)
def test_a_review_adds_an_answer_and_both_are_then_right(folder, name, mode):
    bench = bench_of(folder, name, mode)
    before, ids = bench.text, bench.suite.cases.ids
    review = SuiteReview(bench.project, "main", "latest")
    for place in range(2):
        review.accept([place], widens=True)
    assert bench.text.count("alternative_of") == 2
    assert bench.suite.cases.ids == ids
    assert not any("alternative_of" in warning for warning in bench.suite.cases.warnings)
    assert SuiteReview(bench.project, "main", "latest").cases == []
    file, _ = FORMATS[name]
    first = Bench(folder, file, None, before, mode, task=name.partition("/")[0])
    assert first.penalties() == [0, 0, 0]
    review.undo()
    review.undo()
    assert bench.text == before


@pytest.mark.parametrize("name", ["nlu/rasa", "nlu/tsv", "nlu/seq"])
def test_a_format_that_cannot_hold_one_refuses(folder, name):
    file, write = FORMATS[name]
    golden = write(OWLS)
    golden = {path[2:]: text for path, text in golden.items()} if name == "nlu/seq" else golden
    bench = Bench(folder, file, golden, lines(*(said(owl.text, "stop") for owl in OWLS)))
    before = folder.snapshot()
    with pytest.raises(InputError, match="an alternative cannot be written as"):
        SuiteReview(bench.project, "main", "latest").accept([0], widens=True)
    assert folder.snapshot().items() >= before.items()


def test_a_case_is_scored_and_shown_against_the_answer_that_costs_least(folder):
    def tree(mark, *values):
        return f"# {mark}\n# text = Owls hunt\n{drilled.tree('Owls hunt', *values)}\n"

    near = ("obj", (2, 0), "NOUN")
    golden = tree("alternative_of = 7", *near) + tree("sent_id = 7", "nsubj", (0, 1))
    folder.write("golden.conllu", golden)
    folder.write("near.conllu", tree("sent_id = 7", *near))
    folder.write("output.conllu", tree("sent_id = 7", "iobj", (2, 0), "NOUN"))
    both, alone = (
        folder.run("score", name, "output.conllu", "--format", "json").suite
        for name in ("golden.conllu", "near.conllu")
    )
    assert both["penalty"] == alone["penalty"] == 1
    assert (both["metrics"], both["cases"]) == (alone["metrics"], alone["cases"])
    shown = folder.run("score", "golden.conllu", "output.conllu", "--all").out
    assert "nsubj" not in shown


def test_two_versions_may_each_be_nearest_to_an_answer_with_other_words(folder):
    def tree(mark, words, relation):
        rows = (f"{n} {w} {w} X _ _ {n - 1} {relation if n > 1 else 'root'}" for n, w in words)
        return goldens.rows(f"# {mark}\n# text = abcd\n" + "\n".join(rows))

    long, short = list(enumerate("abcd", 1)), [(1, "ab"), (2, "cd")]
    folder.write(
        "g.conllu", tree("sent_id = 1", long, "obj") + tree("alternative_of = 1", short, "obj")
    )
    folder.write("long.conllu", tree("sent_id = 1", long, "obj").replace("3\tobj", "3\tiobj"))
    folder.write("short.conllu", tree("sent_id = 1", short, "iobj"))
    for pair in (("long.conllu", "short.conllu"), ("short.conllu", "long.conllu")):
        for flags in (["--by", "upos", "--by", "distance", "--all"], ["--format", "html"]):
            folder.run("diff", *pair, "--gold", "g.conllu", *flags)
        suite = folder.run("diff", *pair, "--gold", "g.conllu", "--format", "json").suite
        assert suite["old"]["penalty"] == suite["new"]["penalty"] == 1


def test_two_versions_may_each_be_nearest_to_an_answer_with_other_calls(folder):
    def record(*cities, **more):
        calls = [{"name": f"tool{n}", "arguments": {"city": city}} for n, city in enumerate(cities)]
        return {"text": "hi", "calls": calls, **more}

    folder.write("g.jsonl", lines(record("a", id="1"), record(*"abc", alternative_of="1")))
    folder.write("old.jsonl", lines(record(*"abx")))
    folder.write("new.jsonl", lines(record("a")))
    flags = "--gold", "g.jsonl", "--by", "function", "--format", "json"
    assert folder.run("diff", "old.jsonl", "new.jsonl", *flags).suite["new"]["penalty"] == 0


def test_a_call_may_have_one_and_a_case_with_no_id_is_named_as_reports_name_it(folder):
    first, other = ({"text": "hi", **drilled.calls("hi", name)} for name in ("send", "post"))
    bench = Bench(folder, "g.jsonl", lines(first), lines(other), task="calls")
    assert bench.penalties() != [0]
    folder.write("g.jsonl", lines(first, other | {"alternative_of": bench.suite.cases.ids[0]}))
    assert bench.penalties() == [0]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (said("a", "y", alternative_of="9"), "the file has no such case"),
        (said("b", "y", alternative_of=1), "another text than the case '1'"),
        (said("a", "y", alternative_of=1, slots=[{"label": "s", "start": 0, "end": 9}]), ""),
    ],
)
def test_a_wrong_one_is_refused_with_its_line(folder, record, cause):
    folder.write("g.jsonl", lines(said("a", "x", id=1), record))
    folder.write("out.jsonl", lines(said("a", "x", id=1)))
    err = folder.run("score", "g.jsonl", "out.jsonl", code=2).err
    assert "g.jsonl:2:" in err
    assert cause in err


def test_accept_changes_the_answer_that_the_output_was_scored_against(folder):
    slots = [{"label": "s", "start": 0, "end": 1}]
    records = [
        said("a", "x", id="1", slots=[]),
        said("a", "y", slots=slots, alternative_of="1"),
        said("b", "x", id="2", slots=[]),
    ]
    outputs = lines(said("a", "z", slots=slots), said("b", "z", slots=[]))
    bench = Bench(folder, "g", {"one.jsonl": lines(*records)}, outputs)
    bench.accept(0, 1)
    now = list(map(json.loads, folder.read("g/one.jsonl").splitlines()))
    assert now == [records[0], records[1] | {"intent": "z"}, records[2] | {"intent": "z"}]


def test_a_pruned_case_takes_its_alternatives_along(folder):
    folder.write("corpus.txt", "b\n")
    kept = [said("b", "x", id="2"), said("b", "y", alternative_of="2")]
    golden = lines(said("a", "x", id="1"), *kept, said("a", "y", alternative_of="1"))
    outputs = lines(said("b", "y"))
    bench = Bench(folder, "g.jsonl", golden, outputs, "snapshot", 'corpus = "corpus.txt"')
    prune(bench.project)
    assert bench.text == lines(*kept)
    assert bench.penalties() == [0]


def allow(folder, number, intent):
    record = said(f"case {number}", intent, alternative_of=str(number))
    folder.write("golden.jsonl", folder.read("golden.jsonl") + lines(record))


@pytest.mark.parametrize("baseline", ["base", "v1"])
def test_the_gate_shows_an_added_one_and_it_pays_for_no_regression(folder, baseline):
    branches.project(folder, git=False)
    branches.answer(folder, {1: "wrong"})
    folder.git("init", "--quiet")
    branches.commit(folder)
    folder.git("tag", "base")
    folder.run("run", "--as", "v1")
    allow(folder, 1, "other")
    branches.answer(folder, {1: "other"})
    passed = folder.run("gate", "--baseline", baseline).out
    assert "1 case gained an alternative: 1" in passed
    branches.answer(folder, {1: "other", 2: "wrong"})
    assert "the penalty changed by +1" in folder.run("gate", "--baseline", baseline, code=1).out


def test_a_removed_one_pays_for_no_regression_either(folder):
    branches.project(folder, git=False)
    plain = folder.read("golden.jsonl")
    allow(folder, 1, "other")
    branches.answer(folder, {1: "other"})
    folder.git("init", "--quiet")
    branches.commit(folder)
    folder.write("golden.jsonl", plain)
    branches.answer(folder, {2: "wrong"})
    assert "1 case lost an alternative: 1" in folder.run("gate", "--baseline", "HEAD", code=1).out


def test_a_limit_holds_a_grammars_ambiguity(folder):
    folder.write("g.batch", "Owls hunt\nMice run\n*Owls hunts\n")
    folder.write(
        "goldsuite.toml",
        '[systems.it]\npython = "grammar:readings"\n[suites.main]\ntask = "grammar"\n'
        'system = "it"\ngolden = "g.batch"\n[suites.main.gate]\nmax.Ambiguity = 2\n',
    )
    system = "readings = lambda texts: [{'Owls hunt': N, 'Mice run': 1}.get(t, 0) for t in texts]"
    folder.write("grammar.py", system.replace("N", "3"))
    assert folder.run("gate", "--format", "json").json["passed"]
    folder.write("grammar.py", system.replace("N", "42"))
    assert "Ambiguity" in folder.run("gate", code=1).out
