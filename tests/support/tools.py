"""Tests that need a server, a browser or a model."""

import os

import pytest


def lacking(what):
    """Skip for want of a tool, unless this is a run that must have them all."""
    if os.environ.get("GOLDSUITE_REQUIRE_TOOLS"):
        pytest.fail(f"required here, but missing: {what}")
    pytest.skip(f"needs {what}")
