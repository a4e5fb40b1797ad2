"""No output takes the place of a project's own file, and a report can be written again."""

import shutil
import subprocess

import pytest

from goldsuite.cli.earlier_reports import is_report
from goldsuite.cli.reporting import Destination
from goldsuite.dialtest.training import check_output
from goldsuite.model.errors import InputError
from goldsuite.workflows.convert import convert
from tests.support.command import DATA, GOLDSUITE, REPOSITORY, Folder
from tests.support.trees import toy_project, treebank

SETTINGS = """
[systems.toy]
command = ["python", "parser.py", "../shared/model.bin"]  # See "../notes.txt".

[suites.main]
task = "parse"
system = "toy"
golden = "golden"
corpus = '..\\shared\\corpus.txt'
rules = "rules.toml"
"""
OWN = [
    "project/goldsuite.toml",
    "project/parser.py",
    "project/lib/imported.py",
    "project/notes.md",
    "project/rules.toml",
    "project/golden/main.conllu",
    "project/reports/v1/manifest.json",
    "project/reports/v1/main.conllu",
    "project/.goldsuite/latest/main.conllu",
    "shared/corpus.txt",
    "shared/model.bin",
    "shared/linked.conllu",
    "link.txt",
]


@pytest.fixture(params=["", "\n[suites.broken\n"], ids=["sound", "broken"])
def workspace(folder, request, monkeypatch):
    """A project, and files beside it, with the project as the current folder."""
    for name in OWN[1:-1]:
        folder.write(name, "" if name.endswith("rules.toml") else "ours\n")
    folder.write("project/goldsuite.toml", request.param + SETTINGS)
    folder.write("project/reports/v1/main.conllu", treebank("Owls hunt"))
    folder.write("other.conllu", treebank("Rain fell"))
    (folder / "project/golden/linked.conllu").symlink_to(folder / "shared/linked.conllu")
    (folder / "link.txt").symlink_to("project/parser.py")
    monkeypatch.chdir(folder / "project")
    return folder


def write_report(path):
    Destination(None, path, []).deliver([], ["main: v1\n════════\n"])


def force_conversion(path):
    source = next(up / "other.conllu" for up in path.parents if (up / "other.conllu").exists())
    convert(source, path, "conllu", force=True)


@pytest.mark.parametrize("write", [write_report, force_conversion])
@pytest.mark.parametrize("name", OWN)
def test_a_projects_file_is_never_replaced(workspace, write, name):
    before = workspace.snapshot()
    with pytest.raises(InputError, match="would write over"):
        write(workspace / name)
    assert workspace.snapshot() == before


@pytest.mark.parametrize("write", [write_report, force_conversion])
@pytest.mark.parametrize("name", ["notes.txt", "project/empty.txt", "project/out/new.txt"])
def test_other_places_can_be_written_again_and_again(workspace, write, name):
    workspace.write("notes.txt", "not the project's")
    workspace.write("project/empty.txt", "")
    write(workspace / name)
    write(workspace / name)
    assert workspace.read(name).startswith(("main: v1", "# sent_id"))


def test_nothing_new_lands_in_a_golden_even_from_outside(workspace, monkeypatch):
    monkeypatch.chdir(workspace.root)
    with pytest.raises(InputError, match="would write over"):
        write_report(workspace / "project/golden/report.json")
    with pytest.raises(InputError, match="would write over"):
        check_output(workspace / "project/golden/model/weights.safetensors", [])
    check_output(workspace / "project/model/weights.safetensors", [])


GROUP = """
[systems.bot]
chat = "http://127.0.0.1:1/v1"
model = "out"
prompt = "prompts/{name}.txt"

[suites.all]
task = "calls"
system = "bot"
each = "cases/**/*.jsonl"
tools = "tools.json"
inventory = "inventory.txt"
"""
CASE = '{"text": "Hello", "calls": []}\n'


@pytest.fixture(params=["", "typo = 1\n", "[\n"], ids=["sound", "unknown", "broken"])
def group(folder, request):
    """Every file of this project reads as a file of cases."""
    folder.write("project/goldsuite.toml", GROUP + request.param)
    folder.write("project/tools.json", '[{"name": "greet"}]')
    for name in ("cases/deep/a.jsonl", "prompts/a.txt", "inventory.txt", "../new.jsonl"):
        folder.write(f"project/{name}", CASE)
    (folder / "link.jsonl").symlink_to("project/cases/deep/a.jsonl")
    return folder


@pytest.mark.parametrize(
    "name", ["cases/deep/a.jsonl", "prompts/a.txt", "inventory.txt", "tools.json", "../link.jsonl"]
)
def test_convert_spares_whatever_the_settings_lead_to(group, name):
    with pytest.raises(InputError, match="would write over"):
        convert(group / "new.jsonl", group / "project" / name, "jsonl", force=True)


def test_no_report_or_generated_file_becomes_a_suite(group):
    for name in ("cases/b.jsonl", "cases/new/b.jsonl", "cases/b.jsonl/inside.txt"):
        with pytest.raises(InputError, match="files that match"):
            write_report(group / "project" / name)
        with pytest.raises(InputError, match="files that match"):
            check_output(group / "project" / name, [])
    for name in ("cases/report.txt", "out/report.txt", "bot/report.txt") * 2:
        write_report(group / "project" / name)
    convert(group / "new.jsonl", group / "project/cases/b.jsonl", "jsonl")


def test_a_golden_is_spared_where_its_folder_links_to(workspace):
    workspace.write("shared/linked.conllu", treebank("Owls hunt"))
    with pytest.raises(InputError, match="would write over a file of"):
        force_conversion(workspace / "shared/linked.conllu")


@pytest.mark.parametrize("command", [["score"], ["diff", "a.conllu", "--gold"]])
def test_commands_that_need_no_project_spare_one(folder, command):
    toy_project(Folder(folder / "project"))
    folder.write("a.conllu", treebank("Rain fell"))
    before = folder.snapshot()
    folder.run(*command, "a.conllu", "a.conllu", "--output", "project/golden/main.conllu", code=2)
    assert folder.snapshot() == before


@pytest.mark.parametrize("name", ["parser.py", "reports/v1/manifest.json"])
def test_a_run_spares_its_script_and_the_version_that_it_records(folder, name):
    toy_project(folder).run("run", "--as", "v1", "--output", name, code=2)
    assert not is_report(folder / name)


def test_standard_output_keeps_what_was_sent_there_before(folder):
    log = toy_project(folder).write("log.txt", "earlier\n")
    arguments = ["score", "golden", "golden", "--output", "/dev/stdout"]
    with log.open("a") as stream:
        subprocess.run([*GOLDSUITE, *arguments], cwd=folder.root, stdout=stream, check=True)
    assert log.read_text().startswith("earlier\ngolden: ")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    place = Folder(tmp_path_factory.mktemp("demo"))
    for name in ("golden", "corpora", "reports"):
        shutil.copytree(REPOSITORY / name, place / name)
    shutil.copy(REPOSITORY / "goldsuite.toml", place.root)
    return place


@pytest.mark.parametrize(
    ("command", "suffixes"),
    [
        ("diff v54_1 v54_2", "txt md json html xml"),
        ("diff v54_1 v54_2 --suite news", "txt md"),
        ("gate v54_2 --suite news --baseline v54_1", "txt md json"),
        ("show 4 v54_1 --suite news", "txt md json"),
        ("history --suite news", "txt md json"),
        ("compare v54_1 v54_2 --suite papers", "txt md json"),
    ],
)
def test_each_commands_report_is_known_again(demo, command, suffixes):
    for suffix in suffixes.split():
        demo.run(*command.split(), "--output", f"report.{suffix}")
        assert is_report(demo / f"report.{suffix}"), suffix


def test_no_page_of_the_manual_and_no_source_or_golden_is_taken_for_a_report():
    folders = [REPOSITORY / name for name in ("docs", "goldsuite", "golden", "reports")]
    paths = [path for top in (*folders, DATA / "format1") for path in top.rglob("*")]
    assert [path for path in paths if path.is_file() and is_report(path)] == []
