"""Running the real `goldsuite` in a folder, as a user does."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from threading import current_thread, main_thread

from tests.support import forking

GOLDSUITE = [sys.executable, "-m", "goldsuite"]
# The superuser may write anywhere, unless the command gives that right up.
ORDINARY_RIGHTS = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
REPOSITORY = Path(__file__).parents[2]
DATA = REPOSITORY / "tests" / "data"


def environment(**extra):
    """`python` in a system's command is the tests' own interpreter."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    plain = {k: v for k, v in os.environ.items() if k not in ("FORCE_COLOR", "NO_COLOR")}
    return {**plain, "PATH": path, "GOLDSUITE_DEBUG": "1", **extra}


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def suite(self):
        """The only suite of a JSON report."""
        (suite,) = self.json["suites"]
        return suite


class Folder:
    """A temporary folder to write files in and to run commands in."""

    def __init__(self, root):
        self.root = Path(root)

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def run(self, *arguments, code=0, env=None, timeout=300, under=(), **options):
        """Run goldsuite, and assert its exit code and that there is no traceback."""
        arguments = list(map(str, arguments))
        variables = environment(**(env or {}))
        starts_otherwise = any(name.startswith(("PYTHON", "L")) for name in env or ())
        starts_otherwise |= not shutil.which("git", path=variables["PATH"])
        if under or options or starts_otherwise or current_thread() is not main_thread():
            done = subprocess.run(
                [*under, *GOLDSUITE, *arguments],
                cwd=self.root,
                env=variables,
                capture_output=True,
                encoding="utf-8",
                timeout=timeout,
                **options,
            )
        else:
            done = forking.run(arguments, self.root, variables, timeout)
        assert done.returncode == code, done.stdout + done.stderr
        assert "internal error" not in done.stderr, done.stderr
        return Ran(done.returncode, done.stdout, done.stderr)

    def git(self, *arguments):
        identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.invalid"]
        return subprocess.run(
            ["git", *identity, "-c", "commit.gpgsign=false", *arguments],
            cwd=self.root,
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout.strip()

    def snapshot(self, name="."):
        """Every file's bytes, to show that nothing changed."""
        top = self.root / name
        return {p.relative_to(top): p.read_bytes() for p in top.rglob("*") if p.is_file()}
