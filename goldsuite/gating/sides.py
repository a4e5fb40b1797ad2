"""The first proof: the two sides are the systems meant.

That a revision runs its own code is seen to where it is run, in `runner/worktrees.py`.
"""

from collections.abc import Sequence

from goldsuite.model.case_scores import check_all_ran
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.diffs import Proof
from goldsuite.model.errors import InputError, counted
from goldsuite.model.names import LATEST
from goldsuite.model.pairwise import AGAINST_BASELINE
from goldsuite.model.system import CACHED_ANSWERS
from goldsuite.runner import inputs, versions
from goldsuite.runner.revisions import Revision
from goldsuite.runner.versions import Recorded
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Recording, Store, Version


def baseline_of(suite: OpenSuite, named: str | None) -> Version | Revision | None:
    """The one that is named, or else the suite's own. None where the suite needs none."""
    settings, root = suite.settings, suite.project.root
    name = settings.gate.baseline if named is None else named
    if name is None:
        if settings.mode in AGAINST_BASELINE and not settings.gate.does_without_baseline:
            table = f"[suites.{suite.declared.table}.gate]"
            raise suite.error(
                "gate",
                f"the {settings.mode} suite {suite.name} has no baseline to be judged against",
                f'Give --baseline, or set `baseline = "VERSION"` under {table}.',
            )
        return None
    apart = Store(root).baseline()
    if name == LATEST and suite.name in apart.suites():
        return apart
    if named is not None:
        return _having(suite, versions.locate(root, name))
    with suite.project.file.reading(["suites", suite.declared.table, "gate", "baseline"]):
        return _having(suite, versions.locate(root, name))


def _having(suite: OpenSuite, side: Version | Revision) -> Version | Revision | None:
    """Only an evaluation or a pairwise suite cannot do without."""
    if isinstance(side, Version) and suite.name in side.suites():
        return side
    if isinstance(side, Revision) and suite.declared.system:
        return side
    if suite.settings.mode in AGAINST_BASELINE:
        raise versions.lacking(suite, side)
    return None


def check_asked(suite: OpenSuite, side: Recorded) -> None:
    """A plain `run` may take answers from a cache, which says nothing of today's system.

    And where a baseline was not asked, a regression would pass for a case that was added.
    """
    if suite.settings.mode in AGAINST_BASELINE:
        ids = suite.cases.ids
        planned = set(suite.planned)
        not_run = [
            Outcome(ids[block.first], "", block.status, reason=block.reason)
            for block in side.answers.blocks
            if block.status is Status.NOT_RUN and block.first in planned
        ]
        check_all_ran(suite.name, side.answers.name, not_run)
    if side.answers.name == LATEST and (cached := side.provenance.usage.get(CACHED_ANSWERS)):
        raise InputError(
            f"the latest run of {suite.name} has {counted(cached, 'answer')} from the cache, "
            "so it can be neither judged nor a baseline",
            "Ask afresh: `goldsuite gate` and `goldsuite run --as NAME` do.",
        )


def follows_latest(suite: OpenSuite, named: str | None) -> bool:
    """Whether `latest` is its baseline, in this gate or in the next."""
    return LATEST in (named, suite.settings.gate.baseline)


def set_apart(suites: Sequence[OpenSuite]) -> None:
    """Keep what `latest` has of them, or a run that fails would be its own retry's baseline."""
    if not suites:
        return
    store = Store(suites[0].project.root)
    latest, apart = store.version(LATEST), store.baseline()
    with store.locked():
        kept: dict[str, Recording] = {}
        for suite in suites:
            name = suite.removed_from or suite.name
            entry = latest.suites().get(name)
            if entry and name not in apart.suites() and not entry.run.usage.get(CACHED_ANSWERS):
                runs = [list(run) for run in latest.runs(name)]
                # An incomplete one could not be resumed from there.
                if all(outcome.status is not Status.NOT_RUN for run in runs for outcome in run):
                    kept[name] = Recording(suite.task, runs, entry.run)
        if kept:
            apart.write(kept)


def release(passed: Sequence[OpenSuite]) -> None:
    """`latest` has passed with all their cases, so it is their baseline again."""
    if not passed:
        return
    store = Store(passed[0].project.root)
    apart = store.baseline()
    if names := apart.suites().keys() & {suite.removed_from or suite.name for suite in passed}:
        with store.locked():
            apart.write(dict.fromkeys(names))


def proof(
    suite: OpenSuite, side: Version | Revision | None, old: Recorded | None, new: Recorded
) -> Proof:
    """`side` is where the baseline, `old`, came from."""
    check_asked(suite, new)
    if side is None or old is None:
        return Proof()
    # Every run also becomes `latest`, so one recording may go by two names.
    names = {side.name, new.answers.name}
    if isinstance(side, Version) and old.provenance == new.provenance and len(names - {LATEST}) < 2:
        copy = "" if len(names) == 1 else f": {new.answers.name} is the same run"
        raise InputError(
            f"{side.name} would be compared with itself in {suite.name}{copy}",
            "Give another --baseline, or give no version, so that today's system is run.",
        )
    _check_same_input(suite, old, new)
    if isinstance(side, Version) and side.folder == Store(suite.project.root).baseline().folder:
        recorded = old.provenance.recorded
        return Proof(notes=[f"The baseline is the run of {recorded}, kept until a gate passes"])
    return Proof()


def _check_same_input(suite: OpenSuite, old: Recorded, new: Recorded) -> None:
    """A system that is given the golden's tokens has an easier task than one given raw text."""
    took_tokens = {inputs.took_tokens(version.provenance) for version in (old, new)}
    if took_tokens == {True, False} and suite.settings.mode in AGAINST_BASELINE:
        raise suite.error(
            "gate.baseline",
            f"{old.answers.name} and {new.answers.name} did not get the same input: "
            "one had the golden's tokens, and the other raw text",
            "Record a baseline with today's `input`.",
        )
    kept = [inputs.were_kept(version.provenance) for version in (old, new)]
    if kept[0] != kept[1] and suite.settings.mode in AGAINST_BASELINE:
        was, now = (", ".join(columns) or "none" for columns in kept)
        raise suite.error(
            "gate.baseline",
            f"{old.answers.name} and {new.answers.name} did not get the same columns of the "
            f"golden: {was} against {now}",
            "Record a baseline with today's `keep`.",
        )
