"""Every task, through every command that reads cases and every report format.

The tasks and report formats come from the registry, and a task's project from the gate's drill.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.cost import GOLDSUITE, costs, prepare
from benchmarks.rows import Row
from goldsuite import plugins
from tests.support import drilled

_SCRIPTS = (
    "abcdefghijklmnoprstuvwyz",
    "aäbcçdeéfghiklmnoöprsßtu",
    "абвгдежзиклмнопрстуя",
    "αβγδεζηθικλμνοπρστω",
    "日本語中文字山川田人",
)
_ONLY_IN_PROJECTS = ("grammar", "search")
"""The tasks whose cases and versions, as the drill has them, `score` does not take."""
_SPOILED = 0.1
"""The share of cases that a version gets wrong."""
_PROJECT = """\
[suites.main]
task = "{task.task}"
{task.key} = "cases.{task.suffix}"
system = "drilled"
inventory = "rules.txt"
{task.settings}

[systems.drilled]
python = "drilled:{task.function}"
"""


def rows(task: str, cases: int, folder: Path, rounds: int) -> Iterator[Row]:
    """Each command beside `score`, or beside `run` for a task that it does not take."""
    _write_project(task, cases, folder)
    commands = {name: [*GOLDSUITE, *words] for name, words in _commands(task, folder).items()}
    found = costs(commands, rounds, folder)
    plain = "score" if "score" in found else "run"
    least = found.pop(plain)
    for name, cost in found.items():
        yield Row(f"`{name}`, {task}, {cases:,} cases", cost, f"`{plain}`", least)


def _commands(task: str, folder: Path) -> dict[str, list[object]]:
    (suite,) = json.loads((folder / "v2.json").read_text("utf-8"))["suites"]
    case = next(case["id"] for case in suite["cases"] if case["penalty"])
    commands: dict[str, list[object]] = {
        "run": ["run"],
        "check": ["check"],
        "gate": ["gate", "--baseline", "v2"],
        "show": ["show", case, "v1", "v2"],
        "history": ["history"],
        "rank": ["rank", "v1", "v2"],
        "coverage": ["coverage", "--version", "v2"],
    }
    for format in plugins.names("reports"):
        commands[f"diff --format {format}"] = ["diff", "v1", "v2", "--format", format]
    if task not in _ONLY_IN_PROJECTS:
        (golden,) = folder.glob("cases.*")
        (answers,) = folder.glob("reports/v2/main.*")
        commands["score"] = ["score", golden, answers]
    if drilled.DRILLED[task].key == "golden":
        commands["accept"] = ["accept", "main", "--version", "v2", "--case", case, "--dry-run"]
    return commands


def _texts(count: int, random: Random) -> list[str]:
    def word(letters: str) -> str:
        return "".join(random.choices(letters, k=random.randint(4, 9)))

    scripts = random.choices(_SCRIPTS, k=count)
    return list(dict.fromkeys(f"{word(letters)} {word(letters)}" for letters in scripts))


def _write_project(task: str, cases: int, folder: Path) -> None:
    """With two versions, which get different cases wrong."""
    recipe = drilled.DRILLED[task]
    random = Random(0)
    texts = _texts(cases, random)
    (folder / f"cases.{recipe.suffix}").write_text("".join(map(recipe.golden, texts)), "utf-8")
    (folder / "goldsuite.toml").write_text(_PROJECT.format(task=recipe), "utf-8")
    (folder / "rules.txt").write_text("nsubj\n", "utf-8")
    shutil.copy(drilled.__file__, folder)
    for version in ("v1", "v2"):
        spoiled = dict.fromkeys(random.sample(texts, round(_SPOILED * len(texts))), 0)
        (folder / "state.json").write_text(json.dumps({"task": task, "spoiled": spoiled}), "utf-8")
        prepare([*GOLDSUITE, "run", "--as", version, "--output", f"{version}.json"], folder)
    # The system reads this for every case, which must not count for `run`.
    (folder / "state.json").write_text(json.dumps({"task": task, "spoiled": {}}), "utf-8")
