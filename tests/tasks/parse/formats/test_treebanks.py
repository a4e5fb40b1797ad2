"""CoNLL-U and ETAP XML as editors, shells and parsers really leave them."""

import re
from unicodedata import normalize

import pytest

import goldsuite
from tests.support.command import DATA

CONLLU = (DATA / "inputs/gold.conllu").read_text(encoding="utf-8")
XML = (DATA / "etap/gold.tgt").read_text(encoding="utf-8")

ANY_TEXT = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: normalize("NFD", text),
    "no last line end": lambda text: text.rstrip(),
    "blank lines first": lambda text: "\n \n" + text,
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "DOS end of file": lambda text: text + "\x1a",
}
CONLLU_ONLY = {
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "rows of empty cells": lambda text: text.replace("\n\n", "\n" + "\t" * 9 + "\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "blank line after the comments": lambda text: text.replace(".\n1\t", ".\n\n1\t"),
    "a header": lambda text: "# global.columns = ID FORM\n\n" + text,
    "a last comment": lambda text: text + "# the end\n",
    "no comments": lambda text: re.sub(r"#.*\n", "", text),
    "tight comments": lambda text: text.replace("# ", "#").replace(" = ", "="),
    "spaces for tabs": lambda text: text.replace("\t", "   "),
    "empty cells": lambda text: re.sub(r"(?<=\t)_(?=\t)", "", text),
    "joined files": lambda text: "\ufeff" + text.replace("\n\n#", "\n\n\ufeff#"),
    "CoNLL-X": lambda text: re.sub(r"(?m)^(\d+-.*\n|#.*\n)|\t_\t\S+$", "", text),
}
XML_ONLY = {
    "declared windows-1251": lambda text: text.replace("utf-8", "windows-1251").encode("cp1251"),
    "stale declaration": lambda text: text.replace("utf-8", "utf-16"),
    "no declaration": lambda text: text.partition("\n")[2],
    "one line": lambda text: text.replace("\n", ""),
    "namespace": lambda text: text.replace("<text ", '<text xmlns="urn:example" '),
    "comments and LF": lambda text: text.replace("</S>", '<!-- ok --><LF LFARG="1"/></S>'),
    "CDATA and references": lambda text: text.replace(">лодку<", "><![CDATA[лод]]>&#1082;у<"),
    "its own entity": lambda text: text.replace(
        "<text ", '<!DOCTYPE text [<!ENTITY l "лодку">]><text '
    ).replace(">лодку<", ">&l;<"),
    "indented words": lambda text: text.replace(">лодку<", ">\n  лодку\n<"),
}
SAVED = [(CONLLU, *item) for item in (ANY_TEXT | CONLLU_ONLY).items()]
SAVED += [(XML, *item) for item in (ANY_TEXT | XML_ONLY).items()]


def saved(folder, name, content):
    return folder.write(name, content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(("clean", "how", "change"), SAVED, ids=[how for _, how, _ in SAVED])
def test_an_ordinary_file_scores_as_a_clean_one(folder, clean, how, change):
    files = saved(folder, "clean", clean), saved(folder, "saved", change(clean))
    size = len(goldsuite.score(files[0], files[0]).suites[0].cases)
    for gold, test in (files, files[::-1]):
        (suite,) = goldsuite.score(gold, test).suites
        assert (suite.penalty, len(suite.cases), suite.warnings) == (0, size, ())


@pytest.mark.parametrize(
    "form", ["#", "_", "<<<<<<<", "1", "a\u2028b", "a\x85b", "10 000", '"', "\\", "=1+1"]
)
def test_a_word_that_looks_like_syntax_is_a_word(folder, form):
    gold = saved(folder, "gold", CONLLU.replace("café", form))
    test = saved(folder, "test", CONLLU.replace("café", form).replace("3\tnsubj", "3\tobj"))
    (divergence,) = goldsuite.score(gold, test).suites[0].cases[0].divergences
    assert (divergence.kind, divergence.at) == ("relation", form)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CONLLU.replace("4\tadvmod", "6\tadvmod"), ":13: the head '6' is out of range"),
        (CONLLU.replace("4\tadvmod", "-1\tadvmod"), ":13: the head '-1'"),
        (CONLLU.replace("3\tn't", "7\tn't"), ":13: the id is '7' where 3 should come"),
        (CONLLU.replace("2-3", "2-9"), "ends before its words do"),
        (CONLLU[: CONLLU.index("VERB\t_\t_")], ":14: the file ends before the words"),
        (CONLLU[: CONLLU.index("5\t.")], ":14: the file ends before the words"),
        (CONLLU.encode("cp1252"), ":2: not valid utf-8"),
        (CONLLU.encode("utf-16-le"), "name its encoding with --encoding"),
        (XML[: XML.index('<S DATE="01 03 2026 10:00:00" ID="3">')], "malformed XML"),
        (XML.replace("лодку", "лодку & весло"), ":11: malformed XML"),
        (XML.replace('DOM="4" FEAT="A ЕД ЖЕН', 'DOM="9" FEAT="A ЕД ЖЕН'), ":10: the head DOM='9'"),
        (XML.replace('ID="3" KSNAME="СТАРЫЙ"', 'ID="2" KSNAME="СТАРЫЙ"'), ":10: two words"),
        (XML.replace("лодку", "&nbsp;"), "Entities must be declared"),
        ("<html><p>Not found</p></html>", "no known dialect of trees"),
    ],
)
def test_a_bad_golden_is_refused_with_its_line(folder, content, says):
    with pytest.raises(goldsuite.InputError, match=re.escape(says)) as error:
        goldsuite.score(saved(folder, "gold", content), saved(folder, "test", CONLLU))
    assert error.value.path.endswith("gold")
    assert error.value.cure


def test_an_encoding_can_be_named(folder):
    gold = saved(folder, "gold", CONLLU.encode("cp1252"))
    test = saved(folder, "test", CONLLU.encode("utf-8-sig"))
    assert goldsuite.score(gold, test, encoding="cp1252").penalty == 0


def test_a_file_may_be_a_pipe(folder):
    ran = folder.run(
        "score", DATA / "inputs/gold.conllu", "/dev/stdin", "--format", "json", input=CONLLU
    )
    assert ran.suite["metrics"]["LAS"]["correct"] == 9


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY x SYSTEM "secret.txt">]',
        'SYSTEM "outside.dtd"',
        '[<!ENTITY % p SYSTEM "outside.dtd">%p;]',
    ],
)
def test_xml_never_reads_another_file(folder, doctype):
    folder.write("secret.txt", "hunter2")
    folder.write("outside.dtd", '<!ENTITY x "hunter2">')
    folder.write("gold.tgt", f'<!DOCTYPE t {doctype}><t><S><W DOM="_root">&x;</W></S></t>')
    ran = folder.run("score", "gold.tgt", "gold.tgt", "--format", "json", code=2)
    assert "hunter2" not in ran.out + ran.err
