"""Ranking several versions, or several output files, by their penalty."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.rankings import Gap, Rankings, SuiteRanking
from goldsuite.model.scores import SuiteScore, total
from goldsuite.runner import versions
from goldsuite.scoring import differ, files
from goldsuite.scoring.suites import open_suites
from goldsuite.statistics.ranks import holm
from goldsuite.suites.config import Project
from goldsuite.suites.selection import ALL, Selection


def rank(
    project: Project,
    names: Sequence[str],
    suites: Sequence[str] = (),
    selection: Selection = ALL,
    progress: Progress = SILENT,
) -> Rankings:
    """A suite that some version lacks is left out with a warning, unless it is named."""
    _check_names(names)
    ranked = []
    warnings: list[str] = []
    opened = open_suites(project, suites, selection)
    sides = [versions.locate(project.root, name) for name in names]
    recorded = {side.name: versions.of_each(opened, side, progress) for side in sides}
    for suite in opened:
        found = {name: recorded[name].get(suite.name) for name in names}
        for side in sides:
            if suite.name in suites and found[side.name] is None:
                raise versions.lacking(suite, side)
        if lacking := [name for name in names if found[name] is None]:
            if len(lacking) < len(names):
                warnings.append(f"the suite {suite.name} is left out: it is not in {some(lacking)}")
            continue
        scores = [suite.score(version.answers) for version in found.values() if version]
        ranked.append(_standings(scores))
        warnings += _warnings(scores, ranked[-1])
    if not ranked:
        raise InputError(
            f"{some(names)} have no suite in common",
            "Add a suite to a version with `goldsuite run SUITE --as VERSION`.",
        )
    return Rankings(ranked, warnings)


def rank_files(gold: Path, outputs: Sequence[Path], reading: files.FileOptions) -> Rankings:
    """The same for output files, with no project."""
    _check_names([str(path.resolve()) for path in outputs])
    scores = files.scores(gold, outputs, reading)
    standings = _standings(scores)
    return Rankings([standings], list(_warnings(scores, standings)))


def _check_names(names: Sequence[str]) -> None:
    if len(names) < 2:
        raise InputError("`rank` needs at least two versions", "For one, use `run` or `score`.")
    if repeated := [name for place, name in enumerate(names) if name in names[:place]]:
        raise InputError(f"{repeated[0]} is given twice", "Give each version once.")


def _standings(scores: Sequence[SuiteScore]) -> SuiteRanking:
    for score in scores:
        score.check_complete()
    name = scores[0].name
    ran = ({case.index for case in score.cases if case.status.ran} for score in scores)
    common = set.intersection(*ran)
    if not common:
        cause = f"no case of {name} is in all of {some(score.version for score in scores)}"
        raise InputError(cause, "Record them on today's cases, or leave one out.")
    ordered = sorted((score.only_at(common) for score in scores), key=lambda score: score.penalty)
    by_case = zip(*(score.cases for score in ordered), strict=True)
    all_wrong = [own for own in by_case if all(r.penalty for case in own for r in case.each_run)]
    all_wrong.sort(key=lambda own: -min(case.penalty for case in own))
    return SuiteRanking(name, ordered, _gaps(ordered), all_wrong)


def _gaps(ordered: Sequence[SuiteScore]) -> list[Gap]:
    """Each pair gets the test that `diff` would give it."""
    pairs = list(combinations(ordered, 2))
    p_values = [differ.significance(*pair, differ.changed_cases(*pair)).p_value for pair in pairs]
    gaps = []
    for (ahead, behind), p_value, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
        delta = total([behind.penalty, -ahead.penalty])
        gaps.append(Gap(ahead.version, behind.version, delta, p_value, p_holm))
    return gaps


def _warnings(scores: Sequence[SuiteScore], standings: SuiteRanking) -> Iterator[str]:
    for warning in dict.fromkeys(warning for score in scores for warning in score.warnings):
        yield f"{standings.name}: {warning}"
    if left_out := len(scores[0].cases) - len(standings.scores[0].cases):
        yield f"{standings.name}: {counted(left_out, 'case')} left out, which some version lacks"
