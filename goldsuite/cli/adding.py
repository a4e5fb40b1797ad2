"""Offering a new case for a golden: drawing it, asking, and saving it."""

import sys

from goldsuite.cli import patches, terminal
from goldsuite.cli.editing import edited
from goldsuite.cli.reporting import Destination
from goldsuite.files.disk import shown
from goldsuite.model.errors import InputError
from goldsuite.reports import new_case
from goldsuite.workflows.add import NewCase


def draw(new: NewCase) -> None:
    terminal.write(new_case.render(new.score(), Destination(None, None, ()).style))


def is_confirmed(new: NewCase, suite: str) -> bool:
    while (reply := _asked(f"\nAdd it to {suite}? [y]es, [e]dit first, [n]o: ")) != "y":
        if reply == "n":
            return False
        if reply == "e":
            _edit(new)
    return True


def saved(new: NewCase, suite: str) -> str:
    """Write it, and give the line that says so."""
    id, patch = new.save()
    for remark in patches.grouped(patch.notes):
        terminal.warn(f"{suite}: {remark}")
    paths = ", ".join(shown(file.path) for file in patch.files)
    wrong = "; the system does not get it right yet" if new.score().penalty else ""
    return f"{suite}: added case {id} to {paths}{wrong}"


def _asked(question: str) -> str:
    """The first letter of the reply."""
    terminal.write([question])
    reply = sys.stdin.readline() if sys.stdin else ""
    if not reply:
        terminal.say("")
        raise InputError("there was no reply, so nothing was added", "In a script, give --yes.")
    return reply.strip().lower()[:1]


def _edit(new: NewCase) -> None:
    try:
        new.edit(edited)
    except InputError as error:
        terminal.complain(str(error))
    else:
        draw(new)
