"""New ids for their side's new cases, where our side has given the same ones to other cases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from goldsuite.formats import alternatives
from goldsuite.formats.editing import copying
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.splices import Splice
from goldsuite.goldens.merging.applying import edited
from goldsuite.goldens.merging.plan import MergePlan, TheirChange
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


def clashes(
    found: MergePlan, ours: Sequence[Record], theirs: Sequence[Record]
) -> dict[TheirChange, str]:
    """The additions whose ids our side uses, each with that id."""
    leaving = {change.ours for change in found.wanted}
    taken = {record.id for place, record in enumerate(ours) if place not in leaving}
    uses = Counter(record.id for record in theirs)
    return {
        change: id
        for change in found.wanted
        if change.base is None and change.theirs is not None
        if (id := theirs[change.theirs].id) and id in taken and uses[id] == 1
    }


def fresh(ids: Sequence[str], records: Sequence[Record]) -> dict[str, str]:
    """For each id, one that no record has: the next number, or else itself with a count."""
    taken = {record.id for record in records if record.id}
    numbers = count(max((int(id) for id in taken if id.isdecimal()), default=0) + 1)
    new = {}
    for id in ids:
        names = map(str, numbers) if id.isdecimal() else (f"{id}-{n}" for n in count(2))
        new[id] = next(name for name in names if name not in taken)
        taken.add(new[id])
    return new


def renamed(file: GoldenFile, new: Mapping[str, str]) -> GoldenFile:
    """The file with other ids, which its alternatives follow. Raises unless it reads back so."""
    splices, expected = [], []
    for place, record in enumerate(file.editor.records):
        id, original = record.id or "", alternatives.original_of(record) or ""
        expected.append((new.get(id, id), new.get(original, original), record.text))
        if id not in new and original not in new:
            continue
        for name, (start, stop) in copying.extent(file.editor, place).items():
            spelled = file.editor.texts[name][start:stop]
            if id in new:
                spelled = copying.renamed(spelled, id, new[id])
            if original in new:
                spelled = copying.renamed(spelled, original, new[original], alternatives.KEY)
            splices.append(Splice(start, stop, spelled, name))
    result = edited(file, splices)
    records = result.editor.records
    if [(r.id or "", alternatives.original_of(r) or "", r.text) for r in records] != expected:
        raise InputError("the ids cannot be changed")
    return result
