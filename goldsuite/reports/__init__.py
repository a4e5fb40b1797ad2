"""Renderers, one plug-in each. A renderer is a function from a result to pieces of text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from goldsuite import plugins
from goldsuite.model.diffs import Result
from goldsuite.model.histories import History


@dataclass(frozen=True, kw_only=True)
class Style:
    everything: bool = False
    """Do not cut long lists."""
    ignored: bool = False
    """List cases whose divergences are all ignored, too."""
    colour: bool = False
    width: int = 100
    trend: History | None = None
    """For the HTML report, where the result comes from a project: its recorded versions."""


Renderer = Callable[[Result, Style], Iterable[str]]


def named(name: str) -> Renderer:
    renderer: Renderer = plugins.load("reports", name)
    return renderer
