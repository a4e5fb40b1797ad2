"""What a renderer is, and what it is told besides the result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from goldsuite import plugins
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import Result
from goldsuite.model.histories import History
from goldsuite.model.offers import Offer
from goldsuite.model.scores import SuiteScore


@dataclass(frozen=True, kw_only=True)
class Style:
    everything: bool = False
    """Do not cut long lists."""
    ignored: bool = False
    """List cases whose divergences are all ignored, too."""
    by: Sequence[str] = ()
    """The slices to break the figures down by."""
    rows: Sequence[str] = ()
    """List only the cases that are in all of these rows, each given as `NAME=ROW`."""
    flags: Sequence[str] = ()
    """What a command that the report prints must repeat, to be about the same cases."""
    colour: bool = False
    width: int = 100
    trend: History | None = None
    """For the HTML report, where the result comes from a project: its recorded versions."""
    offers: Callable[[SuiteScore, Sequence[CaseScore]], Mapping[str, Offer]] | None = None
    """Likewise: what `accept` would do with some of a score's cases, by their ids."""


Renderer = Callable[[Result, Style], Iterable[str]]


def renderer_named(name: str) -> Renderer:
    renderer: Renderer = plugins.load("reports", name)
    return renderer
