"""What `generate` and `retrain` print."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from goldsuite.dialtest import pairs, weaknesses
from goldsuite.dialtest.variants import VariantTrial
from goldsuite.dialtest.weaknesses import ESTABLISHED, Weakness
from goldsuite.files.disk import shown
from goldsuite.model.errors import counted
from goldsuite.model.metrics import F1
from goldsuite.reports import text
from goldsuite.reports.document.blocks import Block, Grid, Item, Paragraph, Phrase
from goldsuite.reports.style import Style
from goldsuite.workflows.generate import Generated
from goldsuite.workflows.retrain import Accuracies, Retrained

_ROWS = 15
_WEAKNESSES = 30


def _printed(blocks: Iterable[Block], style: Style) -> str:
    return "\n".join("".join(f"{line}\n" for line in text.lines(b, style)) for b in blocks)


def _said(*lines: str) -> Paragraph:
    return Paragraph([[(line, "")] for line in lines])


def _grid(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1
) -> Grid:
    cells: list[list[Phrase]] = [[(cell, "") for cell in row] for row in rows]
    return Grid(columns, cells, [index >= names for index in range(len(columns))], title)


def generation(result: Generated, style: Style) -> str:
    return _printed(_generation(result), style)


def _generation(result: Generated) -> Iterator[Block]:
    trials = [trial for trial in result.trials if not trial.shrunk]
    shrunk = len(result.trials) - len(trials)
    failures = [trial for trial in trials if trial.failed]
    broken = {trial.variant.seed.id for trial in failures}
    wrong = result.sent - len(result.trials) - len(result.seeds)
    yield _said(
        f"Sent {counted(result.sent, result.noun)}: {counted(len(result.trials), 'variant')} of "
        f"{counted(len(result.seeds), 'seed')}, and the seeds as they are.",
        *[f"Left out {counted(wrong, 'seed')} that the system gets wrong."] * bool(wrong),
        f"{counted(len(failures), 'variant')} failed, from {counted(len(broken), 'seed')}.",
        *[f"Shrank {counted(shrunk, 'other failure')} to fewer edits."] * bool(shrunk),
        f"Wrote {counted(sum(t.kept for t in trials), 'variant')} to {shown(result.output)}.",
    )
    if trials:
        yield _rates("operator", trials, lambda trial: trial.variant.operators[-1:])
    if any(trial.variant.wording.intent for trial in trials):
        yield _rates("intent", trials, lambda trial: [trial.variant.wording.intent or "(none)"])
    if failures:
        yield _rates("edit", trials, _last_edits, only_failing=True)
        yield from _weaknesses(result)


def _last_edits(trial: VariantTrial) -> set[str]:
    """A failure is shrunk, so these are what broke it."""
    edits = (pairs.pair(*edit) for edit in trial.variant.wording.edits)
    return {f"{old} → {new}".strip() for old, new in edits}


def _rates(
    what: str,
    trials: Sequence[VariantTrial],
    names: Callable[[VariantTrial], Iterable[str]],
    only_failing: bool = False,
) -> Grid:
    tried = Counter(name for trial in trials for name in names(trial))
    failed = Counter(name for trial in trials if trial.failed for name in names(trial))
    ranked = sorted(failed if only_failing else tried, key=lambda name: (-failed[name], name))
    rows = (
        (name, f"{failed[name]:,}", f"{tried[name]:,}", f"{failed[name] / tried[name]:.1%}")
        for name in ranked[:_ROWS]
    )
    cut = f", the first {_ROWS} of {len(ranked):,}" if len(ranked) > _ROWS else ""
    return _grid(f"Failures by {what}{cut}", (what, "failed", "variants", "rate"), rows)


def _weaknesses(result: Generated) -> Iterator[Block]:
    """The established ones, or the few first of the others if they are few."""
    found = weaknesses.found(result.trials)
    established = sum(weakness.seeds >= ESTABLISHED for weakness in found)
    listed = found[: min(max(established, _ROWS // 3), _WEAKNESSES)]
    yield _said(
        f"Weaknesses: {established:,} that break {ESTABLISHED} seeds or more, "
        f"and {len(found) - established:,} that break fewer.",
        "A rate is of unguided variants with that edit, and has its 95% interval.",
    )
    yield from (_weakness(weakness, result) for weakness in listed)
    if rest := len(found) - len(listed):
        yield _said(f"… and {rest:,} more; each failure in the file has its `origin.weakness`.")


def _rate(weakness: Weakness) -> str:
    if not (size := len(weakness.sample)):
        return "rate not measured"
    low, high = weakness.interval
    return f"rate {weakness.struck / size:.0%} ({weakness.struck} of {size}; {low:.0%}–{high:.0%})"


def _weakness(weakness: Weakness, result: Generated) -> Item:
    trial = weakness.example
    variant = trial.variant
    known = {(d.kind, d.at, d.test) for d in result.seeds[variant.seed.id].divergences}
    wrong = [
        f"{d.kind}: {' → '.join(result.task.wording.describe(d))}"
        + (f" at “{d.at}”" if d.at else "")
        for d in trial.divergences
        if (d.kind, d.at, d.test) not in known
    ]
    lines: list[list[Phrase]] = [[(variant.wording.text, "")]]
    lines += [[(f"from: {variant.seed.wording.text}", "faint")]]
    lines += [[(line, "bad")] for line in wrong]
    title: list[Phrase] = [
        (weakness.name, "strong"),
        (f"  {counted(weakness.seeds, 'seed')}, {_rate(weakness)}", ""),
    ]
    return Item(title, [Paragraph(lines)])


def retraining(result: Retrained, style: Style) -> str:
    split = result.split
    opening = _said(
        f"Trained on {counted(len(split.original), 'utterance')} and "
        f"{counted(len(split.added), 'variant')} of them."
    )
    rows = [
        (name, when, f"{own.cases:,}", *_figures(own), f"{own.errors:,}")
        for name, both in result.results.items()
        for when, own in zip(("before", "after"), both, strict=True)
    ]
    columns = ("test set", "model", "cases", "Intent", "Slots", "Frames", "errors")
    return _printed([opening, _grid("", columns, rows, names=2)], style)


def _figures(accuracy: Accuracies) -> Iterator[str]:
    for name in ("Intent", "Slots", "Frames"):
        metric = accuracy.metrics[name]
        yield f"{metric.value:.4f}" if isinstance(metric, F1) and metric.gold else ""
