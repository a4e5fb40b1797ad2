"""A revision has all its files, or is refused: a crippled baseline would excuse a regression."""

import shutil
from hashlib import sha256

import pytest

from tests.support.command import Folder
from tests.support.repositories import commit, grammar_repository, penalty_at, refusal_at, state

WORDS = "owls mice voles"
FUNCTION = 'python = "judge:readings"'
EVERY_LIST = "[open(f).read() for f in glob.glob('lexicon/**/*.txt', recursive=True)]"
LOCAL = "-c", "protocol.file.allow=always"


def judge(texts=EVERY_LIST):
    """A system that makes do with whatever words it finds."""
    head = f"import glob, os, pathlib\nWORDS = ' '.join({texts}).split()\n"
    return {"judge.py": head + "def readings(texts): return [int(t in WORDS) for t in texts]\n"}


@pytest.fixture
def library(tmp_path_factory):
    def make(files):
        folder = Folder(tmp_path_factory.mktemp("library"))
        folder.git("init", "--quiet", "--initial-branch=main")
        commit(folder, "Start", files)
        return folder

    return make


def add(folder, library, path):
    folder.git(*LOCAL, "submodule", "--quiet", "add", library.root.as_uri(), path)
    folder.git(*LOCAL, "submodule", "--quiet", "update", "--init", "--recursive")
    commit(folder, f"Add {path}")


def clone(folder, tmp_path_factory, *flags):
    target = Folder(tmp_path_factory.mktemp("clone"))
    folder.git(*LOCAL, "clone", "--quiet", *flags, folder.root.as_uri(), str(target.root))
    return target


@pytest.fixture
def project(folder, library):
    """Its words are in a submodule, and in a submodule of that. Neither has a remote any more."""
    inner, outer = library({"b.txt": "voles"}), library({"a.txt": "owls mice"})
    add(outer, inner, "rare")
    add(grammar_repository(folder, FUNCTION, judge()), outer, "lexicon")
    shutil.rmtree(inner.root)
    shutil.rmtree(outer.root)
    return folder


def test_submodules_are_at_their_pinned_commits_and_the_users_are_left_alone(project):
    commit(Folder(project / "lexicon/rare"), "Forget", {"b.txt": ""})
    commit(Folder(project / "lexicon"), "Forget", {"a.txt": "owls"})
    commit(project, "Move the pin")
    project.write("lexicon/a.txt", "")

    def everything():
        return state(project), project.snapshot(".git/modules"), project.read(".git/config")

    before = everything()
    ran = project.run("gate", "--baseline", "HEAD~1", "--format", "json", code=1)
    assert (ran.suite["old"]["penalty"], ran.suite["broken"]) == (0, 3)
    assert everything() == before
    assert penalty_at(project, "HEAD") == 2


@pytest.mark.parametrize(
    "change", ["mv lexicon words", "rm --quiet lexicon", "submodule deinit --force lexicon"]
)
def test_a_submodule_may_have_been_moved_or_removed_since(project, change):
    project.git(*change.split())
    commit(project, "Change")
    assert penalty_at(project, "HEAD~1") == 0


def test_a_linked_worktree_finds_the_submodules_of_the_main_one(project, tmp_path_factory):
    linked = Folder(tmp_path_factory.mktemp("linked"))
    project.git("worktree", "add", "--quiet", "--detach", str(linked.root))
    assert penalty_at(linked, "HEAD") == 0


@pytest.fixture
def moved_on(folder, library):
    words = library({"a.txt": WORDS})
    add(grammar_repository(folder, FUNCTION, judge()), words, "lexicon")
    commit(words, "Forget", {"a.txt": "owls"})
    folder.git(*LOCAL, "submodule", "--quiet", "update", "--remote")
    commit(folder, "Move the pin")
    return folder


def test_a_shallow_submodule_serves_the_commits_that_it_has(moved_on, tmp_path_factory):
    shallow = clone(moved_on, tmp_path_factory, "--recurse-submodules", "--shallow-submodules")
    assert penalty_at(shallow, "HEAD") == 2
    assert "the submodule lexicon" in refusal_at(shallow, "HEAD~1")
    fetch = 'build = ["git", "-c", "protocol.file.allow=always", "submodule", "update", "--init"]'
    settings = shallow.read("goldsuite.toml")
    shallow.write("goldsuite.toml", settings.replace("[suites", f"{fetch}\n[suites"))
    assert penalty_at(shallow, "HEAD~1") == 0


def test_a_submodule_that_was_never_initialised_is_refused_if_used(moved_on, tmp_path_factory):
    assert "git submodule update" in refusal_at(clone(moved_on, tmp_path_factory), "HEAD")


def test_one_that_is_not_used_is_refused_only_if_it_has_changed(moved_on, tmp_path_factory):
    commit(moved_on, "Know the words", judge(f"[{WORDS!r}]"))
    bare = clone(moved_on, tmp_path_factory)
    assert penalty_at(bare, "HEAD") == 0
    bare.git(
        "update-index", "--cacheinfo", f"160000,{bare.git('rev-parse', 'HEAD~2:lexicon')},lexicon"
    )
    assert "the submodule lexicon" in refusal_at(bare, "HEAD")


@pytest.mark.parametrize("flags", [["--cone", "--sparse-index", "docs"], ["--no-cone", "/*.*"]])
def test_a_sparse_checkout_is_not_inherited(folder, flags):
    grammar_repository(folder, FUNCTION, {**judge(), "lexicon/a.txt": WORDS, "docs/a": ""})
    folder.git("sparse-checkout", "set", *flags)
    assert penalty_at(folder, "HEAD") == 0
    assert not (folder / "lexicon").exists()
    assert folder.git("config", "core.sparseCheckout") == "true"


def test_an_lfs_pointer_gives_way_to_its_file_or_is_refused(folder):
    digest = sha256(WORDS.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 15\n"
    grammar_repository(folder, FUNCTION, {**judge(), "lexicon/a.txt": pointer})
    assert "LFS pointer" in refusal_at(folder, "HEAD")
    folder.write("lexicon/a.txt", WORDS)
    assert penalty_at(folder, "HEAD") == 0
    folder.write("lexicon/a.txt", "owls")
    assert "LFS pointer" in refusal_at(folder, "HEAD")
    folder.write(f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}", WORDS)
    assert penalty_at(folder, "HEAD") == 0


def test_a_link_leads_out_of_the_repository_as_it_does_today_and_never_into_todays_tree(folder):
    folder.write("shared/a.txt", "owls mice")
    project = Folder(folder / "project")
    project.write("lexicon/.gitkeep", "")
    (project / "lexicon/a.txt").symlink_to("../../shared/a.txt")
    (project / "lexicon/b.txt").symlink_to(project / "words")
    grammar_repository(project, FUNCTION, {**judge(), "words": "voles"})
    project.write("words", "")
    assert penalty_at(project, "HEAD") == 0


IGNORING = {".gitignore": ".goldsuite\nbig.txt\n*.cache\nlexicon/*~\n", "lexicon/a.txt": "owls"}


@pytest.mark.parametrize(
    "texts",
    [
        EVERY_LIST,
        "[f.read_text() for f in pathlib.Path('lexicon').rglob('*.txt')]",
        "[open('lexicon/' + f).read() for f in os.listdir('lexicon')]",
        "[open(f).read() for f in ['lexicon/big.txt'] if os.path.exists(f)]",
        "[f.read_text() for f in [pathlib.Path('lexicon/big.txt')] if f.is_file()]",
        "[open('lexicon/big.txt').read()]",
    ],
)
def test_an_ignored_file_that_the_revision_looks_for_is_refused(folder, texts):
    grammar_repository(folder, FUNCTION, judge(texts) | IGNORING)
    folder.write("lexicon/big.txt", WORDS)
    assert "looks for lexicon/big.txt" in refusal_at(folder, "HEAD")
    folder.run("run", "--as", "refused", "--at", "HEAD", "--resume", code=2)


def test_an_ignored_file_that_the_settings_name_is_refused_until_a_build_brings_it(folder):
    script = "while read w; do cat lexicon/*.txt | grep -c $w; done; true"
    grammar_repository(folder, f'command = ["sh", "-c", "{script}"]', IGNORING)
    big = folder.write("lexicon/big.txt", "mice voles\n")
    assert "looks for lexicon/big.txt" in refusal_at(folder, "HEAD")
    build = f'build = ["cp", "{big}", "lexicon"]\n[suites'
    folder.write("goldsuite.toml", folder.read("goldsuite.toml").replace("[suites", build))
    assert penalty_at(folder, "HEAD") == 0


def test_a_cache_a_backup_an_unused_file_and_a_new_one_are_no_lack(folder):
    caching = "os.path.exists('words.cache') or open('words.cache', 'w')\n"
    listing = judge("[open('lexicon/' + f).read() for f in os.listdir('lexicon')]")["judge.py"]
    files = {**IGNORING, "judge.py": listing + caching, "lexicon/a.txt": WORDS}
    grammar_repository(folder, FUNCTION, files)
    for name in ("words.cache", "lexicon/a.txt~", "other/big.txt", "big.txt", "lexicon/new.txt"):
        folder.write(name, "")
    assert penalty_at(folder, "HEAD") == 0
