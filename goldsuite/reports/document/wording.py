"""Numbers and stock phrases, so that every report says them alike."""

from collections.abc import Iterator, Sequence
from statistics import stdev

from goldsuite.analysis.summary import Summary
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore, Waived
from goldsuite.model.views import Cell

SIGNIFICANT = 0.05


def number(value: float, signed: bool = False) -> str:
    sign = "+" if signed and value else ""
    return f"{value:{sign},}" if isinstance(value, int) else f"{round(value, 3):{sign},}"


def has_means(suite: Summary) -> bool:
    return any(score.is_mean for score in suite.scores)


def rounded(mean: float) -> float:
    """A mean has one decimal, unless that would make nothing of it."""
    return round(mean, 1 if abs(mean) >= 0.1 else 3)


def points(value: float, is_mean: bool, signed: bool = False) -> str:
    """A penalty or a count, which may be the mean of several runs."""
    return number(rounded(value) if is_mean else value, signed)


def cell(value: Cell, signed: bool = False) -> str:
    if isinstance(value, float):
        return f"{value:{'+' if signed and value else ''},.3f}"
    return number(value, signed) if isinstance(value, int) else value or ""


def title(name: str, metric: Metric) -> str:
    """A metric's name in a table of percentages."""
    return name if metric.is_share else f"{name} (not %)"


def column(name: str, metric: Metric) -> str:
    """A metric's name at the head of a column."""
    return f"{name} %" if metric.is_share else name


def figure(metric: Metric, value: float, signed: bool = False, unit: str = "") -> str:
    """A metric's value, or a change in it: a share in per cent, with `unit` after it."""
    sign = "+" if signed and value else ""
    return f"{100 * value:{sign}.2f}{unit}" if metric.is_share else f"{value:{sign},.4f}"


def significance(diff: SuiteDiff) -> str:
    """The interval is an estimate of its own, and is left out where it would say the opposite."""
    is_significant = diff.p_value < SIGNIFICANT
    said = f"{'Significant' if is_significant else 'Not significant'}: p = {diff.p_value:.2g}"
    ends = [rounded(end) if diff.is_mean else round(end, 3) for end in diff.interval]
    if is_significant == (ends[0] <= 0 <= ends[1]):
        return said
    return f"{said}, 95% interval {' to '.join(number(end, signed=True) for end in ends)}"


def wrong_runs(scores: Sequence[SuiteScore], versions: Sequence[CaseScore]) -> str:
    """In how many of each version's runs a case is wrong."""
    shares = []
    for score, case in zip(scores, versions, strict=True):
        runs = case.runs or [case] * score.run_count
        shares.append(f"{sum(run.penalty > 0 for run in runs)} of {score.run_count}")
    return f"wrong in {' → '.join(shares)} runs"


def spread(score: SuiteScore) -> str:
    """The totals of a version's several runs."""
    if not score.varies:
        return f"{score.version}: {score.run_count} runs, with the same penalty in every case"
    totals = ", ".join(map(number, score.runs))
    deviation = f"standard deviation {stdev(score.runs):.2f}"
    return f"{score.version}: the mean of {score.run_count} runs ({totals}), {deviation}"


def remarks(subject: SuiteScore | SuiteDiff) -> Iterator[str]:
    """What the task has to say first, and what recording each version took."""
    yield from (note.text[0].upper() + note.text[1:] for note in subject.remarks if note.text)
    sides = [subject.old, subject.new] if isinstance(subject, SuiteDiff) else [subject]
    runs = " → ".join(str(side.run_count) for side in sides)
    over = f", over {runs} runs" if any(side.run_count > 1 for side in sides) else ""
    for name in sorted({name for side in sides for name in side.usage}):
        amounts = " → ".join(number(side.usage.get(name, 0)) for side in sides)
        yield f"{name.capitalize()}: {amounts}{over}"


def reach(diff: SuiteDiff) -> Iterator[str]:
    """The spread of each side's runs, and what the test of significance can tell."""
    sides = diff.old, diff.new
    yield from (spread(side) for side in sides if side.run_count > 1)
    if (detectable := diff.significance.detectable) is not None:
        rise = f"a rise of {detectable:,.1f} or more" if detectable else "any rise"
        yield f"These runs could have shown {rise}, four times in five"
    elif diff.cases and not diff.new.task.snapshot and any(s.run_count == 1 for s in sides):
        yield "With one run, the test covers the choice of cases, not the luck of training"


def waiver(waived: Waived) -> str:
    state = {
        "applied": "waived" + (f" until {waived.until}" if waived.until else ""),
        "expired": f"no longer waived: the waiver expired after {waived.until}",
        "exceeded": "not waived: it is worse than the waiver's max_penalty",
        "unused": "has a waiver that it no longer needs",
        "stale": "has a waiver, but is not in the suite",
    }[waived.state]
    return f"Case {waived.case} {state} ({waived.reason})"
