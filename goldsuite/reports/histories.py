"""The renderers of `history` and `bisect`, by format."""

from collections.abc import Callable, Iterable

from goldsuite.model.errors import InputError
from goldsuite.model.histories import Bisection, History
from goldsuite.reports import json, markdown, text
from goldsuite.reports.document import history_outline
from goldsuite.reports.html.document import render
from goldsuite.reports.style import Style

Renderer = Callable[[History | Bisection, Style], Iterable[str]]

_RENDERERS: dict[str, Renderer] = {
    "text": lambda result, style: text.document(history_outline.outline(result), style),
    "json": lambda result, style: json.document(history_outline.fields(result)),
    "markdown": lambda result, style: markdown.document(history_outline.outline(result), style),
    "html": render,
}


def named(name: str) -> Renderer:
    if name not in _RENDERERS:
        cure = f"Choose from: {', '.join(_RENDERERS)}."
        raise InputError(f"this command has no report format {name!r}", cure)
    return _RENDERERS[name]
