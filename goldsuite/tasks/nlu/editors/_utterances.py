"""What the editors of NLU goldens share: the intent and slots that a record is to have."""

import dataclasses
import re
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any
from unicodedata import combining, normalize

from msgspec.structs import replace

from goldsuite.formats.editing import CONVERT, Editor, EditRules, Revision, Splice
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, squeezed
from goldsuite.pairing.sequences import common
from goldsuite.tasks.nlu.editors._drafts import drafted, undrafted
from goldsuite.tasks.nlu.editors._origins import kind_of, origins_of, places_of
from goldsuite.tasks.nlu.editors._spanless import restated
from goldsuite.tasks.nlu.formats import jsonl, rasa_shared
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.writing import NluFormat
from goldsuite.tasks.nlu.rasa_scoring import renames
from goldsuite.tasks.nlu.slots import equal_values
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance, chunks, locate, same_intents


@dataclasses.dataclass(frozen=True)
class Update:
    """A golden record, and what changes in it. None leaves the intent or the slots alone."""

    gold: Utterance
    intent: str | None
    slots: Sequence[Slot] | None
    origins: Sequence[int | None] = ()
    """For each of `slots`, the place in `gold.all_slots()` of the one that it continues."""
    other_keys: dict[str, Any] | None = None
    """All the other keys that a snapshot is to have from the system."""
    listed_intents: list[str] | None = None
    """`intent` as the answer lists it, if it does."""

    @property
    def result(self) -> Utterance:
        found = self.gold if self.intent is None else replace(self.gold, intent=self.intent)
        return found if self.slots is None else replace(found, slots=list(self.slots), tags=None)

    def notes(self) -> Iterator[str]:
        now = dict(zip(self.origins, self.slots or (), strict=True))
        for old, slot in enumerate(self.gold.all_slots() if self.slots is not None else ()):
            told = slot.value is not None and not slot.echoes(self.gold.text)
            if told and (old not in now or now[old].value is None):
                yield f"the value {slot.value!r} of the slot {slot.label} leaves the golden"


class UtteranceEditor(Editor):
    @abstractmethod
    def update(self, index: int, update: Update) -> list[Splice]:
        """Make one record's changes."""

    @abstractmethod
    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        """Add to a file that has records already."""

    @classmethod
    def unfilled(cls, outputs: Iterable[str]) -> dict[str, str]:
        blank = {"intent": "intent", "slots": "slot-missing"}
        for answer in map(jsonl.utterance, outputs):
            if answer.intent is not None:
                blank.pop("intent", None)
            if answer.has_slots:
                blank.pop("slots", None)
            if not blank:
                break
        return blank

    def revise(self, index: int, output: str, edit_rules: EditRules) -> Revision:
        gold = jsonl.utterance(self.records[index].body)
        answer = self._fitted(jsonl.utterance(output, gold.text))
        own_words = isinstance(self.part.format, RasaData)
        room = self._room(edit_rules)
        if Detail.SPANS not in room or gold.tags is not None:
            answer = self._restated(gold, answer)
        update = _update(gold, answer, edit_rules, room=room, own_words=own_words)
        self.check_intent(update.intent)
        return self._revision(index, update)

    def _restated(self, gold: Utterance, answer: Utterance) -> Utterance:
        if not (gold.has_spanless or answer.has_spanless):
            return answer
        slots = _carried(answer, gold.text)
        needs_spans = not self._holds_spanless or gold.tags is not None
        return replace(answer, text=gold.text, slots=restated(gold, slots, needs_spans), tags=None)

    @property
    def _holds_spanless(self) -> bool:
        format = self.part.format
        return isinstance(format, NluFormat) and format.holds_spanless

    def check_intent(self, intent: str | None) -> None:
        """Raise if an answer's intent may not enter this golden."""
        if isinstance(self.part.format, RasaData):
            rasa_shared.check_intent(intent)

    def _fitted(self, given: Utterance) -> Utterance:
        format = self.part.format
        return format.fitted(given) if isinstance(format, NluFormat) else given

    def _room(self, edit_rules: EditRules) -> Detail:
        """Only a snapshot takes on what its record did not have."""
        format = self.part.format
        return (
            format.room if edit_rules.snapshot and isinstance(format, NluFormat) else Detail.NOTHING
        )

    def _revision(self, index: int, update: Update) -> Revision:
        if update.intent is None and update.slots is None and update.other_keys is None:
            return Revision([])
        if not self._holds_spanless:
            require_spans(update.slots or ())
        return Revision(self.update(index, update), list(update.notes()))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        utterances = [self._fitted(_reference(record)) for record in records]
        for utterance in utterances:
            self.check_intent(utterance.intent)
            if not self._holds_spanless:
                require_spans(utterance.slots or ())
            if utterance.context and not isinstance(self.part.format, jsonl.Jsonl):
                raise InputError("the golden's format cannot hold its earlier turns", CONVERT)
        if self.records:
            return self.add(utterances)
        contents = self.part.format.write(list(map(jsonl.record, utterances))).contents
        ends = {name: len(text) for name, text in self.texts.items()}
        return [Splice(ends[n], ends[n], data.decode(), n) for n, data in contents.items() if data]

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        gold = jsonl.utterance(self.records[index].body)
        if not output:
            return drafted(gold), ".txt"
        answer = self._restated(gold, self._fitted(jsonl.utterance(output, gold.text)))
        return drafted(_update(gold, answer, edit_rules).result), ".txt"

    def rewrite(self, index: int, draft: str) -> Revision:
        gold = jsonl.utterance(self.records[index].body)
        return self._revision(index, _update(gold, undrafted(draft, gold), EditRules(), exact=True))

    def agreed(self, index: int, draft: str) -> str:
        return jsonl.body(undrafted(draft, jsonl.utterance(self.records[index].body)))

    def check(self, was: Record, now: Record) -> None:
        old, new = (jsonl.utterance(record.body) for record in (was, now))
        room = self._room(EditRules(snapshot=True))
        same_intent = (old.intent is None) == (new.intent is None) or (
            old.intent is None and Detail.INTENT in room
        )
        same_slots = old.has_slots == new.has_slots or (new.has_slots and Detail.SLOTS in room)
        if not (same_intent and same_slots):
            raise InputError("the format would change which parts of it are scored", CONVERT)

    def tags(self, gold: Utterance, slots: Sequence[Slot]) -> list[str]:
        """The slots as tags on the golden's tokens. A slot that stays keeps its very tags."""
        require_spans(slots)
        tokens, old = gold.tokens or gold.text.split(), gold.tags or []
        places, tags = locate(tokens, gold.text), ["O"] * len(tokens)
        kept = {chunk[:3] for chunk in chunks(tuple(old))}
        for slot in slots:
            first = bisect_right(places, slot.start, key=itemgetter(1))
            stop = bisect_left(places, slot.end, key=itemgetter(0))
            words = gold.text[slot.start : slot.end]
            if first >= stop or squeezed(words) != squeezed(
                gold.text[places[first][0] : places[stop - 1][1]]
            ):
                raise InputError(f"the slot {words!r} cuts through one of its tokens", CONVERT)
            if set(tags[first:stop]) != {"O"}:
                raise InputError("its slots overlap, which tags cannot hold", CONVERT)
            stays = (first, stop, composed(slot.label)) in kept and (
                not first or tags[first - 1] == old[first - 1] or old[first][0] in "BSU"
            )
            tags[first:stop] = old[first:stop] if stays else self._chunk(slot.label, stop - first)
        return tags

    def _chunk(self, label: str, length: int) -> list[str]:
        single, last = self._scheme[0], self._scheme[1]
        prefixes = single if length == 1 else "B" + "I" * (length - 2) + last
        return [f"{prefix}-{label}" for prefix in prefixes]

    @cached_property
    def _scheme(self) -> str:
        """The file's prefixes for a slot of one token, and for the last token of a longer one."""
        for record in self.records:
            if re.search(r'"[SEUL]-', record.body):
                used = {tag[0] for tag in jsonl.utterance(record.body).tags or ()}
                if scheme := next((s for s in ("SE", "UL") if used & set(s)), None):
                    return scheme
        return "BI"


def require_spans(slots: Iterable[Slot]) -> None:
    """Raise if a slot has only a value, for a golden that marks slots in the text."""
    for slot in slots:
        if not slot.has_span:
            cause = f"the slot {slot.label} has a value and no span, which the golden cannot hold"
            raise InputError(cause, CONVERT)


def offsets(slots: Sequence[Slot], comma: str = ",") -> str:
    return comma.join(f"{slot.start}:{slot.end}:{slot.label}" for slot in slots)


def _reference(record: Record) -> Utterance:
    """An answer, or another golden's record, as a golden: on the case's text, with no odds."""
    given = jsonl.utterance(record.body, record.text)
    if given.text != record.text:
        slots = _carried(given, record.text) if given.has_slots else None
        given = replace(given, text=record.text, slots=slots, tokens=None, tags=None)
    given.slots = given.slots and list(map(_as_golden, given.slots))
    if record.context:
        given.context = jsonl.loads(record.context)["context"]
    tags = list(record.tags) or None
    return replace(given, id=record.id, case_tags=tags, intent_probs=None, tag_probs=None)


def _as_golden(slot: Slot) -> Slot:
    return replace(slot, pretrained=None)


def _update(
    gold: Utterance,
    answer: Utterance,
    edit_rules: EditRules,
    exact: bool = False,
    room: Detail = Detail.NOTHING,
    own_words: bool = False,
) -> Update:
    """What the golden leaves unscored stays so, unless there is `room` for it.

    With `exact`, values are as the answer has them. With `own_words`, a slot with no value has
    its words for one, so another name for them is a change.
    """
    intent: str | None = answer.intent or ""
    takes_intent = gold.intent is not None or Detail.INTENT in room
    same = same_intents(intent or "", gold.intent or "")
    if same or not takes_intent or "intent" in edit_rules.spared:
        intent = None
    has_keys = Detail.KEYS in room and (gold.other_keys or answer.other_keys)
    other_keys = answer.other_keys or {} if has_keys else None
    update = Update(gold, intent, None, (), other_keys, answer.intent_list)
    if not (gold.has_slots or Detail.SLOTS in room) or "slots" in edit_rules.spared:
        return update
    ours, theirs = gold.all_slots(), _carried(answer, gold.text)
    places = places_of(gold.text, [*ours, *theirs])
    old_places = places[: len(ours)]
    new_places = places[len(ours) :]
    origins = origins_of(ours, theirs, old_places, new_places)
    slots = []
    for old, slot, place in zip(origins, theirs, new_places, strict=True):
        moved = old is None or old_places[old] != place
        slots.append(_taken(gold.text, None if old is None else ours[old], slot, moved, exact))
    if edit_rules.snapshot:
        slots = [_as_said(gold.text, *pair, room) for pair in zip(slots, theirs, strict=True)]
    elif own_words:
        pairs = zip(slots, theirs, strict=True)
        slots = [replace(s, value=t.value) if renames(t, gold.text) else s for s, t in pairs]
    slots = list(map(_as_golden, slots))
    if len(slots) == len(ours) and all(
        o is not None and ours[o] == s for o, s in zip(origins, slots, strict=True)
    ):
        return update
    return dataclasses.replace(update, slots=slots, origins=origins)


def _as_said(text: str, taken: Slot, said: Slot, room: Detail) -> Slot:
    """A snapshot's slot gains and loses its value as the answer's does."""
    if (taken.value is None) == (said.value is None):
        return taken
    is_echo = taken.echoes(text) or said.echoes(text)
    return taken if is_echo and Detail.ECHOES not in room else replace(taken, value=said.value)


def _carried(answer: Utterance, text: str) -> list[Slot]:
    """An answer's slots on the golden's text, which may differ from the answer's own."""
    if answer.text == text:
        return answer.all_slots()
    ours, theirs = (
        [i for i, c in enumerate(side) if not (c.isspace() or combining(c))]
        for side in (text, answer.text)
    )
    letters = (
        [normalize("NFD", side[i])[0].lower() for i in places]
        for side, places in ((answer.text, theirs), (text, ours))
    )
    moved = {theirs[j]: ours[i] for j, i in common(*letters)}
    slots = []
    for slot in answer.spans():
        if not (kept := [moved[i] for i in range(slot.start, slot.end) if i in moved]):
            raise InputError(
                f"the words of the slot {slot.label} are not in its text", "Correct the system."
            )
        end = kept[-1] + 1
        while end < len(text) and combining(text[end]):
            end += 1
        slots.append(replace(slot, start=kept[0], end=end))
    return [*slots, *(slot for slot in answer.slots or () if not slot.has_span)]


def _taken(text: str, old: Slot | None, new: Slot, moved: bool, exact: bool) -> Slot:
    """A value is pinned only where the golden had one, or it says more than the words do."""
    value = new.value
    if old is None or moved:
        echo = new.echoes(text) and (old is None or old.value is None)
        return replace(new, value=None) if echo else new
    differs = not equal_values(value, old.value)
    if not (differs and (exact or None not in (value, old.value))):
        value = old.value
    named = old if kind_of(old) == kind_of(new) else new
    return replace(old, label=named.label, role=named.role, group=named.group, value=value)
