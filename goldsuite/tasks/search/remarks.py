"""What a search report says first: that nothing was tested, or how much nobody has judged."""

from collections.abc import Iterator, Sequence

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.views import Note
from goldsuite.tasks.search.rates import facts_of
from goldsuite.tasks.search.relevance import CUT


def untested(cases: Sequence[CaseScore]) -> Iterator[Note]:
    """A warning, if every test of every case was skipped."""
    answered = [case for case in cases if case.has_answer or case.empty]
    if answered and all(case.untested for case in answered):
        is_empty = all(case.empty for case in answered)
        why = "no query had a hit" if is_empty else "no hit gave a relation anything to check"
        yield Note(f"nothing was tested: every test was skipped, as {why}", is_warning=True)


def unjudged(old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> Note:
    """The share of the judged queries' first hits that have no grade."""
    share = _unjudged_share(new)
    before = "" if old is None else f"{_unjudged_share(old):.1%} → "
    text = f"unjudged hits in the top {CUT}: {before}{share:.1%}"
    if share:
        text += "; they count as not relevant"
    return Note(text, fields={"unjudged": share})


def _unjudged_share(cases: Sequence[CaseScore]) -> float:
    graded = [is_graded for facts in facts_of(cases) for is_graded in facts.graded]
    return graded.count(False) / len(graded) if graded else 0.0
