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


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """Public data sets, which may not be committed: a folder with `data/` and `expected/`."""
    if not (path := os.environ.get("GOLDSUITE_TEST_DATA")):
        pytest.skip("needs the public data sets; GOLDSUITE_TEST_DATA names their folder")
    return Path(path).resolve()
