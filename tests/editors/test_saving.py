"""A golden is the old one or the new one, whatever happens while it is saved."""

import os
import signal
import sys
from itertools import count

import pytest

from goldsuite.editors import _patch
from goldsuite.model.errors import InputError
from goldsuite.workflows.accept import accept
from goldsuite.workflows.golden import commit
from tests.support.command import ORDINARY_RIGHTS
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
def test_a_kill_at_any_step_leaves_the_old_golden_or_the_new(folder, kind):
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
        seen.append(visible(folder))
        assert seen[-1] in (old, new)
        if not killed:
            break
    assert seen[0] == old
    assert seen[-2] == seen[-1] == new


def test_a_folder_stays_the_same_folder_and_nothing_is_left_beside_it(folder):
    bench = Bench(folder, *GOLDENS["seq"], "snapshot")
    inode = (folder / "data/g").stat().st_ino
    bench.accept()
    assert (folder / "data/g").stat().st_ino == inode
    assert folder.snapshot("data") == visible(folder)


def test_parallel_files_are_refused_where_folders_cannot_be_swapped(folder, monkeypatch):
    monkeypatch.setattr(_patch, "_exchange", lambda *_: False)
    bench = Bench(folder, *GOLDENS["seq"], "snapshot")
    before = folder.snapshot("data")
    with pytest.raises(InputError, match="goldsuite convert"):
        bench.accept()
    assert folder.snapshot("data") == before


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
