"""Rasa's Markdown training data, from before version 2."""

import re
from collections.abc import Iterator
from functools import partial

from goldsuite.files.source import Source
from goldsuite.model.cases import Record
from goldsuite.tasks.nlu.formats import rasa, rasa_shared
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.records import attempt

_HEADING = re.compile(r"^ *##\s*(intent|synonym|regex|lookup) *:(.*)", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SHAPE = "Write `## intent:NAME`, then lines of `- example`."


class RasaMarkdown(RasaData):
    name = "rasa-markdown"
    suffixes = ()  # Most Markdown in a folder is about the data, and is no damaged golden.

    def recognises(self, source: Source) -> bool:
        return _HEADING.search(source.head) is not None

    def synonyms(self, source: Source) -> dict[str, str]:
        listed = (item for item in _items(source) if item[0] == "synonym")
        return {rasa_shared.synonym_key(words): name for _, name, _, words in listed}

    def only_supports(self, source: Source) -> bool:
        return all(kind != "intent" for kind, _ in _HEADING.findall(source.text()))

    def read(self, source: Source) -> Iterator[Record]:
        synonyms = self.shared_synonyms | self.synonyms(source)
        for kind, name, line, example in _items(source):
            if kind == "intent":
                yield attempt(partial(rasa.from_example, example, name, synonyms), line, example)

    def unread(self, source: Source) -> list[str]:
        kinds = sorted({kind for kind, *_ in _items(source)} - {"intent"})
        return [f"the sections {', '.join(kinds)}"] if kinds else []


def _items(source: Source) -> Iterator[tuple[str, str, int, str]]:
    """Each list item: its section's kind and name, its line, and its text."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text())
    kind = name = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if (heading := _HEADING.match(line)) and heading[2].strip():
            kind = heading[1]
            name = heading[2].strip()
        elif line.startswith("##"):
            raise source.error("the heading names no intent or other section", _SHAPE, number)
        elif line.startswith(("-", "*", "+")):
            if not kind:
                raise source.error("the example is under no heading", _SHAPE, number)
            if example := line[1:].strip():
                yield kind, name, number, example
        elif line and kind == "intent" and not line.startswith("#"):
            raise source.error("the example does not begin with `- `", _SHAPE, number)


PLUGIN = RasaMarkdown()
