"""Which of their side's changes ours can take, and which cases both sides changed differently."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from goldsuite.formats import alternatives
from goldsuite.model.cases import Record
from goldsuite.model.task import Task
from goldsuite.pairing import pair_same


def content(record: Record) -> Hashable:
    """All that is read of a record."""
    metadata = frozenset((record.metadata or {}).items())
    return record.id, record.text, record.tags, record.body, record.context, metadata


@dataclass(frozen=True)
class TheirChange:
    """A record that their side edited, added or removed: its place in each version that has it."""

    base: int | None
    ours: int | None
    theirs: int | None


@dataclass
class MergePlan:
    wanted: list[TheirChange] = field(default_factory=list)
    """Of records that our side has left as they were."""
    agreed: list[TheirChange] = field(default_factory=list)
    """Those that our side has made too."""
    contested: list[TheirChange] = field(default_factory=list)
    counterparts: dict[int, int] = field(default_factory=dict)
    """From the place of one of their records to the place of ours for the same case."""
    origins: dict[int, int] = field(default_factory=dict)
    """The same, to its place in the base."""


def plan(
    task: Task, base: Sequence[Record], ours: Sequence[Record], theirs: Sequence[Record]
) -> MergePlan:
    in_ours, in_theirs = _paired(task, base, ours), _paired(task, base, theirs)
    changes = [TheirChange(i, in_ours.get(i), in_theirs.get(i)) for i in range(len(base))]
    our_new, their_new = _besides(ours, in_ours.values()), _besides(theirs, in_theirs.values())
    twins = _by_key(their_new, our_new, content)
    # Two people may each add another right answer, and both stand.
    their_cases, our_cases = (
        {place: record for place, record in new.items() if place not in taken and _is_case(record)}
        for new, taken in ((their_new, set(twins)), (our_new, set(twins.values())))
    )
    twins |= _by_text(task, their_cases, our_cases)
    changes += [TheirChange(None, twins.get(place), place) for place in their_new]

    found = MergePlan(origins={their: place for place, their in in_theirs.items()})
    for change in changes:
        if change.theirs is not None and change.ours is not None:
            found.counterparts[change.theirs] = change.ours
        was = _content_at(base, change.base)
        our, their = _content_at(ours, change.ours), _content_at(theirs, change.theirs)
        if their == was:
            continue
        if our == was:
            found.wanted.append(change)
        elif our == their:
            found.agreed.append(change)
        else:
            found.contested.append(change)
    contest(found, _orphaning(task, found, ours, theirs))
    return found


def contest(found: MergePlan, changes: Iterable[TheirChange]) -> None:
    """Leave some of the wanted changes to a person."""
    moved = dict.fromkeys(changes)
    found.wanted = [change for change in found.wanted if change not in moved]
    found.contested += moved


def _orphaning(
    task: Task, found: MergePlan, ours: Sequence[Record], theirs: Sequence[Record]
) -> list[TheirChange]:
    """The wanted changes to cases that would be gone, while an alternative of theirs stays."""
    left = _besides(ours, (change.ours for change in found.wanted))
    new = (theirs[change.theirs] for change in found.wanted if change.theirs is not None)
    merged = [*left.values(), *new]
    spelling = task.inputs.spelling
    orphans = {spelling(record.text) for record in merged if not _is_case(record)}
    orphans -= {spelling(record.text) for record in merged if _is_case(record)}
    return [
        change
        for change in found.wanted
        for records, place in ((ours, change.ours), (theirs, change.theirs))
        if place is not None and spelling(records[place].text) in orphans
    ]


def _content_at(records: Sequence[Record], place: int | None) -> Hashable:
    return None if place is None else content(records[place])


def _is_case(record: Record) -> bool:
    return alternatives.original_of(record) is None


def _besides(records: Sequence[Record], places: Iterable[int | None]) -> dict[int, Record]:
    taken = set(places)
    return {place: record for place, record in enumerate(records) if place not in taken}


def _paired(task: Task, old: Sequence[Record], new: Sequence[Record]) -> dict[int, int]:
    """Each record's later place: by all its content, by its text, or by its id if reworded."""
    pairs = _by_key(dict(enumerate(old)), dict(enumerate(new)), content)
    pairs |= _by_text(task, _besides(old, pairs), _besides(new, pairs.values()))
    named = {place: record for place, record in _besides(old, pairs).items() if record.id}
    return pairs | _by_key(named, _besides(new, pairs.values()), lambda record: record.id)


def _by_key(
    left: dict[int, Record], right: dict[int, Record], key: Callable[[Record], Hashable]
) -> dict[int, int]:
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for place, record in right.items():
        waiting[key(record)].append(place)
    alike = ((place, waiting[key(record)]) for place, record in left.items())
    return {place: others.popleft() for place, others in alike if others}


def _by_text(task: Task, left: dict[int, Record], right: dict[int, Record]) -> dict[int, int]:
    def identity(record: Record) -> str:
        own = task.inputs.identity(record.text, record.context)
        return own if _is_case(record) else f"{own}\0{alternatives.KEY}"

    left_ids, right_ids = ([record.id for record in side.values()] for side in (left, right))
    left_texts, right_texts = (list(map(identity, side.values())) for side in (left, right))
    pairs = pair_same(left_ids, left_texts, right_ids, right_texts)
    left_places, right_places = list(left), list(right)
    return {left_places[i]: right_places[j] for i, j in pairs.items()}
