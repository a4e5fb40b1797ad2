"""`goldsuite merge`"""

from goldsuite.cli import terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError, counted, some


def merge() -> None:
    """Merge, case by case, the goldens and corpora that git has left in conflict."""
    from goldsuite.files.disk import shown
    from goldsuite.suites import config
    from goldsuite.workflows.merge import merge

    result = merge(config.find())
    for path, file in result.files.items():
        added = sum(change.base is None for change in file.taken)
        removed = sum(change.theirs is None for change in file.taken)
        edited = len(file.taken) - added - removed
        counts = f"{added:,} added, {edited:,} edited, {removed:,} removed"
        terminal.say(
            f"{shown(path)}: took {counted(len(file.taken), 'change')} of theirs: {counts}"
        )
        for old, new in file.new_ids.items():
            terminal.say(f"  both sides added a case {old}, so theirs is now {new}")
    if result.others:
        terminal.tell(
            f"Also in conflict, and no golden or corpus: {some(map(shown, result.others))}"
        )
    if result.left:
        raise InputError("\n".join(map(str, result.left)))
    if not result.files:
        terminal.say("No golden or corpus is in conflict.")


COMMAND = Command(merge, 105, ("merge",))
