"""Tags, branches and commits where a version is expected."""

import signal
import subprocess
import sys

import pytest

from tests.support.command import GOLDSUITE, Folder, environment
from tests.support.processes import eventually
from tests.support.repositories import LOGGING_PARSER, commit, state
from tests.support.trees import TEXTS, chain, toy_project, treebank


def edit(folder, name, old, new):
    assert old in folder.read(name)
    folder.write(name, folder.read(name).replace(old, new))


def penalties(folder, old, new):
    suite = folder.run("diff", old, new, "--format", "json").suite
    return suite["old"]["penalty"], suite["new"]["penalty"]


def test_the_gate_compares_uncommitted_work_with_a_branch_and_leaves_it_be(repository, temporary):
    repository.write("faults.txt", "wrong mice")
    repository.write("staged.txt", "staged")
    repository.git("add", "staged.txt")
    before = state(repository)
    suite = repository.run("gate", "--baseline", "main", "--format", "json", code=1).suite
    assert (suite["old"]["version"], suite["delta"], suite["warnings"]) == ("main", 1, [])
    assert state(repository) == before
    assert not list(temporary.iterdir())


def test_revisions_run_on_todays_golden_and_a_recorded_version_comes_first(repository):
    commit(repository, "Break", {"faults.txt": "wrong mice\nwrong owls"})
    repository.git("tag", "-a", "-m", "Annotated", "v2")
    repository.write("golden/main.conllu", treebank(*TEXTS, "Cats chase owls"))
    assert penalties(repository, "HEAD~1", "v2") == (0, 2)
    repository.write("faults.txt", "wrong salt")
    repository.run("run", "--as", "v2")
    assert penalties(repository, "start", "v2") == (0, 1)


def test_a_run_is_kept_until_the_inputs_or_the_settings_change(repository, asked):
    def runs():
        repository.run("diff", "start", "main")
        return len(asked())

    assert (runs(), runs()) == (4, 0)
    edit(repository, "golden/main.conllu", "2\tdep", "2\tobj")
    assert runs() == 0
    edit(repository, "golden/main.conllu", "Owls", "Hawks")
    assert runs() == 4
    edit(repository, "goldsuite.toml", "[suites", "timeout = 99\n[suites")
    assert runs() == 4


def test_other_golden_tokens_are_other_inputs(repository, asked):
    repository.run("diff", "start", "main")
    asked()
    resplit = chain("Owls huntmice", 1).replace("text = Owls huntmice", "text = Owls hunt mice")
    edit(repository, "golden/main.conllu", chain(TEXTS[0], 1), resplit)
    repository.run("diff", "start", "main")
    assert len(asked()) == 4


def test_a_damaged_cache_is_run_again(repository):
    repository.run("diff", "start", "main")
    (cached,) = (repository / ".goldsuite").glob("revisions/*/main.conllu")
    cached.write_text(cached.read_text()[:50])
    assert penalties(repository, "start", "main") == (0, 0)


def test_a_run_with_a_failure_is_not_kept(repository, tmp_path_factory):
    busy = tmp_path_factory.mktemp("machine") / "busy"
    parser = LOGGING_PARSER.replace('Path("faults.txt")', f"Path({str(busy)!r})")
    commit(repository, "Depend on the machine", {"parser.py": parser})
    busy.write_text("drop mice")
    assert penalties(repository, "start", "main") == (0, 6)
    busy.unlink()
    assert penalties(repository, "start", "main") == (0, 0)


def test_a_revision_runs_under_its_own_settings(repository):
    worse = LOGGING_PARSER.replace('"dep"', '"other"')
    commit(repository, "Add a second parser", {"second.py": worse})
    edit(repository, "goldsuite.toml", "parser.py", "second.py")
    verdict = repository.run("gate", "--baseline", "HEAD", "--format", "json", code=1)
    assert verdict.suite["old"]["penalty"] == 0


def test_todays_build_serves_a_revision_that_has_none(repository):
    edit(repository, "goldsuite.toml", "parser.py", "built.py")
    commit(repository, "Run what is built")
    assert "`build`" in repository.run("diff", "start", "main", code=3).err
    build = 'build = ["cp", "parser.py", "built.py"]\n'
    edit(repository, "goldsuite.toml", "[suites", build + "[suites")
    assert penalties(repository, "start", "main") == (0, 0)
    assert not (repository / "built.py").exists()


def test_a_project_in_a_subfolder_may_be_younger_than_its_system(folder):
    folder.git("init", "--quiet", "--initial-branch=main")
    commit(folder, "Parse", {"parser.py": LOGGING_PARSER.replace('"dep"', '"other"')})
    project = toy_project(Folder(folder / "tests" / "my suites"))
    edit(project, "goldsuite.toml", "parser.py", "../../parser.py")
    commit(folder, "Test and mend", {"parser.py": LOGGING_PARSER})
    ran = project.run("diff", "HEAD~1", "HEAD", "--format", "json")
    assert (ran.suite["old"]["penalty"], ran.suite["new"]["penalty"]) == (9, 0)
    assert ran.err.count("today's settings apply") == 1


def test_a_server_that_a_revision_cannot_start_is_refused(folder):
    folder.write("golden.jsonl", '{"text": "hello", "intent": "greet"}\n')
    settings = """
        [systems.bot]
        url = "http://127.0.0.1:${PORT_THAT_IS_NEVER_SET}/parse"
        [suites.main]
        task = "nlu"
        system = "bot"
        golden = "golden.jsonl"
    """
    folder.git("init", "--quiet")
    commit(folder, "Start", {"goldsuite.toml": settings})
    assert "`start`" in folder.run("gate", "--baseline", "HEAD", code=2).err


def test_a_module_that_only_todays_tree_has_is_refused(repository):
    edit(repository, "goldsuite.toml", 'command = ["python", "parser.py"]', 'python = "fresh:f"')
    commit(repository, "Forget the module")
    repository.write("fresh.py", f"def f(texts): return [{chain(TEXTS[0])!r} for _ in texts]")
    env = {"PYTHONPATH": str(repository.root)}
    assert "fresh" in repository.run("diff", "HEAD", "HEAD", env=env, code=2).err


def test_no_hook_runs_and_a_hooks_own_index_is_left_alone(repository):
    commit(repository, "Break", {"faults.txt": "wrong mice"})
    for hook in ("post-checkout", "reference-transaction", "post-index-change"):
        script = f"#!/bin/sh\ntouch '{repository / 'hooked'}'\n"
        repository.write(f".git/hooks/{hook}", script).chmod(0o755)
    index = repository / ".git" / "index"
    before = index.read_bytes()
    hook = {"GIT_INDEX_FILE": str(index), "GIT_DIR": str(index.parent)}
    repository.run("gate", "--baseline", "start", env=hook, code=1)
    assert index.read_bytes() == before
    assert not (repository / "hooked").exists()


@pytest.mark.parametrize("name", ["--output=written", "--all", "start..main", "HEAD:parser.py"])
def test_what_is_no_commit_is_no_version(repository, name):
    before = repository.snapshot()
    assert f"there is no version {name!r}" in repository.run("diff", "--", name, "main", code=2).err
    assert repository.snapshot() == before


def test_a_mistyped_name_gets_the_nearest_version_and_the_nearest_branch(repository):
    repository.run("run", "--as", "release1")
    assert "Did you mean 'release1'?" in repository.run("diff", "release", "main", code=2).err
    assert "the nearest is 'main'" in repository.run("diff", "mian", "main", code=2).err


def test_latest_is_never_a_branch(repository):
    repository.git("branch", "latest")
    assert "no latest run" in repository.run("diff", "latest", "main", code=2).err


def test_a_shallow_clone_says_how_to_get_the_rest(repository, shallow):
    commit(repository, "Second")
    assert "git fetch --unshallow" in shallow().run("gate", "--baseline", "HEAD~1", code=2).err


def test_without_a_repository_or_git_only_revisions_are_lost(folder, temporary):
    toy_project(folder).run("run", "--as", "v1")
    ceiling = {"GIT_CEILING_DIRECTORIES": str(folder.root.parent)}
    assert "not in a git repository" in folder.run("diff", "v1", "HEAD", env=ceiling, code=2).err
    no_git = {"PATH": str(temporary)}
    edit(folder, "goldsuite.toml", '"python"', repr(sys.executable))
    assert "git is not installed" in folder.run("diff", "v1", "HEAD", env=no_git, code=2).err
    folder.run("gate", "--baseline", "v1", env=no_git)


@pytest.fixture
def stuck(repository, asked):
    """A goldsuite whose system is at work in a worktree, and will be for a long time."""
    hanging = LOGGING_PARSER.replace(
        "    if any(", "    __import__('time').sleep(300)\n    if any("
    )
    commit(repository, "Hang", {"parser.py": hanging})
    command = [*GOLDSUITE, "diff", "main", "start"]
    with subprocess.Popen(command, cwd=repository.root, env=environment()) as process:
        try:
            eventually(asked)
            yield process
        finally:
            process.kill()


def worktrees(repository):
    return len(repository.git("worktree", "list").splitlines()) - 1


def test_an_interrupt_removes_the_worktree(repository, stuck, temporary):
    assert worktrees(repository) == 1
    stuck.send_signal(signal.SIGTERM)
    assert stuck.wait(60) == 130
    assert (worktrees(repository), list(temporary.iterdir())) == (0, [])


def test_a_killed_runs_worktree_goes_next_time_and_no_other_does(repository, stuck, temporary):
    own = temporary / "unmounted"
    repository.git("worktree", "add", "--detach", str(own))
    own.rename(temporary / "elsewhere")
    repository.run("diff", "start", "start")
    assert worktrees(repository) == 2
    stuck.kill()
    stuck.wait()
    edit(repository, "golden/main.conllu", "Owls", "Hawks")
    repository.run("diff", "start", "start")
    assert worktrees(repository) == 1
    assert str(own) in repository.git("worktree", "list")
    assert not list(temporary.glob("goldsuite-worktree-*"))
