"""Telling what a change to a golden does, or would do."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from goldsuite.cli import terminal
from goldsuite.files.disk import shown
from goldsuite.formats.editing.changes import FileChange
from goldsuite.model.errors import counted, some
from goldsuite.model.text import printable

_CODES = (("+++", "1"), ("---", "1"), ("+", "32"), ("-", "31"), ("@", "36"))


def diff_lines(changes: Iterable[FileChange], colour: bool) -> Iterator[str]:
    for change in changes:
        for line in change.diff(shown(change.path)):
            text = "\t".join(map(printable, line.split("\t")))
            code = next((code for start, code in _CODES if line.startswith(start)), None)
            yield f"\x1b[{code}m{text}\x1b[0m" if colour and code else text


def show(changes: Iterable[FileChange]) -> None:
    terminal.write(f"{line}\n" for line in diff_lines(changes, terminal.has_colour(sys.stdout)))


def grouped(remarks: Sequence[tuple[str, str]], most: int = 50) -> Iterator[str]:
    """Each remark once, after the ids of the cases that it is about."""
    ids = defaultdict(list)
    for id, remark in remarks:
        ids[remark].append(id)
    for remark, listed in ids.items():
        yield f"case{'s' * (len(listed) > 1)} {some(listed, most)}: {remark}"


def summary(verb: str, cases: int, changes: Sequence[FileChange]) -> str:
    return f"{verb} {counted(cases, 'case')} into {some(shown(c.path) for c in changes)}"
