"""A token a line with its tag, as in CoNLL-2003, GermEval and xSID. It is written as xSID is."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.format import Format, Layout
from goldsuite.formats.tags import joined_tags
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu.formats.tokens.blocks import TokenLines
from goldsuite.tasks.nlu.formats.tokens.detection import ROLES, is_header
from goldsuite.tasks.nlu.formats.tokens.reader import TokenColumns
from goldsuite.tasks.nlu.formats.tokens.runs import EvenRun
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file, tagged
from goldsuite.tasks.nlu.utterance import Utterance

_SAMPLE = 50
_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:')


class Bio(TokenColumns, NluFormat[str]):
    name = "bio"
    suffixes = (".bio", ".iob", ".conll", ".iob2", ".bmes")

    def recognises(self, source: Source) -> bool:
        if _JSON.match(source.head):
            return False
        sample = columns.sample(source)
        layout = self.layout(sample)
        blocks = list(islice(layout.blocks(sample), _SAMPLE))
        tagged = [layout.has_tag(row) for block in blocks for row in block.rows]
        if any("intent" in block.comments for block in blocks):
            return any(tagged)
        return sum(tagged) > 0.7 * len(tagged)

    def runs(self, source: Source) -> Iterator[EvenRun | TokenLines]:
        return self.layout(source).runs(source)

    def with_layout(self, layout: Layout) -> Format | None:
        if not layout.columns or layout.fields:
            return None
        stated = columns.stated(layout.columns, ROLES, ("token", "tag", "intent", "sentence"))
        if not is_header(stated.keys):
            raise InputError(
                "`columns` must name the column of tokens and that of tags",
                'Write, for example, columns = ["id", "token", "_", "tag"].',
            )
        return Bio(stated)

    def entry(self, utterance: Utterance) -> str:
        comments = {
            "id": utterance.id,
            "text": utterance.text,
            "intent": utterance.intent,
            "tags": joined_tags(utterance.case_tags or ()) or None,
        }
        lines = [f"# {k} = {one_line(v)}".rstrip() for k, v in comments.items() if v is not None]
        intent = one_line(utterance.intent or "_")
        for number, (token, tag) in enumerate(zip(*tagged(utterance), strict=True), 1):
            lines.append(f"{number}\t{token}\t{intent}\t{tag}")
        return "\n".join(lines) + "\n\n"

    def assemble(self, entries: Sequence[str]) -> Contents:
        return one_file("".join(entries))


PLUGIN = Bio()
