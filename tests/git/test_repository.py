"""What goldsuite says when git refuses."""

import subprocess

import pytest

from goldsuite.git.repository import GitError, Repository, TreeState, tree_state


def test_dubious_ownership_has_its_cure_named(tmp_path, monkeypatch, caplog):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    command = f"git config --global --add safe.directory {tmp_path}"
    with pytest.raises(GitError) as raised:
        Repository.around(tmp_path)
    assert command in raised.value.cause and "\n" not in raised.value.cause
    assert tree_state(tmp_path) == TreeState()
    assert command in caplog.text
