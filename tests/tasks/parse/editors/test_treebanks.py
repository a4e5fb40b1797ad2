"""Accepting into CoNLL-U and ETAP XML where more changes than a value."""

import pytest

from goldsuite.goldens.golden import commit
from goldsuite.goldens.outputs import Outputs
from goldsuite.model.errors import InputError
from goldsuite.runner import versions
from tests.support.goldens import Bench, rows

GAPPING = """
# sent_id = a
# text = Ann ate ice-cream, Bo pie
1 Ann Ann PROPN NNP _ 2 nsubj 2:nsubj Gloss=A
2 ate eat VERB VBD _ 0 root 0:root
3 ice-cream ice-cream NOUN NN _ 2 obj 2:obj SpaceAfter=No
4 , , PUNCT , _ 5 punct 5.1:punct
5 Bo Bo PROPN NNP _ 2 conj 5.1:nsubj CxnElt=5:Gap.Subject,2:Gap.Verb
5.1 ate eat VERB VBD _ _ _ 2:conj CopyOf=2
6 pie pie NOUN NN _ 5 orphan 5.1:obj
"""
SPLIT = """
1 Ann Ann PROPN _ _ 2 nsubj
2 ate eat VERB _ _ 0 root
3 ice ice NOUN _ _ 5 compound
4 - - PUNCT _ _ 5 punct
5 cream cream NOUN _ _ 2 obj
6 , , PUNCT _ _ 7 punct
7 Bo Bo PROPN _ _ 2 conj
8 pie pie NOUN _ _ 7 orphan
"""
GO = "# text = Go home\n1 Go go VERB _ Mood=Imp 0 root\n2 home home ADV _ _ 1 advmod"


def conllu(folder, golden, output, *more):
    return Bench(folder, "g.conllu", rows(golden), rows(output), *more)


def refusal(bench, *places):
    before = bench.folder.snapshot()
    with pytest.raises(InputError) as caught:
        bench.accept(*places)
    assert bench.folder.snapshot() == before
    return str(caught.value)


def test_words_that_survive_keep_their_annotation_and_references_follow(folder):
    bench = conllu(folder, GAPPING, SPLIT)
    assert bench.notes(0) == ["words leave the golden with their analyses: ice-cream"]
    assert bench.text == rows("""
        # sent_id = a
        # text = Ann ate ice-cream, Bo pie
        1 Ann Ann PROPN NNP _ 2 nsubj 2:nsubj Gloss=A
        2 ate eat VERB VBD _ 0 root 0:root
        3 ice ice NOUN _ _ 5 compound 5:compound SpaceAfter=No
        4 - - PUNCT _ _ 5 punct 5:punct SpaceAfter=No
        5 cream cream NOUN _ _ 2 obj 2:obj SpaceAfter=No
        6 , , PUNCT , _ 7 punct 7.1:punct
        7 Bo Bo PROPN NNP _ 2 conj 7.1:nsubj CxnElt=7:Gap.Subject,2:Gap.Verb
        7.1 ate eat VERB VBD _ _ _ 2:conj CopyOf=2
        8 pie pie NOUN NN _ 7 orphan 7.1:obj
    """)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("2:obj SpaceAfter=No", "2:obj Gloss=sweet|SpaceAfter=No", "its MISC Gloss"),
        ("2:obj SpaceAfter=No", "2:obj|5.1:obj SpaceAfter=No", "its DEPS"),
        ("Gloss=A", "CxnElt=3:Meal", "that refers to it"),
        ("2:nsubj Gloss", "2:nsubj|3:dep Gloss", "that refers to it"),
    ],
)
def test_annotation_that_would_leave_with_a_word_is_refused(folder, old, new, lost):
    cause = refusal(conllu(folder, GAPPING.replace(old, new), SPLIT), 0)
    assert "lacks the word 'ice-cream'" in cause
    assert lost in cause


def test_a_multiword_token_is_renumbered_and_keeps_its_misc(folder):
    golden = """
        1 e-mail e-mail NOUN _ _ 2 nsubj
        2-3 isn't _ _ _ _ _ _ _ Lang=en
        2 is be AUX _ _ 0 root
        3 n't not PART _ _ 2 advmod
    """
    output = """
        1 e e NOUN _ _ 2 compound _ SpaceAfter=No
        2 -mail mail NOUN _ _ 3 nsubj
        3-4 isn't
        3 is be AUX _ _ 0 root
        4 n't not PART _ _ 3 advmod
    """
    bench = conllu(folder, golden, output)
    bench.accept(0)
    assert bench.text == rows(output.replace("3-4 isn't", "3-4 isn't _ _ _ _ _ _ _ Lang=en"))


def test_what_the_golden_leaves_open_stays_open(folder):
    golden = "1 Go _ _ _ _ 0 ROOT\n2 home _ _ _ _ 1 obj"
    bench = conllu(folder, golden, GO)
    bench.accept(0)
    assert bench.text == rows(golden.replace("obj", "advmod"))


def test_deps_are_taken_only_where_both_sides_have_them(folder):
    golden = "1 Go go V _ _ 0 root 0:root\n2 home home N _ _ 1 obj 1:obj"
    output = golden.replace("obj", "obl")
    bench = conllu(folder, golden, output)
    bench.accept(0)
    assert bench.text == rows(output)


NO_LEMMAS = GO.replace(" go ", " _ ").replace("home home", "home _").replace("advmod", "obl")


def test_a_column_that_the_system_never_fills_is_kept_and_named(folder):
    bench = conllu(folder, GO, NO_LEMMAS)
    assert bench.notes(0) == ["the system gives no lemmas: the golden keeps its own, at a penalty"]
    assert bench.text == rows(GO.replace("advmod", "obl"))


def test_a_snapshot_follows_a_system_that_gives_less_and_says_so(folder):
    bench = conllu(folder, GO, NO_LEMMAS, "snapshot")
    assert bench.notes() == ["the system gives no lemmas, so the snapshot has none now"]
    assert bench.penalties() == [0]


def test_ignored_features_are_kept(folder):
    folder.write("rules.toml", 'ignore_features = ["Aspect"]')
    golden = GO.replace("Mood=Imp", "Aspect=Perf|Mood=Ind")
    bench = conllu(folder, golden, GO, "evaluation", 'rules = "rules.toml"')
    bench.accept(0)
    assert bench.text == rows(golden.replace("Ind", "Imp"))


@pytest.mark.parametrize(
    "golden",
    [
        "1\tGo\tgo\tVERB\t_\tMood=Imp\t0\troot\n2\thome\thome\tADV\t_\t_\t1\tobj\n",
        "1 Go   go   VERB _ Mood=Imp 0 root _ _\n2 home home ADV  _ _        1 obj  _ _ \n",
    ],
)
def test_conll_x_and_aligned_rows_keep_their_shape(folder, golden):
    bench = Bench(folder, "g.conll", golden, rows(GO))
    bench.accept(0)
    assert bench.text == golden.replace("obj", "advmod")


TWO = "1 Go go VERB _ Mood=Imp 0 root\n\n1 home home ADV _ _ 0 root"


def test_a_split_sentence_is_refused_in_a_reference(folder):
    assert "split it into 2 sentences" in refusal(conllu(folder, GO, TWO), 0)


def test_a_split_sentence_is_one_case_with_two_roots_in_a_snapshot(folder):
    bench = conllu(folder, GO, TWO, "snapshot")
    assert "not a tree" in bench.notes()[0]
    noted = GO.replace("home\n", "home\n# snapshot_sentences = 1 2\n")
    assert bench.text == rows(noted.replace("1 advmod", "0 root"))
    assert bench.penalties() == [0]


def test_merged_sentences_are_refused(folder):
    assert "merged it with its neighbour" in refusal(conllu(folder, TWO, GO), 1)


QUOTED = '1 " " PUNCT _ _ 2 punct\n2 Homeward homeward ADV _ _ 0 root'


def test_changed_characters_are_refused_in_a_reference(folder):
    bench = conllu(folder, QUOTED, QUOTED.replace('"', "``"))
    assert "changed the characters" in refusal(bench, 0)


def test_a_snapshot_takes_changed_characters_and_keeps_its_text_and_id(folder):
    bench = conllu(folder, QUOTED, QUOTED.replace('"', "``"), "snapshot")
    ids = bench.suite.cases.ids
    bench.accept()
    assert bench.text == rows('# text = " Homeward\n' + QUOTED.replace('"', "``"))
    assert (bench.suite.cases.ids, bench.penalties()) == (ids, [0])


def test_a_character_that_the_encoding_lacks_is_refused(folder):
    output = GO.replace(" go ", " gö ")
    bench = conllu(folder, GO, output, "evaluation", 'encoding = "cp1251"')
    assert "'ö' cannot be written in cp1251" in refusal(bench, 0)


BECAUSE = """\
<S COREF="(3:он,1:Ушёл)" ID="7">
<W DOM="_root" FEAT="V" HYPOT="a" ID="1" LEMMA="УЙТИ">Ушёл</W>, <!-- sic -->
<W DOM="1" FEAT="CONJ" ID="2" LEMMA="ПОТОМУ ЧТО" LINK="обст">потому что</W>
<W DOM="2" FEAT="S" HYPOT="b" ID="3" LEMMA="ОН" LINK="предик">он</W> &amp;
<LF LFARG="1" LFFUNC="_MAGN" LFVAL="3"/>
</S>
"""
APART = """\
<S COREF="(4:он,1:Ушёл)" ID="7">
<W DOM="_root" FEAT="V" HYPOT="a" ID="1" LEMMA="УЙТИ">Ушёл</W>, <!-- sic -->
<W DOM="1" FEAT="ADV" ID="2" LEMMA="ПОТОМУ" LINK="обст">потому</W>\x20
<W DOM="2" FEAT="CONJ" ID="3" LEMMA="ЧТО" LINK="эксплет">что</W>
<W DOM="3" FEAT="S" HYPOT="b" ID="4" LEMMA="ОН" LINK="предик">он</W> &amp;
<LF LFARG="1" LFFUNC="_MAGN" LFVAL="4"/>
</S>
"""


def document(*sentences):
    return f"<text>\n<body>\n{''.join(sentences)}</body>\n</text>\n"


def bare(sentence):
    kept = (line for line in sentence.split("\n") if not line.startswith("<LF"))
    return document("\n".join(kept).replace("HYPOT", "TRACE").replace("COREF", "NOTE"))


@pytest.mark.parametrize(("golden", "wanted"), [(BECAUSE, APART), (APART, BECAUSE)])
def test_xml_words_are_split_and_joined_and_lf_and_coref_follow(folder, golden, wanted):
    bench = Bench(folder, "g.tgt", document(golden), bare(wanted))
    bench.accept(0)
    assert bench.text == document(wanted)


LATER = '<S COREF="(1:Он,-1;3:он)" ID="8"><W DOM="_root" FEAT="S" ID="1">Он</W></S>\n'


@pytest.mark.parametrize(
    ("golden", "cause"),
    [
        (BECAUSE.replace('LFARG="1"', 'LFARG="2"'), "the LF or COREF that refers to it"),
        (BECAUSE.replace('ID="2"', 'ID="2" MSNAME="x"'), "so its MSNAME would be lost"),
        (BECAUSE.replace("<LF ", "<SE "), "its <SE> may refer to them"),
        (BECAUSE + LATER, "the COREF of sentence 8"),
    ],
)
def test_xml_annotation_that_cannot_follow_is_refused(folder, golden, cause):
    assert cause in refusal(Bench(folder, "g.tgt", document(golden), bare(APART)), 0)


PHANTOM = """\
<S ID="1">
<W DOM="2" FEAT="S" ID="1" LEMMA="Я" LINK="предик">Я</W>\x20
<W DOM="_root" FEAT="V" ID="2" LEMMA="ИДТИ" NODETYPE="FANTOM"/>\x20
<W DOM="2" FEAT="ADV" ID="3" LEMMA="ДОМОЙ" LINK="обст">домой</W>.
</S>
"""
NO_PHANTOM = """\
<S ID="1">
<W DOM="2" FEAT="S" ID="1" LEMMA="Я" LINK="предик">Я</W>\x20
<W DOM="_root" FEAT="ADV" ID="2" LEMMA="ДОМОЙ">домой</W>.
</S>
"""


@pytest.mark.parametrize(("golden", "wanted"), [(PHANTOM, NO_PHANTOM), (NO_PHANTOM, PHANTOM)])
def test_a_phantom_comes_and_goes_with_its_line(folder, golden, wanted):
    bench = Bench(folder, "g.tgt", document(golden), document(wanted))
    bench.accept(0)
    assert bench.text == document(wanted)


def test_xml_on_one_line_in_a_declared_encoding_gets_character_references(folder):
    one = NO_PHANTOM.replace("\n", "")
    text = '<?xml version="1.0" encoding="windows-1251"?>' + document(
        one, one.replace('1">', '2">', 1)
    )
    golden = text.replace("\n", "")
    bench = Bench(
        folder,
        "g.tgt",
        golden.encode("cp1251"),
        golden.replace("ДОМОЙ", "DÖM").replace("windows-1251", "utf-8"),
    )
    bench.accept(0)
    assert (folder / "g.tgt").read_bytes() == golden.replace("ДОМОЙ", "D&#214;M", 1).encode(
        "cp1251"
    )


def test_a_split_xml_sentence_is_one_case_in_a_snapshot(folder):
    first = '<S ID="1"><W DOM="_root" FEAT="S" ID="1" LEMMA="Я">Я</W></S>'
    second = '<S ID="2"><W DOM="_root" FEAT="ADV" ID="1" LEMMA="ДОМОЙ">домой</W>.</S>'
    bench = Bench(folder, "g.tgt", document(NO_PHANTOM), document(first, second), "snapshot")
    bench.accept()
    two_roots = NO_PHANTOM.replace('DOM="2"', 'DOM="_root"').replace(' LINK="предик"', "")
    assert bench.text == document(two_roots.replace('1">', '1" snapshot_sentences="1 2">', 1))


def test_an_unknown_word_is_taken_even_where_the_golden_has_no_ksname(folder):
    output = NO_PHANTOM.replace('LEMMA="Я"', 'KSNAME="ФИКТ-ЛЕКС" LEMMA="Я"')
    bench = Bench(folder, "g.tgt", document(NO_PHANTOM), document(output))
    bench.accept(0)
    assert bench.text == document(output)


@pytest.mark.parametrize(
    ("golden", "output", "least"),
    [
        ("en_ewt-ud-test", "en_ewt.udpipe-v2.raw", 1300),
        ("fr_gsd-ud-test", "fr_gsd.udpipe.raw", 340),
    ],
)
def test_a_real_treebank_takes_a_parser_with_its_own_tokens(folder, shared, golden, output, least):
    texts = (shared / f"data/{name}.conllu" for name in (f"ud/{golden}", f"parses/{output}"))
    old, new = (path.read_text(encoding="utf-8") for path in texts)
    bench = Bench(folder, "g.conllu", old, new)
    outputs = Outputs(bench.suite, versions.required(bench.suite, "latest").answers)
    patch = outputs.patch(range(len(outputs.blocks)))
    commit(bench.project, patch.files)
    assert len(patch.done) > least
    assert sum(map(bool, bench.penalties())) <= len(patch.refused)

    def annotation(text):
        kept = [line for line in text.split("\n") if line.startswith("#")]
        misc = (line.rpartition("\t")[2].split("|") for line in text.split("\n") if "\t" in line)
        names = [item.partition("=")[0] for items in misc for item in items]
        return kept, [name for name in names if name != "_" and not name.startswith("Space")]

    assert annotation(bench.text) == annotation(old)


def test_a_snapshot_of_a_real_treebank_takes_all_that_a_parser_says(folder, shared):
    old = (shared / "data/ud/fr_gsd-ud-test.conllu").read_text(encoding="utf-8")
    new = (shared / "data/parses/fr_gsd.udpipe.raw.conllu").read_text(encoding="utf-8")
    bench = Bench(folder, "g.conllu", old, new, "snapshot")
    result = bench.accept()
    assert {why for _, why in result.skipped} <= {"the system merged it with its neighbour"}
    assert sum(map(bool, bench.penalties())) == len(result.skipped)
    comments = [line for line in bench.text.split("\n") if line.startswith("#")]
    own = [line for line in comments if not line.startswith("# snapshot_")]
    assert own == [line for line in old.split("\n") if line.startswith("#")]


@pytest.mark.parametrize(
    ("golden", "output"),
    [
        (document(BECAUSE), bare(APART)),
        (bare(APART), document(BECAUSE)),
        (document(BECAUSE.replace('LFARG="1"', 'LFARG="2"')), document(APART)),
        (document(BECAUSE.replace("<LF ", "<SE ")), document(APART)),
        (document(PHANTOM), document(NO_PHANTOM.replace('ID="2"', 'ID="2" MSNAME="x"'))),
        (document(NO_PHANTOM), document(PHANTOM)),
        (document(PHANTOM), document(PHANTOM.replace('FANTOM"/>', 'FANTOM"><HOM/></W>'))),
    ],
    ids=range(7),
)
def test_an_xml_snapshot_takes_other_words_with_all_their_annotation(folder, golden, output):
    bench = Bench(folder, "g.tgt", golden, output, "snapshot")
    assert bench.penalties() != [0]
    bench.accept(0)
    assert bench.penalties() == [0]
    assert ("<!-- sic -->" in bench.text) == ("<!-- sic -->" in golden)
