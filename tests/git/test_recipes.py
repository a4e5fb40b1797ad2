"""The recipes of docs/ci.md, run as they are printed."""

import re
import subprocess
from xml.etree import ElementTree

from ruamel.yaml import YAML

from tests.support.command import REPOSITORY, environment
from tests.support.repositories import commit

PAGE = (REPOSITORY / "docs" / "ci.md").read_text(encoding="utf-8")
GITHUB, GITLAB, HOOK = re.findall(r"```(?:yaml|bash)\n(.*?)```", PAGE, re.DOTALL)


def shell(folder, line, **variables):
    env = environment(**variables)
    return subprocess.run(line, shell=True, cwd=folder.root, env=env).returncode


def gates(lines):
    return [line for line in lines if line.startswith("goldsuite")]


def test_the_github_job_fails_with_a_summary_and_a_page(repository):
    commit(repository, "Break", {"faults.txt": "wrong mice"})
    steps = YAML(typ="safe").load(GITHUB)["jobs"]["gate"]["steps"]
    for line in gates(step.get("run", "") for step in steps):
        assert shell(repository, line, BASELINE="start", GITHUB_STEP_SUMMARY="summary.md") == 1
    assert "## Gate failed" in repository.read("summary.md")
    assert "Gate failed" in repository.read(steps[-1]["with"]["path"])


def test_the_gitlab_job_fails_with_a_junit_report(repository):
    commit(repository, "Break", {"faults.txt": "wrong mice"})
    job = YAML(typ="safe").load(GITLAB)["gate"]
    for line in gates(job["script"] + job["after_script"]):
        assert shell(repository, line, CI_MERGE_REQUEST_DIFF_BASE_SHA="start") == 1
    assert ElementTree.parse(repository / job["artifacts"]["reports"]["junit"]).findall(
        ".//failure"
    )
    assert "Gate failed" in repository.read(job["artifacts"]["paths"][0])


def test_the_hook_judges_what_is_pushed_and_not_the_working_tree(repository, tmp_path_factory):
    remote = tmp_path_factory.mktemp("remote")
    repository.git("init", "--quiet", "--bare", str(remote))
    repository.git("remote", "add", "origin", str(remote))
    repository.git("push", "--quiet", "origin", "main")
    repository.write(".git/hooks/pre-push", HOOK).chmod(0o755)
    commit(repository, "Harmless")
    repository.write("faults.txt", "wrong mice")
    assert shell(repository, "git push origin main:topic") == 0
    commit(repository, "Break")
    repository.write("faults.txt", "")
    assert shell(repository, "git push origin main") == 1
    assert shell(repository, "git push origin :topic") == 0
