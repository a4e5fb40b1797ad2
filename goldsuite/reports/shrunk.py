"""The report of `shrink`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from goldsuite.model.errors import counted
from goldsuite.model.spots import spots_of
from goldsuite.reports import documents
from goldsuite.reports.document.blocks import Block, Drawings, Heading, Paragraph, say
from goldsuite.reports.document.cases import spots
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.style import Style
from goldsuite.shrinking.shrinker import Shrunk
from goldsuite.workflows.shrink import ShrunkCases


def renderer(format: str) -> Callable[[ShrunkCases, Style], Iterable[str]]:
    return documents.renderer("shrink", format, _outline, _fields)


def _outline(found: ShrunkCases, style: Style) -> Iterator[Block]:
    if found.rows:
        yield Heading(f"{found.suite}: case by case, {', '.join(found.rows)}", 1)
        yield say(_account(found))
    for result in found.results:
        if found.rows:
            yield Heading(f"Case {result.original.id}", 2)
        else:
            yield Heading(f"{found.suite}: case {result.original.id}", 1)
        yield from _result(result, style, is_drawn=not found.rows)
    if any(result.fault for result in found.results):
        check = "No baseline has checked the golden: read it before you keep it."
        if all(result.is_checked for result in found.results):
            check = f"The baseline {found.baseline} stays right."
        elif found.baseline:
            check = f"Where {found.baseline} errs too, read the golden before you keep it."
        yield Paragraph([[(f"{counted(found.calls, 'call')} of the system. {check}", "faint")]])


def _account(found: ShrunkCases) -> str:
    if not found.listed:
        return "No case has a fault there."
    line = f"{counted(found.listed, 'case')}."
    if found.taken < found.listed:
        line += f" The {found.taken} shortest were taken; --all takes every one."
    if distinct := sum(result.fault is not None for result in found.results):
        line += f" {counted(distinct, 'result')}, less those that are alike."
    return line


def _result(result: Shrunk, style: Style, is_drawn: bool) -> Iterator[Block]:
    if result.reason:
        yield say(result.original.text, f"It {result.reason}.")
    else:
        origin = f"{counted(result.words, 'word')}, from {result.original_words:,}: "
        yield Paragraph(
            [[(result.answer.case.text, "strong")], [(origin + result.original.text, "faint")]]
        )
    if result.fault is None:
        return
    score = result.answer.score
    (case,) = score.cases
    if is_drawn:
        figures = zip(("golden", score.version), score.evidence.figures(case), strict=True)
        yield Drawings([(name, draw(figure)) for name, figure in figures if figure])
    yield from spots(
        style, spots_of(score.task, [case], only=[result.fault]), [case], [score.version], 1
    )


def _fields(found: ShrunkCases) -> dict[str, Any]:
    results = [_result_fields(found, result) for result in found.results]
    own = {"rows": found.rows, "listed": found.listed, "taken": found.taken, "results": results}
    return {
        "suite": found.suite,
        **(own if found.rows else results[0]),
        "calls": found.calls,
        "baseline": found.baseline,
    }


def _result_fields(found: ShrunkCases, result: Shrunk) -> dict[str, Any]:
    fault = result.fault
    return {
        "id": result.original.id,
        "text": result.answer.case.text,
        "words": result.words,
        "original": result.original.text,
        "original_words": result.original_words,
        "golden": result.answer.case.golden,
        "output": result.answer.outcome.output,
        "fault": fault
        and {"kind": fault.kind, "at": fault.at, "gold": fault.gold, "test": fault.test},
        "cause": found.cause(result) if fault else None,
        "checked": result.is_checked,
        "reason": result.reason or None,
    }
