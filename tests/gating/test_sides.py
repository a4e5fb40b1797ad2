"""The two sides of a verdict are the systems meant, and a gate that has none says so."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.branches import answer, append, commit, gate, golden, project, wrong_on
from tests.test_pytest_plugin import run as run_pytest


def test_latest_stays_the_baseline_until_a_gate_passes(folder):
    project(folder, settings='gate.baseline = "latest"\n', git=False)
    answer(folder, {0: "wrong"})
    folder.run("run")
    assert "would be compared with itself" in folder.run("gate", "latest", code=2).err
    answer(folder, wrong_on(range(3)))
    for again in ((), (), ("latest",)):
        assert gate(folder, *again, code=1)["delta"] == 2
    gate(folder, "--case", "39", code=0)
    folder.run("run")
    assert gate(folder, code=1)["delta"] == 2
    answer(folder)
    assert gate(folder, code=0)["delta"] == -1
    answer(folder, {0: "wrong"})
    assert gate(folder, code=1)["delta"] == 1


def test_a_recording_is_no_evidence_about_itself_but_a_commit_may_equal_another(folder):
    project(folder).run("run", "--as", "v1")
    for judged in ("v1", "latest"):
        assert "with itself" in folder.run("gate", judged, "--baseline", "v1", code=2).err
    gate(folder, "HEAD", "--baseline", "base", code=0)


def test_a_revision_is_built_once_for_all_suites(folder):
    log = folder / ".goldsuite" / "builds.log"
    log.parent.mkdir()
    project(folder, settings='[suites.b]\ntask = "nlu"\nsystem = "bot"\ngolden = "golden.jsonl"\n')
    build = 'python = "bot:predict"\nbuild = ["sh", "-c", "echo built >> $LOG"]'
    folder.write(
        "goldsuite.toml", folder.read("goldsuite.toml").replace('python = "bot:predict"', build)
    )
    commit(folder)
    folder.run("gate", "--baseline", "HEAD", env={"LOG": str(log)})
    assert log.read_text() == "built\n" * 2


def test_no_output_on_a_new_case_fails_unless_a_limit_prices_it(folder):
    project(folder, git=False).run("run", "--as", "v1")
    golden(folder, range(42))
    answer(folder, {41: "crash"})
    suite = gate(folder, "--baseline", "v1", code=1)
    assert suite["reasons"] == ["1 case with no output, and not in v1: 41"]
    append(folder, "gate.max_new_penalty = 1\n")
    suite = gate(folder, "--baseline", "v1", code=0)
    assert "the system gave no output for 1 case: 41" in suite["warnings"]


def test_under_half_of_the_queries_tested_is_no_verdict(folder):
    folder.write(
        "engine.py",
        """
        def search(text, *, fields, filters, limit):
            return [{"id": text, "title": f"On {text}", "venue": "Nature"}] * ("owls" in text)
        """,
    )
    folder.write(
        "goldsuite.toml",
        """
        systems.it.python = "engine:search"
        [suites.main]
        task = "search"
        mode = "regression"
        system = "it"
        corpus = "queries.txt"
        relations = ["mp-title"]
        """,
    )
    folder.write("queries.txt", "owls\nmice\n")
    folder.run("gate")
    folder.write("queries.txt", "owls\nmice\nvoles\n")
    assert "only 1 of the 3 cases of main were tested" in folder.run("gate", code=3).err


def test_pytest_fails_a_group_that_lost_a_file_and_a_test_that_was_deleted(folder):
    for name, numbers in (("a", range(3)), ("b", range(3, 6))):
        golden(folder, numbers, name=f"group/{name}.jsonl")
    project(folder, git=False)
    settings = folder.read("goldsuite.toml").replace('golden = "golden.jsonl"', 'each = "group/*"')
    folder.write("goldsuite.toml", settings + 'mode = "regression"\ngate.baseline = "HEAD"\n')
    folder.git("init", "--quiet")
    commit(folder)
    run_pytest(folder, "--goldsuite", code=0)
    golden(folder, range(4, 6), name="group/b.jsonl")
    answer(folder, {3: "wrong"})
    assert "1 removed case got worse" in run_pytest(folder, "--goldsuite", code=1)[1]
    (folder / "group/b.jsonl").unlink()
    assert "`each` no longer finds" in run_pytest(folder, "--goldsuite", code=1)[1]


@pytest.mark.parametrize("suffix", ["txt", "json", "md", "html", "xml"])
@pytest.mark.parametrize(
    ("file", "flags", "code", "cause"),
    [
        ("bot.py", (), 3, "SyntaxError"),
        ("goldsuite.toml", (), 2, "not valid TOML"),
        ("unused.txt", ("--typo",), 2, "the command line is wrong"),
    ],
)
def test_no_verdict_takes_the_place_of_the_last_report(folder, suffix, file, flags, code, cause):
    project(folder, settings='mode = "regression"\n', git=False)
    name = f"gate.{suffix}"
    folder.run("gate", "--output", name)
    sound = folder.read(file) if (folder / file).exists() else ""
    folder.write(file, "def (")
    folder.run("gate", "--output", name, *flags, code=code)
    report = folder.read(name)
    assert cause in report and "Gate passed" not in report
    if suffix == "json":
        assert json.loads(report)["passed"] is False
    if suffix == "xml":
        assert ElementTree.fromstring(report).get("errors") == "1"
    folder.write(file, sound)
    folder.run("gate", "--output", name)
    assert cause not in folder.read(name)


def test_a_gate_that_is_killed_leaves_no_pass_behind(folder):
    project(folder, settings='mode = "regression"\n', git=False)
    folder.run("gate", "--output", "gate.json")
    folder.write("bot.py", "import shutil; shutil.copy('gate.json', 'meanwhile.json')")
    folder.run("gate", "--output", "gate.json", code=3)
    assert json.loads(folder.read("meanwhile.json"))["passed"] is False


def test_a_summary_on_stdout_says_that_there_is_no_verdict(folder):
    ran = project(folder).run("gate", "--baseline", "mian", "--format", "markdown", code=2)
    assert ran.out.startswith(
        "## Gate: no verdict <!-- goldsuite -->\n\nthere is no version 'mian'"
    )
