"""What a golden leaves blank is not scored, so taggers and tokenisers are systems too."""

import pytest

from tests.support.command import DATA, Folder
from tests.support.trees import TEXTS, toy_project, treebank

LEMMA, UPOS, HEAD, DEPREL = 2, 3, 6, 7
TREES = treebank(*TEXTS)


def filled(text, *columns, value="_"):
    rows = [line.split("\t") for line in text.split("\n")]
    rows = [[value if at in columns else cell for at, cell in enumerate(row)] for row in rows]
    return "\n".join(map("\t".join, rows))


def scored(folder, gold, test, *flags):
    return folder.run(
        "score", folder.write("g.conllu", gold), folder.write("t.conllu", test), *flags
    )


@pytest.mark.parametrize(
    ("gold", "test", "penalty"),
    [
        ("tags-only", "tags-only-tagged", 1),
        ("tags-only", "unparsed-gold", 0),
        ("unparsed-gold", "unparsed", 11),
        ("newline-token-gold", "newline-token", 8),
    ],
)
def test_files_of_taggers_and_of_spacy(gold, test, penalty):
    ran = Folder(DATA / "wild").run("score", f"{gold}.conllu", f"{test}.conllu", "--format", "json")
    assert ran.suite["penalty"] == penalty


def test_a_golden_of_tokens_has_only_the_metrics_of_a_tokeniser(folder):
    ran = scored(folder, filled(TREES, LEMMA, UPOS, HEAD, DEPREL), TREES, "--format", "json")
    assert (ran.suite["penalty"], list(ran.suite["metrics"])) == (
        0,
        ["Tokens", "Sentences", "Words"],
    )
    assert "leaves heads blank" in ran.err
    assert "not a tree" not in ran.err


def test_an_unlabelled_golden_shows_uas_and_not_las(folder):
    ran = scored(folder, filled(TREES, DEPREL), TREES)
    assert "Penalty 0" in ran.out
    assert "UAS" in ran.out
    assert "LAS" not in ran.out


def test_words_with_blank_heads_count_on_neither_side(folder):
    first, rest = TREES.split("\n\n", 1)
    ran = scored(folder, filled(first, HEAD) + "\n\n" + rest, TREES, "--format", "json")
    assert ran.suite["metrics"]["LAS"] == {"correct": 10, "gold": 10, "system": 10, "f1": 1}


def test_a_floor_on_a_metric_that_the_golden_lacks_is_refused(folder):
    toy_project(folder, "gate.min = { LAS = 0.5 }\n")
    folder.write("golden/main.conllu", filled(TREES, HEAD, DEPREL))
    assert "no metric 'LAS'" in folder.run("gate", code=2).err


def test_accept_leaves_blank_what_was_blank(folder):
    tags = filled(TREES, HEAD, DEPREL)
    golden = toy_project(folder).write("golden/main.conllu", filled(tags, UPOS, value="Y"))
    folder.run("run")
    folder.run("accept", *(f"--case={number}" for number in range(1, 5)))
    assert golden.read_text() == tags


def test_accept_does_not_trade_a_tree_for_a_taggers_output(folder):
    toy_project(folder).write("tagged.conllu", filled(TREES, HEAD, DEPREL))
    folder.run("run", "--from", "tagged.conllu")
    assert "the tree would be lost" in folder.run("accept", "--case", "1", code=2).err
    assert (folder / "golden/main.conllu").read_text() == TREES


def test_a_snapshot_of_a_tagger_notices_heads_and_takes_them(folder):
    toy_project(folder, 'mode = "snapshot"\n').write("golden/main.conllu", filled(TREES, HEAD))
    folder.run("gate", code=1)
    folder.run("accept", "main")
    folder.run("gate")


def test_xml_without_dom_is_a_golden_of_tags(folder):
    words = '<text><S><W FEAT="S"{}>Совы</W> <W FEAT="{}"{}>спят</W></S></text>'
    gold = folder.write("g.tgt", words.format("", "V", ""))
    test = folder.write("t.tgt", words.format(' DOM="2"', "S", ' DOM="_root"'))
    suite = folder.run("score", gold, test, "--format", "json").suite
    assert suite["kinds"] == {"features": 1}
    assert "UAS" not in suite["metrics"]
