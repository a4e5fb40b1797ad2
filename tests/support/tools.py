"""Tests that need a server, a browser or a model."""

import pytest


def lacking(what):
    """Skip for want of a tool. Under GOLDSUITE_REQUIRE_TOOLS, `conftest.py` makes it a failure."""
    pytest.skip(f"needs {what}")
