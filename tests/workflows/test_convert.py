import pytest
from lxml import etree

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.workflows.convert import convert
from tests.support.command import DATA
from tests.support.nlu import lines, read, records, slot
from tests.support.trees import toy_project, treebank

TRIP = {"id": "7", "text": "to Riga!", "intent": "go", "slots": [slot("city", 3, 7, role="to")]}


def test_the_command_says_what_is_left_behind(folder):
    folder.write("a.jsonl", lines(TRIP | {"author": "me"}))
    ran = folder.run("convert", "a.jsonl", "out", "--to", "seq")
    assert ran.out == "Wrote 1 case to out (jsonl to seq).\n"
    assert ran.err.splitlines() == [
        "warning: seq cannot hold the text's exact white space (1 case)",
        "warning: seq cannot hold ids (1 case)",
        "warning: seq cannot hold slot roles (1 case)",
        "warning: left out of a.jsonl, as no part of a case: the keys author",
    ]
    assert (folder.read("out/seq.in"), folder.read("out/seq.out")) == (
        "to Riga !\n",
        "O B-city O\n",
    )


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.csv", "text,intent,owner\nhi,greet,me\n", "the columns owner"),
        ("a.yml", "nlu:\n- intent: a\n  examples: [b]\n- lookup: c\nrules: []\n", "lookup, rules"),
        ("a.conll", "# text-en = hi\nhej O\n", "the comments text-en"),
    ],
)
def test_what_is_no_part_of_a_case_is_named(folder, name, content, says):
    (warning,) = convert(folder.write(name, content), folder / "b.jsonl").warnings
    assert warning.endswith(says)


@pytest.mark.parametrize("format", ["seq", "bio", "rasa", "snips", "massive"])
def test_overlapping_slots_stop_a_format_that_cannot_hold_them(folder, format):
    overlap = TRIP | {"slots": [slot("way", 0, 7), slot("city", 3, 7)]}
    source = folder.write("a.jsonl", lines(TRIP, overlap))
    with pytest.raises(InputError, match=f"a.jsonl:2: {format} cannot hold overlapping slots"):
        convert(source, folder / "out", format)
    assert not (folder / "out").exists()


def test_a_folders_file_names_stay_in_ids_and_tags(folder):
    folder.write("all/travel.jsonl", lines(TRIP))
    convert(folder / "all", folder / "b.csv")
    assert [(r.id, r.tags) for r in records(folder / "b.csv")] == [("travel.jsonl:7", ("travel",))]


def test_only_force_replaces_a_file_and_never_the_input(folder):
    source, output = folder.write("a.jsonl", lines(TRIP)), folder.write("b.tsv", "mine")
    with pytest.raises(InputError, match="--force"):
        convert(source, output)
    with pytest.raises(InputError, match="would write over"):
        convert(source, source, force=True)
    assert output.read_text() == "mine"
    convert(source, output, force=True)
    assert read(output) == read(source)


def test_a_forced_folder_keeps_no_stale_file(folder):
    convert(folder.write("a.jsonl", lines(TRIP)), folder / "out", "seq")
    convert(folder.write("b.csv", "text,intent\nhi,x\n"), folder / "out", "seq", force=True)
    assert read(folder / "out") == [("hi", "x", None)]


def test_not_even_force_replaces_a_projects_golden(folder):
    source = toy_project(folder).write("other.conllu", treebank("Other words"))
    before = folder.snapshot()
    with pytest.raises(InputError, match="would write over"):
        convert(source, folder / "golden/main.conllu", force=True)
    assert folder.snapshot() == before


@pytest.mark.parametrize(
    ("output", "to", "says"),
    [("b.json", None, "Give --to"), ("b", "conllu", "parse task"), ("b", "rsa", "'rasa'")],
)
def test_an_unclear_or_unfit_target_is_refused(folder, output, to, says):
    with pytest.raises(InputError, match=says):
        convert(folder.write("a.jsonl", lines(TRIP)), folder / output, to)


def test_etap_files_give_the_same_figures_as_conllu_and_come_back(folder):
    for name in ("gold", "new"):
        convert(DATA / f"etap/{name}.tgt", folder / f"{name}.conllu")
        convert(folder / f"{name}.conllu", folder / f"{name}.tgt")
        before, after = records(DATA / f"etap/{name}.tgt"), records(folder / f"{name}.tgt")
        assert [(r.id, r.text) for r in after] == [(r.id, r.text) for r in before]
    figures = [
        goldsuite.score(home / f"gold{suffix}", home / f"new{suffix}").suites[0]
        for home, suffix in ((DATA / "etap", ".tgt"), (folder, ".tgt"), (folder, ".conllu"))
    ]
    assert figures[0].kinds == figures[1].kinds
    assert figures[0].metrics["LAS"] == figures[2].metrics["LAS"]


def test_etap_attributes_and_phantoms_survive_conllu(folder):
    sentence = (
        '<S ID="1" COMMENT="a&#10;b">«<W DOM="2" ID="1" LINK="x" KSNAME="A|B=%41">a b</W>», '
        '<W DOM="_root" ID="2" LEMMA="L" NODETYPE="FANTOM"/><LF LFARG="1"/></S>'
    )
    done = convert(folder.write("a.tgt", f"<text><inf/>{sentence}</text>"), folder / "b.conllu")
    assert [any(word in w for w in done.warnings) for word in ("<LF>", "<inf>")] == [True, True]
    assert convert(folder / "b.conllu", folder / "c.tgt").warnings == []
    for kept in ('COMMENT="a&#10;b"', 'KSNAME="A|B=%41">a b</W>»,', 'NODETYPE="FANTOM"/>'):
        assert kept in folder.read("c.tgt")


def test_what_etap_lacks_is_counted(folder):
    rows = [
        "# newdoc",
        "1-2 du _ _ _ _ _ _ _ _",
        "1 de de ADP IN _ 0 root 0:root Gloss=of",
        "2 le le DET _ _ 1 det _ _",
        "2.1 x _ _ _ _ _ _ 1:dep _",
    ]
    source = folder.write("a.conllu", "\n".join(rows).replace(" ", "\t") + "\n")
    said = " ".join(convert(source, folder / "b.tgt").warnings)
    for lost in ("multiword tokens", "empty nodes", "XPOS", "enhanced", "MISC", "comments"):
        assert lost in said


def test_xml_is_spelled_as_lxml_spells_it(folder):
    odd = "<a&b>\"'я"
    row = ["1", odd, odd, odd, "_", f"A={odd}", "0", "root", "_", "KSNAME=%09%0A%0D%26"]
    path = folder.write("a.conllu", f"# sent_id = {odd}\n" + "\t".join(row) + "\n\n")
    convert(path, folder / "a.tgt")
    sentence = etree.parse(folder / "a.tgt").find(".//S")
    assert etree.tostring(sentence, encoding="unicode") in folder.read("a.tgt")
    (word,) = sentence
    assert (sentence.get("ID"), word.text, word.get("LEMMA")) == (odd, odd, odd)
    assert word.get("KSNAME") == "\t\n\r&"
