"""What a waiver does for its case."""

from datetime import date

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.scores import Waived
from goldsuite.suites.settings import Waiver


def standing(waiver: Waiver, case: CaseScore | None, today: date) -> Waived:
    """What a waiver does for its case in one version."""
    if case is None:
        state = "stale"
    elif waiver.until and waiver.until < today:
        state = "expired"
    elif waiver.max_penalty is not None and case.penalty > waiver.max_penalty:
        state = "exceeded"
    else:
        state = "applied" if case.diverges or not case.has_answer else "unused"
    return Waived(waiver.case, waiver.reason, waiver.until, state)
