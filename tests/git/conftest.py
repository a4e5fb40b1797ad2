import pytest

from tests.support.command import Folder
from tests.support.repositories import toy_repository


@pytest.fixture(autouse=True)
def asked(tmp_path_factory, monkeypatch):
    """A function that gives the inputs that the toy parser has read since it was last called."""
    log = tmp_path_factory.mktemp("log") / "asked"
    monkeypatch.setenv("ASKED", str(log))

    seen = []

    def since():
        lines = log.read_text().splitlines()[len(seen) :] if log.exists() else []
        seen.extend(lines)
        return lines

    return since


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    """Where worktrees are made."""
    path = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(path))
    return path


@pytest.fixture
def repository(folder):
    return toy_repository(folder)


@pytest.fixture
def shallow(repository, tmp_path_factory):
    """A function that clones the repository's last commit alone."""

    def clone():
        target = tmp_path_factory.mktemp("clone")
        repository.git("clone", "--quiet", "--depth=1", repository.root.as_uri(), str(target))
        return Folder(target)

    return clone
