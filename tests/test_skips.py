"""No test is left out of CI unnoticed."""

import subprocess
import sys

import pytest

from tests.support.command import REPOSITORY, environment

ON_PUBLIC_DATA = "def test_on_a_treebank(shared): (shared / 'treebank').read_text()"
SKIPS = "import pytest\ndef test_on_a_treebank(shared): pytest.skip('no treebank')"
SKIPS_WHOLE = "import pytest\npytest.importorskip('an_absent_library')"


@pytest.mark.parametrize(
    ("test", "has_data", "passes", "says"),
    [
        (ON_PUBLIC_DATA, False, True, "NOT CHECKED: 1 of the tests"),
        (ON_PUBLIC_DATA, True, False, "FileNotFoundError"),
        (SKIPS, True, False, "No test may be left out of this run. Skipped: no treebank"),
        (SKIPS_WHOLE, False, False, "No test may be left out"),
    ],
    ids=["no data", "a file is missing", "a test skips", "a module skips"],
)
def test_a_skip_under_ci_is_a_failure_or_is_named(folder, test, has_data, passes, says):
    folder.write("test_one.py", test)
    variables = environment(
        GOLDSUITE_REQUIRE_TOOLS="1",
        GOLDSUITE_TEST_DATA=str(folder.root) if has_data else "",
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
        PYTHONPATH=str(REPOSITORY),
    )
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest"]
    done = subprocess.run(command, cwd=folder.root, env=variables, capture_output=True, text=True)
    assert (done.returncode == 0) == passes, done.stdout + done.stderr
    assert says in done.stdout
