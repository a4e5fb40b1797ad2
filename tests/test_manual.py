"""The manual's examples work. A page's `sh` blocks run, in order, in a fresh demo project."""

import re
import subprocess
import sys
import tomllib

import pytest

import goldsuite
from goldsuite.cli.app import build
from tests.support.command import DATA, REPOSITORY, environment

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder.root, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


@pytest.fixture
def demo(folder):
    folder.run("init", "--demo")
    folder.git("init", "--initial-branch", "main")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    return folder


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_commands_of_a_page_run(demo, page):
    run(demo, "bash", "-exo", "pipefail", "-c", "".join(blocks(page, "sh")))


def test_the_readme_shows_what_its_gate_prints(folder):
    readme = REPOSITORY / "README.md"
    said = {"play some jazz": "play_music", "stop the music": "stop", "wake me at six": "set_alarm"}
    folder.write(
        "golden.jsonl", "".join(f'{{"text": "{t}", "intent": "{said[t]}"}}\n' for t in said)
    )
    folder.write("goldsuite.toml", blocks(readme, "toml")[0])
    bot = "def predict(texts):\n    return [{{'intent': {}[text]}} for text in texts]\n"
    folder.write("bot.py", bot.format(said))
    folder.git("init", "--initial-branch", "main")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    folder.write("bot.py", bot.format(said | {"stop the music": "play_music"}))
    printed = folder.run("gate", "--baseline", "main", code=1).out.split("\n")
    _, *quoted = blocks(readme, "console")[0].split("\n")
    assert [line for line in quoted if line not in (*printed, "…")] == []


def test_the_api_example_runs(demo):
    (example,) = blocks(REPOSITORY / "docs/reference.md", "python")
    assert "Tourists buy wool" in run(demo, sys.executable, "-c", example)


def test_the_page_on_python_goes_from_two_versions_to_a_plot(demo):
    script = "".join(blocks(REPOSITORY / "docs/python.md", "python"))
    printed = run(demo, sys.executable, "-c", script)
    assert "Tourists buy wool" in printed
    assert "news failed: the penalty changed by +14" in printed
    for plot in ("relations.png", "history.png"):
        assert (demo / plot).read_bytes().startswith(b"\x89PNG")


def test_the_rules_example_is_valid(folder):
    (example,) = (b for b in blocks(REPOSITORY / "docs/scoring.md", "toml") if "extends" in b)
    rules = folder.write("rules.toml", example)
    assert goldsuite.score(DATA / "etap/gold.tgt", DATA / "etap/old.tgt", rules=rules).penalty == 25


def test_the_plugin_examples_work_from_another_package(folder):
    folder.write("my_package.py", "\n".join(blocks(REPOSITORY / "docs/plugins.md", "python")))
    folder.write("mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    folder.write(
        "mine-1.dist-info/entry_points.txt",
        "[goldsuite.reports]\ntally = my_package:render\n"
        "[goldsuite.formats]\narrows = my_package:arrows\n",
    )
    folder.write("bot.arrows", "hello there => greet\n")
    assert folder.run("score", "bot.arrows", "bot.arrows", "--format", "tally").out == "bot\n"
    folder.write("bot.arrows", "hello there => greet\nbye\n")
    assert (
        "bot.arrows:2: the line has no intent"
        in folder.run("score", "bot.arrows", "bot.arrows", code=2).err
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_are_toml(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    for example in blocks(page, "toml"):
        assert tomllib.loads(example)


def test_the_reference_names_every_command():
    reference = (REPOSITORY / "docs/reference.md").read_text()
    assert [c.name for c in build().registered_commands if f"`{c.name}" not in reference] == []
