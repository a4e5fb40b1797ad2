"""apertium-regtest's `tests.json`, which stands for the files beside it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Layout
from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some, suggest
from goldsuite.tasks.readings import blocks, folder
from goldsuite.tasks.readings.folder import EXPECTED, GOLD, INDEX, RegtestCorpus


@dataclass(frozen=True)
class RegtestFormat(Format):
    """A case is a line of input, with its block of each `-expected` and `-gold` file."""

    name = "regtest"
    task = "readings"
    suffixes = (".json",)
    corpus: str = ""
    """The one to read. With none, all are read, and each one's name is a tag."""

    def recognises(self, source: Source) -> bool:
        if source.path.is_dir():
            source = Source(source.path / INDEX, source.encoding)
            if not source.path.is_file():
                return False
        return '"input"' in source.head and bool(folder.tables_in(source.head))

    def with_layout(self, layout: Layout) -> Format | None:
        if layout.columns or list(layout.fields) != ["corpus"]:
            return None
        return RegtestFormat(str(layout.fields["corpus"]))

    def corpora(self, source: Source) -> list[RegtestCorpus]:
        known = {n: c for n, c in folder.corpora(source).items() if c.settings["input"]}
        if self.corpus and self.corpus not in known:
            raise source.error(f"there is no corpus {self.corpus!r}", suggest(self.corpus, known))
        return [known[self.corpus]] if self.corpus else list(known.values())

    def read(self, source: Source) -> Iterator[Record]:
        corpora = self.corpora(source)
        for corpus in corpora:
            yield from _records(corpus, source.encoding, (corpus.name,) * (len(corpora) > 1))

    def describe(self, source: Source) -> str:
        stages = (stage for corpus in self.corpora(source) for stage in corpus.stages(EXPECTED))
        return f"stages: {some(dict.fromkeys(stages), 20) or 'none yet'}"

    def companions(self, source: Source) -> Collection[Path]:
        found = []
        for corpus in self.corpora(source):
            found.append(corpus.input)
            for kind in (EXPECTED, GOLD):
                found += (corpus.path(stage, kind) for stage in corpus.stages(kind))
        return found

    def members(self, source: Source) -> Collection[Path]:
        return list(source.path.iterdir())


def _records(
    corpus: RegtestCorpus, encoding: str | None, tags: tuple[str, ...]
) -> Iterator[Record]:
    expected = _blocks_by_stage(corpus, EXPECTED, encoding)
    gold = _blocks_by_stage(corpus, GOLD, encoding)
    lines = blocks.input_lines(Source(corpus.input, encoding).text())
    for id, text in {line.id: line.text for line in lines}.items():
        outputs = {s: own[id].content.strip() for s, own in expected.items() if id in own}
        ideals = {s: own[id].options for s, own in gold.items() if id in own and own[id].options}
        yield Record(id, text, Snapshot.staged(text, outputs, ideals).body, 1, tags)


def _blocks_by_stage(
    corpus: RegtestCorpus, kind: str, encoding: str | None
) -> dict[str, dict[str, blocks.Block]]:
    found = {}
    for stage in corpus.stages(kind):
        path = corpus.path(stage, kind)
        text = folder.text_of(path, encoding)
        try:
            found[stage] = blocks.blocks_in(text)
            for block in found[stage].values():
                block.check(is_strict=kind == GOLD)
        except InputError as error:
            raise error.at(Source(path).name) from None
    return found


PLUGIN = RegtestFormat()
