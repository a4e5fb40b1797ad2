"""Search suites for tests: in a project, or put straight to an engine."""

import json
from contextlib import closing
from pathlib import Path

from goldsuite.model.cases import Case
from goldsuite.systems.screening import screened_answers
from goldsuite.tasks.search.systems.engine import EngineSettings, EngineSystem
from goldsuite.tasks.search.task import SearchTask
from tests.support.command import REPOSITORY

CATALOGUE = REPOSITORY / "corpora" / "catalogue.jsonl"
KEYWORDS = REPOSITORY / "corpora" / "keywords.txt"
RELATIONS = ["mp-title", "mp-published", "top1-absent", "mp-shuffle", "filter-holds", "known-item"]
RANKING_EFFECTS = {"below-window", "outranked"}


def read_records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def configure(folder, system, **suite):
    """A project with one suite, `papers`, by default on the demo's keywords and catalogue."""
    defaults = {"corpus": str(KEYWORDS), "catalogue": str(CATALOGUE), "relations": RELATIONS}
    suite = {"task": "search", "system": "engine", **defaults, **suite}
    lines = [
        line
        for header, table in (("systems.engine", system), ("suites.papers", suite))
        for line in (
            f"[{header}]",
            *(f"{key} = {json.dumps(value)}" for key, value in table.items() if value is not None),
        )
    ]
    folder.write("goldsuite.toml", "\n".join(lines) + "\n")


def task(**options):
    return SearchTask.configured(options, Path())


def scored(suite, outcome):
    """The outcome's divergences as (relation, kind), and its metrics."""
    assert outcome.output, outcome.reason
    (found,) = suite.compare([Case(outcome.id, outcome.text)], outcome.output, frozenset())
    metrics = suite.metrics(dict.fromkeys(suite.counts, 0) | found.counts)
    return [(d.at, d.kind) for d in found.divergences], metrics


def ask_service(settings, *texts, **options):
    """The task, and an outcome for each text from a preset with no pause between requests."""
    suite = task(**options)
    checked = EngineSettings.model_validate({"rate": 10_000, **settings})
    with closing(EngineSystem(checked, suite, Path())) as system:
        return suite, *screened_answers(
            system, [Case(str(n), text) for n, text in enumerate(texts)]
        )
