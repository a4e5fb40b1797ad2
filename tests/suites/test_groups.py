"""`each` makes a suite of every file."""

import pytest

import goldsuite
from goldsuite.suites import config
from tests.support.trees import TEXTS, TOY_PARSER, treebank

SETTINGS = """\
[systems.toy]
command = ["python", "{name}.py"]
build = ["cp", "parser.py", "{name}.py"]

[suites.ud]
task = "parse"
system = "toy"
each = "banks/*.conllu"
"""


@pytest.fixture
def project(folder):
    folder.write("goldsuite.toml", SETTINGS)
    folder.write("parser.py", TOY_PARSER)
    folder.write("banks/en.conllu", treebank(*TEXTS[:2]))
    folder.write("banks/fr.conllu", treebank(*TEXTS[2:]))
    folder.write("banks/._fr.conllu", b"\0\5")
    return folder


def outcomes(project, *version, **options):
    verdict = goldsuite.gate(*version, project=project.root, **options)
    return {suite.name: suite.passed for suite in verdict.suites}


def test_each_file_has_its_own_system_and_verdict(project):
    project.run("run", "ud", "--as", "v1")
    project.write("faults.txt", "wrong salt")
    assert outcomes(project, baseline="v1", suites="ud") == {"en": True, "fr": False}
    assert outcomes(project, "latest", baseline="v1", suites="en") == {"en": True}

    (project / "banks/fr.conllu").unlink()
    with pytest.raises(goldsuite.InputError, match="has fr, which `each` no longer finds"):
        outcomes(project, "latest", baseline="v1")
    assert (
        "no longer finds" in goldsuite.diff("v1", "v1", project=project.root).suites[0].warnings[0]
    )
    assert outcomes(project, "latest", baseline="v1", suites="en") == {"en": True}


def test_a_git_revision_as_the_baseline(project):
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    project.write("faults.txt", "wrong salt")
    assert outcomes(project, baseline="HEAD") == {"en": True, "fr": False}
    (project / "banks/fr.conllu").unlink()
    with pytest.raises(goldsuite.InputError, match="HEAD has fr, which"):
        outcomes(project, baseline="HEAD")


def test_a_waiver_may_name_one_suite_of_its_group(project):
    waiver = '[[suites.ud.waive]]\nsuite = "fr"\ncase = "1"\nreason = "known"\n'
    project.write("goldsuite.toml", f'{SETTINGS}mode = "regression"\n{waiver}')
    project.write("faults.txt", "wrong mice\nwrong west")
    assert outcomes(project) == {"en": False, "fr": True}


def test_a_stem_that_is_taken_gets_its_groups_name(project):
    other = '[suites.other]\ntask = "parse"\neach = "banks\\\\e*.conllu"\n'
    project.write("goldsuite.toml", SETTINGS + other)
    assert list(config.load(project.root).suites) == ["ud.en", "fr", "other.en"]


def test_the_files_are_corpora_where_the_golden_is_named_after_them(project):
    project.write("texts/en.txt", TEXTS[0])
    each = '"texts/*.txt"\ngolden = "banks/{name}.conllu"'
    project.write("goldsuite.toml", SETTINGS.replace('"banks/*.conllu"', each))
    settings = config.load(project.root).suites["en"].settings
    assert (settings.corpus, settings.golden) == ("texts/en.txt", "banks/en.conllu")


@pytest.mark.parametrize(
    ("each", "says"),
    [
        ('"bank/*.conllu"', "toml:8: no file matches"),
        ('"**/*.conllu"', "would both be the suite en"),
        ('"more/a*"', "cannot name a suite"),
        ('"banks/*"\ngolden = "banks/en.conllu"', "toml:9: suites.ud has both"),
        ("[]", "suites.ud.each has a wrong value"),
        ('"banks/*"\nwaive = [{ case = 1, reason = "x", suite = "de" }]', "makes no suite 'de'"),
    ],
)
def test_a_group_that_cannot_be_made(project, each, says):
    project.write("more/en.conllu", "")
    project.write("more/a copy.txt", "")
    project.write("goldsuite.toml", SETTINGS.replace('"banks/*.conllu"', each))
    with pytest.raises(goldsuite.InputError, match=says):
        config.load(project.root)
