"""Today's JSON holds all that each release printed for the projects that it stored.

`data/release-N/reports.jsonl` is that release's own output, a command a line. Like the projects,
it is never recorded again.
"""

import shutil

import pytest

from tests.support.command import DATA, Folder
from tests.support.promises import RELEASE, kept_in, losses


@pytest.mark.parametrize("kept", kept_in("reports.jsonl"), ids=lambda kept: kept["command"])
def test_a_report_holds_all_that_it_held_in_release_1_0(folder, kept):
    shutil.copytree(DATA / "format1", folder.root, dirs_exist_ok=True)
    shutil.copytree(RELEASE, folder / "extra")
    project = Folder(folder / kept.get("in", "."))
    ran = project.run(*kept["command"].split(), "--format", "json", code=kept["exit"])
    assert list(losses(kept["report"], ran.json)) == []


@pytest.mark.parametrize(
    "kept",
    kept_in("reports.jsonl", DATA / "release-1.1"),
    ids=lambda kept: f"{kept['in']}: {kept['command']}",
)
def test_a_report_holds_all_that_it_held_in_release_1_1(folder, kept):
    shutil.copytree(DATA / "release-1.1" / kept["in"], folder.root, dirs_exist_ok=True)
    ran = folder.run(*kept["command"].split(), "--format", "json", code=kept["exit"])
    assert list(losses(kept["report"], ran.json)) == []


@pytest.mark.parametrize(
    ("kept", "today", "is_a_loss"),
    [
        ({"delta": 1}, {"delta": 1, "noise": 0}, False),
        ({"warnings": ["a", "c"]}, {"warnings": ["a", "b", "c"]}, False),
        ({"warnings": ["a", "c"]}, {"warnings": ["a", "b", "d"]}, True),
        ({"cases": [1]}, {"cases": [1, 2]}, True),
        ({"cases": [1, 2]}, {"cases": [2, 1]}, True),
        ({"rule": None}, {}, True),
        ({"passed": True}, {"passed": 1}, True),
        ({"penalty": 3}, {"penalty": 3.0}, True),
    ],
)
def test_what_counts_as_a_loss(kept, today, is_a_loss):
    assert any(losses(kept, today)) == is_a_loss
