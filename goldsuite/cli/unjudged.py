"""Keeping a gate's report true while there is no verdict."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from goldsuite.cli.earlier_reports import is_report
from goldsuite.cli.reporting import Destination
from goldsuite.files import disk
from goldsuite.model.diffs import NoVerdict
from goldsuite.model.errors import GoldsuiteError
from goldsuite.reports import no_verdict

_UNFINISHED = NoVerdict("the gate has not finished", "It is still running, or was stopped.")


@contextmanager
def until_judged(format: str | None, output: Path | None) -> Iterator[None]:
    """Replace the last report at once, since a job may be killed, and then with the cause."""
    withdraw(_UNFINISHED, format, output)
    try:
        yield
    except GoldsuiteError as error:
        _report(NoVerdict(error.summary, error.cure), format, output)
        raise


def withdraw(subject: NoVerdict, format: str | None, output: Path | None) -> None:
    """Put the subject in the place of an earlier report, if there is one."""
    with suppress(OSError):
        if output and not disk.is_stream(output) and is_report(output):
            _report(subject, format, output)


def _report(subject: NoVerdict, format: str | None, output: Path | None) -> None:
    """It never raises: where the report may not go, the gate says so itself."""
    with suppress(GoldsuiteError, OSError):
        destination = Destination(format, output, [])
        if output or destination.format in ("json", "markdown", "html", "junit"):
            destination.deliver(
                (), no_verdict.render(subject, destination.format, destination.style)
            )
