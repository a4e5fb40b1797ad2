"""Ids that a spreadsheet or a data frame took for numbers, and saved as `1.0`."""

import re
from collections.abc import Collection

_DECIMAL = re.compile(r"([0-9]+)\.([0-9]+)")


def whole(id: str) -> str:
    """`1` for `1.0`, and any other id as it is."""
    found = _DECIMAL.fullmatch(id)
    return found[1] if found and not found[2].strip("0") else id


def restored(ids: Collection[str]) -> dict[str, str]:
    """What each of a file's ids was. Beside `1.1` or `1`, the id `1.0` is meant as it stands."""
    found = {id: whole(id) for id in ids}
    are_meant = any(map(_DECIMAL.fullmatch, found.values())) or len({*found.values()}) < len(found)
    return {id: id for id in ids} if are_meant else found
