"""`goldsuite check`"""

from goldsuite.cli import terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import counted

_MOST_WARNINGS = 20


def check() -> None:
    """Validate settings, goldens and rules without running a system."""
    from goldsuite.cli import understanding
    from goldsuite.suites import config
    from goldsuite.workflows.check import check

    for suite in check(config.find()):
        for warning in suite.warnings[:_MOST_WARNINGS]:
            terminal.warn(f"{suite.name}: {warning}")
        state = counted(len(suite.warnings), "warning") if suite.warnings else "ok"
        counts = [counted(suite.cases, "case")]
        for number, what in ((suite.decided, "decided"), (suite.seen, "seen in training")):
            counts += [] if number is None else [f"{number:,} {what}"]
        terminal.say(f"{suite.name} ({suite.task}, {suite.mode}): {', '.join(counts)}, {state}")
        terminal.say("\n".join(understanding.lines(suite.understood)))


COMMAND = Command(check, 20, ("check",))
