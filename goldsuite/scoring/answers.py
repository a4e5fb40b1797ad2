"""Laying a file's or a version's outputs against today's cases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil
from typing import Any

from msgspec import Struct

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import InputError, counted
from goldsuite.model.limits import MEGABYTE
from goldsuite.model.task import Task
from goldsuite.model.text import composed, one_line, squeezed
from goldsuite.pairing import Pair, pair_by_line, pair_same, pair_similar
from goldsuite.pairing.names import pair_named
from goldsuite.pairing.sequences import unique_links
from goldsuite.scoring.outputs import OutputFile
from goldsuite.store.outputs import IndexLine, StoredOutcomes
from goldsuite.suites.cases import Cases
from goldsuite.suites.spool import Spool

_BATCH_BYTES = 2 * MEGABYTE
_MOST_BLOCKS = 2000


class CaseSpan(Struct, gc=False):
    """Consecutive cases that share one output. It is one case unless the system merged some."""

    first: int
    stop: int
    output_first: int = 0
    output_stop: int = 0
    status: Status = Status.ANSWERED
    reason: str = ""
    unstable: bool = False
    before: str = ""
    """Text that the output also covers, from cases that are no longer beside these."""
    after: str = ""
    input: str = ""
    """The digest of what the system was given, where the run recorded one."""
    starred: bool = False


class _InStep(Sequence[CaseSpan]):
    """The blocks of a file that answers each case in turn. They are made as they are asked for."""

    def __init__(self, cases: int) -> None:
        self._places = range(cases)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [CaseSpan(i, i + 1, i, i + 1) for i in self._places[place]]
        i = self._places[place]
        return CaseSpan(i, i + 1, i, i + 1)


@dataclass
class Answers:
    """One version's answers. Its blocks cover every case, in order."""

    name: str
    blocks: Sequence[CaseSpan] = ()
    outputs: Spool = field(default_factory=Spool)
    retired: list[str] = field(default_factory=list)
    """The ids of cases that it ran, whose text is not among today's."""
    warnings: list[str] = field(default_factory=list)
    usage: dict[str, int] = field(default_factory=dict)
    later: list["Answers"] = field(default_factory=list)
    """The version's further runs, in order."""
    stages: dict[int, dict[str, str]] = field(default_factory=dict)
    """What each stage of a pipeline printed, by the case's index, where the run kept that apart."""

    def output(self, block: CaseSpan) -> str:
        return self.outputs.read(block.output_first, block.output_stop)

    def encoded(self, blocks: Sequence[CaseSpan]) -> list[bytes]:
        """The blocks' outputs in UTF-8."""
        firsts = [block.output_first for block in blocks]
        return self.outputs.encoded(firsts, [block.output_stop for block in blocks])

    def batch_size(self, cases: Cases) -> int:
        """How many blocks are best taken at once."""
        bytes_each = max(cases.goldens.mean_size(), self.outputs.mean_size(), 1)
        return min(ceil(_BATCH_BYTES / bytes_each), _MOST_BLOCKS)

    def batch(
        self, blocks: Sequence[CaseSpan], cases: Cases, task: Task
    ) -> tuple[Batch, list[int | None]]:
        """The blocks as a task takes them, and the index of each case, or None for a stand-in."""
        indices: list[int | None] = []
        bounds = [0]
        stand_ins: dict[int, Case] = {}
        for block in blocks:
            if block.before:
                stand_ins[len(indices)] = _stand_in(task, block.before)
                indices.append(None)
            indices.append(block.first)
            if block.stop > block.first + 1:
                indices += range(block.first + 1, block.stop)
            if block.after:
                stand_ins[len(indices)] = _stand_in(task, block.after)
                indices.append(None)
            bounds.append(len(indices))
        for row, index in enumerate(indices if cases.without_golden else ()):
            if index is not None and index in cases.without_golden:
                stand_ins[row] = _stand_in(task, cases.texts[index])
                indices[row] = None

        firsts = [blocks[0].first if index is None else index for index in indices]
        goldens = cases.goldens.encoded(firsts, [index + 1 for index in firsts])
        texts = list(map(cases.texts.__getitem__, firsts))
        for row, case in stand_ins.items():
            texts[row] = case.text
            goldens[row] = case.golden.encode(errors="replace")
        answered = Status.ANSWERED
        outputs = [
            output if block.status is answered else None
            for block, output in zip(blocks, self.encoded(blocks), strict=True)
        ]
        batch = Batch(
            texts, goldens, outputs, bounds, lambda row: stand_ins.get(row) or cases[firsts[row]]
        )
        return batch, indices

    def outcomes(self, cases: Cases, task: Task) -> Iterator[Outcome]:
        """The answers as a run records them."""
        for block in self.blocks:
            first, *rest = (cases[index] for index in range(block.first, block.stop))
            reason = block.reason
            if block.status is Status.ANSWERED:
                try:
                    yield Outcome.answered(first, task.outputs.keep(first, self.output(block)))
                    yield from (Outcome(case.id, case.text, joined=True) for case in rest)
                    continue
                except InputError as error:
                    reason = malformed(error)
            yield from (Outcome.failed(case, reason) for case in (first, *rest))


def malformed(error: InputError) -> str:
    return f"malformed output: {error.cause}"


def from_file(name: str, read: OutputFile, cases: Cases, task: Task) -> Answers:
    """A file of outputs, which answers all cases or fails on those that it lacks."""
    answers = Answers(name, outputs=read.bodies, warnings=list(read.warnings))
    ids, texts, errors = read.ids, read.texts, read.errors
    if read.contexts and cases.contexts:
        ids = _ids_by_context(read, cases, task)
    elif not errors and _in_step(cases, ids, texts):
        answers.blocks = _InStep(len(texts))
        return answers
    blocks: list[CaseSpan] = []
    done = unused = 0
    for ours, theirs in _pairs(cases, task, ids, read):
        if read.contexts and _is_of_another_dialogue(read, theirs.start, cases, ours.start, task):
            continue
        if done < ours.start:
            blocks += _lacking(done, ours.start)
        done, unused = ours.stop, unused + len(theirs)
        block = CaseSpan(ours.start, ours.stop, theirs.start, theirs.stop)
        if errors and (error := next(filter(None, map(errors.get, theirs)), None)):
            block.status, block.reason = Status.FAILED, malformed(error)
        blocks.append(block)
    answers.blocks = blocks + _lacking(done, len(cases))
    if spare := len(texts) - unused:
        warning = f"{name} has output for {counted(spare, 'case')} that the golden lacks"
        if not any(ids) and not any(texts):
            warning = f"{name} names no case, and has {len(texts):,} answers for {len(cases):,}"
        answers.warnings.append(warning)
    return answers


def _ids_by_context(read: OutputFile, cases: Cases, task: Task) -> list[str | None]:
    """An answer with no id takes that of the case whose text and context, or history, it has."""
    known: dict[int, str] = {}
    for part in (task.inputs.history, str):
        ours, theirs = (
            [
                task.inputs.identity(t, part(side.contexts.get(i, "")))
                for i, t in enumerate(side.texts)
            ]
            for side in (cases, read)
        )
        known |= {j: cases.own_ids[i] or cases.ids[i] for i, j in unique_links(ours, theirs)}
    return [id or known.get(j) for j, id in enumerate(read.ids)]


def _is_of_another_dialogue(read: OutputFile, j: int, cases: Cases, i: int, task: Task) -> bool:
    """Many dialogues end in "yes". Examples that a prompt puts before the case's turns are fine."""
    is_named = read.ids[j] is not None and read.ids[j] in (cases.own_ids[i], cases.ids[i])
    if is_named or j not in read.contexts:
        return False
    return not task.inputs.history(read.contexts[j]).endswith(
        task.inputs.history(cases.contexts.get(i, ""))
    )


def _in_step(cases: Cases, ids: Sequence[str | None], texts: Sequence[str]) -> bool:
    """The usual case: the same texts in the same order, and no id that says otherwise."""
    return texts == cases.texts and (
        ids == cases.own_ids or not set(ids) & set(cases.own_ids) - {None}
    )


def _lacking(first: int, stop: int) -> list[CaseSpan]:
    reason = "the output has nothing for this case"
    return [CaseSpan(i, i + 1, status=Status.FAILED, reason=reason) for i in range(first, stop)]


def _pairs(cases: Cases, task: Task, ids: Sequence[str | None], read: OutputFile) -> Iterable[Pair]:
    texts, outputs = read.texts, read.bodies
    if task.inputs.corpus:
        paired = pair_named(cases.ids, cases.texts, ids, texts)
        return [(range(i, i + 1), range(j, j + 1)) for i, j in sorted(paired.items())]
    ours, theirs = list(map(squeezed, cases.texts)), list(map(squeezed, texts))
    if "".join(ours) != "".join(theirs):  # A stated text may be stale; the words cost more to read.
        ours = [task.inputs.characters(case.text, case.golden) for case in cases]
        theirs = [
            task.inputs.characters(text, outputs.read(j, j + 1)) for j, text in enumerate(texts)
        ]
    # A recorded or generated file carries the ids that goldsuite gave.
    known = [own or id for own, id in zip(cases.own_ids, cases.ids, strict=True)]
    by_line = task.outputs.pairs_by_line
    is_in_place = by_line and set(known).isdisjoint(ids)
    if is_in_place and (pairs := pair_by_line(ours, theirs, read.lines)):
        return pairs
    resegment = task.outputs.resegments
    return pair_similar(known, ours, ids, theirs, resegment=resegment, by_place=by_line)


def _spooled(outcomes: Iterable[Outcome], outputs: Spool) -> list[IndexLine]:
    """All that is known of each case but its output, which goes to the spool."""
    rows: list[IndexLine] = []
    if isinstance(outcomes, StoredOutcomes):
        for batch, encoded in outcomes.batches():
            rows += batch
            outputs.extend(b"".join(encoded), list(map(len, encoded)))
        return rows
    for o in outcomes:
        marks = o.joined, o.unstable, o.input, o.starred, o.stages
        rows.append(IndexLine(o.id, o.text, 0, o.status, o.reason, *marks))
        outputs.add(o.output)
    return rows


def from_outcomes(name: str, outcomes: Iterable[Outcome], cases: Cases, task: Task) -> Answers:
    """A recorded run, which answers only the cases that it ran on today's very text."""
    answers = Answers(name)
    recorded = _spooled(outcomes, answers.outputs)
    ids, texts = [o.id for o in recorded], [o.text for o in recorded]
    in_step = ids == cases.ids and texts == cases.texts
    if in_step and not any(o.joined for o in recorded):
        answers.blocks = [
            CaseSpan(i, j, i, j, o.status, o.reason, o.unstable, "", "", o.input, o.starred)
            for (i, j), o in zip(pairwise(range(len(ids) + 1)), recorded, strict=True)
        ]
        answers.stages = {i: o.stages for i, o in enumerate(recorded) if o.stages}
        return answers
    leaders: list[int] = []
    for index, outcome in enumerate(recorded):
        leaders.append(leaders[-1] if outcome.joined and leaders else index)
    if in_step:
        paired = dict(enumerate(range(len(ids))))
    elif task.exact_text:
        paired = pair_same(cases.ids, cases.texts, ids, texts)
    else:
        ours, theirs = ([composed(one_line(t)) for t in side] for side in (cases.texts, texts))
        paired = pair_same(cases.ids, ours, ids, theirs)

    blocks: list[CaseSpan] = []
    for i in range(len(cases)):
        if (j := paired.get(i)) is None:
            blocks.append(CaseSpan(i, i + 1, status=Status.ABSENT))
            continue
        outcome, leader, end = recorded[j], leaders[j], j + 1
        if outcome.joined and paired.get(i - 1) == j - 1:
            blocks[-1].stop = i + 1
        else:
            state = outcome.status, outcome.reason, outcome.unstable
            blocks.append(CaseSpan(i, i + 1, leader, leader + 1, *state, " ".join(texts[leader:j])))
            blocks[-1].input = outcome.input
            blocks[-1].starred = recorded[leader].starred
        while end < len(recorded) and recorded[end].joined:
            end += 1
        blocks[-1].after = " ".join(texts[j + 1 : end])
    answers.blocks = blocks
    answers.stages = {i: own for i, j in paired.items() if (own := recorded[j].stages)}
    used = set(paired.values())
    answers.retired = [o.id for j, o in enumerate(recorded) if j not in used and o.status.ran]
    return answers


def _stand_in(task: Task, text: str) -> Case:
    assert task.outputs.stand_in, "only a task that resegments has merged outputs"
    return task.outputs.stand_in(text)
