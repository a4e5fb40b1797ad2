"""The cases of a task that pairs by id: the corpus gives ids and texts, and the golden the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from goldsuite.model.cases import Record
from goldsuite.model.task import Task
from goldsuite.pairing.names import pair_named
from goldsuite.suites.cases import Cases, from_corpus


def from_named(file: str, inputs: Sequence[Record], golden: Cases, task: Task) -> Cases:
    """Each input keeps its own id and body, so that a new golden changes no case.

    Its golden is put after its body. Where the task needs no golden, a case may do without.
    """
    plain = from_corpus(((file, record) for record in inputs), None, task)
    paired = pair_named(plain.own_ids, plain.texts, golden.own_ids, golden.texts)
    cases = Cases()
    cases.skipped += golden.skipped
    cases.warnings += golden.warnings
    used = set(paired.values())
    cases.not_in_corpus = [id for j, id in enumerate(golden.ids) if j not in used]
    for index, case in enumerate(plain):
        if (j := paired.get(index)) is not None:
            known = golden[j]
            tags = tuple(dict.fromkeys(case.tags + known.tags))
            whole = replace(case, tags=tags, golden=case.golden + known.golden)
            cases.add(whole, plain.own_ids[index], *golden.place(j))
            continue
        cases.add(case, plain.own_ids[index], *plain.place(index))
        if task.inputs.needs_golden:
            cases.without_golden.add(index)
    return cases
