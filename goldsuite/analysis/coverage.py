"""Laying a suite's cases against its inventory of rules."""

from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.model.cases import Status
from goldsuite.model.coverage import RuleCoverage, SuiteCoverage
from goldsuite.model.diffs import Breach
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.model.text import composed
from goldsuite.scoring.suites import OpenSuite


def inventory(suite: OpenSuite) -> list[str]:
    """The rules' names: one a line, less a comment after `#` or a description after a tab."""
    settings = suite.settings
    if settings.inventory is None:
        cure = 'Add `inventory = "FILE"`, a file with the name of a rule on each line.'
        raise suite.error("inventory", f"the suite {suite.name} has no inventory", cure)
    path = suite.project.path(settings.inventory)
    if not path.is_file():
        cure = "Correct the path, which starts from the folder of goldsuite.toml."
        raise suite.error("inventory", f"the inventory {settings.inventory} is not a file", cure)
    source = Source(path, settings.encoding)
    names = [_name_on(line) for _, line in source.lines()]
    if not any(names):
        raise source.error("the inventory names no rule", "Write the name of a rule on each line.")
    return list(dict.fromkeys(filter(None, names)))


def _name_on(line: str) -> str:
    uncommented = f" {line.strip()}".partition(" #")[0]
    return composed(uncommented.partition("\t")[0].strip())


def coverage(suite: OpenSuite, score: SuiteScore | None = None) -> SuiteCoverage:
    """Over all of a suite's cases, whatever is selected. `score` tells which of them fail."""
    examples: dict[str, list[str]] = {name: [] for name in inventory(suite)}
    for index, case in enumerate(suite.cases):
        try:
            own = suite.task.illustrated(case) if case.golden else ()
            names = {composed(name) for name in (*case.tags, *own)}
        except InputError as error:
            raise error.at(*suite.cases.place(index)) from None
        for name in names & examples.keys():
            examples[name].append(case.id)
    scored = score.cases if score else ()
    wrong = {c.id for c in scored if c.status is Status.FAILED or (c.status.ran and c.penalty)}
    rules = [
        RuleCoverage(name, ids, [id for id in ids if id in wrong]) for name, ids in examples.items()
    ]
    if score is None:
        return SuiteCoverage(suite.name, rules, None, suite.cases.warnings)
    warnings = list(score.warnings)
    if unknown := [case.id for case in scored if not case.status.ran]:
        lacking = f"{score.version} lacks {counted(len(unknown), 'case')}"
        warnings.append(f"{lacking}, not counted as failing: {some(unknown)}")
    return SuiteCoverage(suite.name, rules, score.version, warnings)


def breaches(suite: OpenSuite) -> Iterator[Breach]:
    """What the gate's `min_coverage` has to say."""
    floor = suite.settings.gate.min_coverage
    if floor is not None and (found := coverage(suite)).share < floor:
        yield Breach(
            f"coverage is {found.share:.4f}, under min_coverage = {floor:g}; "
            f"no case illustrates {some(rule.name for rule in found.uncovered)}"
        )
