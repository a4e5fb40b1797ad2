"""The report of `show --run`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from goldsuite.reports import documents
from goldsuite.reports.document.blocks import Block, Drawings, Heading, say
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.style import Style
from goldsuite.workflows.show import TextAnswers


def renderer(format: str) -> Callable[[TextAnswers, Style], Iterable[str]]:
    return documents.renderer("show --run", format, _outline, _fields)


def _outline(found: TextAnswers, style: Style) -> Iterator[Block]:
    yield Heading(f"{found.suite}: case with no golden", 1)
    yield say(found.text)
    yield Drawings([(answer.version, draw(answer.figure)) for answer in found.answers])


def _fields(found: TextAnswers) -> dict[str, Any]:
    versions = [
        {
            "version": answer.version,
            "status": answer.outcome.status,
            "reason": answer.outcome.reason or None,
            "output": answer.outcome.output,
        }
        for answer in found.answers
    ]
    return {"suite": found.suite, "text": found.text, "golden": None, "versions": versions}
