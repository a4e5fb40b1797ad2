"""A recorded version is whole, or it is refused; and it is never replaced unasked."""

import json
import shutil

import pytest

import goldsuite
from tests.support.trees import TEXTS, chain, toy_project, treebank

FILES = ("main.conllu", "cases/main.jsonl", "manifest.json")


@pytest.fixture
def project(folder):
    toy_project(folder, 'mode = "regression"\n').run("run", "--as", "v1")
    return folder


def test_outputs_are_a_file_that_any_tool_reads(project):
    assert project.read("reports/v1/main.conllu") == treebank(*TEXTS)


@pytest.mark.parametrize("name", ["../x", "a/b", "", ".hidden", "-v", "x" * 300, "a\\b", "/tmp/x"])
def test_a_name_is_never_a_path(project, name):
    before = project.snapshot()
    assert "cannot name a version" in project.run("run", f"--as={name}", code=2).err
    assert project.snapshot() == before


def test_a_version_is_replaced_only_by_force(project):
    project.write("faults.txt", "wrong mice")
    before = project.snapshot("reports")
    assert "--force" in project.run("run", "--as", "v1", code=2).err
    assert project.snapshot("reports") == before
    project.run("run", "--as", "v1", "--force")
    assert "wrong" in project.read("reports/v1/main.conllu")


def test_a_further_suite_is_added_to_a_version(project):
    project.write("golden/more.conllu", treebank("More words"))
    more = '[suites.more]\ntask = "parse"\nmode = "regression"\ngolden = "golden/more.conllu"\n'
    project.write("goldsuite.toml", project.read("goldsuite.toml") + more)
    assert "does not have the suite more" in project.run("gate", "v1", code=2).err
    project.run("run", "more", "--as", "v1", "--from", "golden/more.conllu")
    assert [suite.name for suite in goldsuite.gate("v1", project=project.root).suites] == [
        "main",
        "more",
    ]


def test_the_manifest_records_the_commit_and_whether_the_tree_was_dirty(project):
    def run_of(version):
        project.run("run", "--as", version)
        return json.loads(project.read(f"reports/{version}/manifest.json"))["suites"]["main"]["run"]

    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    clean, also_clean = run_of("v2"), run_of("v3")
    project.write("untracked.py", "")
    assert (clean["commit"], clean["dirty"]) == (project.git("rev-parse", "HEAD"), False)
    assert (also_clean["dirty"], run_of("v4")["dirty"]) == (False, True)
    assert clean["system"]["command"] == ["python", "parser.py"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text[: text.rindex("\n", 0, -3) + 1],
        lambda text: "",
        lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> topic\n",
        lambda text: text.replace("4", "5"),
        lambda text: None,
    ],
    ids=["halved", "last line lost", "emptied", "conflict", "edited", "deleted"],
)
def test_a_damaged_version_never_passes(project, name, damage):
    path = project / "reports/v1" / name
    damaged = damage(path.read_text())
    path.unlink() if damaged is None else path.write_text(damaged)
    with pytest.raises(goldsuite.InputError, match=r"reports/v1/.*(damaged|conflict)"):
        goldsuite.gate("v1", project=project.root)


def test_a_checkout_with_windows_line_ends_opens(project):
    for name in (*(f"reports/v1/{name}" for name in FILES), "golden/main.conllu"):
        project.write(name, project.read(name).replace("\n", "\r\n").encode())
    assert project.run("gate", "v1").err == ""


def test_a_newer_format_asks_for_an_upgrade(project):
    project.write("reports/v1/manifest.json", '{"format": 3, "anything": "else"}')
    assert "upgrade goldsuite" in project.run("gate", "v1", code=2).err
    assert "upgrade goldsuite" in project.run("run", "--as", "v1", "--force", code=2).err


def test_a_manifest_cannot_point_outside_its_version(project):
    manifest = project.read("reports/v1/manifest.json").replace(
        '"main.conllu"', '"../../golden/main.conllu"'
    )
    project.write("reports/v1/manifest.json", manifest)
    project.run("run", "--as", "v1", "--force", code=2)
    assert project.read("golden/main.conllu") == treebank(*TEXTS)


def test_a_write_killed_between_its_renames_loses_nothing(project):
    shutil.move(project / "reports/v1", project / "reports/.v1.old")
    project.run("gate", "v1")
    project.run("run", "--as", "v1", code=2)
    project.run("run", "--as", "v1", "--force")
    assert [path.name for path in (project / "reports").iterdir()] == ["v1"]


def test_a_merged_output_still_answers_the_case_that_stays(project):
    project.write(
        "merged.conllu", chain(f"{TEXTS[0]} {TEXTS[1]}") + chain(TEXTS[2]) + chain(TEXTS[3])
    )
    ran = project.run("run", "--as", "v2", "--from", "merged.conllu", "--format", "json")
    assert [case["penalty"] for case in ran.suite["cases"]] == [0, 1, 0, 0]
    for texts, penalties in (
        (TEXTS[1:], [1, 0, 0]),
        (TEXTS[::2], [0, 0]),
        (TEXTS[::-1], [0, 0, 1, 0]),
    ):
        project.write("golden/main.conllu", treebank(*texts))
        (diff,) = goldsuite.diff("v1", "v2", project=project.root).suites
        assert [case.penalty for case in diff.new.cases] == penalties
