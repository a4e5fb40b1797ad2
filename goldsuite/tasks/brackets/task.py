"""The brackets task's side of the task protocol."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from types import MappingProxyType

from goldsuite.model.abilities import (
    Container,
    TaskOutputs,
    TaskWording,
)
from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Divergence, Kind
from goldsuite.model.errors import counted
from goldsuite.model.metrics import Metric
from goldsuite.model.task import Task
from goldsuite.model.views import Cell, DrawnPhrase, Figure, Note, Phrases, Table
from goldsuite.tasks.brackets import compare, metrics, snapshot
from goldsuite.tasks.brackets.slices import NONE, SLICING
from goldsuite.tasks.brackets.spans import PUNCTUATION, UNSCORED
from goldsuite.tasks.brackets.tree import PhraseTree

_GLOSSARY = {
    **metrics.GLOSSARY,
    compare.MISSING: "The golden has a phrase over these words, and the output has none.",
    compare.EXTRA: "The output has a phrase over these words, and the golden has none.",
    compare.LABEL: "Both have a phrase over these words, with different labels.",
    compare.TAG: "A word has another tag, or only one side has the word.",
}


@dataclass(frozen=True, eq=False)
class BracketsTask(Task):
    """Constituency trees, by their labelled brackets and their words' tags."""

    name = "brackets"
    kinds = MappingProxyType(
        {
            compare.MISSING: Kind("bracket", misses="phrase"),
            compare.EXTRA: Kind("bracket"),
            compare.LABEL: Kind("bracket", misses="phrase"),
            compare.TAG: Kind("tag", misses="tag"),
            OTHER: Kind("tree"),
            NO_OUTPUT: Kind("sentence"),
        }
    )
    counts = metrics.COUNTS
    traits = ("label", "function", "parent", "form")
    slicing = SLICING

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(
            lambda case, output: PhraseTree.read(output).written(),
            format="brackets",
            container=lambda output: Container(".ptb"),
            pairs_by_line=True,
        )

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(
            label_groups=("bracket", "tag"),
            describe=lambda d: (d.gold or NONE, d.test or NONE),
            glossary=_GLOSSARY,
            system='command = ["python", "parse.py"]  # reads a sentence a line, prints trees',
        )

    def compare_batch(self, batch: Batch, ignore_features: frozenset[str]) -> Comparisons:
        aligned = compare.OverlaidBatch(batch)
        found = compare.compare(aligned)
        if self.snapshot:
            snapshot.add_changes(found, aligned, batch)
        return found

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        return metrics.of(counts)

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        charged = [d for d in divergences if not d.ignored]
        return (
            _drawn(cases[index].golden, ((d.place, d.kind) for d in charged)),
            _drawn(output, ((d.test_place, d.kind) for d in charged)),
        )

    def tables(self, runs: Runs) -> list[Table]:
        left_out = () if self.snapshot else _left_out(runs[0])
        rows: list[tuple[Cell, ...]] = [(c.id, c.index + 1, c.facts) for c in left_out]
        columns = ("case", "sentence", "why")
        return [Table("evalb_left_out", "Left out by evalb", columns, rows, is_of_one_run=True)]

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        if old is None or self.snapshot:
            return []
        before = {case.id for case in _left_out(old)}
        after = {case.id for case in _left_out(new)}
        if before == after:
            return []
        left_out = f"{len(before):,} → {counted(len(after), 'sentence')}"
        return [Note(f"evalb leaves out {left_out}, so Brackets compares better than Evalb")]

    def labels(self, case: Case) -> Iterator[tuple[str, str]]:
        tree = PhraseTree.read(case.golden)
        is_counted = [tag not in PUNCTUATION for tag in tree.tags]
        before = [0, *accumulate(is_counted)]
        for node in tree.nodes:
            is_phrase = node.word is None and not node.is_wrapper and node.category != UNSCORED
            if is_phrase and before[node.start] < before[node.stop]:
                yield "phrase", node.category
        for tag in filter(None, compress(tree.tags, is_counted)):
            yield "tag", tag

    def illustrated(self, case: Case) -> Iterator[str]:
        yield from super().illustrated(case)
        yield from PhraseTree.read(case.golden).productions()


def _left_out(cases: Iterable[CaseScore]) -> Iterator[CaseScore]:
    return (case for case in cases if case.packed_facts)


def _drawn(body: str, marks: Iterable[tuple[int, str]]) -> Phrases | None:
    if not body:
        return None
    kinds: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
    for place, kind in marks:
        kinds[place] += (kind,)
    nodes = list(enumerate(PhraseTree.read(body).nodes))
    root = nodes[0][1]
    is_bare_wrapper = root.is_wrapper and sum(node.depth == 1 for _, node in nodes) == 1
    return Phrases(
        [
            DrawnPhrase(node.label, node.word or "", node.depth - is_bare_wrapper, kinds[place])
            for place, node in nodes[is_bare_wrapper:]
        ],
        first=int(is_bare_wrapper),
    )


PLUGIN = BracketsTask
