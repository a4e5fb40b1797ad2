"""What a report says of the cases that are in the training data."""

from typing import TYPE_CHECKING

from goldsuite.model.errors import counted
from goldsuite.model.views import Note

if TYPE_CHECKING:
    from goldsuite.model.scores import SuiteScore

SEEN = "seen"
"""Their tag."""


def without_seen(*scores: "SuiteScore") -> list[Note]:
    """The main metric of a version, or of two, on the other cases. Nothing if none is seen."""
    last = scores[-1]
    seen = sum(SEEN in case.tags for case in last.cases)
    name = last.task.slicing.main_of(last.metrics) if seen else None
    if name is None:
        return []
    rest = [score.only([c for c in score.cases if SEEN not in c.tags]) for score in scores]
    metrics = [score.metrics[name] for score in rest if name in score.metrics]
    values = [metric.value if metric.applies else None for metric in metrics]
    values = values or [None] * len(scores)
    figures = {"value": values[0]} if len(scores) == 1 else {"old": values[0], "new": values[1]}
    said = f"{counted(seen, 'case')} seen in training"
    if None not in values:
        spelled = (f"{m.value:.2%}" if m.is_share else f"{m.value:,.4f}" for m in metrics)
        said += f"; {name} on the other {len(last.cases) - seen:,} is {' → '.join(spelled)}"
    return [Note(said, fields={"seen": seen, "without_seen": {"metric": name, **figures}})]
