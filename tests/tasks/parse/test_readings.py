"""The metrics of a parser that gives several readings."""

import goldsuite
from tests.support.trees import chain, toy_project, treebank

OWLS, RAIN, SHIPS = "Owls hunt mice", "Rain fell all night", "Ships sail west"


def test_the_oracle_takes_any_right_reading(folder):
    wrong = {text: chain(text, relation="obj") for text in (OWLS, RAIN, SHIPS)}
    gold = folder.write("gold.conllu", treebank(OWLS, RAIN, SHIPS, "Bread needs salt"))
    answers = wrong[OWLS] * 2 + chain(OWLS) + wrong[RAIN] * 2 + chain(SHIPS)
    (suite,) = goldsuite.score(gold, folder.write("test.conllu", answers)).suites
    assert (suite.metrics["Oracle"].correct, suite.metrics["Oracle"].gold) == (2, 4)
    assert (suite.metrics["Ambiguity"].value, suite.metrics["Ambiguity"].cases) == (2, 3)
    assert suite.kinds["relation"] == 5


def test_with_one_reading_each_they_are_not_shown(folder):
    folder.write("gold.conllu", treebank(OWLS))
    assert "Ambiguity" not in folder.run("score", "gold.conllu", "gold.conllu").out


def test_a_limit_holds_the_number_of_readings(folder):
    for limit in ("max = { Ambiguity = 2 }", "max_drop = { Ambiguity = 1 }"):
        toy_project(folder, f'gate = {{ baseline = "v1", {limit} }}', [OWLS])
        if not (folder / "reports").exists():
            for version, readings in (("v1", 1), ("v2", 1), ("v3", 42)):
                folder.write("out.conllu", chain(OWLS) * readings)
                folder.run("run", "--as", version, "--from", "out.conllu")
        folder.run("gate", "v2")
        assert "Ambiguity" in folder.run("gate", "v3", code=1).out


def test_one_reading_compares_with_several(folder):
    folder.write("one.conllu", chain(OWLS))
    folder.write("three.conllu", chain(OWLS) * 3)
    for format in ("text", "html"):
        files = "one.conllu", "three.conllu"
        assert "Ambiguity" in folder.run("diff", "--gold", files[0], *files, "--format", format).out
