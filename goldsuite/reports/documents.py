"""The formats of a command whose report is a document for people, or its fields as JSON."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from goldsuite.model.errors import InputError
from goldsuite.reports import json, markdown, text
from goldsuite.reports.document.blocks import Block
from goldsuite.reports.style import Style

Subject = TypeVar("Subject")


def renderer(
    command: str,
    format: str,
    outline: Callable[[Subject, Style], Iterable[Block]],
    fields: Callable[[Subject], dict[str, Any]],
) -> Callable[[Subject, Style], Iterable[str]]:
    """What writes a command's result in the named format."""
    renderers: dict[str, Callable[[Subject, Style], Iterable[str]]] = {
        "text": lambda subject, style: text.document(outline(subject, style), style),
        "json": lambda subject, style: json.document(fields(subject)),
        "markdown": lambda subject, style: markdown.document(outline(subject, style), style),
    }
    if format not in renderers:
        cure = f"Choose from: {', '.join(renderers)}."
        raise InputError(f"`{command}` has no report format {format!r}", cure)
    return renderers[format]
