"""Brackets as treebanks and parsers write them."""

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets.tree import PhraseTree

OWLS = "(S (NP (NNS Owls)) (VP (VBP hunt)))"
SHIPS = "(S (NP (NNS Ships)) (VP (VBP sail)))"
PSD = (
    "( (S (NP (NNS Owls))\n     (VP (NP-OB1 *T*-1) (C 0) (CODE <P_2>) (VBP hunt)))\n  (ID A,1.1))\n"
)
SPMRL = "( (S (NP (NNS##lem=owl## Owls)) (VP (VBP##lem=hunt|_## hunt))))\n"
WRITTEN = [
    PSD,
    f"/*\nA note (with brackets)\n*/\n( (CODE <heading>) (ID A,1.0))\n\n{PSD}",
    SPMRL,
    f"<DOC>\n<S ID=1>\n( {OWLS} )\n</S>\n</DOC>\n",
    f"<DOC><P>\n<S ID=1>( {OWLS} )</S>\n",
    f"{OWLS} (p=1.4e-05)\n",
    f"-23.5\t{OWLS}\n",
    f"{OWLS}\t[0.25]\n",
    f"-23.5\n{OWLS}\n",
]


def scored(folder, gold, test):
    return goldsuite.score(folder.write("gold", gold), folder.write("test", test)).suites[0]


@pytest.mark.parametrize("written", WRITTEN)
def test_what_is_no_part_of_a_tree_is_not_scored_and_outlasts_accept(folder, written):
    assert scored(folder, OWLS, written).penalty == 0
    changed = OWLS.replace("VBP", "VBZ")
    suite = scored(folder, written, changed)
    assert (suite.kinds, [case.text for case in suite.cases]) == ({"tag": 1}, ["Owls hunt"])
    folder.write("goldsuite.toml", '[suites.trees]\ntask = "brackets"\ngolden = "gold"\n')
    folder.run("run", "--as", "v1", "--from", "test")
    folder.run("accept", "--case", suite.cases[0].id, "--version", "v1")
    assert folder.read("gold") == written.replace("VBP", "VBZ")


def test_corpus_search_gives_the_id(folder):
    assert scored(folder, PSD, OWLS).cases[0].id == "A,1.1"


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        (r"(S (-LRB- \() (NN a) (-RRB- \)))", "-LRB- a -RRB-"),
        ("(S (-LRB- () (NN a) (-RRB- )))", "-LRB- a -RRB-"),
        ("(S (CD 1) (-RRB- )) (NN a))", "1 -RRB- a"),
        ("(S (NN f(x)) ($( -))", "f-LRB-x-RRB- -"),
        (r"(S (SYM \) (NN a))", "\\ a"),
        ("(S (NP ) (VP (VB go) (NP )))", "go"),
        ("(S (CD 0) (SYM *) (UH *sigh*))", "0 * *sigh*"),
        ("(S (NN user) (ID 7))", "user 7"),
        ("(NP (CD 1) (CD 0))", "1 0"),
    ],
)
def test_the_words(tree, words):
    assert PhraseTree.read(tree).words == words.split()


@pytest.mark.parametrize(
    "tree",
    ["(S (VP (VB 0=is) (JJ 2=rich)) (NP 1=he))", "(S (VP (VB 0) (JJ 2)) (NP 1))\tis he rich"],
)
def test_a_discontinuous_tree_is_refused_by_name(folder, tree):
    with pytest.raises(InputError, match="discontinuous"):
        scored(folder, tree, tree)


def test_trees_pair_by_line_where_their_words_differ(folder):
    others = OWLS.replace("Owls", "UNK"), SHIPS
    lines = [OWLS, "", others[0], "(NNS Owls) (VBP hunt)", "", others[1], OWLS]
    suite = scored(folder, f"{OWLS}\n" * 7, "\n".join(lines))
    assert [case.status.name == "FAILED" for case in suite.cases] == [not line for line in lines]
    evalb = suite.metrics["Evalb"]
    assert (evalb.correct, evalb.gold, evalb.system, evalb.left_out) == (6, 9, 6, 4)


def test_trees_in_another_order_still_pair_by_their_words(folder):
    assert scored(folder, f"{OWLS}\n{SHIPS}\n", f"{SHIPS}\n{OWLS}\n").penalty == 0


def test_only_an_answer_may_be_in_pieces(folder):
    with pytest.raises(InputError, match="follows the end"):
        scored(folder, f"{OWLS} {SHIPS}", OWLS)


def test_empty_elements_stay_empty_when_converted_or_recorded(folder):
    folder.write("gold", PSD)
    folder.run("convert", "gold", "out.ptb")
    folder.write("goldsuite.toml", '[suites.trees]\ntask = "brackets"\ngolden = "gold"\n')
    assert folder.run("run", "--from", "out.ptb", "--format", "json").suite["penalty"] == 0
