"""A table with a header and a token a row, as spreadsheets and data frames hold tags."""

from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.format import Format, Layout
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu.formats import bio, xlsx
from goldsuite.tasks.nlu.formats.tokens.blocks import TokenLines
from goldsuite.tasks.nlu.formats.tokens.detection import is_header
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout
from goldsuite.tasks.nlu.formats.tokens.reader import TokenColumns

# A table with an utterance a row has these names too.
_OF_UTTERANCES = ("text", "tokens", "words")


class TokenTable(TokenColumns):
    name = "token-table"
    suffixes = ()
    variant_of = "bio"

    def recognises(self, source: Source) -> bool:
        try:
            sample = columns.sample(source.studied(_as_text))
        except InputError:  # The reader of workbooks will say what is wrong.
            return False
        naming = columns.naming(sample, is_header)
        if not naming or not naming.header:
            return False
        layout = self.layout(sample)
        blocks = list(layout.blocks(sample))
        is_parted = len(blocks) > 1 or bool(layout.sentence)
        is_grouped = is_parted and any(len(block.rows) > 1 for block in blocks)
        if not layout.naming or (naming.keys[layout.token] in _OF_UTTERANCES and not is_grouped):
            return False
        rows = [layout.cells(row) for block in blocks for row in block.rows]
        tokens = [cells[layout.token] for cells in rows if len(cells) > layout.token]
        return layout.has_tags and sum(" " in token for token in tokens) < len(tokens) / 2

    def layout(self, source: Source) -> TokenLayout:
        return super().layout(source.studied(_as_text))

    def blocks(self, source: Source) -> Iterator[TokenLines]:
        return super().blocks(source.studied(_as_text))

    def with_layout(self, layout: Layout) -> Format | None:
        return bio.PLUGIN.with_layout(layout)


def _as_text(source: Source) -> Source:
    """A workbook's sheets one below the other, with tabs between the cells. Text stays as it is."""
    if not xlsx.PLUGIN.recognises(source):
        return source
    lines = []
    for rows in xlsx.read_sheets(source).values():
        by_number = {}
        for number, cells in rows:
            if isinstance(cells, InputError):
                raise cells.at(source.name, number)
            by_number[number] = "\t".join(map(one_line, cells))
        lines += [by_number.get(n, "") for n in range(1, max(by_number, default=0) + 2)]
    return columns.printed("\n".join(lines))


PLUGIN = TokenTable()
