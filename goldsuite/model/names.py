"""Names of versions and suites, which become file names and so must never be paths."""

import re

from goldsuite.model.errors import InputError

LATEST = "latest"
"""The unnamed run."""
REMOVED = "+removed"
"""After a suite's name, it names the cases that have left that suite and are still tried."""

_NAME = re.compile(r"\w[\w.+-]*")


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and len(name.encode()) <= 120 and not name.endswith(".")


def check_name(name: str, what: str) -> None:
    if not is_name(name):
        raise InputError(
            f"{name!r} cannot name a {what}",
            "Use letters, digits and _ . + -, starting with a letter or digit, as in v54_2.",
        )
