"""Editing a folder of parallel files: a line of `label`, and words of `seq.out`."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.formats.format import Part
from goldsuite.tasks.nlu.editors._utterances import Update, UtteranceEditor
from goldsuite.tasks.nlu.formats import seq
from goldsuite.tasks.nlu.formats.seq import INTENTS, TAGS, TEXTS
from goldsuite.tasks.nlu.utterance import Utterance

_LINE = re.compile(r"^[^\S\n]*(.*?)[^\S\n]*\n", re.MULTILINE)


class SeqEditor(UtteranceEditor):
    @classmethod
    def files(cls, part: Part) -> dict[str, Path]:
        new = {name: part.source.path / name for name in (TEXTS, TAGS, INTENTS)}
        return seq.files_in(part.source) or new

    def update(self, index: int, update: Update) -> list[Splice]:
        splices = []
        if update.intent is not None:
            splices.append(Splice(*self._places[INTENTS][index], update.intent, INTENTS))
        if update.slots is not None:
            words = re.compile(r"\S+").finditer(self.texts[TAGS], *self._places[TAGS][index])
            tagged = zip(words, self.tags(update.gold, update.slots), strict=False)
            splices += [Splice(*word.span(), tag, TAGS) for word, tag in tagged]
        return splices

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        entries = list(map(seq.PLUGIN.entry, utterances))
        return [
            Splice(len(text), len(text), "".join(f"{e[column] or ''}\n" for e in entries), name)
            for column, name in enumerate((TEXTS, TAGS, INTENTS))
            if (text := self.texts.get(name)) is not None
        ]

    def remove(self, indices: Collection[int]) -> list[Splice]:
        splices = []
        for name, text in self.texts.items():
            places = (self._places[name][index] for index in indices)
            lines = ((text.rfind("\n", 0, a) + 1, text.index("\n", b) + 1) for a, b in places)
            splices += deletions(lines, name)
        return splices

    @cached_property
    def _places(self) -> dict[str, list[tuple[int, int]]]:
        """Where each record has its content in each file. Blank lines count if they must."""
        places = {}
        for name, text in self.texts.items():
            lines = [found.span(1) for found in _LINE.finditer(text)]
            filled = [(start, stop) for start, stop in lines if start < stop]
            whole = len(filled) == len(self.records)
            places[name] = filled if whole else [lines[record.line - 1] for record in self.records]
        return places


PLUGIN = SeqEditor
