import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support.command import Folder  # noqa: E402

# A background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

NO_PUBLIC_DATA = "needs the public data sets; GOLDSUITE_TEST_DATA names their folder"
COSTLY_FIXTURES = {"folder", "shared", "browser"}
ALWAYS_QUICK = "tests/gating/test_gate.py"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """Public data sets, which may not be committed: a folder with `data/` and `expected/`."""
    if not (path := os.environ.get("GOLDSUITE_TEST_DATA")):
        pytest.skip(NO_PUBLIC_DATA)
    return Path(path).resolve()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The quick tier: what needs no project, public data or browser, and the gate's own tests."""
    for item in items:
        is_cheap = COSTLY_FIXTURES.isdisjoint(getattr(item, "fixturenames", ()))
        is_slow = item.get_closest_marker("slow")
        if (is_cheap or item.nodeid.startswith(ALWAYS_QUICK)) and not is_slow:
            item.add_marker(pytest.mark.quick)


def lacks_public_data(report):
    return report.skipped and NO_PUBLIC_DATA in str(report.longrepr)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refusing_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refusing_skips((yield))


def refusing_skips(report):
    """In a run that must have every tool, only the want of public data excuses a test."""
    is_required = os.environ.get("GOLDSUITE_REQUIRE_TOOLS")
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_required and is_skip and not lacks_public_data(report):
        report.outcome = "failed"
        report.longrepr = f"No test may be left out of this run. {report.longrepr[-1]}"
    return report


def pytest_terminal_summary(terminalreporter):
    """Name each test that a green run says nothing about."""
    left_out = list(filter(lacks_public_data, terminalreporter.getreports("skipped")))
    if left_out:
        title = f"NOT CHECKED: {len(left_out)} of the tests need the public data sets"
        terminalreporter.section(title, sep="!", yellow=True, bold=True)
        for name in sorted(report.nodeid for report in left_out):
            terminalreporter.line(name)
        terminalreporter.line("To run them, set GOLDSUITE_TEST_DATA to the data sets' folder.")
