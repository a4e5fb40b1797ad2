"""What `add` shows of a case before it is added."""

from collections.abc import Iterable

from goldsuite.model.diffs import Shown
from goldsuite.model.scores import SuiteScore
from goldsuite.reports import text
from goldsuite.reports.document.blocks import Drawings, say
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.style import Style


def render(score: SuiteScore, style: Style) -> Iterable[str]:
    """The answer alone, unless the golden is to differ from it."""
    (case,) = score.cases
    if case.divergences:
        return text.render(Shown([score]), style)
    _, answer = score.evidence.figures(case)
    heading = say(case.text, *([f"Tags: {', '.join(case.tags)}"] if case.tags else ()))
    return text.document([heading, Drawings([("answer", draw(answer))])], style)
