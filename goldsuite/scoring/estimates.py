"""The change in penalty over a corpus, from the changed answers that people have judged."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from math import ceil, floor

from goldsuite.model.diffs import Significance, SuiteDiff
from goldsuite.model.pairwise import AnswerChange, Estimate, UnlabelledDiff
from goldsuite.model.scores import SuiteScore, total
from goldsuite.scoring import changed_answers, differ, unscored
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite
from goldsuite.statistics.sequential import Front


def estimated(
    order: Sequence[AnswerChange], deltas: Mapping[int, float], besides: float = 0
) -> Estimate:
    """`deltas` has the change of each judged case by its index, and `besides` is known exactly.

    Only the judged front of the order counts: the others may have been picked for their result.
    """
    judged = takewhile(lambda change: change.index in deltas, order)
    values = [deltas[change.index] for change in judged]
    front = Front(values, [change.stake for change in order])
    if len(values) == len(order):
        exact = total([*values, besides])
        return Estimate(exact, exact, exact, front.p_value(), len(values), is_exact=True)
    low, high = (round(10 * (end + besides), 6) for end in front.interval())
    low, high = total([floor(low) / 10]), total([ceil(high) / 10])
    delta = min(max(total([round(front.estimate() + besides, 1)]), low), high)
    return Estimate(delta, low, high, front.p_value(), len(values), is_exact=False)


def judged_deltas(order: Sequence[AnswerChange], diff: SuiteDiff) -> dict[int, float]:
    """By the index of each judged case of the order."""
    changed = {case.new.index: case.delta for case in diff.cases}
    return {change.index: changed.get(change.index, 0) for change in order if change.is_judged}


def unlabelled_diff(
    suite: OpenSuite, old: Answers, new: Answers, score: SuiteScore, retired: Sequence[str]
) -> UnlabelledDiff:
    """`score` is the new version's. A golden that leaves a change open is as good as none."""
    was = unscored.with_blanks(suite.score(old), suite, old)
    whole = differ.diff(was, unscored.with_blanks(score, suite, new), retired)
    answers = changed_answers.find(suite, old, new)
    left_out = suite.cases.without_golden.union(change.index for change in answers.queue)
    before, after = (
        side.only([case for case in side.cases if case.index not in left_out])
        for side in (whole.old, whole.new)
    )
    cases = [case for case in whole.cases if case.new.index not in left_out]
    diff = UnlabelledDiff(
        before,
        after,
        cases,
        differ.significance(before, after, cases),
        whole.added,
        whole.removed,
        whole.not_run,
        whole.warnings,
        answers=answers,
    )
    return _with_estimate(diff) if suite.settings.mode == "pairwise" else diff


def _with_estimate(diff: UnlabelledDiff) -> UnlabelledDiff:
    deltas = judged_deltas(diff.answers.order, diff)
    # A golden may tell answers apart that look alike to each other, as by a matcher.
    besides = total(case.delta for case in diff.cases if case.new.index not in deltas)
    estimate = estimated(diff.answers.order, deltas, besides)
    p_value = diff.p_value if estimate.is_exact else estimate.p_value
    significance = Significance(p_value, (estimate.low, estimate.high))
    return replace(diff, significance=significance, estimate=estimate)
