"""`pytest --goldsuite`, run as a user runs it."""

import re
import subprocess
import sys

import pytest

from tests.support import table_bot
from tests.support.command import environment

EVALUATION = """
    [suites.ideal]
    task = "nlu"
    system = "bot"
    golden = "golden.jsonl"
    gate.min = { Intent = 0.9 }
"""
WAIVER = """
    [[suites.bot.waive]]
    case = "b"
    reason = "being rewritten"
    until = {until}
"""


def run(folder, *arguments, code):
    """Each test's outcome by its name, and all that was printed."""
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest", *arguments],
        cwd=folder.root,
        env=environment(),
        capture_output=True,
        encoding="utf-8",
    )
    said = done.stdout + done.stderr
    assert done.returncode == code, said
    return re.findall(r"^\S+?::(\S+) (PASSED|FAILED|XFAIL|ERROR)", said, re.MULTILINE), said


def test_it_does_nothing_without_the_flag(folder):
    assert run(table_bot.project(folder), code=pytest.ExitCode.NO_TESTS_COLLECTED)[0] == []
    assert not (folder / "asked.log").exists()


@pytest.mark.parametrize("arguments", [[], ["."]])
def test_cases_and_verdicts_are_tests_beside_the_projects_own(folder, arguments):
    table_bot.project(folder, WAIVER.format(until="2999-01-01") + EVALUATION)
    table_bot.get_wrong(folder, "b", "c")
    folder.write("pytest.ini", "[pytest]\ntestpaths = tests")
    folder.write("tests/test_own.py", "def test_own(): assert True")
    outcomes, said = run(folder, "--goldsuite", *arguments, code=1)
    assert sorted(outcomes) == [
        ("bot::a", "PASSED"),
        ("bot::b", "XFAIL"),
        ("bot::c", "FAILED"),
        ("ideal::gate", "FAILED"),
        ("test_own", "PASSED"),
    ]
    assert "mistake" in said
    assert "under the floor of 0.9" in said
    assert folder.read("asked.log").split() == [*"abc", *"abc"]


def test_one_test_can_be_named_and_an_expired_waiver_fails(folder):
    table_bot.get_wrong(table_bot.project(folder, WAIVER.format(until="2020-01-01")), "b")
    outcomes, said = run(folder, "--goldsuite", "goldsuite.toml::bot::b", code=1)
    assert outcomes == [("bot::b", "FAILED")]
    assert "expired" in said


def test_a_limit_on_a_regression_suite_is_a_test_too(folder):
    table_bot.project(folder, 'inventory = "rules.txt"\ngate.min_coverage = 1')
    folder.write("rules.txt", "a\nz")
    assert run(folder, "--goldsuite", code=1)[0][-2:] == [
        ("bot::c", "PASSED"),
        ("bot::gate", "FAILED"),
    ]


def test_a_system_that_will_not_start_passes_no_test(folder):
    table_bot.project(folder).write("bot.py", "import nothing_of_the_kind")
    outcomes, said = run(folder, "--goldsuite", code=1)
    assert {outcome for _, outcome in outcomes} == {"ERROR"}
    assert "nothing_of_the_kind" in said


def test_the_flag_without_a_project_is_an_error(folder):
    assert "goldsuite.toml" in run(folder, "--goldsuite", code=pytest.ExitCode.USAGE_ERROR)[1]


def test_it_works_with_several_workers(folder):
    table_bot.get_wrong(table_bot.project(folder), "c")
    assert "1 failed, 2 passed" in run(folder, "--goldsuite", "-n", "2", code=1)[1]
