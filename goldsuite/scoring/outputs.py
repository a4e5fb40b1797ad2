"""Reading a file of outputs."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from goldsuite.formats.format import Part
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.suites.cases import Cases, in_bulk, skipped_warning
from goldsuite.suites.spool import Spool


@dataclass
class OutputFile:
    """Its records, as columns."""

    bodies: Spool = field(default_factory=Spool)
    ids: list[str | None] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    contexts: dict[int, str] = field(default_factory=dict)
    """Of the answers that repeat their case's."""
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    errors: dict[int, InputError] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    """What was skipped in reading them."""

    def add(self, record: Record) -> None:
        """Take one record."""
        if record.error:
            self.errors[len(self.ids)] = record.error
        if record.context:
            self.contexts[len(self.ids)] = record.context
        self.ids.append(record.id)
        self.texts.append(record.text)
        self.lines.append(record.line)
        self.bodies.add(record.body)

    def extend(self, found: Records, cases: Cases) -> None:
        """Take many. Ids and texts that the cases have at the same place are held only once."""
        place = slice(len(self.ids), len(self.ids) + len(found.ids))
        ids, texts = cases.own_ids[place], cases.texts[place]
        self.ids += ids if ids == found.ids else found.ids
        self.texts += texts if texts == found.texts else found.texts
        self.lines.extend(found.lines)
        self.bodies.extend(found.bodies, found.sizes)


def read(parts: Sequence[Part], task: Task, cases: Cases | None = None) -> OutputFile:
    """It takes less memory if it is told the cases that the outputs are meant for."""
    outputs = OutputFile()
    for part in [_in_stated_layout(part, task).as_answers() for part in parts]:
        for found in in_bulk(part, task):
            if isinstance(found, Records):
                outputs.extend(found, cases or Cases())
            else:
                outputs.add(found)
    if not outputs.ids:
        raise parts[0].source.error("the file holds no answers", "Check what the system wrote.")
    outputs.warnings = skipped_warning(parts[0].skipped, "answers")
    return outputs


def _in_stated_layout(part: Part, task: Task) -> Part:
    """Answers in the dialect that a suite states for its golden are read as the golden is."""
    for format in task.binding.formats:
        if format.needs_layout and format.is_plausible(part.source):
            return replace(part, format=format)
    return part
