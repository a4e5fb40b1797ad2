import json
import sys

import pytest

from goldsuite.model.errors import InputError
from goldsuite.systems.process.isolation import check_command
from tests.support.faulty import faulty_project, logged, texts
from tests.support.trees import treebank


def manifest(folder, version):
    return json.loads(folder.read(f"reports/{version}/manifest.json"))["suites"]["main"]["run"]


def test_a_run_that_answers_nothing_records_nothing_and_forgets_latest(folder):
    faulty_project(folder, "stream", texts(2)).run("run")
    faulty_project(folder, "stream", texts(2, {1: "DROP", 2: "CRASH"}))
    assert "answered no case" in folder.run("run", "--as", "v1", code=3).err
    assert not (folder / "reports").exists()
    assert not (folder / ".goldsuite/latest").exists()
    assert not list((folder / ".goldsuite").glob("journals/*/*"))


def test_a_name_is_not_taken_twice_without_force(folder):
    faulty_project(folder, "stream", texts(2)).run("run", "--as", "v1")
    before = folder.snapshot("reports")
    assert "already recorded" in folder.run("run", "--as", "v1", code=2).err
    assert folder.snapshot("reports") == before
    assert len(logged(folder, "starts")) == 1
    folder.run("run", "--as", "v1", "--force")
    assert folder.snapshot("reports") != before


def test_latency_is_in_the_manifest_and_the_gate_limits_it(folder):
    folder.write(
        "slow.py",
        "import time, faulty\nparse = lambda t: time.sleep(len(t) / 10) or faulty.parse(t)",
    )
    faulty_project(folder, 'python = "slow:parse"', texts(3))
    limit = 'mode = "regression"\ngate.max_latency = 0.05\n'
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + limit)
    folder.run("run", "--as", "v1")
    assert manifest(folder, "v1")["latency"]["median"] >= 0.1
    assert "latency" in folder.run("gate", "v1", code=1).out


def test_a_file_with_output_that_the_golden_lacks_is_warned_of(folder):
    faulty_project(folder, "stream", texts(2)).write("out.conllu", treebank(*texts(2), "Extra"))
    ran = folder.run("run", "--from", "out.conllu")
    assert "output for 1 case that the golden lacks" in ran.err + ran.out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--from", "golden.conllu", "--jobs", "2"], "--from runs no system"),
        (["--at", "HEAD"], "--at needs a name"),
        (["--cluster", "inproc://none", "--jobs", "2"], "does not go with"),
    ],
)
def test_flags_that_contradict_are_refused(folder, flags, cause):
    assert cause in faulty_project(folder, "stream", texts(1)).run("run", *flags, code=2).err


def test_the_build_comes_first_and_its_failure_is_no_verdict(folder):
    faulty_project(
        folder, 'python = "made:parse"', texts(1), 'build = ["cp", "faulty.py", "made.py"]'
    )
    folder.run("run")
    (folder / "faulty.py").unlink()
    complaint = folder.run("run", code=3).err
    assert "the build of it exited with status 1" in complaint and "faulty.py" in complaint


def committed(folder):
    folder.git("init")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    return folder


def test_a_revision_is_recorded_and_latest_is_left_alone(folder):
    committed(faulty_project(folder, "python", texts(2)))
    folder.write("faulty.py", folder.read("faulty.py").replace("'dep'", "'obj'"))
    folder.run("run")
    latest = folder.snapshot(".goldsuite/latest")
    assert folder.run("run", "--as", "v1", "--at", "HEAD", "--format", "json").json["penalty"] == 0
    recorded = manifest(folder, "v1")
    assert (recorded["commit"], recorded["dirty"]) == (folder.git("rev-parse", "HEAD"), False)
    assert folder.snapshot(".goldsuite/latest") == latest


def test_a_late_import_through_pythonpath_is_the_revisions(folder):
    folder.write("src/rules.py", "from faulty import parse")
    folder.write("own.py", "def parse(texts):\n    import rules\n    return rules.parse(texts)")
    committed(faulty_project(folder, 'python = "own:parse"', texts(2)))
    folder.write("src/rules.py", "def parse(texts): raise ValueError")
    env = {"PYTHONPATH": str(folder / "src")}
    ran = folder.run("run", "--as", "v1", "--at", "HEAD", "--format", "json", env=env)
    assert ran.json["penalty"] == 0


@pytest.mark.parametrize(
    "command",
    [
        ["{today}/bin/parse"],
        ["parse", "--grammar={today}/grammar"],
        ["sh", "-c", "cd {today} && ./parse"],
        ["own-parser"],
        ["sh", "-c", "cat | own-parser"],
    ],
)
def test_a_command_that_leads_to_todays_tree_is_refused(folder, monkeypatch, command):
    today = folder / "today"
    folder.write("today/bin/own-parser", "").chmod(0o755)
    monkeypatch.setenv("PATH", str(today / "bin"))
    with pytest.raises(InputError, match="would still lead to today's"):
        check_command([part.format(today=today) for part in command], folder / "then", today)


def test_a_virtual_environment_in_todays_tree_is_allowed(folder):
    folder.write(".venv/pyvenv.cfg", "")
    folder.write(".venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
    command = json.dumps([str(folder / ".venv/bin/python"), "faulty.py", "stream"])
    committed(faulty_project(folder, f"command = {command}", texts(1)))
    assert folder.run("run", "--as", "v1", "--at", "HEAD", "--format", "json").json["penalty"] == 0
