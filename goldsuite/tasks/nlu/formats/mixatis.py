"""MixATIS and MixSNIPS: a token and its tag a line, then the intent on a line of its own."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats.tokens.blocks import TokenLines, row_of
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout
from goldsuite.tasks.nlu.formats.tokens.reader import TokenColumns
from goldsuite.tasks.nlu.utterance import Utterance

_INTENT_NAME = re.compile(r"\w[#_.]\w|[a-z][A-Z]")


class MixAtis(TokenColumns):
    name = "mixatis"
    suffixes = ()
    variant_of = "bio"

    def recognises(self, source: Source) -> bool:
        sample = columns.sample(source)
        if not self.layout(sample).has_tags:
            return False
        blocks = list(self.blocks(sample))
        intents = [block.comments["intent"] for block in blocks if "intent" in block.comments]
        rows = [row for block in blocks for row in block.rows]
        if sum(map(self.layout(sample).has_tag, rows)) <= 0.7 * len(rows):
            return False
        if any("intent" in block.comments for block in super().blocks(sample)):
            return False
        # One lone word may as well be a token that has lost its tag.
        is_plain = len(intents) > 1 or any(map(_INTENT_NAME.search, intents))
        return is_plain and len(intents) > len(blocks) / 2

    def blocks(self, source: Source) -> Iterator[TokenLines]:
        for block in super().blocks(source):
            last = row_of(*max(block.lines.items())) if len(block.lines) > 1 else None
            if last and len(last.cells) == 1 and not self.layout(source).has_tag(last):
                block.comments["intent"] = block.lines.pop(last.line).strip()
            yield block

    def utterance(self, block: TokenLines, layout: TokenLayout) -> Utterance:
        if "intent" not in block.comments:
            cure = "Put it on a line of its own, after the last token."
            raise InputError("the utterance has no intent", cure)
        return super().utterance(block, layout)

    def is_answer(self, line: str, layout: TokenLayout) -> bool:
        return len(line.split()) == 1 or super().is_answer(line, layout)


PLUGIN = MixAtis()
