"""Reading a file of outputs: a large one in another process, while this one reads the golden."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from goldsuite.formats import Part
from goldsuite.model.errors import InputError
from goldsuite.model.limits import MEGABYTE
from goldsuite.model.task import Task
from goldsuite.scoring import parallel
from goldsuite.suites.cases import records, skipped_warning
from goldsuite.suites.spool import Spool

_WORTH_A_PROCESS = 4 * MEGABYTE


@dataclass
class OutputFile:
    """Its records, as columns."""

    bodies: Spool
    ids: list[str | None] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    contexts: dict[int, str] = field(default_factory=dict)
    """Of the answers that repeat their case's."""
    errors: dict[int, InputError] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """What was skipped in reading them."""


def read(parts: Sequence[Part], task: Task, bodies: Spool | None = None) -> OutputFile:
    found = OutputFile(Spool() if bodies is None else bodies)
    for _, record in records([part.as_answers() for part in parts], task):
        if record.error:
            found.errors[len(found.ids)] = record.error
        if record.context:
            found.contexts[len(found.ids)] = record.context
        found.ids.append(record.id)
        found.texts.append(record.text)
        found.bodies.add(record.body)
    if not found.ids:
        raise parts[0].source.error("the file holds no answers", "Check what the system wrote.")
    found.warnings = skipped_warning(parts[0].skipped, "answers")
    return found


@contextmanager
def reading(
    parts: Callable[[], Sequence[Part]], task: Task, path: Path
) -> Iterator[Callable[[], OutputFile]]:
    """Gives the function that returns the file, or raises what is wrong with it."""
    if parallel.cores() < 2 or not path.is_file() or path.stat().st_size < _WORTH_A_PROCESS:
        yield lambda: read(parts(), task)
        return
    bodies = Spool()
    bodies.spill()
    with parallel.meanwhile(
        lambda: (replace(read(parts(), task, bodies), bodies=Spool()), bodies.spill())
    ) as result:

        def received() -> OutputFile:
            found, offsets = result()
            bodies.filled_elsewhere(offsets)
            return replace(found, bodies=bodies)

        yield received
