"""What a release offered keeps working, and what it stored keeps opening.

`data/surface.txt` may gain lines, and never lose one. So a default never changes.
"""

import inspect
import json
import shutil

import pytest
from pydantic import BaseModel
from typer.main import get_command

import goldsuite
from goldsuite import plugins
from goldsuite.cli.app import build
from goldsuite.cli.exits import Exit
from goldsuite.reports.style import Style, renderer_named
from goldsuite.scoring import rulefile
from goldsuite.suites import config
from goldsuite.tasks.lookup import task_named
from goldsuite.tasks.search.options import SearchOptions
from tests.support.command import DATA, Folder

STORED = DATA / "format1"
GROUPS = (
    "formats",
    "systems",
    "systems.engines",
    "reports",
    "tasks",
    "tasks.search.relations",
    "generate.operators",
)
ENGINE_LIMITS = ("page", "reach", "rate")
ATTRIBUTES = {
    "suite of a score": lambda verdict: verdict.suites[0].score,
    "suite of a diff": lambda verdict: verdict.suites[0].diff,
    "suite of a verdict": lambda verdict: verdict.suites[0],
    "case of a diff": lambda verdict: verdict.suites[0].diff.cases[0],
    "case of a score": lambda verdict: verdict.suites[0].score.cases[0],
    "divergence": lambda verdict: verdict.suites[0].score.cases[0].divergences[0],
    "metric": lambda verdict: verdict.suites[0].score.metrics["LAS"],
    "waiver": lambda verdict: verdict.suites[0].score.waivers[0],
}


def default(what, value):
    return f"default {what} = {json.dumps(value, default=str)}"


def commands():
    for name, command in get_command(build()).commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        yield " ".join(["command", name, *(p.metavar or p.name.upper() for p in arguments)])
        yield from (f"flag {name} {o}" for p in command.params for o in p.opts if o.startswith("-"))
        for p in command.params:
            if not p.required:
                yield default(f"flag {name} {p.opts[0]}", p.default)
    yield from (f"exit {code.value} {code.name}" for code in Exit)


def settings():
    tables = {"suite": config.SuiteSettings, "gate": config.GateSettings, "waive": config.Waiver}
    tables |= {"rules": rulefile._RuleFile, "rule": rulefile._RuleTable}
    tables |= {"system": config._AnySystem, "suite.search": SearchOptions}
    kinds = [(n, kind) for n in plugins.names("systems") for kind in plugins.every("systems", n)]
    for table, model in [*tables.items(), *((f"system.{n}", kind.Settings) for n, kind in kinds)]:
        for key, field in model.model_fields.items():
            setting = f"setting {table} {field.alias or key}"
            yield setting
            if not field.is_required():
                value = field.get_default(call_default_factory=True)
                yield default(setting, {} if isinstance(value, BaseModel) else value)
    for name in plugins.names("engines"):
        preset = plugins.find("engines", name)
        yield from (default(f"engine {name} {key}", getattr(preset, key)) for key in ENGINE_LIMITS)
    for name in plugins.names("tasks"):
        yield from (f"setting suite.{name} {key}" for key in task_named(name).option_names)
        yield from (f"kind {name} {kind}" for kind in task_named(name).kinds)
    yield from (
        f"plug-in {group} {name}"
        for group in GROUPS
        for name in plugins.names(group.split(".")[-1])
    )


def fields(value, path):
    """The path to every field. Keys that are data, such as kinds and rules, are left out."""
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict) and not path.endswith((".kinds", ".ignored")):
        for key, item in value.items():
            yield from fields(item, f"{path}.{key}")
    else:
        yield path


def json_fields():
    project = Folder(STORED)
    for command in ("gate v2", "diff v1 v2", "show 7 v1 --suite trees", "history", "compare v1 v2"):
        report = project.run(*command.split(), "--format", "json").json
        yield from fields(report, f"json {command.split()[0]} ")
    score = goldsuite.score(DATA / "etap/gold.tgt", DATA / "etap/old.tgt")
    yield from fields(json.loads("".join(renderer_named("json")(score, Style()))), "json score ")


def api():
    for name in goldsuite.__all__:
        yield f"api {name}"
        if inspect.isfunction(offered := getattr(goldsuite, name)):
            for place, p in enumerate(inspect.signature(offered).parameters.values()):
                yield f"api {name} {p.name}" + (f" at {place}" if p.kind != p.KEYWORD_ONLY else "")
                if p.default is not p.empty:
                    yield default(f"api {name} {p.name}", p.default)


def surface():
    return sorted({*commands(), *settings(), *json_fields(), *api()})


def test_nothing_that_was_offered_is_gone_and_nothing_is_offered_unawares():
    lines = (DATA / "surface.txt").read_text().splitlines()
    promised, today = {line for line in lines if not line.startswith("attribute")}, set(surface())
    assert sorted(promised - today) == [], "these were promised"
    assert sorted(today - promised) == [], "add these to surface.txt, to promise them for ever"


def test_results_keep_their_attributes():
    verdict = goldsuite.gate("v2", project=STORED)
    lines = (DATA / "surface.txt").read_text().splitlines()
    promised = dict(line[10:].split(": ") for line in lines if line.startswith("attribute"))
    for what, pick in ATTRIBUTES.items():
        assert [name for name in promised[what].split() if not hasattr(pick(verdict), name)] == []


@pytest.fixture
def stored(folder):
    shutil.copytree(STORED, folder.root, dirs_exist_ok=True)
    return folder


def test_a_project_in_format_1_opens_whole(stored):
    assert stored.run("check").err == ""
    ran = stored.run("gate", "v2", "--format", "json")
    found = {
        suite["name"]: (
            suite["old"]["penalty"],
            suite["new"]["penalty"],
            suite["better"] + suite["worse"] + suite["same"],
        )
        for suite in stored.run("diff", "v1", "v2", "--format", "json").json["suites"]
    }
    assert ran.json["passed"]
    assert found == {"trees": (25, 7, 12), "ud": (19, 2, 2), "bot": (3, 0, 2), "papers": (3, 3, 3)}


def test_the_hashes_in_format_1_still_tell_whether_a_file_changed(stored):
    assert "changed since" not in stored.run("diff", "v1", "v2").err
    stored.write("rules.toml", 'extends = "etap"')
    assert "changed since" in stored.run("diff", "v1", "v2").err


def test_a_version_in_format_1_takes_a_further_run(stored):
    stored.run("run", "bot", "--as", "v1", "--force", "--from", "golden/bot.yml")
    assert stored.run("diff", "v1", "v2", "--format", "json").json["delta"] == -35
