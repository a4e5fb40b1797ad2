"""The guide's example, installed as a package of its own, gets every command."""

import shutil
import subprocess
import sys

import pytest

from tests.support.command import DATA, REPOSITORY

EXAMPLE = REPOSITORY / "examples/ratings"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    flags = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, EXAMPLE], check=True)
    return {"PYTHONPATH": str(target)}


@pytest.fixture
def project(folder):
    shutil.copytree(DATA / "tasks/ratings", folder.root, dirs_exist_ok=True)
    return folder


def test_it_runs_is_judged_and_is_accepted(project, installed):
    def run(*arguments, **options):
        return project.run(*arguments, env=installed, **options)

    run("run", "--as", "v1")
    project.run("run", "--as", "v2", env=installed | {"WRONG": "1"})
    suite = run("diff", "v1", "v2", "--format", "json").suite
    assert (suite["delta"], suite["new"]["metrics"]["Error"]["value"]) == (1, 0.75)
    case = suite["cases"][0]["id"]
    assert '{"stars": 3}' in run("show", case, "v2").out
    for format in ("text", "json", "markdown", "html", "junit"):
        assert "max_delta" in run("gate", "v2", "--baseline", "v1", "--format", format, code=1).out
    run("accept", "--case", case, "--version", "v2")
    assert project.read("golden.jsonl").startswith('{"text": "A fine kettle", "stars": 3, "shop"')
    run("gate", "v2", "--baseline", "v1")


def test_a_command_serves_it_and_a_limit_may_exceed_1(project, installed):
    project.write("rate.py", "import sys\nfor line in sys.stdin: print('{\"stars\": 1}')")
    settings = project.read("goldsuite.toml") + "gate.max = { Error = 1.5 }\n"
    command = 'command = ["python", "rate.py"]'
    project.write("goldsuite.toml", settings.replace('python = "system:answer"', command))
    assert "Error is 1.7500, over the ceiling" in project.run("gate", env=installed, code=1).out


def test_the_guide_shows_all_of_it():
    source = (EXAMPLE / "goldsuite_ratings.py").read_text()
    assert source.count("\n") < 100
    assert source in (REPOSITORY / "docs/tasks.md").read_text()
