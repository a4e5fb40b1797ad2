"""Writing outputs into apertium-regtest's files, as that tool writes them."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from goldsuite.formats.editing.editor import Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.format import Part
from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import blocks
from goldsuite.tasks.readings.folder import EXPECTED, GOLD, INDEX, RegtestCorpus
from goldsuite.tasks.readings.formats.regtest import RegtestFormat


def _corpus_of(part: Part) -> RegtestCorpus:
    assert isinstance(part.format, RegtestFormat)
    first, *others = part.format.corpora(part.source)
    if others:
        cure = f'Give each a suite, with golden = ".../{INDEX}" and fields = {{ corpus = "NAME" }}.'
        raise part.source.error("the golden has several corpora", cure)
    return first


class RegtestEditor(Editor):
    """Only the blocks that differ are written. A new one goes where the order of ids has it."""

    can_widen = True

    @classmethod
    def files(cls, part: Part) -> dict[str, Path]:
        corpus = _corpus_of(part)
        stages = [*corpus.stages(EXPECTED), *corpus.stages(GOLD), *corpus.stages_to_come()]
        found = {INDEX: corpus.index, corpus.input.name: corpus.input}
        for kind in (EXPECTED, GOLD):
            found |= {corpus.flat_name(stage, kind): corpus.path(stage, kind) for stage in stages}
        return found

    @cached_property
    def _corpus(self) -> RegtestCorpus:
        return _corpus_of(self.part)

    @cached_property
    def _blocks(self) -> dict[str, dict[str, blocks.Block]]:
        """By file and id."""
        others = (INDEX, self._corpus.input.name)
        return {name: blocks.blocks_in(t) for name, t in self.texts.items() if name not in others}

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        return self.rewrite(index, self.draft(index, output, edit_rules)[0])

    def widen(self, index: int, output: str) -> RevisedRecord:
        golden = Snapshot.of(self.records[index].body)
        return self.rewrite(index, golden.widened(Snapshot.of(output)).body)

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        golden = Snapshot.of(self.records[index].body)
        if output:
            golden = golden.accepting(Snapshot.of(output), edit_rules.snapshot)
        return golden.body, ".snap"

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        record = self.records[index]
        new = Snapshot.of(draft.rstrip("\n"))
        if new.input != record.text:
            raise InputError("its text would change", "Leave the input as it is.")
        return RevisedRecord(list(self._splices(record.text, Snapshot.of(record.body), new)))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        name = self._corpus.input.name
        end = len(self.texts[name])
        splices = [Splice(end, end, blocks.as_input_line(new.text), name) for new in records]
        for new in sorted(records, key=lambda record: blocks.id_of(record.text)):
            splices += self._splices(new.text, Snapshot(None, None), Snapshot.of(new.body))
        return splices

    def remove(self, indices: Collection[int]) -> list[Splice]:
        ids = {self.records[index].id for index in indices}
        name = self._corpus.input.name
        lines = blocks.input_lines(self.texts[name])
        splices = [Splice(line.start, line.stop, "", name) for line in lines if line.id in ids]
        for name, own in self._blocks.items():
            splices += (Splice(b.start, b.stop, "", name) for b in own.values() if b.id in ids)
        return splices

    def _splices(self, text: str, old: Snapshot, new: Snapshot) -> Iterator[Splice]:
        id = blocks.id_of(text)
        for stage in {*old.outputs, *new.outputs}:
            output = new.outputs.get(stage)
            if output != old.outputs.get(stage):
                block = "" if output is None else blocks.as_expected(id, output)
                yield self._placed(id, block, stage, EXPECTED)
        for stage in {*old.ideals, *new.ideals}:
            options = new.ideals.get(stage)
            if options != old.ideals.get(stage):
                yield self._placed(id, blocks.as_gold(id, options) if options else "", stage, GOLD)

    def _placed(self, id: str, block: str, stage: str, kind: str) -> Splice:
        name = self._corpus.flat_name(stage, kind)
        if name not in self._blocks:
            raise InputError(
                f"apertium-regtest has no file for the stage {stage or '(unnamed)'}",
                f"Give the system the stages of the corpus's mode, or make an empty {name}.",
            )
        known = self._blocks[name]
        if own := known.get(id):
            return Splice(own.start, own.stop, block, name)
        place = next((b.start for b in known.values() if b.id > id), len(self.texts[name]))
        return Splice(place, place, block, name)


PLUGIN = RegtestEditor
