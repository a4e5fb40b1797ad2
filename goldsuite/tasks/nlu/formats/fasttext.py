"""fastText's lines, with the intent among the words: `__label__fault the lift is stuck`."""

import re
from collections.abc import Iterator
from functools import partial

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats.records import attempt
from goldsuite.tasks.nlu.utterance import Utterance

_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")


class FastText(Format):
    name = "fasttext"
    task = "nlu"
    suffixes = (".ft",)

    def recognises(self, source: Source) -> bool:
        words = source.head.lstrip().partition("\n")[0].split() or [""]
        return bool(_LABEL.match(words[0]) or _LABEL.match(words[-1]))

    def read(self, source: Source) -> Iterator[Record]:
        for number, line in source.lines():
            if line.strip():
                text = _LABEL.sub("", line).strip()
                yield attempt(partial(_utterance, line, text), number, text)


def _utterance(line: str, text: str) -> Utterance:
    if not (labels := _LABEL.findall(line)):
        raise InputError("the line has no label", "Begin it with __label__NAME.")
    if not text:
        raise InputError("the line has labels and no text", "Put the utterance after them.")
    return Utterance(text=text).with_intents(labels)


PLUGIN = FastText()
