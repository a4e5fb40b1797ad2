"""What the editors of NLU goldens share."""

import re
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter

from msgspec.structs import replace

from goldsuite.formats.editing.editor import CONVERT, Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, squeezed
from goldsuite.tasks.nlu.editors._drafts import drafted, undrafted
from goldsuite.tasks.nlu.editors._spanless import restated
from goldsuite.tasks.nlu.editors._updates import Update, as_reference, carried, update_for
from goldsuite.tasks.nlu.formats import jsonl, rasa_shared
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.writing import NluFormat
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance, chunks, locate

__all__ = ["Update", "UtteranceEditor", "offsets", "require_spans"]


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

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        gold = jsonl.utterance(self.records[index].body)
        update = self._to_agree(gold, output, edit_rules, self._held(edit_rules))
        self.check_intent(update.intent)
        return self._revision(index, update)

    def _to_agree(
        self, gold: Utterance, output: str, edit_rules: EditRules, held: Detail
    ) -> Update:
        answer = self._fitted(jsonl.utterance(output, gold.text))
        pinned = {slot.label for slot in answer.slots or () if not slot.has_span}
        if Detail.SPANS not in held or gold.tags is not None:
            answer = self._restated(gold, answer)
        own_words = isinstance(self.part.format, RasaData)
        return update_for(gold, answer, edit_rules, held=held, own_words=own_words, pinned=pinned)

    def _restated(self, gold: Utterance, answer: Utterance) -> Utterance:
        if not (gold.has_spanless or answer.has_spanless):
            return answer
        slots = carried(answer, gold.text)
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

    def _held(self, edit_rules: EditRules) -> Detail:
        """Only a snapshot takes on what its record did not have."""
        format = self.part.format
        return (
            format.holds
            if edit_rules.snapshot and isinstance(format, NluFormat)
            else Detail.NOTHING
        )

    def _revision(self, index: int, update: Update) -> RevisedRecord:
        if update.intent is None and update.slots is None and update.other_keys is None:
            return RevisedRecord([])
        if not self._holds_spanless:
            require_spans(update.slots or ())
        return RevisedRecord(self.update(index, update), list(update.notes()))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        utterances = [self._fitted(as_reference(record)) for record in records]
        for utterance in utterances:
            self.check_intent(utterance.intent)
            if not self._holds_spanless:
                require_spans(utterance.slots or ())
            if utterance.context and not isinstance(self.part.format, jsonl.UtterancesJsonl):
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
        return drafted(self._to_agree(gold, output, edit_rules, Detail.NOTHING).result), ".txt"

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        gold = jsonl.utterance(self.records[index].body)
        return self._revision(
            index, update_for(gold, undrafted(draft, gold), EditRules(), exact=True)
        )

    def agreed(self, index: int, draft: str) -> str:
        return jsonl.body(undrafted(draft, jsonl.utterance(self.records[index].body)))

    def check(self, was: Record, now: Record) -> None:
        old, new = (jsonl.utterance(record.body) for record in (was, now))
        held = self._held(EditRules(snapshot=True))
        same_intent = (old.intent is None) == (new.intent is None) or (
            old.intent is None and Detail.INTENT in held
        )
        same_slots = old.has_slots == new.has_slots or (new.has_slots and Detail.SLOTS in held)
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
