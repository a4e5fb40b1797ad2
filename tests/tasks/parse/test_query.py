"""Requests mean what they mean in Grew, and what the subset lacks is refused by name."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

import goldsuite
from goldsuite.formats import recognition
from goldsuite.suites.cases import read_golden
from goldsuite.tasks.lookup import task_named
from goldsuite.tasks.parse.query.graph import Graph
from goldsuite.tasks.parse.query.matching import matches
from goldsuite.tasks.parse.query.syntax import parse

ROWS = """\
1 Their their PRON PRP$ Number[psor]=Plur 2 nmod:poss _ _
2 cafés café NOUN NNS Number=Plur 4 nsubj:pass _ _
3-4 weresold _ _ _ _ _ _ _ _
3 were be AUX VBD Number=Plur|Tense=Past 4 aux:pass _ _
4 sold sell VERB VBN Tense=Past 0 root _ SpaceAfter=No
4.1 sold sell VERB VBN _ _ _ 4:conj _
5 . . PUNCT . _ 4 punct _ _
"""
CONLLU = ROWS.replace(" ", "\t") + "\n"
XML = """<S ID="1">
<W DOM="2" FEAT="S ЕД ИМ" ID="1" KSNAME="КОТ" LEMMA="КОТ" LINK="предик">Кот</W>
<W DOM="_root" FEAT="V ЕД 3-Л" ID="2" KSNAME="ПИТЬ1" LEMMA="ПИТЬ">пьёт</W>
<W DOM="2" FEAT="S ЕД ВИН" ID="3" KSNAME="ВОДА" LEMMA="ВОДА" LINK="1-компл">воду</W>.
</S>
"""


def bound_to_x(request, golden=CONLLU):
    return sorted(match["X"] for match in matches(parse(request), Graph(golden)))


@pytest.mark.parametrize(
    ("clauses", "words"),
    [
        ("X []", [0, 1, 2, 3, 4, 5]),
        ("X [upos]", [1, 2, 3, 4, 5]),
        ("X [upos=NOUN|VERB]", [2, 4]),
        ("X [upos=NOUN] | [Tense=Past, upos<>AUX]", [2, 4]),
        ("X [Number<>Sing]", [2, 3]),
        ("X [upos<>NOUN|VERB|AUX]", [1, 5]),
        ("X [Tense=*, !Number]", [4]),
        ("X [Number__psor=Plur]", [1]),
        ("X [SpaceAfter=No]", [4]),
        ('X [xpos="PRP$"]', [1]),
        (normalize("NFD", 'X [lemma="café"]'), [2]),
        ("X -[root]-> Y", [0]),
        ("Y -[nsubj]-> X", []),
        ("Y -[nsubj|nsubj:pass]-> X", [2]),
        ("Y [upos=VERB]; Y -[^punct|aux:pass]-> X", [2]),
        ("X -> Y; Y -> Z; Z [upos=PRON];", [4]),
        ("X -[punct]-> *", [4]),
        ("* -[punct]-> X", [5]),
        ("Y [upos=AUX]; X < Y", [2]),
        ("Y [upos=AUX]; X [upos]; X << Y", [1, 2]),
        ("Y [upos=AUX]; X > Y", [4]),
        ("Y [upos=AUX]; X >> Y", [4, 5]),
        ("X []; Y []; X.Number = Y.Number", [2, 3]),
        ("X []; Y []; X.Number <> Y.Number", []),
        ("X -[punct]-> Y; X.upos <> Y.upos", [4]),
        ('X []; X.lemma = "be"', [3]),
        ("X [upos=VERB]; Y [upos=VERB]", []),
        ("\n X [Tense] % has one\n X -> Y\n Y [upos=NOUN]\n", [4]),
    ],
)
def test_a_pattern(clauses, words):
    assert bound_to_x(f"pattern {{ {clauses} }}") == words


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ("without { X -> Y }", [3]),
        ("without { X [Number] }", [4]),
        ("without { X [Number] } without { X -> Y }", []),
        ("without { X [Number]; X -> Y }", [3, 4]),
        ("without { Y [upos=VERB] }", [4]),
        ("pattern { X -[punct]-> P }", [4]),
        ("pattern { X -[punct]-> P } without { X -[punct]-> Other }", [4]),
        ("pattern { X -[punct]-> P } without { X -[punct]-> * }", []),
        ("pattern { Y [upos=PRON] } without { Y -> X }", [3, 4]),
    ],
)
def test_further_items(items, words):
    assert bound_to_x(f"pattern {{ X [Tense] }} {items}") == words


def test_a_request_may_be_only_negative():
    assert list(matches(parse("without { X [upos=ADJ] }"), Graph(CONLLU))) == [{}]
    assert list(matches(parse("without { X [upos=AUX] }"), Graph(CONLLU))) == []


@pytest.mark.parametrize(
    ("clauses", "words"),
    [
        ("V -[1-компл]-> X", [3]),
        ('V -["предик"]-> X', [1]),
        ("X [upos=S, ЕД, !ИМ]", [3]),
        ("X [3-Л, lemma=ПИТЬ, lexeme=ПИТЬ1]", [2]),
    ],
)
def test_xml_trees(clauses, words):
    assert bound_to_x(f"pattern {{ {clauses} }}", XML) == words


@pytest.mark.parametrize(
    ("before", "after", "says"),
    [
        ("pattern { V [upos=VERB ", "}", "`]`"),
        ("pattern { V -[obj]-> ", "}", "a node's name"),
        ("pattern { V []", "", "`}`"),
        ("", "V -> S", "`pattern`"),
        ("", "", "`pattern`"),
        ("pattern { V []; ", "W.upos = V.upos }", "no node W"),
        ("", "global { is_tree }", "lacks `global`"),
        ("pattern { X [] } ", "with { X -> Y }", "lacks `with`"),
        ("pattern { X [lemma=", 're"a.*"] }', "regular expressions"),
        ("pattern { X ", "-[1=nsubj]-> Y }", "edge features"),
        ("pattern { X ", "-[E:obj]-> Y }", "enhanced edges"),
        ("pattern { ", "e: X -> Y }", "named edges"),
        ("pattern { X ", "->> Y }", "dominance"),
        ("pattern { X -> ", "Y$ }", "non-injective"),
        ("pattern { X -> Y; ", "delta(X, Y) = 2 }", "`delta`"),
        ("pattern { X [", "wordform=a] }", "`wordform`"),
    ],
)
def test_a_caret_points_at_what_is_refused(before, after, says):
    with pytest.raises(goldsuite.InputError) as caught:
        parse(before + after)
    cause, line, caret, _ = str(caught.value).split("\n")
    assert says in cause
    assert line[caret.index("^") :] == after


def test_the_matches_in_a_real_treebank(shared):
    expected = json.loads((shared / "expected/slices.json").read_text())
    parts = recognition.parts(Path(shared / "data" / expected["gold"]), None, None, "parse")
    graphs = [Graph(case.golden) for case in read_golden(parts, task_named("parse")())]
    for request, figures in expected["grew_matches"].items():
        parsed = parse(request)
        counts = [len(list(matches(parsed, graph))) for graph in graphs]
        assert sum(counts) == figures["matches"]
        assert [n for n, count in enumerate(counts, 1) if count] == figures["sentence_numbers"]
