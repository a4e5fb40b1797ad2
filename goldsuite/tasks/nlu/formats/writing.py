"""Writing NLU formats. What one cannot hold is found by reading back what it wrote."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Unwritable, Written
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, squeezed
from goldsuite.tasks.nlu.formats.records import in_runs, utterance
from goldsuite.tasks.nlu.utterance import NOWHERE, Detail, Slot, Utterance

Entry = TypeVar("Entry")
Contents = Mapping[str, bytes | None]

_CURE = "Change the case, or use jsonl, which holds everything."
_FIELDS = {
    "id": "ids",
    "case_tags": "case tags",
    "intent_probs": "intent probabilities",
    "tag_probs": "tag probabilities",
    "origin": "the origin of generated cases",
    "other_keys": "a system's other keys",
    "context": "earlier turns",
}


class NluFormat(Format, Generic[Entry]):
    task = "nlu"
    groups_by_intent: ClassVar[bool] = False
    holds: ClassVar[Detail] = Detail.NOTHING
    """What `accept` can add to its records."""
    holds_spanless: ClassVar[bool] = False
    """Whether a slot can have a value and no span."""

    @abstractmethod
    def entry(self, utterance: Utterance) -> Entry:
        """One utterance, as `assemble` wants it. Raises `InputError` naming what does not fit."""

    @abstractmethod
    def assemble(self, entries: Sequence[Entry]) -> Contents:
        """The file, or files, that hold the entries."""

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        return in_runs(self.read(source))

    def fitted(self, utterance: Utterance) -> Utterance:
        """The utterance without what the format could spell, but its own tool would not load."""
        return utterance

    def reread(self, contents: Contents) -> Iterator[Record]:
        return self.read(Source(Path(f"output{self.suffixes[0]}"), content=contents[""]))

    def write(self, records: Sequence[Record]) -> Written:
        given = list(map(_given, records))
        order = list(range(len(given)))
        if self.groups_by_intent:
            ranks = {intent: n for n, intent in enumerate(dict.fromkeys(u.intent for u in given))}
            order.sort(key=lambda index: ranks[given[index].intent])
        losses: Counter[str] = Counter()
        if moved := sum(index != place for place, index in enumerate(order)):
            losses["the order of cases with different intents"] = moved
        entries, index = [], 0
        try:
            for index in order:
                if given[index].has_spanless and not self.holds_spanless:
                    raise InputError("a slot with no span")
                entries.append(self.entry(self.fitted(given[index])))
            contents = self.assemble(entries)
            back = self.reread(contents)
            for index in order:
                losses.update(_losses(given[index], _next(back)))
        except InputError as error:
            cause = f"{self.name} cannot hold {error.cause}: {given[index].text[:80]!r}"
            raise Unwritable(cause, _CURE, line=records[index].line).of(index) from None
        return Written(contents, losses)


def _given(record: Record) -> Utterance:
    """The record's own id and tags count: in a folder, they hold the file's name."""
    found = utterance(record.body, record.text)
    found.id, found.case_tags = record.id, list(record.tags) or None
    return found


def _next(records: Iterator[Record]) -> Utterance:
    try:
        found = next(records, None)
        if found is not None and found.error is None:
            return utterance(found.body)
    except InputError:
        pass
    raise InputError("this case, which would not read back")


def _losses(given: Utterance, back: Utterance) -> Iterator[str]:
    if squeezed(given.text) != squeezed(back.text):
        raise InputError("a text that would read back as another")
    if given.intent is not None and given.intent != back.intent:
        raise InputError(f"the intent {given.intent!r}")
    ours, theirs = _placed(given), _placed(back)
    if [key for key, _ in ours] != [key for key, _ in theirs]:
        raise InputError("slots that would read back as others")
    if given.text != back.text:
        yield "the text's exact white space"
    if given.intent is None and back.intent is not None:
        yield "an unscored intent, so none is now expected"
    if back.has_slots and not given.has_slots:
        yield "unscored slots, so none are now expected"
    for field, what in _FIELDS.items():
        if getattr(given, field) and getattr(given, field) != getattr(back, field):
            yield what
    if given.tokens not in (None, back.tokens, back.text.split()):
        yield "token boundaries"
    if given.slots is None and given.tags != back.tags and _is_improper(given.tags or ()):
        yield "tags that are not IOB2"
    for field in ("value", "role", "group"):
        pairs = zip(ours, theirs, strict=True)
        if any(getattr(a, field) not in (None, getattr(b, field)) for (_, a), (_, b) in pairs):
            yield f"slot {field}s"


def _placed(given: Utterance) -> list[tuple[tuple[int, int, str], Slot]]:
    before = [0, *accumulate(not character.isspace() for character in given.text)]
    before.append(NOWHERE)  # Where a slot with no span looks.
    keyed = [((before[s.start], before[s.end], composed(s.label)), s) for s in given.all_slots()]
    return sorted(keyed, key=lambda pair: pair[0])


def _is_improper(tags: Sequence[str]) -> bool:
    return any(
        tag[0] not in "OB" and (tag[0] != "I" or tag[2:] != before[2:])
        for before, tag in pairwise(("O", *tags))
    )


def one_file(text: str) -> Contents:
    return {"": text.encode()}


def required_intent(given: Utterance) -> str:
    if not given.intent:
        raise InputError("a case with no intent")
    return given.intent


def pieces(text: str, slots: Sequence[Slot]) -> Iterator[tuple[str, Slot | None]]:
    """The text cut at its slots, for formats that mark them inline."""
    position = 0
    for slot in slots:
        if slot.start < position:
            raise InputError("overlapping slots")
        if position < slot.start:
            yield text[position : slot.start], None
        yield text[slot.start : slot.end], slot
        position = slot.end
    if position < len(text):
        yield text[position:], None


def marked(text: str, slots: Sequence[Slot], mark: Callable[[str, Slot], str]) -> str:
    return "".join(mark(words, slot) if slot else words for words, slot in pieces(text, slots))


def tagged(given: Utterance) -> tuple[list[str], list[str]]:
    """Tokens and BIO tags. A word is cut where a slot begins or ends inside it."""
    own = given.tokens is not None and all(token.split() == [token] for token in given.tokens)
    if own and given.slots is None:
        tokens = given.tokens or []
        return tokens, given.tags or ["O"] * len(tokens)
    tokens, tags = [], []
    for words, slot in pieces(given.text, given.spans()):
        if slot and re.search(r"\s", slot.label):
            raise InputError(f"a space in the label {slot.label!r}")
        for place, word in enumerate(words.split()):
            tokens.append(word)
            tags.append(f"{'I' if place else 'B'}-{slot.label}" if slot else "O")
    return tokens, tags
