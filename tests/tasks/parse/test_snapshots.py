"""In a snapshot, any change in what the system said diverges, and `accept` mends it."""

import re
from random import Random

import pytest

from goldsuite.model.errors import InputError
from goldsuite.runner import versions
from goldsuite.tasks.parse import snapshots
from goldsuite.tasks.parse.editors import conllu
from tests.support import corruption
from tests.support.goldens import Bench, rows
from tests.support.trees import TEXTS, toy_project

CONLLU = """
# sent_id = 1
# text = Dogs don't bark
1 Dogs dog NOUN NNS Number=Plur 4 nsubj 4:nsubj Gloss=a|Lang=en
2-3 don't
2 do do AUX _ _ 4 aux
3 n't _ _ _ _ 4 advmod
4 bark bark VERB VB _ 0 Pred 0:root
"""
XML = """<S ID="1" CLASS="a">
<W DOM="2" FEAT="S ЕД МУЖ" HYPOT="a" ID="1" LEMMA="ПЁС" LINK="предик">Пёс</W>
<W DOM="_root" FEAT="V" ID="2" KSNAME="ЛАЯТЬ" LEMMA="ЛАЯТЬ" LINK="Pred">лает</W>.
<LF LFARG="1" LFFUNC="_SON" LFVAL="2"/>
</S>
"""
CHANGES = [
    (CONLLU, "NNS", "NN"),
    (CONLLU, "AUX _", "AUX VBP"),
    (CONLLU, "4:nsubj", "4:obj"),
    (CONLLU, "Gloss=a", "Gloss=b"),
    (CONLLU, "Gloss=a|", ""),
    (CONLLU, "n't _ _", "n't not _"),
    (CONLLU, "n't _ _", "n't _ PART"),
    (CONLLU, "n't _ _ _ _", "n't _ _ _ Polarity=Neg"),
    (CONLLU, "0 Pred", "0 PRED"),
    (CONLLU, "0 Pred", "0 _"),
    (CONLLU, "0:root\n", "0:root\n4.1 bark bark VERB _ _ _ _ 4:conj\n"),
    (CONLLU, "2-3 don't\n", ""),
    (CONLLU, "2-3 don't", "2-3 don't _ _ _ _ _ _ _ Typo=Yes"),
    (XML, 'HYPOT="a"', 'HYPOT="b&#xA;"'),
    (XML, ' HYPOT="a"', ""),
    (XML, 'CLASS="a"', 'CLASS="b"'),
    (XML, 'LEMMA="ЛАЯТЬ"', 'LEMMA="ЛАЙ"'),
    (XML, 'LEMMA="ПЁС"', 'KSNAME="ПЁС" LEMMA="ПЁС"'),
    (XML, ' LINK="Pred"', ""),
    (XML, "_SON", "_MAGN"),
    (XML, "</S>", '<SE N="1"><X/></SE>\n</S>'),
    (XML, "Пёс</W>", 'Пёс<HOM LEMMA="ПЕС"/></W>'),
    (XML, "</W>.", "</W>!"),
]


def bench(folder, golden, output, mode="snapshot", rules=""):
    folder.write("rules.toml", rules)
    if golden.startswith("<"):
        name = "g.tgt"
        files = [f"<text><body>\n{body}</body></text>\n" for body in (golden, output)]
    else:
        name = "g.conllu"
        files = [rows(golden), rows(output)]
    return Bench(folder, name, *files, mode, 'rules = "rules.toml"')


def score(made):
    suite = made.suite
    return suite.score(versions.required(suite, "latest").answers)


@pytest.mark.parametrize(("golden", "old", "new"), CHANGES, ids=range(len(CHANGES)))
def test_a_change_of_no_other_kind_diverges_until_it_is_accepted(folder, golden, old, new):
    made = bench(folder, golden, golden.replace(old, new))
    assert score(made).kinds == {"other": 1}
    assert made.accept().skipped == []
    assert score(made).kinds == {}


@pytest.mark.parametrize("golden", [CONLLU, XML], ids=["conllu", "xml"])
def test_other_modes_leave_such_changes_alone(folder, golden):
    output = golden.replace("NNS", "NN").replace("_SON", "_MAGN")
    assert score(bench(folder, golden, output, "regression")).kinds == {}


@pytest.mark.parametrize(
    ("output", "old", "new"),
    [
        (CONLLU, "Gloss=a|Lang=en", "Lang=en|Gloss=a"),
        (CONLLU, "sent_id = 1", "sent_id = mine\n# tags = dogs\n# checked"),
        (XML, 'DOM="2" FEAT="S ЕД МУЖ"', "FEAT='S МУЖ ЕД'   DOM='2'"),
        (XML, 'ID="1" CLASS="a">', 'CLASS="a" ID="7" TAGS="dogs" COMMENT="ok"><!-- sic -->'),
        (XML, 'LFARG="1" LFFUNC="_SON" LFVAL="2"/>', 'LFVAL="2" LFARG="1" LFFUNC="_SON"></LF>'),
    ],
    ids=range(5),
)
def test_spelling_and_what_the_user_adds_are_no_change(folder, output, old, new):
    assert score(bench(folder, output.replace(old, new), output)).kinds == {}


@pytest.mark.parametrize("mode", ["snapshot", "regression"])
@pytest.mark.parametrize("golden", [CONLLU, XML], ids=["conllu", "xml"])
def test_a_roots_relation_diverges_once_and_is_accepted(folder, golden, mode):
    made = bench(folder, golden, golden.replace("Pred", "ExD"), mode)
    before = made.text
    assert score(made).kinds == {"relation": 1}
    made.accept(0)
    assert made.text == before.replace("Pred", "ExD")


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ('ignore_features = ["MISC"]', ["XPOS NN"]),
        ('ignore_features = ["Gloss", "XPOS"]', ["MISC Lang=de"]),
        ('[[rule]]\nkind = "other"\ngold = { column = "MISC" }\nignore = true', ["XPOS NN"]),
        ('[[rule]]\ntest = { column = ["XPOS", "Lang"] }\nignore = true', ["MISC Gloss=b"]),
        ("[[rule]]\nsame_base = true\nignore = true", ["XPOS NN", "MISC Gloss=b", "MISC Lang=de"]),
    ],
)
def test_a_rule_can_ignore_a_column_or_one_of_its_keys(folder, rules, left):
    output = CONLLU.replace("NNS", "NN").replace("Gloss=a|Lang=en", "Gloss=b|Lang=de")
    (case,) = score(bench(folder, CONLLU, output, rules=rules)).cases
    assert [d.test for d in case.divergences if not d.ignored] == left


@pytest.mark.parametrize("golden", [CONLLU, XML], ids=["conllu", "xml"])
def test_accept_keeps_what_ignore_features_names(folder, golden):
    wanted = golden.replace("NNS", "NN").replace("_SON", "_MAGN")
    output = wanted.replace("Gloss=a|", "").replace(' HYPOT="a"', "")
    made = bench(folder, golden, output, rules='ignore_features = ["Gloss", "HYPOT"]')
    before = made.text
    made.accept()
    assert made.text == before.replace("NNS", "NN").replace("_SON", "_MAGN")


def test_accept_says_which_annotation_leaves(folder):
    made = bench(folder, CONLLU, CONLLU.replace("Gloss=a|", ""))
    assert made.notes() == ["the system gives no MISC Gloss here, so the snapshot has none now"]


def test_a_snapshot_with_no_text_comment_keeps_its_text_when_spacing_changes(folder):
    golden = "1 Go go V _ _ 0 root _ SpaceAfter=No\n2 ! ! P _ _ 1 punct"
    made = bench(folder, golden, golden.replace("SpaceAfter=No", "_"))
    made.accept()
    assert made.suite.cases.texts == ["Go!"]


TWO_ROOTS = "# text = Go home\n1 Go go V _ _ 0 root\n2 home home N _ _ 0 root"
SPLIT = "1 Go go V _ _ 0 root\n\n1 home home N _ _ 0 root"


def test_a_split_that_the_tree_does_not_show_diverges_once_it_is_noted(folder):
    made = bench(folder, TWO_ROOTS, SPLIT)
    assert score(made).kinds == {}
    noted = TWO_ROOTS.replace("\n", "\n# snapshot_sentences = 1 2\n", 1)
    assert score(bench(folder, noted, SPLIT)).kinds == {}
    assert score(bench(folder, noted, TWO_ROOTS)).kinds == {"other": 1}


@pytest.mark.parametrize("golden", [CONLLU, XML], ids=["conllu", "xml"])
def test_a_second_reading_is_held_by_a_snapshot_and_warned_of_elsewhere(folder, golden):
    second = golden.replace("nsubj", "obj").replace("предик", "обст")
    lenient = score(bench(folder, golden, golden + second, "regression"))
    assert lenient.kinds == {}
    assert "several readings" in lenient.warnings[0]

    made = bench(folder, golden, golden + second)
    assert score(made).kinds == {"other": 1}
    made.accept()
    assert score(made).kinds == {}
    accepted = made.text
    for output in (golden, golden + golden):
        made = bench(folder, golden, output)
        folder.write(made.name, accepted)
        assert set(score(made).kinds) == {"other"}
        made.accept()
        assert score(made).kinds == {}


def test_a_text_that_repeats_itself_is_no_second_reading(folder):
    golden = "1 No no X _ _ 0 root\n2 No no X _ _ 0 root"
    output = "1 No no X _ _ 0 root\n\n1 No no X _ _ 0 root"
    found = score(bench(folder, golden, output))
    assert found.kinds == {}
    assert not any("readings" in warning for warning in found.warnings)


def test_a_damaged_note_of_readings_is_named(folder):
    golden = CONLLU.replace("1 Dogs", "# snapshot_readings = [oops\n1 Dogs")
    with pytest.raises(InputError, match="`snapshot_readings` is not a list of sentences"):
        score(bench(folder, golden, CONLLU))


def test_a_commands_second_readings_fail_the_gate_however_it_is_batched(folder):
    toy_project(folder, 'mode = "snapshot"')
    folder.run("gate")
    script = (folder / "parser.py").read_text()
    twice = "(line for given in sys.stdin for line in [given] * 2)"
    folder.write("parser.py", script.replace("in sys.stdin", f"in {twice}"))
    assert "readings: 2" in folder.run("gate", code=1).out
    folder.run("accept")
    assert (folder / "golden/main.conllu").read_text().count("snapshot_readings") == len(TEXTS)
    folder.run("gate", "--jobs", "2")


@pytest.mark.parametrize("ignored", ["[]", '["XPOS", "Case", "Gloss"]'])
def test_the_same_words_are_compared_and_accepted_as_any_are(folder, monkeypatch, ignored):
    random = Random(0)
    sentences = corruption.split(random, corruption.stream(random, 600), 0.1)
    miscs = ["_", "_", "_", "SpaceAfter=No", "Gloss=a|Lang=en", "Lang=en|Gloss=a", "Lang=de"]
    files = [
        re.sub(
            r"_$",
            lambda _: random.choice(miscs),
            corruption.conllu(random, sentences, rate),
            flags=re.M,
        )
        for rate in (0, 0.1)
    ]
    folder.write("rules.toml", f"ignore_features = {ignored}")

    def tried():
        made = Bench(folder, "g.conllu", *files, "snapshot", 'rules = "rules.toml"')
        found = [case.divergences for case in score(made).cases]
        patch = made.accept().patch
        return found, patch.done, patch.notes, made.text

    assert any(map(snapshots.same_words, *(text.split("\n\n")[:-1] for text in files)))
    quick = tried()
    for module in (snapshots, conllu):
        monkeypatch.setattr(module, "same_words", lambda golden, output: None)
    assert quick == tried()
