"""What `accept` would write for each of some cases, found by trying it as `--dry-run` does."""

from collections import defaultdict
from collections.abc import Sequence

from goldsuite.goldens.outputs import Outputs
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.digests import digest
from goldsuite.model.errors import GoldsuiteError
from goldsuite.model.offers import Offer
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring.suites import open_suite
from goldsuite.suites.config import Project

_UNSTABLE = "its output is unstable: the runs do not agree on it"
_GRADED = "this golden holds grades, not answers; `goldsuite review` grades what it lacks"


def offers(project: Project, score: SuiteScore, cases: Sequence[CaseScore]) -> dict[str, Offer]:
    """By the ids of some of the score's cases. It writes nothing, and no error costs the report."""
    if score.task.grading:
        return {case.id: Offer(refusal=_GRADED) for case in cases}
    try:
        suite = open_suite(project, project.suites[score.name])
        return _tried(Outputs(suite, versions.required(suite, score.version).answers), score, cases)
    except GoldsuiteError as error:
        return {case.id: Offer(refusal=error.cause) for case in cases}


def _tried(outputs: Outputs, score: SuiteScore, cases: Sequence[CaseScore]) -> dict[str, Offer]:
    indices = {id: index for index, id in enumerate(outputs.suite.cases.ids)}
    stable = [indices[case.id] for case in cases if case.id in indices and not case.unstable]
    patch = outputs.patch(stable, by_case=True)
    notes = defaultdict(list)
    for id, note in patch.notes:
        notes[id].append(note)

    def offer(case: CaseScore) -> Offer:
        if case.unstable:
            return Offer(refusal=_UNSTABLE)
        if case.id in patch.refused:
            return Offer(refusal=patch.refused[case.id].cause)
        if not (lines := (patch.lines or {}).get(case.id)):
            return Offer(refusal="the golden would stay as it is")
        shown = outputs.shown(indices[case.id])
        if shown != (case.id, *score.evidence.bodies(case)):
            return Offer(refusal=f"its golden or its output in {score.version} is another one now")
        return Offer(digest([shown]), lines, notes[case.id])

    return {case.id: offer(case) for case in cases}
