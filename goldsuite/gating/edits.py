"""How today's goldens differ from those that the same cases had at a baseline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case
from goldsuite.model.changes import EditedGolden
from goldsuite.model.divergences import OTHER, Divergence
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.task import Task
from goldsuite.model.text import one_line

_BATCH = 1000
_CHARACTERS = 200

_Compared = list[Divergence] | None
"""None where a golden cannot be read as an output."""


def edits(task: Task, pairs: Sequence[tuple[Case, Case]]) -> list[EditedGolden]:
    """Each pair is a case then and now. One that differs in nothing that is scored is left out."""
    by_case: dict[str, EditedGolden] = {}
    for edit in _of_each(task, pairs):
        known = by_case[edit.id].divergences if edit.id in by_case else ()
        by_case[edit.id] = EditedGolden(edit.id, edit.text, [*known, *edit.divergences])
    return list(by_case.values())


def alternatives_changed(
    pairs: Sequence[tuple[Case, Case]],
) -> tuple[list[tuple[Case, Case]], list[str]]:
    """Of cases then and now: a pair for each alternative that came or went, and what to say.

    A new one is set against the golden then, and a lost one against the golden now.
    """
    gained, lost = [], []
    for was, now in pairs:
        before = [other.golden for other in was.alternatives]
        after = [other.golden for other in now.alternatives]
        gained += [(was, replace(now, golden=new)) for new in after if new not in before]
        lost += [(replace(was, golden=old), now) for old in before if old not in after]
    sentences = [
        f"{counted(len(ids), 'case')} {verb} an alternative: {some(ids)}"
        for verb, found in (("gained", gained), ("lost", lost))
        if (ids := list(dict.fromkeys(now.id for _, now in found)))
    ]
    return gained + lost, sentences


def _of_each(task: Task, pairs: Sequence[tuple[Case, Case]]) -> Iterator[EditedGolden]:
    for first in range(0, len(pairs), _BATCH):
        batch = pairs[first : first + _BATCH]
        unedited = _compared(task, [(new, new) for _, new in batch])
        forwards = _compared(task, batch)
        backwards = _compared(task, [(new, old) for old, new in batch])
        for (old, new), itself, forward, backward in zip(
            batch, unedited, forwards, backwards, strict=True
        ):
            if itself != [] or forward is None or backward is None:
                # Such a golden is no answer, as one with matchers or judgements is not.
                found = [_in_lines(old.golden, new.golden)]
            else:
                # What a golden leaves blank is not scored, so a new value shows only in reverse.
                found = forward or list(map(_reversed, backward))
            if found:
                yield EditedGolden(new.id, new.text, found)


def _compared(task: Task, pairs: Sequence[tuple[Case, Case]]) -> list[_Compared]:
    """The second golden of each pair, taken as an answer to the first."""
    batch = Batch.of([([first], second.golden) for first, second in pairs])
    try:
        compared = task.compare_batch(batch, frozenset())
    except InputError:
        return [None] * len(pairs)
    by_case = defaultdict(list)
    columns = compared.divergences
    for case, divergence in zip(columns.case.tolist(), columns.tolist(), strict=True):
        if not divergence.masked:
            by_case[case].append(divergence)
    return [None if case in compared.failures else by_case[case] for case in range(len(pairs))]


def _reversed(found: Divergence) -> Divergence:
    return Divergence(
        found.kind,
        found.at,
        gold=found.test,
        test=found.gold,
        place=found.test_place,
        test_place=found.place,
        gold_label=found.test_label,
        test_label=found.gold_label,
    )


def _in_lines(old: str, new: str) -> Divergence:
    """The lines that only one of two records has, from shortly before where they part."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    shared = set(old_lines) & set(new_lines)
    before, after = (
        one_line(" ".join(line for line in lines if line not in shared))
        for lines in (old_lines, new_lines)
    )
    alike = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
    start = max(alike - _CHARACTERS // 4, 0)
    return Divergence(OTHER, "", _clipped(before, start), _clipped(after, start))


def _clipped(text: str, start: int) -> str:
    stop = start + _CHARACTERS
    return "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))
