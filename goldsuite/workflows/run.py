"""Running suites, and scoring what was recorded."""

from collections.abc import Sequence

from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import Score
from goldsuite.runner.recorded import answers_of
from goldsuite.runner.recording import (
    RunOptions,
    record,
)
from goldsuite.scoring.suites import OpenSuite


def run(suites: Sequence[OpenSuite], options: RunOptions, progress: Progress = SILENT) -> Score:
    warnings: list[str] = []
    recordings = record(suites, options, progress, warnings)
    scores = []
    for suite in suites:
        recording = recordings[suite.name]
        given = answers_of(suite, options.version, recording.runs, recording.provenance)
        given.warnings += warnings
        scores.append(suite.score(given))
    return Score(scores)
