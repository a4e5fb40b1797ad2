"""One file of a golden, or one corpus, merged from its three versions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from goldsuite.formats.editing import copying
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.splices import Splice
from goldsuite.git import conflicts
from goldsuite.goldens.merging import ids
from goldsuite.goldens.merging.applying import Applier, contents, edited
from goldsuite.goldens.merging.plan import TheirChange, content, contest, plan
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task


@dataclass(frozen=True)
class MergedFile:
    contents: Mapping[str, bytes]
    """By the editor's names for its files. Conflict markers stand round the contested cases."""
    taken: Sequence[TheirChange]
    contested: Sequence[Record]
    """Our record of each, or else theirs."""
    new_ids: Mapping[str, str]
    """Those that their new cases have now, by the ones that they had."""
    lost_lines: Sequence[str]
    """Their new lines that are of no case, and for which there was no place."""


def merged(task: Task, base: GoldenFile, ours: GoldenFile, theirs: GoldenFile) -> MergedFile:
    """Our version with their changes. Raises `InputError` if the file cannot be edited."""
    old, our = base.editor.records, ours.editor.records
    found = plan(task, old, our, theirs.editor.records)
    contest(found, [change for change in found.wanted if _is_annotated(change, base, ours)])
    clashes = ids.clashes(found, our, theirs.editor.records)
    new_ids = ids.fresh(list(clashes.values()), [*old, *our, *theirs.editor.records])
    try:
        theirs = ids.renamed(theirs, new_ids)
    except InputError:
        contest(found, clashes)
        new_ids = {}

    changes = [*found.wanted, *found.agreed, *found.contested]
    into_ours = Applier(
        theirs,
        {change: our[change.ours] for change in changes if change.ours is not None},
        {place: our[own] for place, own in found.counterparts.items()},
        _new_contents(base, ours, found.counterparts),
    )
    result, failed = into_ours.applied(ours, found.wanted)
    contest(found, failed)

    # What then sets the base apart from their version belongs to no case: comments, or an order.
    edits = {change: old[change.base] for change in changes if change.base is not None}
    in_base = {place: old[own] for place, own in found.origins.items()}
    in_order = sorted(changes, key=lambda change: change.theirs or 0)
    explained, _ = Applier(theirs, edits, in_base).applied(base, in_order)
    result = _with_the_rest(explained, result, theirs)

    their_way, _ = into_ours.applied(result, found.contested)
    marked = {
        name: conflicts.with_markers(text, their_way.editor.texts[name])
        for name, text in result.editor.texts.items()
        if text != their_way.editor.texts[name]
    }
    contested = [
        theirs.editor.records[change.theirs or 0] if change.ours is None else our[change.ours]
        for change in found.contested
    ]
    lost = [] if explained.editor.texts == theirs.editor.texts else _lost(theirs, base, their_way)
    data = result.contents_after(list(_replacing(result, marked)))
    return MergedFile(data, found.wanted, contested, new_ids, lost)


def _new_contents(base: GoldenFile, ours: GoldenFile, paired: Mapping[int, int]) -> set[object]:
    """Those of our records that neither the base nor their side has."""
    shared = set(paired.values())
    own = (record for place, record in enumerate(ours.editor.records) if place not in shared)
    return set(map(content, own)).difference(map(content, base.editor.records))


def _is_annotated(change: TheirChange, base: GoldenFile, ours: GoldenFile) -> bool:
    """Whether our side has changed something in the record that is not read, such as a remark."""
    if change.ours is None or change.base is None:
        return False
    spelled = copying.spelling(ours.editor, change.ours)
    if spelled == copying.spelling(base.editor, change.base):
        return False
    # A record's extent may take in a heading, once it is the last one under that.
    return any(
        line not in base.editor.texts[name]
        for name, text in spelled.items()
        for line in text.split("\n")
    )


def _with_the_rest(base: GoldenFile, ours: GoldenFile, theirs: GoldenFile) -> GoldenFile:
    """Our file with their other changes, merged by lines, provided that no case changes by it."""
    texts = {}
    for name, our in ours.editor.texts.items():
        old, their = base.editor.texts[name], theirs.editor.texts[name]
        if old != their:
            text = conflicts.merged_lines(old, our, their)
            # A line that their side only moved must not come to stand in both places.
            if _lines(text) <= _lines(our) + (_lines(their) - _lines(old)):
                texts[name] = text
    with suppress(InputError):
        result = edited(ours, list(_replacing(ours, texts)))
        if contents(result.editor.records) == contents(ours.editor.records):
            return result
    return ours


def _lines(text: str) -> Counter[str]:
    return Counter(filter(str.strip, text.split("\n")))


def _lost(theirs: GoldenFile, *others: GoldenFile) -> list[str]:
    """Their lines that none of the other versions has."""
    lost = []
    for name, text in theirs.editor.texts.items():
        elsewhere = "".join(other.editor.texts[name] for other in others)
        known = set(elsewhere.split("\n"))
        new = (line.strip().rstrip(",") for line in text.split("\n") if line not in known)
        lost += [line for line in new if line not in elsewhere]
    return lost


def _replacing(file: GoldenFile, texts: Mapping[str, str]) -> Iterator[Splice]:
    """Splices that give its files these texts, and spare the lines at both ends that stay."""
    for name, new in texts.items():
        old = file.editor.texts[name]
        if old != new:
            head = _shared(old.split("\n")[:-1], new.split("\n")[:-1])
            tail = _shared(old[head:].split("\n")[-2::-1], new[head:].split("\n")[-2::-1])
            yield Splice(head, len(old) - tail, new[head : len(new) - tail], name)


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    """The characters of the lines with which both begin."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))
    return sum(len(line) + 1 for line, _ in alike)
