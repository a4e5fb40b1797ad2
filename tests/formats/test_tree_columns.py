"""Trees in other columns than CoNLL-U's: written at random, and read back."""

import random

import pytest

import goldsuite
from goldsuite.formats import recognition
from goldsuite.formats.lookup import format_named
from goldsuite.model.errors import InputError
from goldsuite.tasks.parse.formats.conllu import numbered_rows
from tests.formats.test_columns import SAVED, project
from tests.support.command import DATA
from tests.support.nlu import records

CONLLU = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
WORDS = ["owls", "hunt", "#", "17", ",", '"', "a;b", "O", "_", "é", "head", "word"]

# The cells of a row, and the line that comes first. Any other word stands for itself.
LAYOUTS = {
    "reordered": ("ID FORM UPOS LEMMA XPOS FEATS HEAD DEPREL DEPS MISC", "declared"),
    "five columns": ("ID FORM UPOS HEAD DEPREL", "declared"),
    "no ids": ("HEAD DEPREL FORM", "declared"),
    "no trees": ("ID FORM LEMMA UPOS", "declared"),
    "cupt": (f"{CONLLU} PARSEME:MWE", "declared"),
    "a header": ("ID FORM HEAD DEPREL XPOS", "header"),
    "roles": (f"{CONLLU} run.01 ARG0", ""),
    "predicates for DEPS": ("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL Y run.01 A0", ""),
    "CoNLL-2009": ("ID FORM LEMMA x XPOS X FEATS _ HEAD 1 DEPREL dep Y run.01 A0", ""),
    "CoNLL-2009, predicted": ("ID FORM _ LEMMA _ XPOS _ FEATS _ HEAD _ DEPREL _ _", ""),
    "mate-tools": ("ID FORM _ LEMMA _ XPOS _ FEATS -1 HEAD _ DEPREL _ _", ""),
    "six columns": ("ID FORM LEMMA XPOS HEAD DEPREL", ""),
    "CoNLL-2008": ("ID FORM LEMMA XPOS X x x X HEAD DEPREL _ A0", ""),
    "CoreNLP": ("ID FORM LEMMA XPOS PERSON HEAD DEPREL", ""),
    "CoreNLP with universal tags": ("ID FORM LEMMA UPOS O HEAD DEPREL", ""),
    "Malt-TAB": ("FORM XPOS HEAD DEPREL", ""),
}


def sentences(chance):
    for _ in range(chance.randint(2, 6)):
        yield [
            {
                "ID": str(number + 1),
                "FORM": chance.choice(WORDS),
                "LEMMA": chance.choice(WORDS),
                "UPOS": chance.choice(["NOUN", "VERB"]),
                "XPOS": chance.choice(["NNS", "VBP", ","]),
                "FEATS": chance.choice(["_", "Case=Nom|Number=Sing"]),
                "HEAD": str(chance.randint(1, number)) if number else "0",
                "DEPREL": chance.choice(["obj", "nmod:poss"]) if number else "root",
                "DEPS": chance.choice(["_", "1:obj"]),
                "MISC": chance.choice(["_", "SpaceAfter=No"]),
            }
            for number in range(chance.randint(1, 8))
        ]


def rows_of(name, treebank):
    names, first = LAYOUTS[name]
    rows = {"declared": [[f"# global.columns = {names}"]], "header": [names.split()], "": []}[first]
    for words in treebank:
        rows += [*([word.get(cell, cell) for cell in names.split()] for word in words), []]
    return rows


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("saved", SAVED)
def test_random_trees_read_back(folder, name, saved):
    held = ["ID", *LAYOUTS[name][0].split()]
    for seed in range(6):
        treebank = list(sentences(random.Random(seed)))
        found = records(folder.write("golden", SAVED[saved](rows_of(name, treebank))))
        assert [record.error for record in found] == [None] * len(treebank), seed
        assert [[cells for _, cells in numbered_rows(record.body)] for record in found] == [
            [[word[c] if c in held else "_" for c in CONLLU.split()] for word in words]
            for words in treebank
        ], seed


def wild(name):
    return (DATA / "wild" / name).read_text(encoding="utf-8")


def test_answers_with_two_trees_are_refused_with_what_decides(folder):
    gold = DATA / "wild/conll2009.txt"
    with pytest.raises(InputError, match="HEAD and PHEAD") as error:
        goldsuite.score(gold, gold)
    predicted, right = error.value.cure.split("`")[1::2]
    for declared, penalty in ((predicted, 1), (right, 0)):
        answers = folder.write("answers", f"{declared}\n{wild('conll2009.txt')}")
        assert bool(goldsuite.score(gold, answers).penalty) == bool(penalty)


def test_a_declaration_that_a_parser_copied_is_passed_over(folder):
    answers = wild("plus-five.conllup").partition("\n")[0] + "\n" + wild("plus-five-parsed.conllu")
    assert goldsuite.score(DATA / "wild/plus-five.conllup", folder.write("a", answers)).penalty == 1


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("text,author,flaky,intent", "hi,ann,0,greet"),
        ("id,text,intent,votes,author", "1,hi there,greet,0,ann"),
        ("id,text,intent,a,b,c,votes,d,e,f,g,h", "1,hi,greet,x,x,x,0,x,x,x,x,x"),
    ],
)
def test_a_table_of_utterances_with_numbers_is_no_treebank(folder, header, row):
    (part,) = recognition.parts(folder.write("golden", f"{header}\n" + f"{row}\n" * 20))
    assert part.format.name == "csv"


def test_role_columns_may_begin_late_in_a_file(folder):
    path = folder.write(
        "golden", wild("plus-five-parsed.conllu") * 200 + wild("propositions.conllu")
    )
    assert goldsuite.score(path, path).penalty == 0


def test_the_name_conllu_covers_its_variants():
    (part,) = recognition.parts(DATA / "wild/plus-reordered.conllup", "conllu")
    assert part.format.name == "columns"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (wild("plus-five.conllup").replace("\t3\tnsubj", ""), ":12: the row has 3 columns"),
        (wild("plus-five.conllup").replace("\t3\tnsubj", "\t9\tnsubj"), ":12: the head '9'"),
        (wild("plus-five.conllup") + wild("plus-reordered.conllup"), ":16: .* other columns"),
        (wild("plus-five-parsed.conllu") + wild("plus-reordered.conllup"), ":15: .* other columns"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(folder, content, says):
    with pytest.raises(InputError, match=says):
        goldsuite.score(folder.write("gold", content), DATA / "wild/plus-five-parsed.conllu")


def test_stated_columns_read_what_nothing_else_would(folder):
    content = "Nr\tKopf\tWort\tRolle\n1\t2\tOwls\tnsubj\n2\t0\thunt\troot\n"
    project(folder, content, 'columns = ["ID", "HEAD", "FORM", "DEPREL"]', "parse")
    folder.run("convert", "golden.txt", "new.conllu")
    assert "1\tOwls\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\thunt" in (folder / "new.conllu").read_text()
    project(folder, content, 'columns = ["ID", "HEAD", "FORM", "DEPRL"]', "parse")
    assert "Did you mean 'deprel'" in folder.run("check", code=2).err


def test_accept_points_to_convert_and_convert_says_what_it_leaves(folder):
    project(folder, wild("parseme.cupt"), "", "parse")
    ran = folder.run("run", "--from", DATA / "wild/parseme-parsed.conllu", "--format", "json")
    case = ran.suite["cases"][-1]["id"]
    assert "goldsuite convert" in folder.run("accept", "--case", case, code=2).err
    assert (folder / "golden.txt").read_text() == wild("parseme.cupt")
    assert "PARSEME:MWE" in folder.run("convert", "golden.txt", "new.conllu").err
    assert goldsuite.score(folder / "new.conllu", folder / "golden.txt").penalty == 0


def test_a_system_may_print_corenlp_among_banners():
    printed = f"Adding annotator tokenize\n{wild('corenlp.conll')}Done in 2 s\n"
    found = format_named("columns", "parse").read_printed(printed)
    assert [record.text for record in found] == ["Otters crack shells .", "The tide turned ."]
