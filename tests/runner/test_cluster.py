import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from goldsuite.systems.process.children import Child
from tests.runner.test_repeats import FUNCTION, bot_project, intents
from tests.support.command import GOLDSUITE, environment
from tests.support.faulty import faulty_project, logged, recorded, texts
from tests.support.processes import eventually, is_running
from tests.support.tools import lacking

# Dask's own commands also open an HTTP port, on every interface unless told.
NODE = """
import asyncio, pathlib, sys
from distributed import Scheduler, Worker

async def main(address=None):
    local = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    node = await (Worker(address, nthreads=1, **local) if address else Scheduler(port=0, **local))
    print(node.address)
    await node.finished()

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler's address, and its two workers."""
    if not find_spec("distributed"):
        lacking("Dask")
    with ExitStack() as stack:

        def node(*arguments):
            command, where = [sys.executable, "-c", NODE, *arguments], tmp_path_factory.mktemp("n")
            env = {"DASK_TEMPORARY_DIRECTORY": str(where)}
            return stack.enter_context(
                Child(command, where, env=env, stdout=subprocess.PIPE, grace=0)
            )

        address = node().stdout.readline().decode().strip()
        workers = [node(address), node(address)]
        assert all(worker.stdout.readline() for worker in workers)
        yield address, workers


def test_a_lost_worker_loses_no_case(folder, cluster):
    address, workers = cluster
    waits = dict.fromkeys(range(3, 41, 5), "WAIT")
    faulty_project(folder, "stream", texts(40, waits | {5: "MERGE", 12: "CRASH", 21: "DROP"}))
    folder.write("closed", "")
    command = [*GOLDSUITE, "run", "--as", "spread", "--cluster", address]
    with subprocess.Popen(command, cwd=folder.root, env=environment()) as run:
        try:
            eventually(lambda: sum("WAIT" in text for text in logged(folder, "seen")) == 2)
            workers[0].end()
            (folder / "closed").unlink()
            assert run.wait(200) == 0
        finally:
            run.kill()
    assert not any(is_running(int(pid)) for pid in logged(folder, "starts"))
    folder.run("run", "--as", "local")
    assert recorded(folder, "spread") == recorded(folder, "local")

    faulty_project(folder, "python", texts(40))
    (folder / "starts.log").unlink()
    assert folder.run("run", "--cluster", address, "--format", "json").json["penalty"] == 0
    (pid,) = logged(folder, "starts")
    assert not is_running(int(pid))

    faulty_project(folder, 'python = "absent:parse"', texts(4))
    assert "No module named 'absent'" in folder.run("run", "--cluster", address, code=3).err


def test_a_wrong_address_is_blamed_on_the_flag(folder):
    if not find_spec("distributed"):
        lacking("Dask")
    faulty_project(folder, "stream", texts(1))
    said = folder.run("run", "--cluster", "nonsense://127.0.0.1:1", code=2).err
    assert "--cluster: " in said
    assert "goldsuite.toml" not in said


def test_workers_are_told_the_number_of_the_run(folder, cluster):
    bot_project(folder, FUNCTION).run("run", "--as", "v1", "--repeat", "2", "--cluster", cluster[0])
    assert intents(folder) == ["0", "1"]
