"""What `generate` and `retrain` print."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from goldsuite.dialtest import pairs, weaknesses
from goldsuite.dialtest.held_out import Effect, errors
from goldsuite.dialtest.plan import REPEAT
from goldsuite.dialtest.stopping import Stopped
from goldsuite.dialtest.variants import VariantTrial
from goldsuite.dialtest.weaknesses import ESTABLISHED, Weakness
from goldsuite.files.disk import shown
from goldsuite.model.errors import counted
from goldsuite.model.metrics import F1
from goldsuite.model.scores import SuiteScore
from goldsuite.reports import text
from goldsuite.reports.document.blocks import Block, Grid, Item, Paragraph, Phrase
from goldsuite.reports.style import Style
from goldsuite.workflows.generate import Generated
from goldsuite.workflows.retrain import Retrained

_ROWS = 15
_WEAKNESSES = 30
_WORDS = 12
_UNLABELLED = "There is no golden, so a variant fails if its answer differs from its seed's."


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
    fault = "gets wrong" if result.has_labels else "gives no usable answer to"
    yield _said(
        f"Sent {counted(result.sent, result.noun)}: {counted(len(result.trials), 'variant')} of "
        f"{counted(len(result.seeds), 'seed')}, and the seeds as they are.",
        *[_UNLABELLED] * (not result.has_labels),
        *[f"Left out {counted(wrong, 'seed')} that the system {fault}."] * bool(wrong),
        *_stops(result.stopped),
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


def _stops(stopped: Stopped) -> Iterator[str]:
    for what, rates in (("", stopped.operators), ("the seeds of ", stopped.intents)):
        for name, rate in sorted(rates.items()):
            yield (
                f"Stopped {what}{name or '(none)'}, where {rate.failed:,} of "
                f"{counted(rate.tried, 'variant')} failed."
            )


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
    return _grid(f"Failures by {what}{cut}", (what, "failed", "variants", "share"), rows)


def _weaknesses(result: Generated) -> Iterator[Block]:
    """The established ones, or the few first of the others if they are few."""
    found = weaknesses.found(result.trials)
    established = sum(weakness.seeds >= ESTABLISHED for weakness in found)
    listed = found[: min(max(established, _ROWS // 3), _WEAKNESSES)]
    yield _said(
        f"Weaknesses: {established:,} that break {ESTABLISHED} seeds or more, "
        f"and {len(found) - established:,} that break fewer.",
        "A rate is of unguided variants with such an edit, and has its 95% interval.",
    )
    yield from (_weakness(weakness, result) for weakness in listed)
    if rest := len(found) - len(listed):
        yield _said(f"… and {rest:,} more; each failure in the file has its `origin.weakness`.")


def _rate(weakness: Weakness) -> str:
    if (rate := weakness.rate) is None:
        return ""
    low, high = rate.interval
    share = f"{rate.share:.0%}" if rate.share >= 0.01 else "under 1%"
    return f", rate {share} ({rate.failed} of {rate.tried}; {low:.0%}–{high:.0%})"


def _commonest(counts: Counter[str]) -> str:
    listed = ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(_WORDS))
    rest = len(counts) - _WORDS
    return f"{listed} and {rest:,} more" if rest > 0 else listed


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
    lines: list[list[Phrase]] = [
        [(f"{', '.join(weakness.operators)}: {_commonest(weakness.words)}", "")],
        [(f"mistakes: {_commonest(weakness.mistakes)}", "")],
        [(f"example: {variant.wording.text}", "")],
    ]
    lines += [[(f"from: {variant.seed.wording.text}", "faint")]]
    lines += [[(line, "bad")] for line in wrong]
    title: list[Phrase] = [
        (weakness.name, "strong"),
        (f"  {counted(weakness.seeds, 'seed')}{_rate(weakness)}", ""),
    ]
    return Item(title, [Paragraph(lines)])


def retraining(result: Retrained, style: Style) -> str:
    split = result.split
    before, after = result.results[0].before.run_count, result.results[0].after.run_count
    opening = _said(
        f"Trained on {counted(len(split.original), 'utterance')} and "
        f"{counted(len(split.added), 'variant')} of them.",
        *[f"Figures are means: of {counted(before, 'seed')} before, and {after} after."]
        * (after > 1),
    )
    rows = [
        (effect.name, when, f"{len(own.cases):,}", *_figures(own), _amount(errors(own)))
        for effect in result.results
        for when, own in (("before", effect.before), ("after", effect.after))
    ]
    columns = ("test set", "model", "cases", "Intent", "Slots", "Frames", "errors")
    table = _grid("", columns, rows, names=2)
    return _printed([opening, table, _said(*map(_verdict, result.results))], style)


def _figures(score: SuiteScore) -> Iterator[str]:
    for name in ("Intent", "Slots", "Frames"):
        metric = score.metrics.get(name)
        yield f"{metric.value:.4f}" if isinstance(metric, F1) and metric.gold else ""


def _amount(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0")


def _verdict(effect: Effect) -> str:
    before, after = _amount(effect.before.penalty), _amount(effect.after.penalty)
    opening = f"On the {effect.name} test set the penalty went from {before} to {after}"
    if effect.luck is None:
        return f"{opening}. One seed cannot tell that from luck: use --repeat {REPEAT}."
    return f"{opening}, and {_amount(effect.luck)} may be luck: {effect.verdict}."
