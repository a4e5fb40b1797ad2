"""The readings and the first tree of an nltk grammar are those that nltk's own parsers list."""

import random
import sys
from itertools import product
from math import comb

import nltk
import pytest

from goldsuite.systems.nltk_grammar import Grammar, Parses

AGREEMENT = """\
% start S
S -> NP[NUM=?n] VP[NUM=?n]
NP[NUM=?n] -> Det N[NUM=?n] | NP[NUM=?n] 'near' NP
VP[NUM=?n] -> V[NUM=?n] | VP[NUM=?n] 'near' NP
Det ->
N[NUM=sg] -> 'sheep' | 'Kim'
N[NUM=pl] -> 'sheep'
V[NUM=sg] -> 'sleeps'
V -> 'slept'
"""


def test_a_feature_grammar_has_nltks_readings(folder):
    ours = Grammar(folder.write("g.fcfg", AGREEMENT))
    theirs = nltk.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring(AGREEMENT))
    counts = set()
    for subject, verb, times in product(["Kim", "sheep"], ["sleeps", "slept", "Kim"], range(3)):
        text = f"{subject} {verb}" + " near sheep" * times
        counts.add(readings := ours.parse(text).readings)
        assert readings == len(list(theirs.parse(text.split())))
    assert {0, 1, 2} < counts
    assert ours.parse("Kim sleeps").tree == "(S (NP (N Kim)) (VP (V sleeps)))"


@pytest.mark.parametrize("seed", range(20))
def test_a_random_grammar_has_nltks_readings_and_first_tree(folder, seed):
    chance = random.Random(seed)
    sides = (" ".join(chance.choices("SAB", k=chance.randint(1, 2))) for _ in range(7))
    rules = "S -> A B\nA -> 'a'\nB -> 'b'\n"
    rules += "".join(f"{chance.choice('SAB')} -> {side}\n" for side in sides)
    ours = Grammar(folder.write("g.cfg", rules))
    theirs = nltk.ChartParser(nltk.CFG.fromstring(rules))
    for words in product("ab", repeat=3):
        trees = list(theirs.parse(words))
        first = trees[0].pformat(margin=sys.maxsize) if trees else ""
        assert ours.parse(" ".join(words)) == Parses(len(trees), first)


def test_readings_are_counted_without_being_listed(folder):
    grammar = Grammar(folder.write("g.cfg", "S -> S S | 'a'\n"))
    assert grammar.parse("a " * 26).readings == comb(50, 25) // 26


def test_the_first_tree_of_a_pcfg_is_the_most_probable(folder):
    for chance, label in ((0.1, "B"), (0.9, "A")):
        rules = f"S -> A [{chance}] | B [{1 - chance:.1f}]\nA -> '(' [1]\nB -> '(' [1]\n"
        parses = Grammar(folder.write("g.pcfg", rules)).parse("(")
        assert parses == Parses(2, f"(S ({label} -LRB-))")


def test_a_word_that_no_rule_has_is_named(folder):
    grammar = Grammar(folder.write("g.fcfg", AGREEMENT))
    assert grammar.parse("owls slept near owls") == Parses(0, "", ["owls"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_grammar_from_windows_reads_the_same(folder, encoding):
    path = folder.write("g.fcfg", AGREEMENT.replace("\n", "\r\n").encode(encoding))
    assert Grammar(path).parse("Kim sleeps").readings == 1


def test_a_bad_rule_is_named_by_its_line(folder):
    with pytest.raises(ValueError, match=r"g\.cfg:3: Expected an arrow"):
        Grammar(folder.write("g.cfg", "# Ours\nS -> A\nA = 'a'\n"))
