"""The spots at which the versions of one case diverge, side by side."""

from collections import Counter
from collections.abc import Collection, Sequence

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.task import Task
from goldsuite.model.views import Spot


def spots_of(
    task: Task,
    versions: Sequence[CaseScore],
    only_changed: bool = False,
    only: Sequence[Divergence] | None = None,
) -> list[Spot]:
    """The spots at which any of a case's versions diverges, or has one of `only`, left to right."""
    spots: dict[tuple[int, str, str, int], list[Divergence | None]] = {}
    for column, case in enumerate(versions):
        seen: Counter[tuple[int, str, str]] = Counter()
        for d in case.divergences:
            if d.kind != NO_OUTPUT:
                seen[spot := (d.place, task.kinds[d.kind].group, d.at)] += 1
                spots.setdefault((*spot, seen[spot]), [None] * len(versions))[column] = d
    if only is not None:
        spots = {spot: own for spot, own in spots.items() if any(d in only for d in own)}
    found = []
    for (_, group, at, _), column_wise in sorted(
        spots.items(), key=lambda s: (not s[0][2], s[0][0] < 0, s[0][0])
    ):
        if only_changed and len({d and (d.kind, d.test, d.test_label) for d in column_wise}) == 1:
            continue
        described = [task.wording.describe(d) if d else None for d in column_wise]
        tests = tuple(sides[1] if sides else None for sides in described)
        kinds = tuple(_named(d) if d else None for d in column_wise)
        expected = _expected({sides[0]: None for sides in described if sides})
        found.append(Spot(at or f"({group})", expected, tests, kinds))
    return found


def _expected(sides: Collection[str]) -> str:
    """The golden's side. Versions may miss different things there, such as a lemma and a case."""
    if len(sides) == 1:
        return next(iter(sides))
    return " / ".join(s for s in sides if not any(other.startswith(f"{s} ") for other in sides))


def _named(divergence: Divergence) -> str:
    return divergence.kind + (f" (ignored: {divergence.rule})" if divergence.ignored else "")
