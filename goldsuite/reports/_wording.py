"""Numbers and stock phrases, so that every report says them alike."""

from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.scores import Waived
from goldsuite.model.views import Cell

SIGNIFICANT = 0.05


def number(value: float, signed: bool = False) -> str:
    sign = "+" if signed and value else ""
    return f"{value:{sign},}" if isinstance(value, int) else f"{round(value, 3):{sign},}"


def cell(value: Cell, signed: bool = False) -> str:
    if isinstance(value, float):
        return f"{value:{'+' if signed and value else ''},.3f}"
    return number(value, signed) if isinstance(value, int) else value or ""


def percent(share: float, signed: bool = False) -> str:
    return f"{100 * share:{'+' if signed and share else ''}.2f}"


def significance(diff: SuiteDiff) -> str:
    low, high = (number(end, signed=True) for end in diff.interval)
    verdict = "Significant" if diff.p_value < SIGNIFICANT else "Not significant"
    return f"{verdict}: p = {diff.p_value:.2g}, 95% interval {low} to {high}"


def waiver(waived: Waived) -> str:
    state = {
        "applied": "waived" + (f" until {waived.until}" if waived.until else ""),
        "expired": f"no longer waived: the waiver expired after {waived.until}",
        "exceeded": "not waived: it is worse than the waiver's max_penalty",
        "unused": "has a waiver that it no longer needs",
        "stale": "has a waiver, but is not in the suite",
    }[waived.state]
    return f"Case {waived.case} {state} ({waived.reason})"
