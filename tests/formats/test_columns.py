"""Tokens and their tags in any columns: written at random, and read back."""

import csv
import io
import random

import openpyxl
import pytest

import goldsuite
from goldsuite.formats import recognition
from goldsuite.formats.lookup import format_named
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import jsonl
from tests.support.nlu import gist, lines, read, slot

WORDS = [
    "to",
    "Riga",
    "#",
    "#1",
    "17",
    "2031",
    ",",
    '"',
    "a;b",
    "O",
    "I",
    "I-95",
    "é",
    "東",
    "-",
    "_",
]
LABELS = ["city", "LOC", "to.port", "time-of-day"]


def utterances(chance):
    """Words, an intent, and slots as (first, stop, label). Most words are ordinary, as in life."""
    for number in range(chance.randint(4, 9)):
        words = [chance.choice(WORDS + ["word"] * 16) for _ in range(chance.randint(1, 7))]
        if number == 0:
            yield ["fly", "to", "New", "York", "City"], "book", [(2, 5, "city")]
        cuts = sorted(chance.sample(range(len(words) + 1), 2))
        slots = [(*cuts, chance.choice(LABELS))] if chance.random() < 0.7 else []
        yield words, chance.choice(["book", "ask_time", "book#pay"]), slots


def tags(words, slots, marks="BIIB", spell="{mark}-{label}", outside="O"):
    """`marks` are those of a slot's first, middle and last token, and of its only one."""
    found = [outside] * len(words)
    for first, stop, label in slots:
        own = marks[3] if stop - first == 1 else marks[0] + marks[1] * (stop - first - 2) + marks[2]
        found[first:stop] = [spell.format(mark=mark, label=label) for mark in own]
    return found


def layout(row, head=(), tail=None, **scheme):
    """A writer of rows. `row` names its cells, and anything else in it stands for itself."""

    def write(cases):
        rows = [list(line) for line in head]
        for count, (words, intent, slots) in enumerate(cases, 1):
            for n, (word, tag) in enumerate(zip(words, tags(words, slots, **scheme), strict=True)):
                cells = {"word": word, "tag": tag, "n": str(n + 1), "intent": intent}
                cells |= {"sentence": str(count), "first": "" if n else f"Sentence: {count}"}
                rows.append([cells.get(name, name) for name in row.split()])
            rows += [[intent]] if tail else []
            rows += [] if {"sentence", "first"} & set(row.split()) else [[]]
        return rows

    write.has_intent = "intent" in row or tail
    write.label = "entity" if scheme.get("spell") == "{mark}" else None
    return write


LAYOUTS = {
    "two columns": layout("word tag"),
    "CoNLL-2003": layout("word NN I-NP tag", head=[["-DOCSTART-", "-X-", "-X-", "O"], []]),
    "filler columns": layout("word -X- O tag"),
    "xSID": layout("n word intent tag"),
    "Universal NER": layout("n word tag - annotator"),
    "GermEval": layout("n word tag O", head=[["#", "Vereinsblatt", "[2031-01-02]"]]),
    "the tag first": layout("tag word"),
    "BIOES": layout("word tag", marks="BIES"),
    "BILOU": layout("word tag", marks="BILU"),
    "BMES": layout("word tag", marks="BMES"),
    "suffixes": layout("n word tag", spell="{label}_{mark}", outside="-"),
    "no labels": layout("word tag", spell="{mark}"),
    "declared": layout("tag x word", head=[["# global.columns = NER LEMMA FORM"]]),
    "a header": layout("NN tag word", head=[["POS", "Label", "Token"]]),
    "Kaggle": layout("first word NN tag", head=[["Sentence #", "Word", "POS", "Tag"]]),
    "a data frame": layout("sentence word tag", head=[["sentence_id", "words", "labels"]]),
    "other names": layout("first word tag", head=[["Review", "Word", "Tag"]]),
    "MixATIS": layout("word tag", tail=True),
}


def joined(separator):
    return lambda rows: "".join(separator.join(row) + "\n" for row in rows).encode()


def sheet(separator, encoding):
    """As a spreadsheet saves rows: quoted where need be, and padded to one width."""

    def save(rows):
        text, width = io.StringIO(), max(map(len, rows))
        padded = ([*row, *[""] * (width - len(row))] for row in rows)
        csv.writer(text, delimiter=separator).writerows(padded)
        return text.getvalue().encode(encoding)

    return save


SAVED = {
    "tabs": joined("\t"),
    "spaces": joined(" "),
    "Unicode text": sheet("\t", "utf-16"),
    "CSV": sheet(",", "utf-8-sig"),
    "semicolons": sheet(";", "utf-8"),
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("saved", SAVED)
def test_random_cases_read_back(folder, name, saved):
    if name in ("Kaggle", "other names") and saved == "spaces":
        saved = "tabs"  # Its cells are empty, or hold spaces.
    write = LAYOUTS[name]
    for seed in range(6):
        cases = list(utterances(random.Random(seed)))
        path = folder.write("golden", SAVED[saved](write(cases)))
        assert read(path) == [
            (
                " ".join(words),
                intent if write.has_intent else None,
                [(write.label or label, " ".join(words[a:b])) for a, b, label in slots],
            )
            for words, intent, slots in cases
        ], seed


@pytest.mark.parametrize("name", ["a header", "Kaggle"])
def test_a_workbook_reads_as_its_csv_does(folder, name):
    rows = LAYOUTS[name](list(utterances(random.Random(3))))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "golden.xlsx")
    assert read(folder / "golden.xlsx") == read(folder.write("golden.csv", SAVED["CSV"](rows)))


@pytest.mark.parametrize("saved", SAVED)
def test_random_atis_lines_read_back(folder, saved):
    cases = list(utterances(random.Random(1)))
    rows = [
        [" ".join(["BOS", *words, "EOS"]), " ".join(["O", *tags(words, slots), intent])]
        for words, intent, slots in cases
    ]
    assert read(folder.write("golden", SAVED[saved](rows))) == [
        (" ".join(words), intent, [(label, " ".join(words[a:b])) for a, b, label in slots])
        for words, intent, slots in cases
    ]


@pytest.mark.parametrize("joint", ["|", "\t"], ids=["bars", "columns"])
def test_random_nested_slots_read_back(folder, joint):
    for seed in range(6):
        cases, text = list(utterances(random.Random(seed))), ""
        for words, _, slots in cases:
            slots += [(stop - 1, stop, "part") for first, stop, _ in slots if stop - first > 1]
            layers = (tags(words, slots[:1], "BILU"), tags(words, slots[1:], "BILU"))
            for n, (word, *own) in enumerate(zip(words, *layers, strict=True), 1):
                cell = joint.join(own)
                text += f"{n}\t{word}\t{cell.removesuffix('|O')}\n"
            text += "\n"
        found = [sorted(spans) for _, _, spans in read(folder.write("golden", text))]
        assert found == [sorted((x, " ".join(w[a:b])) for a, b, x in s) for w, _, s in cases]


@pytest.mark.parametrize(
    ("content", "text", "spans"),
    [
        ("đến O\nHà Nội B-x\nhôm nay O\n", "đến Hà Nội hôm nay", [("x", "Hà Nội")]),
        ("to N O\nCape Town N B-x\nnow N O\n", "to Cape Town now", [("x", "Cape Town")]),
        ("O to\nB-x Cape Town\nO now\n", "to Cape Town now", [("x", "Cape Town")]),
        ("a\tB-x\n \tB-x\nb\tI-x\n", "a b", [("x", "a"), ("x", "b")]),
        ("a B-x\n  I-x\nb I-x\nc O\n", "a b c", [("x", "a b")]),
        ("to\tO\nNew\tCITY\nYork\tCITY\nnow\tO\n", "to New York now", [("CITY", "New York")]),
        ("a\tB-x|B-y\nb\tI-y\n", "a b", [("x", "a"), ("y", "a b")]),
        ("a\tB-x|y\n", "a", [("x|y", "a")]),
        ("a B-x B-x\nb O O\n", "a b", [("x", "a")]),
        ("# global.columns = ID FORM A:NE\n1\ta\tB-x\n2\tb\t_\n", "a b", [("x", "a")]),
        ("1.0 a B-x\n2.0 b O\n", "a b", [("x", "a")]),
        (
            "Sentence #, Word, Tag\ns1, a, B-x\n,,\n, b, I-x\n, c, B-y\n",
            "a b c",
            [("x", "a b"), ("y", "c")],
        ),
        ("#a N B-x\n#b c N O\nd N O\n", "#a #b c d", [("x", "#a")]),
        ("see N O\n#re:publica N B-x\n", "see #re:publica", [("x", "#re:publica")]),
        ("#note: see O\n# a=b c O\n# B-SL:KEY\n", "#", [("SL:KEY", "#")]),
        ("1 CD I-NP O\n2 CD I-NP B-x\n", "1 2", [("x", "2")]),
        ("#\tsource\t[2031]\n1\tUlm\tB-x\tB-y\n", "Ulm", [("x", "Ulm"), ("y", "Ulm")]),
        ("1 Volvo B-ORG B-LOC ann\n2 AB O O -\n", "Volvo AB", [("ORG", "Volvo")]),
        ("1\t정말\t-\n2\t덥다\t-\n", "정말 덥다", []),
        ("sent,words,labels\n1,Kiel,B-x\n,ist,O\n", "Kiel ist", [("x", "Kiel")]),
        ("La B-GN O\nSeine I-GN B-LOC\n", "La Seine", [("LOC", "Seine")]),
        ("token gold pred\na B-x O\nb O B-y\n", "a b", [("x", "a")]),
    ],
)
def test_an_odd_row_is_read_for_what_it_says(folder, content, text, spans):
    assert read(folder.write("golden", content)) == [(text, None, spans)]


def test_an_intent_may_look_like_a_tag(folder):
    assert read(folder.write("golden", "1\tsend\tE-mail\tO\n")) == [("send", "E-mail", [])]


def test_the_address_of_a_source_is_no_comment_to_warn_of(folder):
    (part,) = recognition.parts(folder.write("golden", "#\thttp://a.example\n1\tUlm\tB-x\tO\n"))
    assert list(part.format.unscored(part.source)) == []


@pytest.mark.parametrize(
    "content",
    [
        "Ana B-PER B-ORG\nsings O O\n",
        "Ana PER PER\nsings O O\nin O O\nLima LOC O\n",
        "1 Ana B-PER B-PER\n2 Sol I-PER O\n\n1 Lima B-LOC B-ORG\n",
    ],
)
def test_a_model_s_tags_beside_the_right_ones_are_never_the_golden(folder, content):
    with pytest.raises(InputError, match="conlleval"):
        read(folder.write("golden", content))


def test_a_first_column_under_any_name_may_begin_short_utterances(folder):
    path = folder.write("golden", "Review,Word,Tag\na,Ulm,B-x\nb,to,O\n,Kiel,B-x\n")
    assert [text for text, _, _ in read(path)] == ["Ulm", "to Kiel"]


def test_files_that_were_joined_keep_their_own_columns(folder):
    path = folder.write("golden", "a O\nb B-x\nc O\n\n1 d N O\n2 e N B-x\n\nf O\n")
    assert [text for text, _, _ in read(path)] == ["a b c", "d e", "f"]


def test_the_whole_file_decides_and_not_its_start(folder):
    path = folder.write("golden", "a O O\nb B-x B-x\n\n" * 6000 + "c B-x O\n")
    with pytest.raises(InputError, match="columns 2 and 3"):
        read(path)


CONLLEVAL = "to O O\nRiga B-city B-name\n\nin O O\nOslo B-city B-city\n"


def project(folder, content, settings, task="nlu"):
    folder.write("golden.txt", content)
    folder.write(
        "goldsuite.toml", f'[suites.a]\ntask = "{task}"\ngolden = "golden.txt"\n{settings}'
    )


def test_two_readings_are_named_with_what_decides(folder):
    project(folder, CONLLEVAL, "")
    said = folder.run("check", code=2).err
    assert "conlleval" in said and "nested" in said
    project(folder, CONLLEVAL, said.split("`")[1])
    assert "layout: token tag _ (from the suite's `columns`)" in folder.run("check").out
    ran = folder.run("run", "--from", "golden.txt", "--format", "json")
    assert ran.suite["kinds"] == {"slot-label": 1}


def test_columns_beyond_the_stated_ones_are_named_as_unscored(folder):
    project(folder, CONLLEVAL, 'columns = ["token", "tag"]')
    ran = folder.run("check")
    assert "to [Riga](city)" in ran.out
    assert "nothing scores the column 3" in ran.err


def test_answers_are_read_for_the_prediction(folder):
    for content in (
        f"token gold pred\n{CONLLEVAL}",
        "word\tprediction\tlabel\nto\tO\tO\nRiga\tO\tB-x\n",
    ):
        path = folder.write("both", content)
        assert goldsuite.score(path, path).penalty == 1


def test_answers_that_may_be_a_model_s_silence_are_refused(folder):
    path = folder.write("both", "1 to O O\n2 Riga B-city O\n")
    with pytest.raises(InputError, match="columns 3 and 4") as error:
        goldsuite.score(path, path)
    assert "global.columns = id token _ tag" in error.value.cure


def test_stated_columns_pass_over_a_header_in_any_language_and_convert(folder):
    project(
        folder,
        "Etikett;Wort;Satz\nO;nach;1\nB-x;Kiel;1\nO;ja;2\n",
        'columns = "tag token sentence"',
    )
    folder.run("convert", "golden.txt", "new.jsonl")
    assert read(folder / "new.jsonl") == [("nach Kiel", None, [("x", "Kiel")]), ("ja", None, [])]


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ('columns = ["tokn", "tag", "_"]', "Did you mean 'token'"),
        ('columns = ["token", "_", "_"]', "must name the column of tokens and that of tags"),
        ('columns = ["tag", "token", "_"]', "golden.txt:2: column 1 has 'Riga'"),
        ('columns = ["token", "_", "_", "tag"]', "golden.txt:1: the row has 3 columns, not 4"),
        ('columns = ["token", "tag"]\nformat = "seq"', "takes no `columns`"),
    ],
)
def test_stated_columns_that_do_not_fit_are_refused(folder, settings, says):
    project(folder, CONLLEVAL, settings)
    assert says in folder.run("check", code=2).err


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("a O\nb O\nbook\n\nc O\nd O\npay\n\ne O\n", ":9: the utterance has no intent"),
        ("BOS a EOS\tO O go\nBOS a b EOS\tO O go\n", ":2: there are 4 tokens"),
        ("BOS a EOS\tO O go\na\tO\n", ":2: the line lacks BOS"),
        ("1\ta\tB-x\t-\n2\tb\tO\t-\n3\tc\tO\t-\n4\td\tcity\t-\n", ":4: column 3 has 'city'"),
        ("# intent = a\nAna B-First Name\nis O\n", ":2: .* 'Name'.*\n.* needs tabs"),
        ("Satz;Wort;Tag\n1;a;B-x\n;b;O\n;c;O\n", ":1: .*\n.* header, name the columns"),
        ("a O\nb B-x\nc O\nd city\n", ":4: the row ends in 'city'"),
    ],
)
def test_a_broken_row_is_refused_with_its_line(folder, content, says):
    with pytest.raises(InputError, match=says):
        read(folder.write("golden", content))


@pytest.mark.parametrize("name", ["the tag first", "suffixes", "Universal NER", "MixATIS"])
def test_a_system_may_print_a_layout_among_banners(name):
    cases = [(["fly", "to", "New", "York"], "go", [(2, 4, "city")])] * 3
    printed = "Loading the model now\n" + joined(" ")(LAYOUTS[name](cases)).decode()
    format = format_named("mixatis" if name == "MixATIS" else "bio", "nlu")
    found = [gist(jsonl.utterance(record.body)) for record in format.read_printed(printed)]
    assert [(text, spans) for text, _, spans in found] == [
        ("fly to New York", [("city", "New York")])
    ] * 3


def accepted(folder, content, code=0):
    project(folder, content, "")
    folder.write("new.jsonl", lines({"text": "to New York City", "slots": [slot("x", 3, 16)]}))
    (case,) = folder.run("run", "--from", "new.jsonl", "--format", "json").suite["cases"]
    ran = folder.run("accept", "--case", case["id"], code=code)
    return ran, (folder / "golden.txt").read_text()


@pytest.mark.parametrize("name", ["Universal NER", "the tag first", "BMES", "declared"])
def test_accept_changes_only_the_tags_in_their_own_notation(folder, name):
    def written(first):
        cases = [(["to", "New", "York", "City"], "", [(first, 4, "x")])]
        return joined("\t")(LAYOUTS[name](cases)).decode()

    assert accepted(folder, written(0))[1] == written(1)


@pytest.mark.parametrize("name", ["GermEval", "suffixes", "Kaggle"])
def test_accept_leaves_a_layout_that_it_only_reads(folder, name):
    cases = [(["to", "New", "York", "City"], "", [(0, 4, "x")])]
    content = joined("\t")(LAYOUTS[name](cases)).decode()
    ran, after = accepted(folder, content, code=2)
    assert "goldsuite convert" in ran.err
    assert after == content
