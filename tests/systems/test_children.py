import subprocess
import sys

import pytest

from goldsuite.systems.process.children import Child, ending
from tests.support.processes import eventually, is_running

FAMILY = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sleep = ["sleep", "600"]
own_session = sys.platform == "linux"
started = [subprocess.Popen(sleep), subprocess.Popen(sleep, start_new_session=own_session)]
print(os.getpid(), *(process.pid for process in started))
time.sleep(600)
"""


def test_ending_a_child_ends_all_that_it_started(tmp_path):
    with Child([sys.executable, "-c", FAMILY], tmp_path, stdout=subprocess.PIPE, grace=0) as child:
        pids = [int(pid) for pid in child.stdout.readline().split()]
        assert len(pids) == 3 and all(map(is_running, pids))
        assert child.wait(0) is None
    eventually(lambda: not any(map(is_running, pids)))
    assert ending(child.wait()) == "was killed by SIGKILL"


def test_nothing_outlives_a_parent_that_is_killed(tmp_path):
    parent = (
        "import sys; from goldsuite.systems.process.children import Child\n"
        "Child([sys.executable, '-c', sys.argv[1]], '.', stdout=None, grace=0).wait()"
    )
    with subprocess.Popen([sys.executable, "-c", parent, FAMILY], stdout=subprocess.PIPE) as ours:
        pids = [int(pid) for pid in ours.stdout.readline().split()]
        ours.kill()
    assert len(pids) == 3
    eventually(lambda: not any(map(is_running, pids)))


def test_what_a_child_leaves_in_the_background_runs_until_the_end(tmp_path):
    with Child(["sh", "-c", "sleep 600 & echo $!; exit 4"], tmp_path, stdout=subprocess.PIPE) as sh:
        pid = int(sh.stdout.readline())
        assert ending(sh.wait()) == "exited with status 4"
        assert is_running(pid)
    eventually(lambda: not is_running(pid))


def test_a_missing_program_raises(tmp_path):
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        Child(["no-such-program"], tmp_path)
