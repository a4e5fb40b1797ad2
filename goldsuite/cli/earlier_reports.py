"""Telling a report of any command and release from other files, by how it opens."""

import re
from pathlib import Path

_HEAD_BYTES = 1 << 20
_COLOUR = re.compile(r"\x1b\[[\d;]*m")

_MARKDOWN_SUITES = (
    r".*\n\n(.+  \n)*\*\*Penalty",  # score, run and diff
    r".*\): (passed|FAILED)\n",  # gate
    r"Gate: no verdict\n",
    r"\S+: case .*\n\n",  # show, and the history of a case
    r".*\n\n(### Versions\n\n\| version|No version has it)",  # history
    r".*: the first commit at which case ",  # bisect
    r".*\n\n.*Kruskal-Wallis H = ",  # compare
    r".*\n\nRanked \d+ versions ",  # rank
    r".*: coverage\n\n",  # coverage
)
_MARKDOWN_TOTALS = r"### Suites\n\n\| suite .* cases \| +penalty|\*\*Total penalty"
_OPENINGS = {
    "text": r"Suites\n  suite .* cases +penalty|(Total penalty .*\n\n)?.+\n═+\n",
    "json": r'\{\s*"schema": \d+,\s*"(penalty|delta|passed|suites?|commit|relations)": ',
    "markdown": rf"(> Warning: .*\n\n)*({_MARKDOWN_TOTALS}|## ({'|'.join(_MARKDOWN_SUITES)}))",
    "html": r"\s*<!doctype html>\n(<.*\n){,8}<title>.* · goldsuite</title>",
    "junit": r'<\?xml .*\n<testsuites name="goldsuite"',
}


def is_report(path: Path) -> bool:
    """Whether goldsuite wrote the file as a report, through --output or a redirection."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
    plain = _COLOUR.sub("", head).replace("\r\n", "\n")
    return any(re.match(opening, plain) for opening in _OPENINGS.values())
