import json
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.command import GOLDSUITE, environment
from tests.support.faulty import faulty_project, logged, recorded, texts
from tests.support.processes import eventually, is_running
from tests.support.trees import treebank

CASES = texts(20, {2: "DROP", 4: "MERGE", 8: "WAIT", 10: "MERGE", 12: "CRASH", 18: "WAIT"})


@contextmanager
def stuck(folder, *arguments, at=1):
    """A run whose system waits at that many cases, and that has journalled case 6."""
    folder.write("closed", "")
    with subprocess.Popen(
        [*GOLDSUITE, "run", *arguments],
        cwd=folder.root,
        env=environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as run:
        try:
            eventually(lambda: sum("WAIT" in text for text in logged(folder, "seen")) >= at)
            eventually(lambda: any(b'"id":"6"' in t for t in journals(folder).values()))
            yield run
        finally:
            run.kill()
    eventually(lambda: not any(is_running(int(pid)) for pid in logged(folder, "starts")))
    for name in ("closed", "seen.log"):
        (folder / name).unlink()


def journals(folder):
    return {p: p.read_bytes() for p in (folder / ".goldsuite/journals").glob("*/*.jsonl")}


@pytest.mark.parametrize(
    ("kind", "jobs", "stop"),
    [
        ("stream", 1, signal.SIGKILL),
        pytest.param("stream", 2, signal.SIGINT, marks=pytest.mark.slow),
        pytest.param("python", 1, signal.SIGKILL, marks=pytest.mark.slow),
        ("python", 2, signal.SIGINT),
    ],
)
def test_a_killed_and_resumed_run_gives_the_bytes_of_a_clean_one(folder, kind, jobs, stop):
    faulty_project(folder, kind, CASES, "batch = 1" if kind == "python" else "")
    with stuck(folder, "--as", "resumed", "--jobs", str(jobs), at=jobs) as run:
        run.send_signal(stop)
        assert run.wait() == (130 if stop == signal.SIGINT else -stop)
        assert (b"--as resumed --resume" in run.stderr.read()) == (stop == signal.SIGINT)
    assert not (folder / "reports").exists()
    for path, content in journals(folder).items():
        path.write_bytes(content + b'[0,[{"id":"8","te')
    folder.run("run", "--as", "resumed", "--resume")
    assert not {CASES[0], CASES[5]} & set(logged(folder, "seen"))
    assert not journals(folder)
    folder.run("run", "--as", "clean")
    assert recorded(folder, "resumed") == recorded(folder, "clean")


def test_resume_refuses_another_corpus_other_settings_and_another_name(folder):
    with stuck(faulty_project(folder, "stream", CASES), "--as", "v1"):
        pass
    resume = ("run", "--as", "v1", "--resume")
    faulty_project(folder, "stream", [*CASES, "One more"])
    assert "the corpus has changed" in folder.run(*resume, code=2).err
    faulty_project(folder, "stream", CASES, "timeout = 50")
    assert "the system's settings have changed" in folder.run(*resume, code=2).err
    faulty_project(folder, "stream", CASES)
    assert "run --as v1 --resume" in folder.run("run", "--resume", code=2).err
    folder.write("golden.conllu", treebank(*CASES).replace("\tdep\t", "\tobj\t"))
    folder.run(*resume)
    assert CASES[0] not in logged(folder, "seen")


def test_two_runs_at_once_do_not_meet(folder):
    with stuck(faulty_project(folder, "stream", CASES), "--as", "v1") as first:
        assert "another goldsuite" in folder.run("run", "--as", "v1", code=2).err
        folder.write("answers.conllu", treebank(*CASES))
        folder.run("run", "--as", "v2", "--from", "answers.conllu")
        (folder / "closed").unlink()
        assert first.wait() == 0
        folder.write("closed", "")
    assert folder.run("diff", "v1", "v2", "--format", "json").json["delta"] < 0


ENGINE = """
import os
def search(text, *, fields, filters, limit):
    open("seen.log", "a").write(text + "\\n")
    if text == "second" and os.path.exists("down"):
        raise ConnectionError("the index is down")
    return [{"id": "1", "title": "A first or second title"}]
"""


@pytest.fixture
def flaky(folder):
    """Two search suites. One cannot run a case while the file `down` is there."""
    folder.write("engine.py", ENGINE)
    folder.write("steady.txt", "other\n")
    folder.write("shaky.txt", "first\nsecond\n")
    suites = (
        f'[suites.{name}]\ntask = "search"\nsystem = "it"\ncorpus = "{name}.txt"\n'
        'relations = ["mp-title"]\n'
        for name in ("steady", "shaky")
    )
    folder.write("goldsuite.toml", '[systems.it]\npython = "engine:search"\n' + "".join(suites))
    return folder


def not_run(folder, version):
    return json.loads(folder.read(f"reports/{version}/manifest.json"))["suites"]["shaky"]["not_run"]


@pytest.mark.parametrize("journal", ["kept", "lost"])
def test_an_incomplete_run_is_recorded_and_finished_without_force(flaky, journal):
    flaky.write("down", "")
    flaky.run("run", "--as", "v1", code=3)
    assert not_run(flaky, "v1") == 1
    assert "Finish it with --resume" in flaky.run("run", "shaky", "--as", "v1", code=2).err
    for path in [
        flaky / "down",
        flaky / "seen.log",
        *(journals(flaky) if journal == "lost" else ()),
    ]:
        path.unlink()
    flaky.run("run", "--as", "v1", "--resume")
    assert not_run(flaky, "v1") == 0
    assert set(logged(flaky, "seen")) == {"second"}
    assert "already recorded" in flaky.run("run", "--as", "v1", "--resume", code=2).err


def test_an_incomplete_run_never_replaces_a_complete_version(flaky):
    flaky.run("run", "--as", "v1")
    before = flaky.snapshot("reports")
    flaky.write("down", "")
    assert "stays as it was" in flaky.run("run", "--as", "v1", "--force", code=3).err
    assert flaky.snapshot("reports") == before
