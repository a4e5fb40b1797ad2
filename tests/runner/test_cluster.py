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
            env = {"DASK_TEMPORARY_DIRECTORY": str(where), "MODEL": "workers", "OTHER": "workers"}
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
    faulty_project(
        folder, "stream", texts(40, waits | {5: "MERGE", 12: "CRASH", 21: "DROP"}), "env = []"
    )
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

    faulty_project(folder, "python", texts(40), "env = []")
    (folder / "starts.log").unlink()
    assert folder.run("run", "--cluster", address, "--format", "json").json["penalty"] == 0
    (pid,) = logged(folder, "starts")
    assert not is_running(int(pid))

    faulty_project(folder, 'python = "absent:parse"', texts(4), "env = []")
    assert "No module named 'absent'" in folder.run("run", "--cluster", address, code=3).err


def test_a_wrong_address_is_blamed_on_the_flag(folder):
    if not find_spec("distributed"):
        lacking("Dask")
    faulty_project(folder, "stream", texts(1))
    said = folder.run("run", "--cluster", "nonsense://127.0.0.1:1", code=2).err
    assert "--cluster: " in said
    assert "goldsuite.toml" not in said


def test_workers_are_told_the_number_of_the_run(folder, cluster):
    settings = bot_project(folder, FUNCTION).read("goldsuite.toml")
    folder.write("goldsuite.toml", settings.replace("[suites", "env = []\n[suites", 1))
    folder.run("run", "--as", "v1", "--repeat", "2", "--cluster", cluster[0])
    assert intents(folder) == ["0", "1"]


def telling_project(folder, system):
    folder.write("corpus.txt", "one\ntwo\n")
    suite = 'task = "text"\nmode = "snapshot"\ncorpus = "corpus.txt"\ngolden = "golden.snap"'
    folder.write("goldsuite.toml", f'[systems.it]\n{system}\n[suites.main]\nsystem = "it"\n{suite}')
    return folder


def everything_recorded(folder):
    return b"".join(folder.snapshot("reports").values()).decode()


TELL = """
import os
def tell(texts):
    if "two" in texts and "API_TOKEN" in os.environ:
        raise ValueError(os.environ["API_TOKEN"])
    return [f"{os.environ.get('MODEL')} and {os.environ['OTHER']}" for text in texts]
"""


def test_only_the_named_variables_are_sent_and_one_that_is_unset_stays_so(folder, cluster):
    folder.write("tell.py", TELL)
    telling_project(folder, 'python = "tell:tell"\nenv = ["MODEL", "API_TOKEN"]')
    ours = {"MODEL": "ours", "OTHER": "ours", "API_TOKEN": "kq93-x7Tz-0b1d"}
    ran = folder.run("run", "--as", "v1", "--cluster", cluster[0], env=ours)
    assert "ours and workers" in everything_recorded(folder)
    assert "ValueError" in everything_recorded(folder)
    assert ours["API_TOKEN"] not in everything_recorded(folder) + ran.out + ran.err
    assert "ours" not in folder.read("reports/v1/manifest.json")
    folder.run("run", "--as", "v2", "--cluster", cluster[0])
    assert "None and workers" in everything_recorded(folder)


@pytest.mark.parametrize(
    ("system", "complaint"),
    [
        ('command = ["cat"]', "env = []"),
        ('command = ["sh", "-c", "tool ${MODEL}"]\nenv = []', 'Add "MODEL" to `env`'),
        ('command = ["sh", "-c", "tool $HOME"]\nenv = ["MODEL"]', 'Add "HOME" to `env`'),
        ('command = ["cat"]\nenv = ["MODEL=hidden"]', "names with no values"),
    ],
)
def test_a_system_on_a_cluster_must_name_its_variables(folder, cluster, system, complaint):
    said = telling_project(folder, system).run("run", "--cluster", cluster[0], code=2).err
    assert complaint in said
    assert "hidden" not in said
