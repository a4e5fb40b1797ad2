"""What a system is given beyond a case's text: its context, or the golden's tokens."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome, Status, context_names
from goldsuite.model.errors import InputError
from goldsuite.model.system import System, not_given
from goldsuite.model.task import Task
from goldsuite.model.text import composed
from goldsuite.scoring.answers import Answers, CaseSpan
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.manifest import Provenance


def takes_tokens(suite: OpenSuite) -> bool:
    """Whether the suite's system is given the golden's tokens."""
    spec = suite.declared.system
    return spec is not None and getattr(spec.settings, "input", None) == "conllu"


def kept_columns(suite: OpenSuite) -> list[str]:
    """Those of the golden that it is given with them."""
    spec = suite.declared.system
    return sorted(set(getattr(spec.settings, "keep", ()))) if spec else []


def were_kept(provenance: Provenance) -> list[str]:
    """The same for a version's system."""
    return sorted(set(provenance.system.get("keep", ())))


def keeping(task: Task, columns: Sequence[str]) -> Task:
    """The task whose `inputs.tokens` has those columns."""
    return task.bind(kept_columns=columns) if columns else task


def not_given_warnings(suite: OpenSuite, system: System) -> list[str]:
    """One for each part of the cases' context that the system's settings keep from it."""
    names = sorted(context_names(suite.cases.contexts.values()))
    return [not_given(name, cure) for name in names if (cure := system.why_not_given(name))]


def took_tokens(provenance: Provenance) -> bool | None:
    """Whether a version's system was given them. None if its outputs came from a file."""
    if "from" in provenance.system:
        return None
    return provenance.system.get("input") == "conllu"


def stamped(suite: OpenSuite, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes of the planned cases, each with a digest of what it was given."""
    if not (takes_tokens(suite) or suite.cases.contexts):
        return list(outcomes)
    task = keeping(suite.task, kept_columns(suite))
    return [
        replace(outcome, input=_digest(task, suite.cases[index], takes_tokens(suite)))
        for index, outcome in zip(suite.planned, outcomes, strict=True)
    ]


def stamped_from_file(suite: OpenSuite, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The same for a file's outputs. Only those with the golden's tokens can have had them."""
    task = suite.task
    found = list(outcomes)
    for index, case in enumerate(suite.cases):
        output = outcomes[index].output
        tokens = takes_tokens(suite) and case.golden and output
        digest = _digest(task, case, bool(tokens) and _shows_tokens(task, case, output))
        found[index] = replace(outcomes[index], input=digest)
    return found


def drop_other_inputs(suite: OpenSuite, run: Answers, provenance: Provenance) -> None:
    """Make absent the cases for which a run was given other tokens or context than today's."""
    if all(provenance.hashes.get(what) == suite.hashes[what] for what in ("corpus", "golden")):
        return
    task = keeping(suite.task, were_kept(provenance))
    for block in run.blocks:
        had_more = block.input or took_tokens(provenance)
        if block.status.ran and (had_more or block.first in suite.cases.contexts):
            with suppress(InputError):  # Scoring reports a golden that is missing or malformed.
                if not _same_input(suite, task, run, block):
                    what = "tokens" if suite.task.outputs.resegments else "context"
                    what += " or tags" * bool(task.binding.kept_columns)
                    block.status = Status.ABSENT
                    block.reason = f"{run.name} was given other {what} than the golden has now"


def _same_input(suite: OpenSuite, task: Task, run: Answers, block: CaseSpan) -> bool:
    case = suite.cases[block.first]
    if block.input or case.context:
        return block.input == _digest(task, case, with_tokens=task.outputs.resegments)
    # Format 1 has no digests, but a parser repeats the tokens that it is given.
    return block.status is Status.FAILED or _shows_tokens(task, case, run.output(block))


def _rows(task: Task, case: Case) -> list[str]:
    """The tokens without the comments, so that a new id is no new input."""
    lines = composed(task.inputs.tokens(case)).split("\n")
    return [line for line in lines if line and not line.startswith("#")]


def _digest(task: Task, case: Case, with_tokens: bool) -> str:
    given = "\n".join(_rows(task, case)) if with_tokens else case.context
    return sha256(given.encode(errors="replace")).hexdigest()[:12] if given else ""


def _words(task: Task, case: Case) -> list[str]:
    """The forms, less those of multiword tokens, which not every parser repeats."""
    cells = (row.split("\t") for row in _rows(task, case))
    return [form for id, form, *_ in cells if "-" not in id]


def _shows_tokens(task: Task, case: Case, output: str) -> bool:
    """Whether an output is cut into words as the case's golden is."""
    ours = _words(task, case)
    theirs = _words(task, replace(case, golden=output))
    # A parser may respell a word, such as a quote; a moved border keeps the characters.
    respelled = len(ours) == len(theirs) and "".join(ours) != "".join(theirs)
    return ours == theirs or respelled
