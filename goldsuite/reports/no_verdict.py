"""The report of a gate that could not judge, so that an earlier pass is not left in its place."""

from collections.abc import Iterable

from goldsuite.model.diffs import NoVerdict
from goldsuite.reports import json, markdown, text
from goldsuite.reports.document.blocks import Block, Heading, say
from goldsuite.reports.style import Style


def render(subject: NoVerdict, format: str, style: Style) -> Iterable[str]:
    """A plug-in's format knows only verdicts, so it gets text."""
    if format == "json":
        error = {"cause": subject.cause, "cure": subject.cure}
        return json.document({"passed": False, "no_verdict": error, "suites": []})
    if format == "junit":
        from goldsuite.reports import junit

        return junit.no_verdict(subject)
    if format == "html":
        from goldsuite.reports.html.document import render

        return render(subject, style)
    blocks: list[Block] = [Heading("Gate: no verdict", 1, "bad"), say(*subject.lines)]
    if format == "markdown":
        return markdown.document(blocks, style)
    return text.document(blocks, style)
