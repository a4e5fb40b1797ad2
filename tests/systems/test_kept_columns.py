"""`keep` gives a parser golden columns, and no gate takes that for an improvement."""

import pytest

from tests.support.shrinkable import OTHER, block

ECHO = "import sys\nsys.stdout.write(sys.stdin.read())\n"
SYSTEMS = {
    "command": 'command = ["python", "echo.py"]',
    "python": 'python = "same:parse"\noutput = "conllu"',
    "stages": 'stages = [{ name = "echo", command = ["python", "echo.py"] }]',
}


def project(folder, keep, system=SYSTEMS["command"], golden="gold.conllu"):
    folder.write("echo.py", ECHO)
    folder.write("same.py", "def parse(blocks):\n    return blocks\n")
    folder.write("gold.conllu", block(OTHER))
    suite = f'[suites.main]\ntask = "parse"\nsystem = "it"\ngolden = "{golden}"\n'
    folder.write("goldsuite.toml", f'[systems.it]\n{system}\ninput = "conllu"\n{keep}\n{suite}')
    return folder


def first_row(folder):
    folder.run("run")
    (version,) = folder.run("show", "1", "--format", "json").json["versions"]
    return next(line for line in version["output"].splitlines() if "\t" in line).split("\t")


@pytest.mark.parametrize("system", SYSTEMS)
def test_only_the_named_columns_are_given(folder, system):
    project(folder, 'keep = ["UPOS"]', SYSTEMS[system])
    assert first_row(folder) == ["1", "Tired", "_", "ADJ", *"______"]


def test_an_xml_golden_gives_its_columns_too(folder):
    word = '<W DOM="_root" FEAT="S PL" ID="1" LEMMA="OWL">Owls</W>'
    folder.write("gold.tgt", f'<text><body><S ID="1">{word}.</S></body></text>')
    project(folder, 'keep = ["LEMMA", "FEATS"]', golden="gold.tgt")
    assert first_row(folder)[:6] == ["1", "Owls", "OWL", "_", "_", "PL"]


def test_versions_with_other_columns_can_be_compared_but_not_gated(folder):
    project(folder, "").run("run", "--as", "bare")
    project(folder, 'keep = ["UPOS", "LEMMA"]').run("run", "--as", "tagged")
    compared = folder.run("diff", "bare", "tagged", "--format", "json")
    assert compared.json["delta"] < 0
    assert "see `keep`" in compared.err
    assert "same columns" in folder.run("gate", "--baseline", "bare", code=2).err


def test_a_corrected_tag_is_another_input(folder):
    project(folder, 'keep = ["UPOS"]').run("run", "--as", "v1")
    folder.write("gold.conllu", block(OTHER.replace("grey/ADJ", "grey/NOUN")))
    assert "other tokens or tags" in folder.run("show", "1", "v1").out


def test_it_is_refused_where_it_would_do_nothing(folder):
    project(folder, 'keep = ["HEAD"]')
    assert "UPOS" in folder.run("check", code=2).err
    project(folder, 'keep = ["UPOS"]', 'spacy = "model"')
    assert "cannot give golden tags" in folder.run("check", code=2).err
    project(folder, 'keep = ["UPOS"]')
    folder.write("goldsuite.toml", folder.read("goldsuite.toml").replace('input = "conllu"', ""))
    assert 'Set input = "conllu"' in folder.run("check", code=2).err


def test_udpipe_parses_the_golden_tags(folder, shared):
    pytest.importorskip("ufal.udpipe")
    project(folder, 'keep = ["UPOS"]', f'udpipe = "{shared}/data/udpipe/en_v2.udpipe"')
    folder.write("gold.conllu", block(OTHER.replace("Tired/ADJ", "Tired/SYM")))
    _, _, lemma, upos, _, _, head, *_ = first_row(folder)
    assert (upos, lemma != "_", head.isdigit()) == ("SYM", True, True)
