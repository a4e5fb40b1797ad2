"""`goldsuite promote`"""

import json

import pytest

from goldsuite.model.errors import InputError
from goldsuite.scoring.suites import open_suites
from goldsuite.workflows.promote import promote
from tests.support.goldens import Bench, lines
from tests.support.trees import TEXTS, chain, toy_project, treebank


def target(golden="kept.conllu", more="", task="parse"):
    return f'\n[suites.kept]\ntask = "{task}"\nmode = "regression"\ngolden = "{golden}"\n{more}'


def test_what_works_is_copied_once_and_must_then_stay_working(folder):
    toy_project(folder, target(more='system = "toy"'), (*TEXTS, TEXTS[3]))
    old = folder.write("kept.conllu", chain("Ships  sail west", 4)).read_text()
    folder.write("faults.txt", "wrong mice")
    folder.run("run", "main")
    assert "+# text = Rain fell" in folder.run("promote", "main", "kept", "--dry-run").out
    assert folder.read("kept.conllu") == old

    said = folder.run("promote", "main", "kept").out
    assert said == "main: promoted 2 cases into kept.conllu; 2 already there; 1 not right\n"
    assert folder.read("kept.conllu") == old + chain(TEXTS[1], 2) + chain(TEXTS[3], "main-4")
    assert "nothing to promote" in folder.run("promote", "main", "kept").out
    folder.run("gate", "--suite", "kept")
    folder.write("faults.txt", "wrong salt")
    folder.run("gate", "--suite", "kept", code=1)


def kept(bench):
    return open_suites(bench.project, ["kept"])[0].cases


def test_the_golden_is_copied_with_its_annotation_and_tags_into_a_new_file(folder):
    golden = chain("Owls hunt", 1, "birds").replace("\t_\n", "\tGloss=x\n")
    bench = Bench(folder, "g", {"a.conllu": golden}, chain("Owls hunt"), settings=target())
    promote(bench.project, "main", "kept")
    assert folder.read("kept.conllu") == golden.replace("birds", "birds, a")


def test_a_case_must_be_right_under_the_regression_suites_rules_too(folder):
    output = chain(TEXTS[0], relation="dep:sub") + chain(TEXTS[1])
    bench = Bench(
        folder, "g.conllu", treebank(*TEXTS[:2]), output, settings='rules = "ud"' + target()
    )
    assert bench.penalties() == [0, 0]
    promote(bench.project, "main", "kept")
    assert kept(bench).texts == [TEXTS[1]]


def test_the_corpus_gains_the_texts_too(folder):
    folder.write("kept.txt", b"Old one\r\n")
    folder.write("kept.conllu", chain("Old one"))
    settings = target(more='corpus = "kept.txt"')
    bench = Bench(folder, "g.conllu", chain("Owls hunt"), chain("Owls hunt"), settings=settings)
    promote(bench.project, "main", "kept")
    assert (folder / "kept.txt").read_bytes() == b"Old one\r\nOwls hunt\r\n"
    assert open_suites(bench.project, ["kept"])[0].mismatches() == []


JAZZ = {"text": "play jazz", "intent": "play", "slots": [{"label": "genre", "start": 5, "end": 9}]}


def test_cases_are_written_in_the_regression_suites_format(folder):
    old = folder.write("kept.yml", "nlu:\n- intent: play\n  examples: |\n    - play\n").read_text()
    bench = Bench(
        folder, "g.jsonl", lines(JAZZ), lines(JAZZ), settings=target("kept.yml", task="nlu")
    )
    promote(bench.project, "main", "kept")
    assert folder.read("kept.yml") == old + "    - play [jazz](genre)\n"


def test_unscored_slots_never_become_an_expectation_that_the_system_fails(folder):
    golden = lines({"text": "play jazz", "intent": "play"})
    bench = Bench(folder, "g.jsonl", golden, lines(JAZZ), settings=target("kept.yml", task="nlu"))
    with pytest.raises(InputError, match="slot-extra"):
        promote(bench.project, "main", "kept")
    assert not (folder / "kept.yml").exists()


def variant(word, **more):
    origin = {"seed": "1", "edits": [["play", word]], **more}
    return JAZZ | {"text": f"{word} jazz", "origin": origin}


def test_only_reviewed_generated_cases_are_promoted(folder):
    bench = Bench(
        folder, "g.jsonl", lines(JAZZ), lines(JAZZ), settings=target("k.jsonl", task="nlu")
    )
    file = str(folder.write("variants.jsonl", lines(variant("spin"))))
    with pytest.raises(InputError, match="goldsuite review"):
        promote(bench.project, file, "kept")

    reviewed = variant("spin", review="accepted"), variant("cook", review="rejected")
    folder.write("variants.jsonl", lines(*reviewed, *map(variant, ("hear", "burn", "blow"))))
    folder.write("word-pairs.txt", "allow play -> hear\nban play -> burn\n")
    assert promote(bench.project, file, "kept").left == 3
    assert kept(bench).texts == ["spin jazz", "hear jazz"]
    assert json.loads(kept(bench)[0].golden)["origin"] == reviewed[0]["origin"]


@pytest.mark.parametrize(
    ("origin", "to", "cause"),
    [
        ("kept", "main", "main is not a regression suite"),
        ("main", "kept", "main has parse cases"),
        ("mian", "kept", "Did you mean 'main'"),
    ],
)
def test_wrong_suites_are_named(folder, origin, to, cause):
    bench = Bench(
        folder, "g.conllu", chain("a"), chain("a"), settings=target("k.jsonl", task="nlu")
    )
    with pytest.raises(InputError, match=cause):
        promote(bench.project, origin, to)
