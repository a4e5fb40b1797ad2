"""The grammar's rules that removed right readings, as a trace tells them.

They are a case's facts, one for each divergence, and not part of the divergences: a rule's number
moves with every edit above it, and that is no change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from goldsuite.model.case_scores import CaseScore, Runs, mean
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import counted, some
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import GRAMMAR_RULE, Answered, PartSlice
from goldsuite.model.views import Cell, Note, Table

if TYPE_CHECKING:
    from goldsuite.model.columns import Coded
    from goldsuite.model.table import DivergenceTable

SLICE = GRAMMAR_RULE
_REMOVED = "removed"


class RemovedReadings(Metric, frozen=True):
    """How many right readings a rule removed."""

    is_share = False
    lower_is_better = True
    value: float

    @property
    def detail(self) -> str:
        return "right readings"


def facts_of(divergences: Sequence[Divergence], removers: Sequence[str]) -> list[list[object]]:
    pairs = zip(divergences, removers, strict=True)
    return [[found.at, found.place, found.gold, rule] for found, rule in pairs if rule]


def _rules(case: CaseScore) -> list[str]:
    """For each of its divergences, the rule or else ""."""
    known = {(at, place, gold): rule for at, place, gold, rule in case.facts or ()}
    return [known.get((d.at, d.place, d.gold), "") for d in case.divergences]


def _charged(case: CaseScore) -> list[str]:
    if not case.packed_facts:
        return []
    return [r for r, d in zip(_rules(case), case.divergences, strict=True) if r and not d.ignored]


def _rows(table: "DivergenceTable") -> "Coded":
    from goldsuite.model.columns import Coded

    return Coded.of((rule,) if rule else () for case in table.scores for rule in _rules(case))


def _counts(answered: Answered) -> Iterator[tuple[str, str]]:
    return ((rule, _REMOVED) for rule in _charged(answered.score))


BY_RULE = PartSlice(_rows, _counts, lambda counts: {"Removed": RemovedReadings(counts[_REMOVED])})


def tables(runs: Runs) -> list[Table]:
    """Those of one version: no table where no rule removed any."""
    found = Counter(rule for run in runs for case in run for rule in _charged(case))
    rows: list[tuple[Cell, ...]] = [(rule, mean(n, len(runs))) for rule, n in found.most_common()]
    title = "Rules that removed right readings"
    return [Table("grammar_rules", title, ("rule", "readings"), rows, dimension=SLICE)] * bool(rows)


def remarks(old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
    """The rules behind the right readings that `new` lacks, less those that `old` lacked too."""
    found: Counter[str] = Counter()
    for place, case in enumerate(new):
        if case.packed_facts:
            before = {(d.at, d.place, d.gold) for d in old[place].divergences} if old else set()
            for rule, d in zip(_rules(case), case.divergences, strict=True):
                if rule and not d.ignored and (d.at, d.place, d.gold) not in before:
                    found[rule] += 1
    if not found:
        return []
    rules = some(f"{rule} ({number:,})" for rule, number in found.most_common())
    text = f"{counted(found.total(), 'right reading')} {'newly ' * bool(old)}removed, by {rules}"
    return [Note(text, fields={"removed_by": dict(found.most_common())})]
