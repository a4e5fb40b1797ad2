"""Every task's text, JSON and page, with one run and with several, as `data/reports` has them.

After a change that is meant, record them again with RECORD=1, and read the diff.
"""

import json
import os
import re

import pytest

from tests.support import reported
from tests.support.command import DATA
from tests.support.drilled import DRILLED


def transcript(folder, *arguments, code=0):
    text, fields, page = (
        folder.run(*arguments, "--format", format, code=code).out
        for format in ("text", "json", "html")
    )
    yield from (f"$ goldsuite {' '.join(arguments)}", text, fields)
    yield from reported.page_lines(page)
    for case in reported.page_cases(page):
        yield json.dumps({key: value for key, value in case.items() if value}, ensure_ascii=False)


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("name", DRILLED)
def test_the_reports_are_as_recorded(folder, monkeypatch, name, runs):
    monkeypatch.setenv("COLUMNS", "120")
    reported.project(folder, name)
    for seed, version in enumerate(("v1", "v2")):
        reported.spoil(folder, name, seed, runs)
        folder.run("run", "--as", version, "--repeat", runs)
    lines = [
        *transcript(folder, "run", "--repeat", str(runs), "--by", "tag"),
        *transcript(folder, "diff", "v1", "v2", "--by", "tag"),
        folder.run("gate", "v2", "--baseline", "v1", code=1).out,
    ]
    # The line on which the system crashes moves whenever a task joins the drill.
    today = re.sub(r"system\.py:\d+", "system.py:NNN", "\n".join(lines) + "\n")
    path = DATA / "reports" / f"{name}-{runs}.txt"
    if os.environ.get("RECORD"):
        path.write_text(today, encoding="utf-8")
    assert today == path.read_text(encoding="utf-8")
