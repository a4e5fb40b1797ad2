"""Which of today's cases a version's runs can be trusted to answer."""

from collections.abc import Iterable, Sequence

from goldsuite.model.cases import Outcome
from goldsuite.runner import inputs
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.manifest import Provenance


def answers_of(
    suite: OpenSuite, name: str, runs: Sequence[Iterable[Outcome]], provenance: Provenance
) -> Answers:
    """A version's runs, laid against today's cases. They all cover the same cases."""
    answers = suite.answers(name, *runs)
    answers.usage = provenance.usage
    all_runs = [answers, *answers.later]
    for run in all_runs:
        inputs.drop_other_inputs(suite, run, provenance)
    took_tokens = inputs.took_tokens(provenance)
    kept = inputs.were_kept(provenance)
    if suite.declared.system and took_tokens not in (None, inputs.takes_tokens(suite)):
        given = "the golden's tokens" if took_tokens else "raw text"
        answers.warnings.append(f"{name} was given {given}, unlike today's system; see `input`")
    elif took_tokens and inputs.takes_tokens(suite) and kept != inputs.kept_columns(suite):
        given = f"the golden's {', '.join(kept)}" if kept else "no golden column"
        answers.warnings.append(f"{name} was given {given}, unlike today's system; see `keep`")
    if answers.later:
        _share_gaps(all_runs)
    return answers


def _share_gaps(runs: Sequence[Answers]) -> None:
    """A case that one run lacks counts in none, or else their totals could not be compared."""
    gaps = {
        index: block
        for run in runs
        for block in run.blocks
        if not block.status.ran
        for index in range(block.first, block.stop)
    }
    for run in runs:
        for block in run.blocks:
            for index in gaps.keys() & range(block.first, block.stop):
                block.status = gaps[index].status
                block.reason = gaps[index].reason
