"""Making their side's changes in another version of a file. Only what reads back is kept."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from goldsuite.formats.editing import copying
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.splices import Splice
from goldsuite.goldens.merging.plan import TheirChange, content
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


def edited(file: GoldenFile, splices: Sequence[Splice]) -> GoldenFile:
    """The file as it would be read with the splices made."""
    return GoldenFile(file.part, contents=file.contents_after(splices)) if splices else file


def contents(records: Iterable[Record]) -> Counter[Hashable]:
    """What some records hold, in any order. One that is malformed is like no other."""
    return Counter(object() if record.error else content(record) for record in records)


@dataclass(frozen=True)
class Applier:
    """Takes records from their version into one that has other records for some of its cases."""

    theirs: GoldenFile
    replaced: Mapping[TheirChange, Record]
    """The record that a change takes out of the other version, unless it only adds one."""
    counterparts: Mapping[int, Record]
    """By the place of one of their records, the other version's for the same case."""
    own_new: Collection[Hashable] = ()
    """The contents that the other version has added. Their new records come after those."""

    def applied(
        self, file: GoldenFile, changes: Sequence[TheirChange]
    ) -> tuple[GoldenFile, list[TheirChange]]:
        """The file with the changes made, and those of them that could not be."""
        if not changes:
            return file, []
        expected = contents(file.editor.records)
        expected.subtract(contents(self._old(changes)))
        expected.update(contents(self._new(changes)))
        # In some formats a record's meaning depends on its place, which only the editor knows.
        for way in (self._copied, self._rewritten) if len(changes) == 1 else (self._copied,):
            with suppress(InputError):
                result = way(file, changes)
                if contents(result.editor.records) == expected:
                    return result, []
        if len(changes) == 1:
            return file, list(changes)
        half = len(changes) // 2
        file, failed = self.applied(file, changes[:half])
        file, failed_later = self.applied(file, changes[half:])
        return file, failed + failed_later

    def _old(self, changes: Sequence[TheirChange]) -> list[Record]:
        return [self.replaced[change] for change in changes if change in self.replaced]

    def _new(self, changes: Sequence[TheirChange]) -> list[Record]:
        records = self.theirs.editor.records
        return [records[change.theirs] for change in changes if change.theirs is not None]

    def _copied(self, file: GoldenFile, changes: Sequence[TheirChange]) -> GoldenFile:
        """Their records come as they are spelled, with their comments and unread values."""
        file = edited(file, list(self._copies(file, changes)))
        return _without(file, self._old([change for change in changes if change.theirs is None]))

    def _rewritten(self, file: GoldenFile, changes: Sequence[TheirChange]) -> GoldenFile:
        """Their records come as `add` would write them."""
        file = _without(file, self._old(changes))
        new = self._new(changes)
        return edited(file, file.editor.append(new)) if new else file

    def _copies(self, file: GoldenFile, changes: Sequence[TheirChange]) -> Iterator[Splice]:
        editor, places = file.editor, _places(file)
        lasts = {key: found[-1] for key, found in places.items()}
        done: set[int] = set()
        for change in changes:
            if change.theirs is None or change.theirs in done:
                continue
            if not editor.records:
                raise InputError("there is no record to put it beside")
            whole = copying.together(self.theirs.editor, change.theirs)
            done.update(whole)
            spelled = copying.spelling(self.theirs.editor, change.theirs)
            fellows = (self.counterparts.get(place) for place in whole if place != change.theirs)
            if old := self.replaced.get(change) or next(filter(None, fellows), None):
                spans = copying.extent(editor, _taken(places, old))
                yield from (Splice(*spans[name], spelled.get(name, ""), name) for name in spans)
            else:
                above = self._above(change.theirs, editor.records, lasts)
                put = copying.before if above < 0 else copying.after
                spans = copying.extent(editor, max(above, 0))
                for name in spans.keys() & spelled.keys():
                    yield put(editor.texts[name], spans[name], spelled[name], name)
            for name in spelled.keys() - spans.keys():  # Its neighbour has nothing in that file.
                end = len(editor.texts[name])
                yield Splice(end, end, f"{spelled[name]}\n", name)

    def _above(self, new: int, records: Sequence[Record], places: Mapping[Hashable, int]) -> int:
        """The place of the record that one of their new ones is to follow, or -1."""
        theirs = self.theirs.editor.records
        earlier = (
            content(record)
            for place in reversed(range(new))
            for record in (theirs[place], self.counterparts.get(place))
            if record
        )
        above = next((places[key] for key in earlier if key in places), -1)
        while above + 1 < len(records) and content(records[above + 1]) in self.own_new:
            above += 1
        return above


def _places(file: GoldenFile) -> dict[Hashable, deque[int]]:
    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for place, record in enumerate(file.editor.records):
        places[content(record)].append(place)
    return places


def _taken(places: dict[Hashable, deque[int]], record: Record) -> int:
    """The place of a record, which is then not given for its twin."""
    if not (found := places.get(content(record))):
        raise InputError("another change has altered the record")
    return found.popleft()


def _without(file: GoldenFile, records: Sequence[Record]) -> GoldenFile:
    if not records:
        return file
    places = _places(file)
    return edited(file, file.editor.remove({_taken(places, record) for record in records}))
