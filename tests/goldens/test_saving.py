"""A golden is the old one or the new one, whatever happens while it is saved."""

import errno
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from goldsuite.goldens.golden import commit
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.workflows.accept import accept
from goldsuite.workflows.promote import promote
from tests.support.command import ORDINARY_RIGHTS, Folder
from tests.support.goldens import Bench, lines
from tests.support.trees import chain

SEQ = {"seq.in": "play jazz\n", "seq.out": "O O\n", "label": "stop\n", "README": "ours\n"}
JAZZ = lines({"text": "play jazz", "intent": "play", "tags": ["O", "B-genre"]})
PARSED = chain("a b", relation="obj") + chain("c d", relation="obj")
GOLDENS = {
    "file": ("data/g.conllu", chain("a b") + chain("c d"), PARSED),
    "folder": ("data/g", {"1.conllu": chain("a b"), "more/2.conllu": chain("c d")}, PARSED),
    "seq": ("data/g", SEQ, JAZZ),
}


def visible(folder):
    found = folder.snapshot("data").items()
    return {path: data for path, data in found if not any(p[0] == "." for p in path.parts)}


def killed_at(moment, work):
    """Whether the work was still going at that step. A step is any call on the file system."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps = count()

    def step(event, _):
        if event.startswith(("open", "os.", "ctypes.")) and next(steps) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(step)
        work()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.parametrize("kind", GOLDENS)
def test_after_a_kill_at_any_step_the_next_command_finds_the_old_golden_or_the_new(folder, kind):
    bench = Bench(folder, *GOLDENS[kind], "snapshot")
    old = visible(folder)
    bench.accept()
    new, seen = visible(folder), []
    assert old != new
    for moment in count():
        for path, data in old.items():
            (folder / "data" / path).unlink()
            folder.write(f"data/{path}", data)
        (result,) = accept(bench.project, dry_run=True)
        killed = killed_at(moment, lambda: commit(bench.project, result.patch.files))  # noqa: B023
        config.load(folder.root)
        seen.append(visible(folder))
        assert seen[-1] in (old, new)
        if not killed:
            break
    assert seen[0] == old
    assert seen[-1] == new
    assert folder.snapshot("data") == new


def test_a_folder_stays_the_same_folder_and_nothing_is_left_beside_it(folder):
    bench = Bench(folder, *GOLDENS["seq"], "snapshot")
    inode = (folder / "data/g").stat().st_ino
    bench.accept()
    assert (folder / "data/g").stat().st_ino == inode
    assert folder.snapshot("data") == visible(folder)


def on_first_call(monkeypatch, owner, name, action):
    real = getattr(owner, name)

    def once(*arguments):
        monkeypatch.setattr(owner, name, real)
        action()
        return real(*arguments)

    monkeypatch.setattr(owner, name, once)


@pytest.mark.parametrize("name", ["1.conllu", "more/2.conllu"])
def test_a_hand_edit_made_during_the_write_stays_and_stops_it(folder, monkeypatch, name):
    bench = Bench(folder, *GOLDENS["folder"], "snapshot")
    edited = b"# mine\n" + (folder / "data/g" / name).read_bytes()
    expected = folder.snapshot("data/g") | {Path(name): edited}
    on_first_call(monkeypatch, shutil, "copymode", lambda: folder.write(f"data/g/{name}", edited))
    with pytest.raises(InputError, match="has changed since it was read"):
        bench.accept()
    assert folder.snapshot("data/g") == expected


def test_a_file_added_during_the_write_stays_and_does_not_stop_it(folder, monkeypatch):
    bench = Bench(folder, *GOLDENS["folder"], "snapshot")
    on_first_call(monkeypatch, shutil, "copymode", lambda: folder.write("data/g/README", "mine"))
    bench.accept()
    assert folder.read("data/g/README") == "mine"
    assert bench.penalties() == [0, 0]


def test_a_read_only_file_is_left_alone_even_by_the_superuser(folder):
    bench = Bench(folder, *GOLDENS["folder"], "snapshot")
    before = folder.snapshot("data")
    (folder / "data/g/more/2.conllu").chmod(0o444)
    with pytest.raises(InputError, match=r"2\.conllu: the file is read-only"):
        bench.accept()
    assert folder.snapshot("data") == before
    bench.accept(0)
    assert bench.penalties() == [0, 1]


def promotion(folder):
    """A project in which promoting changes a golden, and then a corpus."""
    folder.write("data/kept.conllu", chain("Old one"))
    folder.write("data/kept.txt", "Old one\n")
    kept = '[suites.kept]\ntask = "parse"\nmode = "regression"\n'
    kept += 'golden = "data/kept.conllu"\ncorpus = "data/kept.txt"\n'
    return Bench(folder, "g.conllu", chain("Owls hunt"), chain("Owls hunt"), settings=kept).project


def fail_at_the_corpus(monkeypatch, fault):
    real = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda old, new: fault() if new.name == "kept.txt" else real(old, new)
    )


def kill_a_promotion(project, monkeypatch):
    def work():
        fail_at_the_corpus(monkeypatch, lambda: os.kill(os.getpid(), signal.SIGKILL))
        promote(project, "main", "kept")

    assert killed_at(None, work)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_fault_between_two_writes_takes_the_first_back(folder, monkeypatch, error):
    def fault():
        raise error

    project = promotion(folder)
    before = folder.snapshot("data")
    fail_at_the_corpus(monkeypatch, fault)
    with pytest.raises((KeyboardInterrupt, InputError)):
        promote(project, "main", "kept")
    assert folder.snapshot("data") == before


def test_the_next_command_undoes_a_killed_promotion_and_says_so(folder, monkeypatch):
    project = promotion(folder)
    before = folder.snapshot("data")
    kill_a_promotion(project, monkeypatch)
    assert "Owls" in folder.read("data/kept.conllu")
    assert "warning: a command was cut short" in folder.run("history").err
    assert folder.snapshot("data") == before


def test_an_edit_made_after_a_kill_stays_and_a_second_try_mends_the_corpus(folder, monkeypatch):
    kill_a_promotion(promotion(folder), monkeypatch)
    edited = "# mine\n" + folder.read("data/kept.conllu")
    folder.write("data/kept.conllu", edited.encode())
    ran = folder.run("promote", "main", "kept")
    assert "kept.conllu was edited meanwhile" in ran.err
    assert "the corpus gains the texts" in ran.out
    assert folder.read("data/kept.conllu") == edited
    assert folder.read("data/kept.txt") == "Old one\nOwls hunt\n"


def test_a_copy_of_a_project_mends_itself_and_not_the_original(folder, monkeypatch):
    kill_a_promotion(promotion(Folder(folder / "one")), monkeypatch)
    config.load(shutil.copytree(folder / "one", folder / "two"))
    assert "Owls" in folder.read("one/data/kept.conllu")
    assert "Owls" not in folder.read("two/data/kept.conllu")


def test_a_golden_that_was_saved_meanwhile_is_left_alone(folder):
    bench = Bench(folder, *GOLDENS["file"], "snapshot")
    (result,) = accept(bench.project, dry_run=True)
    folder.write(bench.name, theirs := "# mine\n" + bench.text)
    with pytest.raises(InputError, match="has changed since it was read"):
        commit(bench.project, result.patch.files)
    assert bench.text == theirs


def test_a_link_and_the_files_rights_stay(folder):
    bench = Bench(folder, *GOLDENS["file"], "snapshot")
    real = (folder / bench.name).rename(folder / "real.conllu")
    real.chmod(0o640)
    (folder / bench.name).symlink_to(real)
    bench.accept()
    assert (folder / bench.name).is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == (PARSED, 0o640)


def test_a_read_only_folder_is_named_before_any_file_changes(folder):
    Bench(folder, *GOLDENS["folder"], "snapshot")
    before = folder.snapshot("data")
    (folder / "data/g/more").chmod(0o555)
    assert "read-only" in folder.run("accept", code=2, under=ORDINARY_RIGHTS).err
    assert folder.snapshot("data") == before
