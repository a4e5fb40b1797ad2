"""Telling a report from other files, by the mark that its format opens with."""

import re
from pathlib import Path

from goldsuite.reports import marks

_HEAD_BYTES = 1 << 16
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MARKS = (
    rf".+\n{marks.RULE}+\n",
    rf".*{re.escape(marks.COMMENT)} *\n",
    rf'\{{\s*"schema": \d+,\s*"generator": "{marks.NAME}"',
    rf"\s*<!doctype html>\n(<.*\n){{,8}}<title>.* · {marks.NAME}</title>",
    rf'<\?xml .*\n<testsuites name="{marks.NAME}"',
    ",".join(marks.COLUMNS),
)
# Release 1.1 named no generator, and `schema` alone may open anybody's file.
_OLDER_JSON = r'\{\s*"schema": 1,\s*"(penalty|delta|passed|suites?|commit|relations)": '


def is_report(path: Path) -> bool:
    """Whether goldsuite wrote the file as a report, through --output or a redirection."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
    plain = _COLOUR.sub("", head).replace("\r\n", "\n")
    return any(re.match(mark, plain) for mark in (*_MARKS, _OLDER_JSON))
