"""What goldsuite says when git refuses."""

import subprocess

import pytest

from goldsuite import git


def test_dubious_ownership_has_its_cure_named(tmp_path, monkeypatch, caplog):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    command = f"git config --global --add safe.directory {tmp_path}"
    with pytest.raises(git.GitError) as raised:
        git.Repository.around(tmp_path)
    assert command in raised.value.cause and "\n" not in raised.value.cause
    assert git.tree_state(tmp_path) == git.TreeState()
    assert command in caplog.text
