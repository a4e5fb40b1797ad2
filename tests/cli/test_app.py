"""The program as a whole: colour, pipes, failing disks, help and completion."""

import os
import resource
import shlex
import subprocess
import sys

import pexpect
import pytest

from goldsuite.cli.app import build
from tests.support.command import DATA, GOLDSUITE, ORDINARY_RIGHTS, REPOSITORY, Folder, environment
from tests.support.trees import toy_project, treebank

SCORE = ["score", str(DATA / "etap/gold.tgt"), str(DATA / "etap/old.tgt")]
COMMANDS = [command.name for command in build().registered_commands]


def test_colour_is_for_terminals_that_want_it(folder):
    def in_terminal(**variables):
        command = " ".join([*GOLDSUITE, *SCORE])
        return pexpect.run(command, env=environment(TERM="xterm", **variables), timeout=120)

    assert b"\x1b[" in in_terminal()
    assert b"\x1b[" not in in_terminal(NO_COLOR="1")
    assert "\x1b[" not in folder.run(*SCORE).out


def test_any_locale_gets_its_report(folder):
    assert "Поезд" in folder.run(*SCORE, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}).out


def test_the_outputs_suffix_picks_the_format(folder):
    assert folder.run(*SCORE, "--output", "new/report.json").out == ""
    assert folder.read("new/report.json").startswith('{\n  "schema": 1')


@pytest.mark.parametrize(
    "target", ["golden/main.conllu", "goldsuite.toml", "reports/v1/main.conllu", "link"]
)
def test_a_report_never_replaces_what_the_project_keeps(folder, target):
    toy_project(folder).run("run", "--as", "v1")
    (folder / "link").symlink_to("golden/main.conllu")
    before = folder.snapshot()
    assert "would write over" in folder.run("run", "--output", target, code=2).err
    assert folder.snapshot() == before


def test_a_report_never_replaces_the_files_that_it_scores(folder):
    folder.write("gold.conllu", treebank("Owls hunt"))
    folder.run("score", "gold.conllu", "gold.conllu", "--output", "./gold.conllu", code=2)
    assert folder.read("gold.conllu") == treebank("Owls hunt")


def gate_into(folder, faults, writer):
    toy_project(folder, 'mode = "regression"').write("faults.txt", faults)
    options = {"cwd": folder.root, "env": environment(), "stderr": subprocess.PIPE, "text": True}
    done = subprocess.run([*GOLDSUITE, "gate"], stdout=writer, **options)
    os.close(writer)
    return done


@pytest.mark.parametrize(("faults", "code"), [("", 0), ("wrong mice", 1)])
def test_a_closed_pipe_is_quiet_and_the_gate_keeps_its_verdict(folder, faults, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = gate_into(folder, faults, writer)
    assert (done.returncode, done.stderr) == (code, "")


@pytest.mark.parametrize(("faults", "code"), [("", 3), ("wrong mice", 1)])
def test_output_that_cannot_be_written_is_never_a_pass(folder, faults, code):
    done = gate_into(folder, faults, os.open("/dev/full", os.O_WRONLY))
    assert done.returncode == code
    assert done.stderr.startswith("error: ")
    assert "Traceback" not in done.stderr
    assert "Exception" not in done.stderr


def test_a_full_disk_leaves_the_recorded_version_as_it_was(folder):
    toy_project(folder, 'mode = "regression"', [f"word {n}" for n in range(300)])
    recording = ("run", "--as", "v1", "--force", "--from", "golden/main.conllu")
    folder.run(*recording)
    before = folder.snapshot("reports")
    ran = folder.run(
        *recording,
        code=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "cannot write" in ran.err
    assert folder.snapshot("reports") == before


@pytest.mark.parametrize("name", ["reports", ".goldsuite"])
def test_a_folder_that_cannot_be_written_is_named(folder, name):
    (toy_project(folder, 'mode = "regression"') / name).mkdir(0o555)
    ran = folder.run("run", "--as", "v1", code=2, under=ORDINARY_RIGHTS)
    assert name in ran.err
    assert "cannot write" in ran.err


@pytest.mark.parametrize(
    "arguments",
    [[], ["scroe"], ["score", "a"], ["score", "a", "b"], [*SCORE, "--format", "jsno"], ["gate"]],
)
def test_wrong_usage_is_exit_2(folder, arguments):
    assert "Traceback" not in folder.run(*arguments, code=2).err


def test_an_internal_error_is_exit_3(folder):
    script = (
        "from goldsuite.cli import app; from goldsuite.suites import config; "
        "config.find = None; app.main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "gate"], capture_output=True, text=True)
    assert (done.returncode, "internal error" in done.stderr) == (3, True)


def test_help_imports_no_heavy_library(folder):
    ran = folder.run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in ran.err.split("\n")}
    assert "typer" in imported
    heavy = "torch transformers nltk numpy scipy httpx jinja2 lxml git pydantic openpyxl dask rich"
    assert imported.isdisjoint(heavy.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(folder, command):
    assert f"  goldsuite {command}" in folder.run(command, "--help").out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("di", ["diff"]),
        ("diff v54", ["v54_1", "v54_2"]),
        ("run gr", ["grammar"]),
        ("gate --format ju", ["junit"]),
    ],
)
def test_the_shell_completes_commands_versions_and_suites(typed, offered):
    words = {"COMP_WORDS": f"goldsuite {typed}", "COMP_CWORD": str(len(typed.split()))}
    ran = Folder(REPOSITORY).run(env={"_GOLDSUITE_COMPLETE": "complete_bash", **words})
    assert ran.out.split() == offered


def test_a_reason_shows_paths_from_the_project_though_pwd_looks_like_a_password(folder):
    (toy_project(folder) / "parser.py").unlink()
    assert "file 'parser.py'" in folder.run("run", code=3, env={"PWD": str(folder.root)}).err


def test_the_gate_runs_several_jobs(folder):
    toy_project(folder, 'mode = "regression"')
    folder.write("parser.py", "open('starts', 'a').write('x')\n" + folder.read("parser.py"))
    folder.run("gate", "--jobs", "2")
    assert folder.read("starts") == "xx"


@pytest.mark.parametrize("format", ["json", "html"])
def test_a_file_whose_name_is_not_utf8_is_reported(folder, format):
    path = folder.write(os.fsdecode(b"caf\xe9.ptb"), "(S (N a))\n")
    assert "caf\\\\xe9.ptb" in folder.run("score", path, path, "--format", format).out


def test_a_system_keeps_its_threads(folder, monkeypatch):
    """goldsuite loads numpy with one, which must not be passed on."""
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    settings = '[suites.a]\ntask = "text"\ncorpus = "a.txt"\ngolden = "a.snap"\nmode = "snapshot"\n'
    system = (
        'system = "s"\n[systems.s]\ncommand = ["sh", "-c", "sed s,^,[$OPENBLAS_NUM_THREADS],"]\n'
    )
    folder.write("goldsuite.toml", settings + system)
    folder.write("a.txt", "one\n")
    folder.run("run", "--as", "v1")
    folder.run("accept")
    assert "[]" in folder.read("a.snap")


@pytest.mark.parametrize(("cases", "has_bar"), [(100, False), (20_000, True)])
def test_long_scoring_shows_a_bar_in_a_terminal(folder, cases, has_bar):
    folder.write("a.ptb", "(S (N a))\n" * cases)
    command = shlex.join([*GOLDSUITE, "score", "a.ptb", "a.ptb"])
    shown = pexpect.run(command, cwd=folder.root, env=environment(TERM="xterm"), encoding="utf-8")
    assert "Penalty 0" in shown
    assert ("scoring a.ptb" in shown) is has_bar
