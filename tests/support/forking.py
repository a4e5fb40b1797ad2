"""Starting `goldsuite` as a fork of a process that has already imported it.

Importing is most of what a short command costs. The fork is still a process of its own, with its
own folder, environment, pipes and exit code.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path

PRELOADED = (
    "workflows/*.py",
    "gating/*.py",
    "systems/*.py",
    "reports/*.py",
    "cli/reporting.py",
    "tasks/*/task.py",
    "tasks/*/formats/*.py",
)
LEFT_TO_LOAD = ("generate", "retrain", "train", "dialtest", "nltk_grammar")
"""They bring the optional libraries."""


@cache
def _server():
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)
    return ours, process


def run(arguments, cwd, env, timeout):
    """As `subprocess.run` with captured output. Only one thread may call it at a time."""
    server, _ = _server()
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    request = json.dumps([arguments, str(cwd), env, timeout])
    socket.send_fds(server, [request.encode() + b"\n"], [out_end, err_end])
    os.close(out_end)
    os.close(err_end)
    with ThreadPoolExecutor(2) as pool:
        printed = list(pool.map(_read, (out, err)))
    return subprocess.CompletedProcess(arguments, int(server.recv(16)), *printed)


def _read(descriptor):
    with os.fdopen(descriptor, encoding="utf-8") as pipe:
        return pipe.read()


def _serve(client):
    """Returns only in a fork, which is then ready to be the command."""
    while True:
        request, streams, _, _ = socket.recv_fds(client, 1 << 16, 2)
        if not request:
            sys.exit()
        while not request.endswith(b"\n"):
            request += client.recv(1 << 16)
        arguments, cwd, env, timeout = json.loads(request)
        if not (child := os.fork()):
            client.close()
            return _become(arguments, cwd, env, streams)
        for stream in streams:
            os.close(stream)
        signal.signal(signal.SIGALRM, lambda *_, late=child: os.kill(late, signal.SIGKILL))
        signal.alarm(int(timeout))
        _, status = os.waitpid(child, 0)
        signal.alarm(0)
        client.send(str(os.waitstatus_to_exitcode(status)).encode())


def _become(arguments, cwd, env, streams):
    for number, stream in enumerate(streams, 1):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
    sys.argv[1:] = arguments
    sys.path.insert(0, str(Path.cwd()))


if __name__ == "__main__":
    from goldsuite.cli.app import build, main

    package = Path(sys.modules["goldsuite"].__path__[0])
    for path in sorted(path for pattern in PRELOADED for path in package.glob(pattern)):
        if path.stem not in (*LEFT_TO_LOAD, "__init__"):
            import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
    for name in ("numpy.random", "git"):
        import_module(name)
    build()
    gc.freeze()
    _serve(socket.socket(fileno=int(sys.argv[1])))
    main()
