"""Running suites, and scoring what was recorded."""

from collections.abc import Sequence

from goldsuite.model.errors import InputError, counted
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import Score
from goldsuite.runner.recorded import answers_of
from goldsuite.runner.recording import (
    RunOptions,
    record,
)
from goldsuite.scoring import unscored
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Store


def run(suites: Sequence[OpenSuite], options: RunOptions, progress: Progress = SILENT) -> Score:
    for suite in suites:
        _refuse_to_shrink(suite, options)
    warnings: list[str] = []
    recordings = record(suites, options, progress, warnings)
    scores = []
    for suite in suites:
        recording = recordings[suite.name]
        given = answers_of(suite, options.version, recording.runs, recording.provenance)
        given.warnings += warnings
        scores.append(unscored.added(suite.score(given), suite, given))
    return Score(scores)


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
