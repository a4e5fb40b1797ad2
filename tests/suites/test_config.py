import pytest

import goldsuite
from goldsuite.suites import config
from goldsuite.workflows.check import check
from tests.support.trees import chain, toy_project


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("golden =", "goldn =", [":7:", "'goldn'", "'golden'"]),
        ("command =", "comand =", [":1:", "'command'"]),
        ('"parser.py"]', '"parser.py"]\ntimeot = 3', [":3:", "'timeout'"]),
        ('"parser.py"]', '"parser.py"]\ntimeout = "3"', [":3:", "number"]),
        ('"parser.py"]', '"parser.py"]\nencoding = "klingon"', [":3:", "unknown encoding"]),
        ('"parser.py"]', '"parser.py"]\npython = "a:b"', ["both"]),
        ('["python", "parser.py"]', '"python parser.py"', [":2:", "list"]),
        ('"parse"', '"prase"', [":5:", "'parse'"]),
        ('task = "parse"', "", [":4:", "task is missing"]),
        ('system = "toy"', 'system = "troy"', [":6:", "'toy'"]),
        ('system = "toy"', 'mode = "regresion"', [":6:", "'regression'"]),
        ('system = "toy"', 'rules = "nowhere.toml"', [":6:", "no rules named"]),
        ('system = "toy"', 'format = "conlu"', ["'conllu'"]),
        ('system = "toy"', "gate = { max_detla = 1 }", [":6:", "'max_delta'"]),
        ("[suites.main]", "[suite.main]", [":4:", "'suites'"]),
        ("[suites.main]", '[suites."../main"]', [":4:", "cannot name a suite"]),
        ("golden/main", "golden/mian", [":7:", "does not exist"]),
        ("golden/main", "golden\\main", [":7:", "backslash"]),
        ('"toy"', "“toy”", [":6:", "straight quotes"]),
        ('system = "toy"', "<<<<<<< HEAD", [":6:", "conflict"]),
    ],
)
def test_a_wrong_setting_is_named_with_its_line_and_a_cure(folder, old, new, says):
    folder.write("goldsuite.toml", toy_project(folder).read("goldsuite.toml").replace(old, new))
    with pytest.raises(goldsuite.InputError) as error:
        check(config.find(folder.root))
    assert [text for text in ["goldsuite.toml", *says] if text not in str(error.value)] == []
    assert error.value.cure


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_rules_and_corpus_saved_by_notepad(folder, encoding):
    toy_project(
        folder, 'mode = "regression"\nrules = "rules.toml"\ncorpus = "corpus.txt"', ["Café ouvert"]
    )
    folder.write("faults.txt", "wrong ouvert")
    for name, text in (
        (
            "goldsuite.toml",
            folder.read("goldsuite.toml").replace('"golden/main.conllu"', "'golden\\main.conllu'"),
        ),
        ("rules.toml", "[penalty]\nrelation = 7"),
        ("corpus.txt", "\nCafe\u0301 ouvert  \n\n"),
    ):
        folder.write(name, text.replace("\n", "\r\n").encode(encoding))
    assert folder.run("run", "--format", "json").json["penalty"] == 7


def test_the_project_is_found_from_a_folder_within_it(folder):
    toy_project(folder, 'mode = "regression"')
    assert goldsuite.gate(project=folder / "golden").passed


def test_check_names_what_would_spoil_a_score_and_runs_nothing(folder):
    toy_project(
        folder,
        '[suites.main.gate]\nbaseline = "v9"\n[[suites.main.waive]]\ncase = 18\nreason = "?"',
    )
    folder.write("parser.py", "open('ran', 'w')")
    disagreeing = chain("Owls hunt", 1).replace("= Owls", "= Bats")
    folder.write(
        "golden/main.conllu", disagreeing + chain("Rain fell", 1).replace("1\tdep", "0\tdep")
    )
    ran = folder.run("check")
    for text in ("main.conllu:1: `# text` disagrees", "used again", "not a tree", "'18'", "'v9'"):
        assert text in ran.err
    assert not (folder / "ran").exists()


def test_a_golden_with_text_but_no_analysis_is_refused(folder):
    toy_project(folder).write("golden/main.conllu", chain("Rain") + "# text = Owls hunt\n")
    for command in ("check", "run"):
        assert "no analysis" in folder.run(command, code=2).err
