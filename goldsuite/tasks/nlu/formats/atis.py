"""ATIS with an utterance a line: `BOS to riga EOS`, then a tag each, with the intent for EOS's."""

import re
from collections.abc import Iterator
from functools import partial

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats.records import attempt, check_tags
from goldsuite.tasks.nlu.utterance import Utterance

_LINE = re.compile(r"\s*BOS\s(?P<text>.*)\sEOS\s(?P<tags>.*\S)\s*")
_SHAPE = "A line looks like `BOS to riga EOS`, a tab, and `O O B-city flight`."


class Atis(Format):
    name = "atis"
    task = "nlu"
    suffixes = ()
    variant_of = "bio"

    def recognises(self, source: Source) -> bool:
        if "BOS" not in source.first_rows:
            return False
        lines = [line for _, line in columns.lines(columns.sample(source)) if line.strip()]
        return sum(bool(_parts(line)) for line in lines) >= max(1, len(lines) / 2)

    def read(self, source: Source) -> Iterator[Record]:
        for number, line in columns.lines(source):
            if line.strip():
                found = _parts(line)
                yield attempt(partial(_utterance, found), number, found and found["text"].strip())

    def read_printed(self, text: str) -> Iterator[Record]:
        kept = (line for line in text.lstrip("\ufeff").split("\n") if line.startswith("BOS"))
        return self.read(columns.printed("\n".join(kept)))


def _parts(line: str) -> re.Match[str] | None:
    """A spreadsheet may have put a comma or a semicolon for the tab."""
    forms = (columns.tabbed(line, separator) for separator in ",;")
    return _LINE.fullmatch(line) or next(filter(None, map(_LINE.fullmatch, forms)), None)


def _utterance(found: re.Match[str] | None) -> Utterance:
    if not found:
        raise InputError("the line lacks BOS, EOS or its tags", _SHAPE)
    tokens = found["text"].split()
    cells = found["tags"].split()
    if len(cells) != len(tokens) + 2:
        cause = f"there are {len(tokens) + 2} tokens, with BOS and EOS, but {len(cells)} tags"
        raise InputError(cause, _SHAPE)
    _, *tags, last = cells
    check_tags(tokens, tags)
    intent = None if last == "O" else last
    return Utterance(text=" ".join(tokens), intent=intent, tokens=tokens, tags=tags)


PLUGIN = Atis()
