"""However a run ends, the one before it does not pass in its place."""

import errno
import os
import shutil
from pathlib import Path

import pytest

import goldsuite
from tests.support.trees import toy_project

SYSTEM = 'command = ["python", "parser.py"]'
# The system's parent is its guard, and the guard's parent is goldsuite.
SIGNAL = """
import os, subprocess, time
parent = subprocess.check_output(["ps", "-o", "ppid=", "-p", str(os.getppid())])
os.kill(int(parent), {})
time.sleep(30)
"""
MORE = '[suites.more]\ntask = "parse"\nmode = "regression"\nsystem = "toy"\n'


@pytest.fixture
def project(folder):
    toy_project(folder, 'mode = "regression"\n')
    assert goldsuite.gate(project=folder.root)
    assert goldsuite.gate("latest", project=folder.root)
    return folder


def assert_outdated(project, **options):
    with pytest.raises(goldsuite.InputError, match="no latest run"):
        goldsuite.gate("latest", project=project.root, **options)


@pytest.mark.parametrize(
    ("command", "name", "old", "new", "code"),
    [
        ("run", "parser.py", "import pathlib", SIGNAL.format(15) + "import pathlib", 130),
        ("gate", "parser.py", "import pathlib", SIGNAL.format(9) + "import pathlib", -9),
        ("run", "goldsuite.toml", "[suites.main]", "[suites.main", 2),
        ("gate", "golden/main.conllu", "\troot\t", "\t", 2),
        ("run", "goldsuite.toml", SYSTEM, f'{SYSTEM}\nbuild = ["false"]', 3),
    ],
    ids=["SIGTERM", "SIGKILL", "settings", "golden", "build"],
)
def test_a_run_that_fails_outdates_latest_until_the_next(project, command, name, old, new, code):
    whole = project.read(name)
    project.write(name, whole.replace(old, new))
    project.run(command, code=code)
    project.write(name, whole)
    assert_outdated(project)
    assert goldsuite.gate(project=project.root)
    assert goldsuite.gate("latest", project=project.root)


def test_an_unset_variable_outdates_latest(folder):
    folder.write("golden.jsonl", '{"text": "hi", "intent": "greet"}\n')
    folder.write(
        "goldsuite.toml",
        '[systems.bot]\nurl = "http://127.0.0.1:${NO_SUCH_PORT}/parse"\n[suites.main]\n'
        'task = "nlu"\nmode = "regression"\nsystem = "bot"\ngolden = "golden.jsonl"\n',
    )
    folder.run("run", "--from", "golden.jsonl")
    with pytest.raises(goldsuite.InputError, match="NO_SUCH_PORT is not set"):
        goldsuite.gate(project=folder.root)
    assert_outdated(folder)


@pytest.mark.parametrize("line", ["run --jbos 2", "run mian", "gate --repeat 0"])
def test_wrong_flags_outdate_latest_if_a_run_was_meant(project, line):
    project.run(*line.split(), code=2)
    assert_outdated(project)


@pytest.mark.parametrize("line", ["gate latest --jbos 2", "run --as v1 --at nowhere"])
def test_other_failures_leave_latest_alone(project, line):
    project.run(*line.split(), code=2)
    assert goldsuite.gate("latest", project=project.root)


def test_a_disk_too_full_for_a_mark_loses_latest(project, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(goldsuite.GoldsuiteError):
        patch.setattr(Path, "mkdir", full)
        goldsuite.gate(project=project.root)
    assert_outdated(project)


def test_only_the_suites_that_were_attempted_are_outdated(project):
    settings = f'{project.read("goldsuite.toml")}{MORE}golden = "golden/main.conllu"\n'
    project.write("goldsuite.toml", settings)
    assert goldsuite.gate(project=project.root, suites="more")
    assert goldsuite.gate("latest", project=project.root)
    project.run("run", "more", "--tag", "unknown", code=2)
    assert_outdated(project, suites="more")
    assert goldsuite.gate("latest", project=project.root, suites="main")


def test_a_run_may_have_the_one_before_as_its_baseline(project):
    project.write("faults.txt", "wrong mice")
    (suite,) = goldsuite.gate(baseline="latest", project=project.root).suites
    assert suite.diff.delta == 1


def test_a_version_says_that_it_was_not_replaced(project):
    project.run("run", "--as", "v2")
    project.write("faults.txt", "drop *")
    project.run("run", "--as", "v2", "--force", code=3)
    assert "--force` did not finish" in project.run("gate", "v2").err
    project.write("faults.txt", "")
    project.run("run", "--as", "v2", "--force")
    assert "did not finish" not in project.run("gate", "v2").err


def test_a_signal_between_the_renames_puts_the_version_back(project, monkeypatch):
    before = project.snapshot(".goldsuite/latest")
    rename = Path.rename

    def interrupted(source, target):
        if source.name == ".latest.new":
            raise KeyboardInterrupt
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", interrupted)
        goldsuite.gate(project=project.root)
    assert project.snapshot(".goldsuite/latest") == before


@pytest.mark.parametrize("line", ["gate v2", "history", "check"])
def test_the_next_command_undoes_a_write_that_was_killed(project, line):
    shutil.copytree(project / ".goldsuite/latest", project / "reports/.v2.old")
    shutil.copytree(project / ".goldsuite/latest/cases", project / "reports/.v2.new/cases")
    project.write("reports/.notes.old/mine.txt", "not a version")
    project.run(*line.split())
    assert sorted(path.name for path in (project / "reports").iterdir()) == [".notes.old", "v2"]
    assert project.snapshot("reports/v2") == project.snapshot(".goldsuite/latest")
