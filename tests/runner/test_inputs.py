"""A case is compared only if the version was given the tokens that the golden has today."""

import json
import re
from hashlib import sha256

import pytest

import goldsuite
from tests.support.trees import TEXTS, toy_project, treebank

PARSER = r"""
import os, sys
for line in sys.stdin:
    row = line.rstrip("\n").split("\t")
    if len(row) == 10:
        n, word = int(row[0]), row[1]
        relation = "root" if n == 1 else "wrong" if word == os.environ.get("WRONG") else "dep"
        row[2:8] = word.lower(), "X", "_", "_", str(n - 1), relation
    print(*row, sep="\t")
"""
RETOKENISED = treebank("Owls hunt mi ce", *TEXTS[1:]).replace("mi ce", "mice")


def as_format_1(project):
    """Take out of v1 what release 1.0 did not store."""
    index = re.sub(r',"input":"\w+"', "", project.read("reports/v1/cases/main.jsonl"))
    outputs = project.read("reports/v1/main.conllu").split("\n\n")
    pairs = zip(index.splitlines(), outputs, strict=False)
    manifest = json.loads(project.read("reports/v1/manifest.json")) | {"format": 1}
    entry = manifest["suites"]["main"]
    entry["checksum"] = sha256("".join(f"{a}\n{b}\n\n" for a, b in pairs).encode()).hexdigest()
    del entry["later"]
    project.write("reports/v1/cases/main.jsonl", index)
    project.write("reports/v1/manifest.json", json.dumps(manifest))


@pytest.fixture(params=["format 2", "format 1", "from a file"])
def project(folder, request):
    toy_project(folder, '[suites.main.gate]\nbaseline = "v1"\n')
    folder.write("parser.py", PARSER)
    settings = folder.read("goldsuite.toml").replace('.py"]', '.py"]\ninput = "conllu"')
    folder.write("goldsuite.toml", settings)
    source = ["--from", "golden/main.conllu"] if request.param == "from a file" else []
    folder.run("run", "--as", "v1", *source)
    if request.param == "format 1":
        as_format_1(folder)
    return folder


def test_a_retokenised_sentence_buys_no_credit(project, monkeypatch):
    project.write("golden/main.conllu", RETOKENISED)
    assert goldsuite.gate(project=project.root)
    monkeypatch.setenv("WRONG", "west")
    (suite,) = goldsuite.gate(project=project.root).suites
    assert (suite.passed, suite.diff.delta) == (False, 1)
    assert [case.id for case in suite.diff.added] == ["1"]
    with pytest.raises(goldsuite.NoVerdictError, match="v1 was given other tokens"):
        goldsuite.gate("v1", project=project.root)


def test_new_annotation_and_new_ids_leave_every_case_compared(project):
    golden = treebank(*TEXTS).replace("\tX\t", "\tNOUN\t").replace("sent_id = ", "sent_id = s")
    project.write("golden/main.conllu", golden)
    (suite,) = goldsuite.gate(project=project.root).suites
    assert (suite.passed, len(suite.diff.old.cases)) == (True, len(TEXTS))


def test_a_version_that_was_given_another_kind_of_input_says_so(folder):
    toy_project(folder, 'mode = "regression"\n').run("run", "--as", "v1")
    settings = folder.read("goldsuite.toml").replace('.py"]', '.py"]\ninput = "conllu"')
    folder.write("goldsuite.toml", settings)
    (suite,) = goldsuite.gate("v1", project=folder.root).suites
    assert any("v1 was given raw text" in warning for warning in suite.score.warnings)


def test_a_baseline_that_had_raw_text_is_no_measure_for_given_tokens(folder):
    toy_project(folder).run("run", "--as", "v1")
    assert goldsuite.gate(baseline="v1", project=folder.root)
    folder.write("parser.py", PARSER)
    settings = folder.read("goldsuite.toml").replace('.py"]', '.py"]\ninput = "conllu"')
    folder.write("goldsuite.toml", settings)
    with pytest.raises(goldsuite.InputError, match="did not get the same input"):
        goldsuite.gate(baseline="v1", project=folder.root)
