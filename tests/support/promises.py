"""What a release gave, and whether today's result still holds all of it."""

import json

import pytest

from tests.support.command import DATA

RELEASE = DATA / "release-1.0"
# A further case, version or divergence is another result. A further remark or row is not.
MAY_GROW = (".warnings", ".notes", ".tables.")


def kept_in(name, release=RELEASE):
    """The records of one file that a release gave, one a line."""
    return [json.loads(line) for line in (release / name).read_bytes().splitlines()]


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
    elif today != (pytest.approx(kept) if isinstance(kept, float) else kept) or (
        isinstance(kept, bool | int) and type(today) is not type(kept)
    ):
        yield f"{path} was {kept!r} and is {today!r}"


def list_losses(kept, today, path):
    if path.endswith(".reasons"):
        yield from (f"{path} lost {reason!r}" for reason in kept if reason not in today)
    elif len(today) == len(kept):
        for index, item in enumerate(kept):
            yield from losses(item, today[index], f"{path}[{index}]")
    elif any(part in path for part in MAY_GROW):
        remaining = iter(today)
        for item in kept:
            if all(any(losses(item, candidate, path)) for candidate in remaining):
                yield f"{path} lost {item!r}"
    else:
        yield f"{path} had {len(kept)} items and has {len(today)}"
