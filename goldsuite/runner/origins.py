"""The commit whose system a name stands for, where that system is to be run again."""

from goldsuite.git.repository import Repository
from goldsuite.model.errors import InputError
from goldsuite.runner import worktrees
from goldsuite.runner.revisions import Revision
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store import manifest
from goldsuite.store.versions import Store


def revision_of(suite: OpenSuite, name: str) -> Revision:
    """A git revision, or else the commit of a recorded version."""
    repository = Repository.around(suite.project.root)
    commit = name
    if not repository.resolve(name) and Store(suite.project.root).has(name):
        commit = _of_version(repository, suite, name)
    return Revision(name, worktrees.commit_of(repository, commit))


def _of_version(repository: Repository, suite: OpenSuite, name: str) -> str:
    """The clean commit that it was recorded at, or else the one that added this recording."""
    version = Store(suite.project.root).version(name)
    entry = version.suites().get(suite.name)
    if entry is None:
        cause = f"the version {name} does not have the suite {suite.name}"
        raise InputError(cause, "Name a commit, a tag or a branch.")
    run = entry.run
    if run.commit and not run.dirty and repository.resolve(run.commit):
        return run.commit
    path = repository.relative(version.folder / manifest.FILE_NAME)
    head = repository.resolve("HEAD")
    for commit in reversed(repository.touching(path, head) if head else []):
        content = repository.content(commit.id, path) if repository.entry(commit.id, path) else b""
        if run.recorded.encode() in content:
            return commit.id
    raise InputError(
        f"the version {name} did not record {suite.name} from a clean commit, and no commit has it",
        "Commit it with the change that it records, or name a commit, a tag or a branch.",
    )
