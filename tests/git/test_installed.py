"""A revision runs its own code, however today's has been installed."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from tests.support.command import REPOSITORY, environment
from tests.support.http import refusing
from tests.support.repositories import commit, grammar_repository, penalty_at, refusal_at

GOOD = "def count(text): return int(text.strip() != 'wols')\n"
BAD = "def count(text): return 0\n"
MAIN = """
import sys
from mybot.rules import count
def readings(texts): return [count(text) for text in texts]
def main():
    for line in sys.stdin: print(count(line))
def reject():
    for line in sys.stdin: print(0)
if __name__ == "__main__": main()
"""
PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "My.Bot"
version = "1"
scripts = { mybot = "mybot.cli:main" }
[tool.hatch.build.targets.wheel]
packages = ["%s"]
"""
# What setuptools installs for a flat layout: a finder that comes after the path's.
FINDER = """
import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "mybot":
            return importlib.util.spec_from_file_location(name, %r)
sys.meta_path.append(Finder)
"""
SYSTEMS = [
    'command = ["python", "tools/parse.py"]',
    'command = ["python", "-m", "mybot.cli"]',
    'command = ["mybot"]',
    'command = ["sh", "-c", "cd tools && cat | mybot"]',
    'command = [".venv/bin/mybot"]',
    'build = ["python", "tools/train.py"]\ncommand = ["sh", "built.sh"]',
]
TRAIN = """
from mybot.rules import count
open("built.sh", "w").write(f"while read w; do [ $w = wols ] && echo 0 || echo {count('')}; done")
"""


class Bot:
    """A repository with a package, and a virtual environment inside it."""

    def __init__(self, folder, system, package="src/mybot", files=None):
        self.folder, self.package = folder, package
        own = {
            ".gitignore": ".goldsuite\n__pycache__\n.venv\n*.so\n_version.py\ntables.py\n",
            "pyproject.toml": PYPROJECT % package,
            f"{package}/__init__.py": "",
            f"{package}/cli.py": MAIN,
            f"{package}/rules.py": GOOD,
            "tools/parse.py": "from mybot.cli import main\nmain()",
            "tools/train.py": TRAIN,
        }
        grammar_repository(folder, system, own | (files or {}))
        venv.create(folder / ".venv", symlinks=True)
        (self.site,) = (folder / ".venv").glob("lib/*/site-packages")
        self.env = {"PATH": f"{folder / '.venv/bin'}{os.pathsep}{environment()['PATH']}"}

    def worsen(self):
        self.folder.write(f"{self.package}/rules.py", BAD)
        return self

    def pip(self):
        offline = ["--quiet", "--no-index", "--no-build-isolation", "--ignore-installed"]
        subprocess.run(
            [self.folder / ".venv/bin/python", "-m", "pip", "install", *offline, "."],
            cwd=self.folder.root,
            env=environment(PYTHONPATH=sysconfig.get_path("purelib")),
            check=True,
        )
        return self

    def link(self):
        (self.site / "mybot.pth").write_text(str((self.folder / self.package).parent))
        return self

    def copy(self):
        shutil.copytree(self.folder / self.package, self.site / "mybot")
        return self

    def find(self):
        (self.site / "finder.py").write_text(FINDER % f"{self.folder / self.package}/__init__.py")
        (self.site / "finder.pth").write_text("import finder")
        return self

    def use(self, system):
        """Make it the system of the last commit, whose code stays as it was."""
        suite = self.folder.read("goldsuite.toml").partition("[suites")[2]
        self.folder.write("goldsuite.toml", f"[systems.it]\n{system}\n[suites{suite}")
        self.folder.git("commit", "--quiet", "--allow-empty", "-m", "Use", "goldsuite.toml")
        return self

    def penalty(self):
        return penalty_at(self.folder, "HEAD", env=self.env)

    def refusal(self):
        return refusal_at(self.folder, "HEAD", env=self.env)


@pytest.mark.parametrize("is_editable", [False, True])
def test_every_way_to_start_an_installed_package_runs_the_revisions(folder, is_editable):
    bot = Bot(folder, SYSTEMS[0]).worsen().pip()
    if is_editable:  # What hatchling leaves then.
        shutil.rmtree(bot.link().site / "mybot")
    ran = folder.run("gate", "--baseline", "main", "--format", "json", env=bot.env, code=1)
    assert ran.suite["broken"] == 3
    assert [bot.use(system).penalty() for system in SYSTEMS[1:]] == [0] * len(SYSTEMS[1:])


@pytest.mark.parametrize("package", ["mybot", "src/mybot", "python/deep/mybot"])
@pytest.mark.parametrize("install", [Bot.link, Bot.copy, Bot.find])
def test_any_layout_and_any_kind_of_install_will_do(folder, package, install):
    assert install(Bot(folder, SYSTEMS[0], package).worsen()).penalty() == 0


@pytest.mark.parametrize("install", [Bot.link, Bot.copy, Bot.find])
def test_the_layout_may_have_changed_since(folder, install):
    bot = Bot(folder, SYSTEMS[0], "mybot")
    (folder / "src").mkdir()
    bot.package = (folder / "mybot").rename(folder / "src/mybot")
    assert install(bot.worsen()).penalty() == 0


@pytest.mark.parametrize("install", [Bot.link, Bot.copy])
def test_a_namespace_package_is_the_revisions_too(folder, install):
    bot = Bot(folder, SYSTEMS[0])
    (folder / "src/mybot/__init__.py").unlink()
    commit(folder, "Make it a namespace")
    assert install(bot.worsen()).penalty() == 0


def test_a_function_imports_the_revisions_package(folder):
    bot = Bot(folder, 'python = "mybot.cli:readings"').worsen().copy()
    assert penalty_at(folder, "HEAD", env={"PYTHONPATH": str(bot.site)}) == 0


def test_a_server_imports_the_revisions_package(folder):
    server = """
        import http.server, json, sys
        from mybot.rules import count
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["content-length"]))
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps({"intent": f"n{count('hi')}"}).encode())
        http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
    """
    with refusing() as port:
        start = json.dumps(["python", "tools/serve.py", str(port)])
        settings = f'[systems.it]\nurl = "http://127.0.0.1:{port}"\nstart = {start}\n'
        settings += '[suites.main]\ntask = "nlu"\nsystem = "it"\ngolden = "bot.jsonl"\n'
        files = {"tools/serve.py": server, "bot.jsonl": '{"text": "hi", "intent": "n1"}\n'}
        assert (
            Bot(folder, "", files={**files, "goldsuite.toml": settings}).worsen().link().penalty()
            == 0
        )


def test_a_console_script_calls_the_revisions_entry_point(folder):
    bot = Bot(folder, 'command = ["mybot"]')
    folder.write("pyproject.toml", folder.read("pyproject.toml").replace(":main", ":reject"))
    assert bot.pip().penalty() == 0


def test_a_folder_with_the_name_of_anothers_package_does_not_replace_it(folder):
    files = {"src/mybot/rules.py": "from words import count", "examples/words/__init__.py": BAD}
    bot = Bot(folder, SYSTEMS[0], files=files).link()
    folder.write(bot.site / "words/__init__.py", GOOD)
    folder.write(bot.site / "words-1.dist-info/RECORD", "words/__init__.py,,\n")
    assert bot.penalty() == 0


def test_nor_does_a_module_with_the_name_of_a_part_of_anothers_package(folder):
    files = {"src/mybot/rules.py": "from words.parse import count"}
    bot = Bot(folder, SYSTEMS[0], files=files).link()
    folder.write(bot.site / "words/__init__.py", "")
    folder.write(bot.site / "words/parse.py", GOOD)
    assert bot.penalty() == 0


def test_a_sitecustomize_of_the_users_still_runs(folder):
    bot = Bot(folder, SYSTEMS[0], files={"src/mybot/rules.py": "from builtins import count"}).link()
    folder.write(bot.site / "sitecustomize.py", f"{GOOD}import builtins\nbuiltins.count = count")
    assert bot.penalty() == 0


def optional(module):
    return f"try:\n    from mybot.{module} import count\nexcept ImportError:\n    {GOOD}"


@pytest.mark.parametrize("install", [Bot.link, Bot.copy, Bot.find])
@pytest.mark.parametrize("file", [f"tables{EXTENSION_SUFFIXES[0]}", "tables.py"])
def test_a_part_that_only_a_build_makes_is_not_done_without(folder, install, file):
    bot = Bot(folder, SYSTEMS[0], files={"src/mybot/rules.py": optional("tables")})
    folder.write(f"src/mybot/{file}", BAD)
    assert "mybot.tables is missing" in install(bot).refusal()
    assert (
        bot.use(f'{SYSTEMS[0]}\nbuild = ["cp", "/dev/null", "src/mybot/tables.py"]').penalty() == 0
    )


@pytest.mark.parametrize("install", [Bot.link, Bot.copy])
def test_a_later_module_is_refused_only_where_the_revision_needs_it(folder, install):
    files = {
        "src/mybot/rules.py": optional("later"),
        "src/mybot/__init__.py": "import mybot._version",
    }
    bot = Bot(folder, SYSTEMS[0], files=files)
    folder.write("src/mybot/later.py", BAD)
    folder.write("src/mybot/_version.py", "version = 2")
    assert install(bot).penalty() == 0
    said = bot.use('command = ["python", "-m", "mybot.later"]').refusal()
    assert "mybot.later exists only today" in said


@pytest.mark.parametrize("install", [Bot.link, Bot.copy])
def test_a_python_that_is_kept_from_the_hook_is_refused_if_that_matters(folder, install):
    bot = Bot(folder, 'command = ["python", "-I", "tools/parse.py"]')
    folder.write("tools/run.sh", "#!/bin/sh\nexport PYTHONPATH=lib\npython tools/parse.py").chmod(
        0o755
    )
    commit(folder, "Wrap")
    assert "python -I drops" in install(bot.worsen()).refusal()
    assert "drops goldsuite's PYTHONPATH" in bot.use('command = ["tools/run.sh"]').refusal()
    assert (
        bot.use('command = ["sh", "-c", "PYTHONPATH=$PWD/src python tools/parse.py"]').penalty()
        == 0
    )


@pytest.mark.parametrize("place", [os.symlink, shutil.copy])
def test_a_program_on_the_path_that_is_todays_is_refused(folder, place):
    bot = Bot(folder, 'command = ["judge"]', files={"bin/judge": "#!/bin/sh\nsed s/.*/1/"})
    script = folder.write("bin/judge", "#!/bin/sh\nsed s/.*/0/")
    script.chmod(0o755)
    place(script, folder / ".venv/bin/judge")
    assert "today's" in bot.refusal()


def test_a_build_that_runs_todays_script_is_refused(folder):
    bot = Bot(folder, f'{SYSTEMS[0]}\nbuild = ["python", "{folder / "tools/train.py"}"]')
    assert "`build` would still lead to today's" in bot.link().refusal()


def test_a_file_of_todays_is_refused_once_it_has_changed(folder):
    rules = (
        "import os\ndef count(text): return int(text.strip() in open(os.environ['WORDS']).read())"
    )
    files = {"src/mybot/rules.py": rules, "words.txt": "owls mice voles"}
    bot = Bot(folder, SYSTEMS[0], files=files).link()
    bot.env["WORDS"] = str(folder / "words.txt")
    assert bot.penalty() == 0
    folder.write("words.txt", "owls")
    assert "still reads today's" in bot.refusal()


def test_goldsuite_may_be_installed_from_a_clone_that_the_revision_lacks(folder):
    Bot(folder, 'python = "hook:readings"', files={"hook.py": "import goldsuite.demo\n" + MAIN})
    clone = folder / "tools/goldsuite"
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(REPOSITORY / "goldsuite", clone / "goldsuite", ignore=skipped)
    env = {"PYTHONPATH": os.pathsep.join([str(clone), str(folder / "src")])}
    where = [sys.executable, "-c", "import goldsuite; print(goldsuite.__file__)"]
    found = subprocess.check_output(where, cwd=folder.root, env=environment(**env), text=True)
    assert found.startswith(str(clone))
    assert penalty_at(folder, "HEAD", env=env) == 0


def test_todays_side_may_not_be_a_copy_that_has_been_edited_since(folder):
    bot = Bot(folder, 'command = ["mybot"]').pip()
    folder.run("gate", "--baseline", "main", env=bot.env)
    said = bot.worsen().folder.run("gate", "--baseline", "main", env=bot.env, code=2).err
    assert "rules.py has changed since it was installed" in said
    assert bot.use('python = "mybot.cli:readings"').penalty() == 0
    folder.run("run", env={"PYTHONPATH": str(bot.site)}, code=2)
    folder.run("run", env={"PYTHONPATH": f"src{os.pathsep}{bot.site}"})
