"""Editing a token a line: the last cell of a row, and the intent wherever it stands."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from goldsuite.formats.editing import CONVERT, Splice
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.editors._utterances import Update, UtteranceEditor, offsets
from goldsuite.tasks.nlu.formats import bio, jsonl
from goldsuite.tasks.nlu.utterance import Utterance

_INTENT = re.compile(r"[ \t]*#[ \t]*(?:intent|label)[ \t]*[:=] ?[ \t]*(.*?)[ \t]*$", re.I | re.M)
_SLOTS = re.compile(r"#[ \t]*slots[ \t]*[:=] ?((?:\d+:\d+:[^,\n]+,?)*)$", re.MULTILINE)
"""xSID lists the slots again in a comment, which must not go stale."""
_TABBED, _SPACED = re.compile(r"\S(?:[^\t\n]*\S)?"), re.compile(r"\S+")

Cells = list[re.Match[str]]


class BioEditor(UtteranceEditor):
    def update(self, index: int, update: Update) -> list[Splice]:
        gold = update.gold
        comments, rows = self._block(index, gold)
        changes: list[tuple[tuple[int, int], str]] = []
        if update.intent is not None:
            changes += [(found.span(1), update.intent) for found in self._all(_INTENT, comments)]
            if _has_intent_column(rows, gold):
                changes += [(cells[2].span(), update.intent or "_") for cells in rows]
        if update.slots is not None:
            tags = self.tags(gold, update.slots)
            changes += [(cells[-1].span(), tag) for cells, tag in zip(rows, tags, strict=True)]
            changes += [(f.span(1), offsets(update.slots)) for f in self._all(_SLOTS, comments)]
        return [Splice(*span, text) for span, text in changes]

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        last = jsonl.utterance(self.records[-1].body)
        _, rows = self._block(len(self.records) - 1, last)
        model = rows[0]
        numbered = len(model) > 2 and model[0][0].isdecimal()
        columns = {(2, False): (1, 3), (3, True): (0, 1, 3), (4, True): (0, 1, 2, 3)}
        kept = columns.get((len(model), numbered))
        if kept is None or (2 in kept and model[2][0] not in (last.intent, "_")):
            raise InputError("the file has columns that a new case cannot fill", CONVERT)
        separator = self.text[model[0].end() : model[1].start()]
        lines = [] if self.text.endswith("\n\n") else [""]
        for utterance in utterances:
            scored = replace(utterance, intent=None) if last.intent is None else utterance
            for line in bio.PLUGIN.entry(scored).split("\n")[:-1]:
                cells = line.split("\t")
                lines.append(separator.join(cells[i] for i in kept) if cells[1:] else line)
        return self.at_end("".join(f"{line}\n" for line in lines))

    def _all(self, pattern: re.Pattern[str], starts: Sequence[int]) -> Iterator[re.Match[str]]:
        return filter(None, (pattern.match(self.text, start) for start in starts))

    def _block(self, index: int, gold: Utterance) -> tuple[list[int], list[Cells]]:
        """Where a record's other lines start, and the cells of its rows."""
        wanted = deque(zip(gold.tokens or (), gold.tags or (), strict=True))
        line, others, rows = self.records[index].line, [], []
        while wanted:
            start, stop = self.lines(line)
            tabbed = "\t" in self.text[start:stop]
            cells = list((_TABBED if tabbed else _SPACED).finditer(self.text, start, stop))
            words, (token, tag) = [cell[0] for cell in cells], wanted[0]
            comment = not tabbed and len(words) > 2 and words[0].startswith("#")
            if words[-1:] == [tag] and token in (*words[:2], "") and not comment:
                rows.append(cells)
                wanted.popleft()
            else:
                others.append(start)
            line += 1
        return others, rows


def _has_intent_column(rows: Sequence[Cells], gold: Utterance) -> bool:
    return all(len(cells) == 4 and cells[2][0] == (gold.intent or "_") for cells in rows)


PLUGIN = BioEditor
