"""Dependency trees in dialects of XML: those that are known, and those that a suite states."""

import json
import shutil
from collections import Counter
from random import Random

import pytest

import goldsuite
from goldsuite.files.source import Source
from goldsuite.formats.format import Layout
from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.parse.formats import agdt, xml
from goldsuite.tasks.parse.xml_trees.dialect import EXAMPLE, setting
from goldsuite.tasks.parse.xml_trees.records import located
from tests.support import dialects
from tests.support.command import DATA
from tests.test_limits import capped

WILD = DATA / "wild"
PLAIN = {**EXAMPLE, "records": "//s", "words": "w"}
OWLS = (
    '<c>\n<s id="a">\n<w id="1" form="Owls" head="2" relation="subj"/>\n'
    '<w id="2" form="hunt" head="0" relation="pred"/>\n</s>\n</c>\n'
)


def project(folder, golden, fields=None, more=""):
    folder.write("golden.xml", golden.encode())
    stated = setting(fields) if isinstance(fields, dict) else fields or ""
    suite = f'[suites.trees]\ntask = "parse"\ngolden = "golden.xml"\n{stated}\n{more}'
    folder.write("goldsuite.toml", suite)


def recorded(folder, answers):
    folder.write("answers.xml", answers.encode())
    return folder.run("run", "--as", "v1", "--from", "answers.xml", "--format", "json").suite


def stated(fields):
    return xml.PLUGIN.with_layout(Layout(fields=fields))


def read(folder, text, fields=PLAIN):
    return list(stated(fields).read(Source(folder.write("in.xml", text.encode()))))


@pytest.mark.parametrize("seed", range(16))
def test_a_random_dialect_scores_as_its_conllu_twin(folder, seed):
    random = Random(seed)
    dialect = dialects.RandomDialect(random)
    gold = [dialects.tree(random) for _ in range(12)]
    test = [dialects.spoiled(words, random, "any") for words in gold]
    twins = (folder.write(name, dialects.conllu(t)) for name, t in (("g", gold), ("t", test)))
    (twin,) = goldsuite.score(*twins).suites
    project(folder, dialect.written(gold), f"fields = {dialect.setting}")
    suite = recorded(folder, dialect.written(test))
    assert (suite["penalty"], suite["kinds"]) == (twin.penalty, twin.kinds)
    assert twin.penalty
    for name in ("Words", "UPOS", "UFeats", "Lemmas", "UAS", "LAS"):
        assert suite["metrics"][name]["correct"] == twin.metrics[name].correct, name


@pytest.mark.parametrize("seed", range(8))
def test_accepting_in_a_random_dialect_gives_the_answers_very_bytes(folder, seed):
    random = Random(seed)
    dialect = dialects.RandomDialect(random)
    dialect.in_elements.discard("features")  # A blank value is removed, and not written as `_`.
    gold = [dialects.tree(random) for _ in range(3)]
    test = [gold[0], dialects.spoiled(gold[1], random, heads=not dialect.is_nested), gold[2]]
    test[1][0] = dialects.replace(test[1][0], lemma="<new>")
    project(folder, dialect.written(gold), f"fields = {dialect.setting}")
    recorded(folder, dialect.written(test))
    folder.run("accept", "--case", "s1", "--version", "v1")

    def spelling(text):
        text = text.replace(f' {dialect.names["features"]}="_"', "")
        return text.replace("&quot;", '"').replace("&apos;", "'").replace("'", '"')

    assert spelling(folder.read("golden.xml")) == spelling(dialect.written(test))


@pytest.mark.parametrize("name", ["agdt", "proiel"])
def test_public_treebanks_give_the_planted_faults_and_take_them_in_place(folder, shared, name):
    expected = json.loads((shared / "expected/xml-trees.json").read_text())[name]
    gold, test = ((shared / "data" / expected[key]).read_text() for key in ("gold", "test"))
    project(folder, gold)
    suite = recorded(folder, test)
    assert (suite["penalty"], suite["kinds"]) == (expected["penalty"], expected["kinds"])
    assert suite["metrics"]["Words"]["gold"] == expected["words"] + expected["empty_nodes"]
    (score,) = goldsuite.score(folder / "golden.xml", folder / "answers.xml").suites
    assert (len(score.cases), score.warnings) == (expected["cases"], ())

    worst = max(score.cases, key=lambda case: case.penalty)
    folder.run("accept", "--case", worst.id, "--version", "v1")
    before, after = gold.split('"'), folder.read("golden.xml").split('"')
    assert sum(was != now for was, now in zip(before, after, strict=True)) == worst.penalty
    (score,) = goldsuite.score(folder / "golden.xml", folder / "answers.xml").suites
    assert score.penalty == expected["penalty"] - worst.penalty


@pytest.mark.parametrize(("name", "head"), [("perseus", "head"), ("proiel", "head-id")])
def test_a_known_dialect_has_all_that_etap_has(folder, name, head):
    shutil.copy(WILD / f"{name}-parsed.xml", folder / "parsed.xml")
    system = 'system = "p"\nslices = { nouns = "pattern { N [case=a] }" }\n[systems.p]\n'
    system += 'command = ["sh", "-c", "cat >/dev/null; echo Loading; cat parsed.xml"]\n'
    system += f'output = "{name.replace("perseus", "agdt")}"\n'
    project(folder, (WILD / f"{name}.xml").read_text(), more=system)
    assert folder.run("run", "--format", "json").suite["kinds"] == {"head": 1}
    id = goldsuite.score(folder / "golden.xml", folder / "parsed.xml").suites[0].cases[0].id
    assert f"'{head}' '1'" in folder.run("show", id, "--xml").out
    folder.run("convert", "golden.xml", "out.conllu")
    assert "\t0\tpred\t" in folder.read("out.conllu").lower()
    assert goldsuite.score(folder / "out.conllu", folder / "parsed.xml").suites[0].penalty == 1
    folder.run("accept", "--case", id)
    assert folder.read("golden.xml") == folder.read("parsed.xml")


def test_a_command_answers_in_the_stated_dialect(folder):
    folder.write("parsed.xml", OWLS.replace("subj", "obj"))
    system = 'system = "p"\n[systems.p]\noutput = "xml"\n'
    system += 'command = ["sh", "-c", "cat >/dev/null; cat parsed.xml"]\n'
    project(folder, OWLS, PLAIN, system)
    assert folder.run("run", "--format", "json").suite["kinds"] == {"relation": 1}


def test_a_snapshot_minds_what_nothing_scores_and_takes_it(folder):
    ruled = OWLS.replace('"subj"', '"subj" rule="N"').replace('"a"', '"a" score="N"')
    was, now = (ruled.replace('"N"', f'"{number}"') for number in "12")
    project(folder, was, PLAIN, 'mode = "snapshot"')
    assert recorded(folder, now)["kinds"] == {"other": 2}
    folder.run("accept", "--version", "v1")
    assert folder.read("golden.xml") == now


def test_a_cycle_is_no_tree_where_several_roots_are_one(folder):
    gold = (WILD / "perseus.xml").read_text()
    rooted = folder.write("rooted.xml", gold.replace('head="2"', 'head="0"'))
    cycle = folder.write("cycle.xml", gold.replace('"OBJ" head="3"', '"OBJ" head="4"'))
    assert goldsuite.score(WILD / "perseus.xml", rooted).suites[0].kinds == {"root-gained": 1}
    assert "not-a-tree" in goldsuite.score(WILD / "perseus.xml", cycle).suites[0].kinds


def test_empty_nodes_align_as_phantoms(folder):
    node = '<w id="9" form="[0]" gone="yes" head="2" relation="obj"/></s>'
    project(folder, OWLS.replace("</s>", node), {**PLAIN, "empty": "@gone"})
    other = OWLS.replace("</s>", node.replace("[0]", "it").replace("obj", "adv"))
    assert recorded(folder, other)["kinds"] == {"relation": 1}


def test_the_manuals_pml_is_read_in_the_order_of_its_text(folder):
    manual = (DATA.parents[1] / "docs/xml.md").read_text()
    document, fields = (manual.split(mark)[1].split("```")[0] for mark in ("```xml", "# PML\n"))
    project(folder, document, f"[suites.trees.fields]\n{fields}")
    folder.run("convert", "golden.xml", "out.conllu")
    rows = [line.split("\t") for line in folder.read("out.conllu").split("\n") if "\t" in line]
    assert [(row[1], row[6], row[7]) for row in rows] == [
        ("Sovy", "2", "Sb"),
        ("loví", "0", "Pred"),
    ]
    recorded(folder, document.replace("Sb", "Obj"))
    folder.run("accept", "--case", "s1", "--version", "v1")
    assert folder.read("golden.xml") == document.replace("Sb", "Obj")


def test_unknown_xml_shows_its_elements_and_fields_that_read_it(folder):
    folder.write("trees.xml", OWLS)
    said = " ".join(folder.run("score", "trees.xml", "trees.xml", code=2).err.split())
    assert "<w id form head relation> (2)" in said
    assert setting(PLAIN) in said


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"head": "@haed"}, "`fields.head` finds nothing"),
        ({"relation": "@rel"}, "`fields.relation` finds nothing"),
        ({"words": "word"}, "`fields.words` finds nothing"),
        ({"records": "//sentence"}, "no sentence at '//sentence'"),
        ({"form": "@form["}, "not valid XPath"),
        ({"words": "count(w)"}, "must give elements"),
        ({"lema": "@lemma"}, "Did you mean"),
        ({"links": "dep"}, "lacks dependent"),
        ({"form": 1}, "is no path"),
    ],
)
def test_a_wrong_path_is_refused(folder, change, says):
    with pytest.raises(InputError, match=says):
        read(folder, OWLS, PLAIN | change)


def test_an_optional_path_that_finds_nothing_is_named(folder):
    source = Source(folder.write("in.xml", OWLS))
    assert "'@lema' finds nothing" in stated({**PLAIN, "lemma": "@lema"}).unscored(source)[0]


@pytest.mark.parametrize(("old", "new"), [('head="2"', 'head="7"'), ('id="2"', 'id="1"')])
def test_a_fault_has_its_line(folder, old, new):
    project(folder, OWLS.replace(old, new), PLAIN)
    line = 3 if "head" in old else 4
    assert f"golden.xml:{line}" in folder.run("check", code=2).err


def test_a_broken_sentence_that_was_printed_harms_no_other():
    good = '<sentence><word id="1" form="a" head="0" relation="x"/></sentence>'
    printed = f"<treebank>{good}<sentence><word form='b></sentence>\n3 < 4\n{good}"
    assert [bool(r.error) for r in agdt.PLUGIN.read_printed(printed)] == [False, True, False]


@pytest.mark.parametrize("records", ["//s", "//part[title='kept']/s", "//part/s[1]"])
def test_a_large_file_is_read_whole_and_held_in_part(folder, records):
    sentence = OWLS[4:-5]
    parts = (f"<part><title>kept</title>{sentence * size}</part>" for size in (6000, 1, 40) * 2)
    source = Source(folder.write("in.xml", f"<c>{''.join(parts)}</c>"))
    held = Counter()
    for number, found in enumerate(located(source, stated(PLAIN | {"records": records}).dialect)):
        held[len(found.element.getparent()) if number % 500 == 0 else 0] += 1
    if records.endswith("[1]"):
        assert held.total() == 6
    else:
        assert held.total() == 2 * 6041
        assert max(held) < 2000


def laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<!DOCTYPE c [<!ENTITY e0 "ha">{entities}]>' + OWLS.replace("Owls", "&e12;")


RUNAWAYS = {
    "amplification": laughs,
    "Entity 'x' not defined": lambda: (
        '<!DOCTYPE c [<!ENTITY x SYSTEM "goldsuite.toml">]>' + OWLS.replace("</s>", "&x;</s>")
    ),
    "depth": lambda: "<c><s>" + "<w>" * 100_000,
    "bytes": lambda: "<c><s>" + f"<a b='{'c' * 999}'/>\n" * (limits.RECORD_CHARACTERS // 990),
    "2,000,000 elements": lambda: "<c><s>" + "<a/>" * 7_000_000,
    "200,000 words": lambda: f"<c><s>{'<w/>' * (limits.SENTENCE_WORDS + 1)}</s></c>",
}


@pytest.mark.parametrize("says", RUNAWAYS)
def test_a_runaway_file_is_refused(folder, says):
    project(folder, RUNAWAYS[says](), PLAIN)
    ran = folder.run("check", code=2, preexec_fn=capped)
    assert "golden.xml" in ran.err
    assert says in ran.err
