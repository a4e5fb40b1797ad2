"""Taking secrets out of outcomes, on their way from any system to all that records them."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.system import WebSystem


def screened_answers(system: System, cases: Sequence[Case]) -> Iterator[Outcome]:
    """`System.answer`, less the secrets of its settings and its environment."""
    if isinstance(system, WebSystem):
        secrets = system.secrets  # It learns more as it fills in requests.
    else:
        secrets = Secrets(system.settings.model_dump(mode="json", exclude_unset=True))
        secrets.learn_environment(system.environment)
    return screened(system.answer(cases), cases, system.task, secrets)


def screened(
    outcomes: Iterable[Outcome], cases: Iterable[Case], task: Task, secrets: Secrets
) -> Iterator[Outcome]:
    """The outcomes with no secret. `cases` are read only if some answer holds one."""
    by_id: dict[str, Case] = {}
    joined: list[str] = []
    for outcome in outcomes:
        if outcome.reason:
            outcome = replace(outcome, reason=secrets.redact(outcome.reason))
        if outcome.stages:
            stages = {name: secrets.redact(text) for name, text in outcome.stages.items()}
            outcome = replace(outcome, stages=stages)
        if secrets.are_in(outcome.output):
            by_id = by_id or {case.id: case for case in cases}
            covered = [by_id[id] for id in (outcome.id, *joined)]
            outcome = _starred(outcome, covered, task, secrets)
        joined = [*joined, outcome.id] if outcome.joined else []
        yield outcome


def _starred(outcome: Outcome, covered: Sequence[Case], task: Task, secrets: Secrets) -> Outcome:
    """`covered` are the cases that the output answers, its own first."""
    known = "\n".join(case.text + case.context + case.golden for case in covered)
    output = secrets.redact_answer(outcome.output, known)
    if output == outcome.output:
        return outcome
    try:
        return replace(outcome, output=task.outputs.keep(covered[0], output), starred=True)
    except InputError:
        return Outcome.failed(covered[0], "the answer holds a secret, and is malformed without it")
