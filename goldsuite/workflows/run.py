"""Running suites, and scoring what was recorded."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from goldsuite.model.errors import InputError, counted
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.model.views import Note
from goldsuite.runner import versions
from goldsuite.runner.recorded import answers_of
from goldsuite.runner.recording import RunOptions, record
from goldsuite.runner.versions import Recorded
from goldsuite.scoring import differ, unscored
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Store


def run(suites: Sequence[OpenSuite], options: RunOptions, progress: Progress = SILENT) -> Score:
    for suite in suites:
        _refuse_to_shrink(suite, options)
    replaced = {suite.name: _to_be_replaced(suite, options) for suite in suites}
    warnings: dict[str, list[str]] = {}
    recordings = record(suites, options, progress, warnings)
    scores = []
    for suite in suites:
        recording = recordings[suite.name]
        given = answers_of(suite, options.version, recording.runs, recording.provenance)
        given.warnings += warnings.get(suite.name, [])
        score = unscored.added(suite.score(given), suite, given)
        if old := replaced[suite.name]:
            score = replace(score, notes=[*score.notes, _comparison(suite, old, score)])
        scores.append(score)
    return Score(scores)


def _to_be_replaced(suite: OpenSuite, options: RunOptions) -> Recorded | None:
    """What --force is about to write over. It may be used on a version that is damaged."""
    if options.force and options.version != LATEST:
        with suppress(InputError):
            version = Store(suite.project.root).version(options.version)
            return versions.of_each([suite], version).get(suite.name)
    return None


def _comparison(suite: OpenSuite, old: Recorded, new: SuiteScore) -> Note:
    """The version may be a baseline, which would then get worse with no gate to see it."""
    before = f"the {new.version} of {old.provenance.recorded[:10]}"
    try:
        diff = differ.diff(suite.score(old.answers), new)
    except InputError:
        return Note(f"no case can be compared with {before}, which --force replaces")
    text = (
        f"against {before}, which --force replaces: penalty {diff.old.penalty:,.10g} → "
        f"{diff.new.penalty:,.10g} ({diff.delta:+,.10g}), "
        f"{diff.better:,} better, {diff.worse:,} worse"
    )
    figures = {"old": diff.old.penalty, "new": diff.new.penalty, "delta": diff.delta}
    return Note(text, fields={"replaced": {**figures, "better": diff.better, "worse": diff.worse}})


def _refuse_to_shrink(suite: OpenSuite, options: RunOptions) -> None:
    """Not even --force lets a run of a few cases replace a named version that has others."""
    is_picked = suite.is_partial and (suite.selection.cases or suite.selection.where)
    if not is_picked or not options.force or options.from_file or options.version == LATEST:
        return
    version = Store(suite.project.root).version(options.version)
    if suite.name not in version.suites():
        return
    planned = {suite.cases.ids[index] for index in suite.planned}
    if lost := {outcome.id for outcome in version.outcomes(suite.name)} - planned:
        raise InputError(
            f"a run of part of {suite.name} would drop {counted(len(lost), 'case')} "
            f"from the version {version.name}",
            "Record the part under another name, or run the whole suite.",
        )
