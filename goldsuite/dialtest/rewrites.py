"""The ways to change an utterance. Each leaves every slot's text and label, or omits the slots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from msgspec.structs import replace

from goldsuite.dialtest import english
from goldsuite.dialtest.languages import HAN
from goldsuite.dialtest.pairs import WordPair
from goldsuite.tasks.nlu.utterance import Slot

_CLOSING = " \t\n.!?…。！？"
_PART = rf"[^\W{HAN}]"
_LITERAL = re.compile(
    rf"(?<!{_PART})(?:"
    r"[a-zA-Z]+://[!-~]*[\w/]"  # A URL.
    r"|(?i:\d+[a-z]? (?:[a-z]+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|boulevard)\b)"
    rf"|(?:{_PART}+[-+])*{_PART}+(?:[.@/\\:]{_PART}+(?:[-+]{_PART}+)*)+"  # A host, e-mail or path.
    rf"|(?=(?:{_PART}|-)*[\d_]){_PART}+(?:-{_PART}+)*"  # A code with a digit or an underscore.
    r")"
)
_CAPITALS = re.compile(r"(?<![a-zA-Z])[A-Z]{2,}(?![a-zA-Z])")


@dataclass(frozen=True)
class Wording:
    """An utterance's text and labels, and the edits that made it from the wording before."""

    text: str
    intent: str | None
    slots: tuple[Slot, ...] | None
    edits: tuple[WordPair, ...] = ()
    vouched: tuple[WordPair, ...] = ()
    """The edits known to keep the meaning, even of a word that carries the intent."""

    @cached_property
    def literals(self) -> list[tuple[int, int]]:
        """The spans of host names, addresses and codes, which no operator may alter."""
        found = list(_LITERAL.finditer(self.text))
        if not self.text.isupper() or not self.text.isascii():
            found += _CAPITALS.finditer(self.text)
        return sorted(literal.span() for literal in found)

    @property
    def end(self) -> int:
        """Where the words end and the closing punctuation starts."""
        return max([len(self.text.rstrip(_CLOSING)), *(slot.end for slot in self.slots or ())])

    def is_free(self, start: int, end: int) -> bool:
        """Whether a span, or a point, lies outside every slot, host name, address and code."""
        in_literal = any(first < end and start < last for first, last in self.literals)
        return not (in_literal or self._in_slot(start, end))

    def _in_slot(self, start: int, end: int) -> bool:
        return any(slot.start < end and start < slot.end for slot in self.slots or ())

    def free_words(self) -> list[re.Match[str]]:
        return [word for word in english.WORD.finditer(self.text) if self.is_free(*word.span())]

    def gaps(self) -> list[int]:
        """Where words can go in: before a word, but not in a slot or a contraction, or last."""
        starts = [
            word.start()
            for word in re.finditer(r"\S+", self.text[: self.end])
            if word[0].lower().lstrip("'’n") not in english.CLITICS and word[0][0] not in ",;:"
        ]
        return [gap for gap in (*starts, self.end) if starts and self.is_free(gap, gap)]

    def replaced(self, start: int, end: int, new: str, edit: WordPair | None = None) -> "Wording":
        """With `new` for a span. `edit` names the change, where the span and `new` would not."""
        shift, slots = len(new) - (end - start), None
        if self.slots is not None and not self._in_slot(start, end):
            slots = tuple(
                replace(slot, start=slot.start + shift, end=slot.end + shift)
                if slot.start >= end
                else slot
                for slot in self.slots
            )
        edits = (edit or (self.text[start:end].strip(), new.strip()),)
        return Wording(self.text[:start] + new + self.text[end:], self.intent, slots, edits)

    def inserted(self, gap: int, words: str) -> "Wording":
        """With words at one of the `gaps`. Before the first word, they take over its capital."""
        edit = "", words
        if gap == self.end:
            return self.replaced(gap, gap, f" {words}", edit)
        first = english.WORD.match(self.text, gap)
        if not first or self.text[:gap].strip() or not first[0][0].isupper():
            return self.replaced(gap, gap, f"{words} ", edit)
        opening = f"{english.cased_like(first[0], words)} "
        if first[0].istitle() and first[0] != "I" and self.is_free(*first.span()):
            return self.replaced(*first.span(), opening + first[0].lower(), edit)
        return self.replaced(gap, gap, opening, edit)

    def retold(self, text: str) -> "Wording":
        """As another text altogether. The slots stay if each can be told apart in it."""
        slots = []
        for slot in self.slots or ():
            value = self.text[slot.start : slot.end]
            before, after = _occurrences(value, self.text), _occurrences(value, text)
            if len(before) == len(after) and slot.start in before:
                start = after[before.index(slot.start)]
                text = text[:start] + value + text[start + len(value) :]  # Its case comes back.
                slots.append(replace(slot, start=start, end=start + len(value)))
        intact = _values(text, slots) == _values(self.text, self.slots or ())
        tangled = _overlaps(slots) != _overlaps(self.slots or ())
        kept = self.slots is not None and intact and not tangled
        ordered = tuple(sorted(slots, key=lambda slot: (slot.start, slot.end)))
        return Wording(text, self.intent, ordered if kept else None, (*_edits(self.text, text),))

    def steps_to(self, other: "Wording") -> list["Wording"]:
        """This wording with each of the other's changes alone, but for those in a slot."""
        ours = list(english.WORD.finditer(self.text))
        theirs = list(english.WORD.finditer(other.text))
        before = [word[0].lower() for word in ours]
        after = [word[0].lower() for word in theirs]
        matcher = SequenceMatcher(None, before, after)
        steps = []
        for kind, start, end, first, last in matcher.get_opcodes():
            new = other.text[theirs[first].start() : theirs[last - 1].end()] if last > first else ""
            left = ours[start].start() if start < len(ours) else self.end
            right = ours[end - 1].end() if end > start else left
            if kind == "equal" or not self.is_free(left, right):
                continue
            if kind == "insert":
                steps.append(self.inserted(left, new))
            elif kind == "replace":
                steps.append(self.replaced(left, right, new))
            elif self.text[right : right + 1] == " ":
                steps.append(self.replaced(left, right + 1, ""))
            else:
                steps.append(self.replaced(len(self.text[:left].rstrip()), right, ""))
        return steps


def _occurrences(value: str, text: str) -> list[int]:
    pattern = rf"(?<!\w){re.escape(value)}(?!\w)"
    return [found.start() for found in re.finditer(pattern, text, re.IGNORECASE)]


def _values(text: str, slots: list[Slot] | tuple[Slot, ...]) -> list[str]:
    return [text[slot.start : slot.end] for slot in slots]


def _overlaps(slots: list[Slot] | tuple[Slot, ...]) -> int:
    return sum(a.start < b.end and b.start < a.end for a in slots for b in slots)


def _edits(old: str, new: str) -> Iterator[WordPair]:
    before, after = english.words(old), english.words(new)
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield " ".join(before[start:end]), " ".join(after[first:last])
