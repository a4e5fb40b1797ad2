"""Every cut of a tree leaves a tree, and a sentence."""

import pytest

from goldsuite.model.cases import Case
from goldsuite.tasks.parse.bodies import sentences
from goldsuite.tasks.parse.pruning.cutter import TreeCutter
from tests.support.command import REPOSITORY
from tests.support.shrinkable import block

TIGHT = "_/SpaceAfter=No"


def smaller(golden):
    cutter = TreeCutter(Case("1", "", golden=golden))
    return [cutter.case(kept) for kept in cutter.cuts(frozenset(range(len(cutter.words))))]


@pytest.mark.parametrize(
    ("tree", "texts"),
    [
        (
            f"If/SCONJ/rains/mark it/PRON/rains/nsubj rains/VERB/stay/advcl/{TIGHT} "
            f",/PUNCT/stay/punct we/PRON/stay/nsubj stay/VERB//root/{TIGHT} ./PUNCT/stay/punct",
            {"we stay.", "it rains."},
        ),
        (
            f"Owls/NOUN/fly/nsubj (/PUNCT/birds/punct/{TIGHT} birds/NOUN/Owls/appos/{TIGHT} "
            ")/PUNCT/fly/punct fly/VERB//root",
            {"Owls fly"},
        ),
        (
            f"Buy/VERB//root tea/NOUN/Buy/obj/{TIGHT} ,/PUNCT/jam/punct jam/NOUN/tea/conj "
            "and/CCONJ/ham/cc ham/NOUN/tea/conj",
            {"Buy tea and ham", "Buy tea"},
        ),
        (
            "Kim/PROPN/sing/nsubj/Number=Sing and/CCONJ/Lee/cc Lee/PROPN/Kim/conj sing/VERB//root",
            set(),
        ),
        ("an/DET/dog/det old/ADJ/dog/amod dog/NOUN//root", set()),
        (
            "It/PRON/depends/nsubj depends/VERB//root on/ADP/you/case you/PRON/depends/obl "
            "at/ADP/times/case times/NOUN/depends/obl",
            {"It depends on you"},
        ),
        (
            "Ask/VERB//root why/ADV/left/advmod/PronType=Int he/PRON/left/nsubj "
            "left/VERB/Ask/ccomp",
            set(),
        ),
    ],
)
def test_the_cuts_of_a_tree(tree, texts):
    assert {case.text for case in smaller(block(tree))} == texts


def test_a_multiword_token_is_renumbered_and_never_split():
    tree = "Now/ADV/go/advmod do/AUX/go/aux n't/PART/go/advmod go/VERB//root"
    golden = block(tree).replace("2\tdo", "2-3\tdon't" + "\t_" * 8 + "\n2\tdo")
    (case,) = smaller(golden)
    assert case.text == "don't go"
    assert "\n1-2\tdon't\t" in case.golden


def test_a_golden_that_is_no_tree_is_not_cut():
    assert smaller(block("very/ADV/good/advmod good/ADJ/very/amod")) == []


def check_trees(goldens):
    count = 0
    for golden in goldens:
        words = sentences(golden)[0].forms
        for case in smaller(golden):
            (tree,) = sentences(case.golden)
            remaining = iter(words)
            assert tree.is_tree() and all(form in remaining for form in tree.forms), case.golden
            assert len(tree.forms) < len(words)
            count += 1
    assert count > 30


def test_the_cuts_of_xml_trees_are_trees():
    pieces = (REPOSITORY / "golden/news.tgt").read_text().split("<S ")[1:]
    check_trees(f"<S {piece.partition('</S>')[0]}</S>\n" for piece in pieces)


@pytest.mark.parametrize("name", ["en_ewt", "fr_gsd", "ru_gsd"])
def test_the_cuts_of_treebanks_are_trees(shared, name):
    blocks = (shared / f"data/ud/{name}-ud-test.conllu").read_text().strip().split("\n\n")
    check_trees(own + "\n\n" for own in blocks[:: len(blocks) // 60])
