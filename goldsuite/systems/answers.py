"""From what a system gave for a case to the output that is recorded."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from goldsuite.files.settings import refusal
from goldsuite.formats.format import Format
from goldsuite.formats.lookup import format_named
from goldsuite.model.cases import Case, Record
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task


def _format_name(name: str) -> str:
    try:
        return format_named(name).name
    except InputError as error:
        raise refusal(error.cause, error.cure) from None


FormatName = Annotated[str, AfterValidator(_format_name)]


def output_format(name: str | None, task: Task) -> Format:
    """The format that a system's `output` setting names, or else the task's usual one."""
    format = format_named(name or task.outputs.format, task.name)
    if format.task != task.name:
        raise InputError(
            f'output = "{name}" is a format of the {format.task} task, not of {task.name}',
            f'Use output = "{task.outputs.format}".',
        )
    if format.needs_layout:
        stated: list[Format] = [own for own in task.binding.formats if own.name == format.name]
        if not stated:
            cause = f'output = "{name}" is read as the golden is, and no `fields` state how'
            raise InputError(cause, "State the suite's `fields`, or name another format.")
        return stated[0].for_answers()
    return format


def kept(task: Task, case: Case, records: Sequence[Record]) -> str:
    """The output that the records make. Raises `InputError` if it is malformed."""
    if not records:
        raise InputError("it holds no answer")
    for record in records:
        if record.error:
            raise record.error
    return task.outputs.keep(case, "".join(record.body for record in records))
