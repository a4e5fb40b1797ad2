"""Today's JSON holds all that release 1.0 printed for the project that it stored.

`data/release-1.0/reports.jsonl` is that release's own output, a command a line. Like
`data/format1`, it is never recorded again.
"""

import json
import shutil

import pytest

from tests.support.command import DATA

RELEASE = DATA / "release-1.0"
KEPT = [json.loads(line) for line in (RELEASE / "reports.jsonl").read_bytes().splitlines()]
# A further case, version or divergence is another result. A further remark or row is not.
MAY_GROW = (".warnings", ".reasons", ".tables.")


def losses(kept, today, path=""):
    """Each place where today's value lacks or changes something of the kept one."""
    if isinstance(kept, dict) and isinstance(today, dict):
        for key, value in kept.items():
            if key in today:
                yield from losses(value, today[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(kept, list) and isinstance(today, list):
        yield from list_losses(kept, today, path)
    elif today != (pytest.approx(kept) if isinstance(kept, float) else kept) or (isinstance(kept, bool | int) and type(today) is not type(kept)):
        yield f"{path} was {kept!r} and is {today!r}"


def list_losses(kept, today, path):
    if len(today) == len(kept):
        for index, item in enumerate(kept):
            yield from losses(item, today[index], f"{path}[{index}]")
    elif any(part in path for part in MAY_GROW):
        remaining = iter(today)
        for item in kept:
            if all(any(losses(item, candidate, path)) for candidate in remaining):
                yield f"{path} lost {item!r}"
    else:
        yield f"{path} had {len(kept)} items and has {len(today)}"


@pytest.mark.parametrize("kept", KEPT, ids=lambda kept: kept["command"])
def test_a_report_holds_all_that_it_held_in_release_1_0(folder, kept):
    shutil.copytree(DATA / "format1", folder.root, dirs_exist_ok=True)
    shutil.copytree(RELEASE, folder / "extra")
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
