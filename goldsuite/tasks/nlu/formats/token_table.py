"""A table with a header and a token a row, as spreadsheets and data frames hold tags."""

from goldsuite.files.source import Source
from goldsuite.formats import Format, Layout, columns
from goldsuite.tasks.nlu.formats import bio
from goldsuite.tasks.nlu.formats.tokens.reader import TokenColumns
from goldsuite.tasks.nlu.formats.tokens.survey import is_header

# A table with an utterance a row has these names too.
_OF_UTTERANCES = ("text", "tokens", "words")


class TokenTable(TokenColumns):
    name = "token-table"
    suffixes = ()
    precedence = 38
    variant_of = "bio"

    def recognises(self, source: Source) -> bool:
        sample = columns.sample(source)
        naming = columns.naming(sample, is_header)
        if not naming or not naming.header:
            return False
        layout = self.layout(sample)
        blocks = list(layout.blocks(sample))
        is_grouped = len(blocks) > 1 and any(len(block.rows) > 1 for block in blocks)
        if not layout.naming or (naming.keys[layout.token] in _OF_UTTERANCES and not is_grouped):
            return False
        rows = [layout.cells(row) for block in blocks for row in block.rows]
        tokens = [cells[layout.token] for cells in rows if len(cells) > layout.token]
        return layout.has_tags and sum(" " in token for token in tokens) < len(tokens) / 2

    def with_layout(self, layout: Layout) -> Format | None:
        return bio.PLUGIN.with_layout(layout)


PLUGIN = TokenTable()
