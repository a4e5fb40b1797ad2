"""Editing Rasa's YAML line by line. An example whose intent changes moves to that intent."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from goldsuite.formats import yamlfile
from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import CONVERT
from goldsuite.formats.editing.json_values import Spelling, values
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.editors._slots import changed_slot
from goldsuite.tasks.nlu.editors._utterances import Update, UtteranceEditor
from goldsuite.tasks.nlu.formats import rasa
from goldsuite.tasks.nlu.formats.writing import marked, required_intent
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_EXAMPLE = re.compile(r"( *-[^\S\n]*)(.*?)[^\S\n]*$", re.MULTILINE)
_ITEM = re.compile(r"( *)- +\S")


@dataclass(frozen=True)
class _Block:
    """An intent's `examples: |`. Lines count from 1."""

    intent: str
    item_line: int
    lines: range


class RasaEditor(UtteranceEditor):
    @cached_property
    def _blocks(self) -> list[_Block]:
        source = self.part.source
        blocks = []
        for kind, name, item in rasa.items(source, yamlfile.documents(source)):
            examples = item.get("examples")
            if kind == "intent" and examples and examples.literal and str(examples.value).strip():
                first, count = examples.line + 1, str(examples.value).rstrip().count("\n") + 1
                line = min(node.line for node in item.values())
                blocks.append(_Block(composed(name), line, range(first, first + count)))
        return blocks

    def _example(self, line: int) -> re.Match[str] | None:
        return _EXAMPLE.match(self.text, self.lines(line)[0])

    def update(self, index: int, update: Update) -> list[Splice]:
        line = self.records[index].line
        found = self._example(line)
        if not found or not any(line in block.lines for block in self._blocks):
            raise InputError("its example is not a line of an `examples: |` block", CONVERT)
        example = found[2] if update.slots is None else _remarked(found[2], update)
        if update.intent is None:
            return [Splice(*found.span(2), example)]
        if not update.intent:
            raise InputError("the output has no intent, which rasa cannot hold", CONVERT)
        return [Splice(found.start() - 1, found.end(), ""), *self._under(update.intent, [example])]

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        examples = defaultdict(list)
        for utterance in utterances:
            examples[required_intent(utterance)].append(rasa.PLUGIN.entry(utterance)[1])
        return [s for intent, listed in examples.items() for s in self._under(intent, listed)]

    def remove(self, indices: Collection[int]) -> list[Splice]:
        lines = {self.records[index].line for index in indices}
        if lines.difference(*(block.lines for block in self._blocks)):
            raise InputError("an example is not a line of an `examples: |` block")
        staying = {record.line for record in self.records} - lines
        for block in self._blocks:
            if staying.isdisjoint(block.lines) and self._is_bare(block):
                lines |= {block.item_line, block.item_line + 1}
        return deletions(cutting.of_lines(self.text, map(self.lines, lines)))

    def _is_bare(self, block: _Block) -> bool:
        """Whether its item is a name and examples, and no more."""
        item = _ITEM.match(self.text, self.lines(block.item_line)[0])
        if not item or block.lines.start != block.item_line + 2:
            return False
        goes_on = re.compile(rf"\s*^{item[1]} +\S", re.MULTILINE)
        has_more = goes_on.match(self.text, self.lines(block.lines[-1])[1])
        return not has_more and all(map(self._example, block.lines))

    def _under(self, intent: str, examples: Sequence[str]) -> list[Splice]:
        """Examples after the intent's last, or else under a new item after the last intent's."""
        if not self._blocks:
            raise InputError("the file has no `examples: |` block to add to", CONVERT)
        own = [block for block in self._blocks if block.intent == composed(intent)]
        block = (own or self._blocks)[-1]
        dash = next(filter(None, map(self._example, block.lines)), None)
        item = _ITEM.match(self.text, self.lines(block.item_line)[0])
        if not dash or not item:
            raise InputError("the file's layout is too unusual to add an example to", CONVERT)
        lines = "".join(f"\n{dash[1].rstrip()} {example}" for example in examples)
        if own:
            at = self.lines(block.lines[-1])[1] - 1
            return [Splice(at, at, lines)]
        # The item may go on below its examples, for as long as lines are indented under it.
        rest = re.compile(rf"(?:\s*^{item[1]} +\S.*\n)*", re.MULTILINE)
        found = rest.match(self.text, self.lines(block.lines[-1])[1])
        assert found
        heading = rasa.PLUGIN.assemble([(intent, "")])[""] or b""
        name = heading.decode().split("\n")[2].removeprefix("- ")
        key = " " * (len(item[0]) - 1)
        return [
            Splice(found.end(), found.end(), f"{item[0][:-1]}{name}\n{key}examples: |{lines}\n")
        ]


def _marks(example: str, gold: Utterance) -> dict[tuple[int, int], str]:
    """What follows each `[words]` in the example, by the span of the words."""
    marks, extra = {}, 0
    for start, end in dict.fromkeys((slot.start, slot.end) for slot in gold.spans()):
        at = end + extra + len("[]")
        stop = example.index(")", at) + 1 if example[at] == "(" else next(values(example, at))[1]
        marks[start, end] = example[at:stop]
        extra = stop - end
    return marks


def _remarked(example: str, update: Update) -> str:
    """The example with its new slots. One that stays is spelled as it was."""
    gold, marks = update.gold, _marks(example, update.gold)
    was = gold.spans()
    before = {span: list(same) for span, same in groupby(was, lambda s: (s.start, s.end))}
    now: defaultdict[tuple[int, int], list[tuple[int | None, Slot]]] = defaultdict(list)
    for old, slot in zip(update.origins, update.slots or (), strict=True):
        now[slot.start, slot.end].append((old, slot))

    def mark(words: str, first: Slot) -> str:
        span = first.start, first.end
        slots, (old, _) = [slot for _, slot in now[span]], now[span][0]
        if slots == before.get(span):
            return f"[{words}]{marks[span]}"
        spelled = "" if old is None else marks[was[old].start, was[old].end]
        if old is not None and len(slots) == 1 and spelled.startswith("{"):
            moved = replace(was[old], start=first.start, end=first.end)
            return f"[{words}]{changed_slot(spelled, moved, first, Spelling.of(spelled))}"
        alone = [replace(slot, start=0, end=len(words)) for slot in slots]
        return rasa.PLUGIN.entry(Utterance(text=words, intent="any", slots=alone))[1]

    return marked(gold.text, [same[0][1] for same in now.values()], mark)


PLUGIN = RasaEditor
