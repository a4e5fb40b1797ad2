"""One of apertium-regtest's `-expected`, `-gold` or `-output` files, by itself."""

import re
from collections.abc import Iterator
from contextlib import suppress

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import blocks, cohorts, folder

_OPENING = re.compile(r"\s*\[([A-Za-z0-9_-]{12})(?:#\d+)?\]")


class RegtestStageFormat(Format):
    """A case's text is the input that a `tests.json` near it names, or else its words."""

    name = "regtest-stage"
    task = "readings"
    suffixes = (".txt",)

    def recognises(self, source: Source) -> bool:
        opening = _OPENING.match(source.head)
        return opening is not None and f"[/{opening[1]}]" in source.head

    def read(self, source: Source) -> Iterator[Record]:
        texts = _inputs_near(source)
        with source.open() as file:
            text = Source(source.path, source.encoding, file.read().replace(b"\0", b"")).text()
        try:
            found = blocks.blocks_in(text)
        except InputError as error:
            raise error.at(source.name) from None
        for block in found.values():
            record = Record(block.id, texts.get(block.id, ""), "", block.line)
            try:
                block.check(is_strict=blocks.OPTION in block.content)
            except InputError as error:
                record.error = error.at(source.name)
            else:
                first, *others = block.options or [""]
                words = cohorts.analysed(first, False).cohorts
                record.text = record.text or " ".join(word.form for word in words) or first
                outputs, ideals = ({}, {"": block.options}) if others else ({"": first}, {})
                record.body = Snapshot.staged(record.text, outputs, ideals).body
            yield record


def _inputs_near(source: Source) -> dict[str, str]:
    texts: dict[str, str] = {}
    for near in (source.path.parent, source.path.parent.parent):
        with suppress(InputError):
            for corpus in folder.corpora(Source(near / folder.INDEX)).values():
                lines = blocks.input_lines(folder.text_of(corpus.input, source.encoding))
                texts |= {line.id: line.text for line in lines}
    return texts


PLUGIN = RegtestStageFormat()
