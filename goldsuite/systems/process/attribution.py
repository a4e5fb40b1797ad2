"""Deciding, as records arrive, which cases they answer.

A pair is sure when its characters or its ids agree. One made by likeness or by place is trusted
only where no case is missing between its sure neighbours: after a drop, place means nothing.
A log line may quote a case too, so a record that looks like one, or is malformed, is a last resort.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from goldsuite.model.cases import Case, Record
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.model.text import one_line, squeezed
from goldsuite.pairing import Pair, pair_similar, with_readings
from goldsuite.pairing.stream import closing
from goldsuite.systems.answers import kept

Match = tuple[range, list[Record]]
"""Consecutive cases, and the records that answer them."""

_WINDOW = 50
_LOG_LEVEL = re.compile(
    r'"[@\w.]*(?:level|levelname|lvl|severity)"\s*:\s*'
    r'(?:"(?:trace|debug|info\w*|notice|warn\w*|error|critical|fatal)"|[1-6]0\b)',
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _PrintedPiece:
    record: Record
    characters: str
    id: str | None
    """Only an id that the command was given."""
    number: int
    """Its place among all that the command printed."""


class Attribution:
    def __init__(self, task: Task, cases: Sequence[Case], input: str) -> None:
        self._task = task
        self._cases = cases
        self._ids = [None if input == "text" else one_line(case.id) for case in cases]
        self._texts = [
            task.inputs.characters(case.text, case.golden)
            if input == "conllu"
            else squeezed(case.text)
            for case in cases
        ]
        self._text_of = dict(zip(self._ids, self._texts, strict=True))
        self._place_of_id = {id: place for place, id in enumerate(self._ids) if id is not None}
        self._place_of_text = {text: place for place, text in enumerate(self._texts)}
        self._known = Counter(self._texts)
        folded = Counter(text.casefold() for text in self._known)
        self._unfolded = {t.casefold(): t for t in self._known if folded[t.casefold()] == 1}
        self._next = 0
        self._waiting: list[_PrintedPiece] = []
        self._waiting_texts: set[str] = set()
        self._enough = 2
        """How many waiting records it takes to try pairing again. It grows, to stay linear."""
        self._skipped: list[int] = []
        self._spare: list[_PrintedPiece] = []
        self._printed: list[_PrintedPiece] = []
        self._matched: list[Pair] = []
        self.last_resorts: dict[int, Record] = {}
        """By a case's place: what stands for its answer if no other comes."""
        self.progress = 0
        """Rises with each record that may be a new answer. Chatter leaves it alone."""
        self.complaint: InputError | None = None
        """What was wrong with the last record that could answer nothing."""

    @property
    def unplaced(self) -> int:
        return len(self._waiting)

    def add(self, record: Record) -> Iterator[Match]:
        if not (piece := self._piece(record)):
            return
        is_new = not piece.characters or piece.characters not in self._waiting_texts
        self._printed.append(piece)
        self._waiting.append(piece)
        self._waiting_texts.add(piece.characters)
        if match := self._next_in_turn():
            self.progress += 1
            yield match
            return
        owed = len(self._cases) - self._next + len(self._skipped)
        self.progress += is_new and self.unplaced + len(self._spare) <= owed
        if self.unplaced >= self._enough:
            self._enough = self.unplaced * 3 // 2
            yield from self._resync()

    def finish(self, clean: bool) -> Iterator[Match]:
        """The rest. After a crash, the last record may be only the first part of a split case."""
        stop = len(self._cases)
        closed = clean or not self._task.outputs.resegments
        yield from self._settle(self._pairs(range(self._next, stop), self._waiting), stop, closed)
        # Answers may come in any order.
        skipped = self._skipped
        spare = self._spare
        for ours, theirs in self._pairs(skipped, spare):
            cases = range(skipped[ours.start], skipped[ours.stop - 1] + 1)
            pieces = spare[theirs.start : theirs.stop]
            if len(cases) == len(ours) and self._sure(cases, pieces):
                yield self._match(cases, pieces)
        if self._task.outputs.resegments:
            yield from self._readings()
        answered = set(chain.from_iterable(cases for cases, _ in self._matched))
        # While an answer has no case, any case may be the one that it was meant for.
        if clean and len(answered) == len(self._printed):
            for place in sorted(self.last_resorts.keys() - answered):
                yield range(place, place + 1), [self.last_resorts[place]]

    def _readings(self) -> Iterator[Match]:
        """Matches once more, where records that answer nothing else are further readings."""
        widened = with_readings(self._matched, [piece.characters for piece in self._printed])
        for (cases, was), (_, now) in zip(self._matched, widened, strict=True):
            if now != was:
                yield cases, [self._printed[number].record for number in now]

    def _match(self, cases: range, pieces: Sequence[_PrintedPiece]) -> Match:
        self._matched.append((cases, range(pieces[0].number, pieces[-1].number + 1)))
        return cases, [piece.record for piece in pieces]

    def _piece(self, record: Record) -> _PrintedPiece | None:
        characters = self._task.inputs.characters(record.text, record.body)
        if characters not in self._known:
            characters = self._unfolded.get(characters.casefold(), characters)
        id = record.id if record.id in self._text_of else None
        piece = _PrintedPiece(record, characters, id, len(self._printed))
        if self._task.outputs.resegments and (characters or id is not None):
            return piece
        by_text = self._place_of_text.get(characters) if characters else None
        named = by_text if id is None else self._place_of_id[id]
        in_turn = min(self._next + self.unplaced, len(self._cases) - 1)
        error = self._fault(self._cases[in_turn if named is None else named], record)
        self.complaint = error or self.complaint
        if named is None:
            return None if error else piece
        if not error and not _LOG_LEVEL.search(record.body):
            return piece
        is_sure = id is not None or self._known[characters] == 1
        if is_sure and (not error or named not in self.last_resorts):
            self.last_resorts[named] = record
        return None

    def _fault(self, case: Case, record: Record) -> InputError | None:
        try:
            kept(self._task, case, [record])
        except InputError as error:
            return error
        return None

    def _next_in_turn(self) -> Match | None:
        """The usual way: the waiting records spell the next cases, and nothing else."""
        waiting = self._waiting
        start = self._next
        if start == len(self._cases) or len(waiting) > _WINDOW:
            return None
        stop = start + 1
        if self._task.outputs.resegments and waiting[0].characters != self._texts[start]:
            end = closing(self._texts, [piece.characters for piece in waiting], start, 0)
            stop = end[0] if end else stop
        if not self._sure(range(start, stop), waiting):
            return None
        self._advance(stop, len(waiting))
        return self._match(range(start, stop), waiting)

    def _advance(self, stop: int, used: int) -> None:
        self._next = stop
        self._waiting = self._waiting[used:]
        self._enough = 2
        self._waiting_texts = {piece.characters for piece in self._waiting}

    def _sure(self, cases: range, pieces: Sequence[_PrintedPiece]) -> bool:
        theirs = "".join(piece.characters for piece in pieces)
        same = theirs == "".join(self._texts[cases.start : cases.stop]) != ""
        if len(cases) > 1 or len(pieces) > 1:
            return same and self._task.outputs.resegments
        if (id := pieces[0].id) is None:
            return same
        if id == self._ids[cases.start]:
            return (
                same or not theirs or not (self._task.outputs.resegments or theirs in self._known)
            )
        return same and self._text_of[id] != theirs  # Else it answers a twin of this case.

    def _pairs(self, cases: Sequence[int], pieces: Sequence[_PrintedPiece]) -> list[Pair]:
        if not cases or not pieces:
            return []
        return pair_similar(
            [self._ids[i] for i in cases],
            [self._texts[i] for i in cases],
            [piece.id for piece in pieces],
            [piece.characters for piece in pieces],
            resegment=self._task.outputs.resegments,
            readings=False,
        )

    def _placed(self, pair: Pair) -> tuple[range, list[_PrintedPiece]]:
        ours, theirs = pair
        cases = range(self._next + ours.start, self._next + ours.stop)
        return cases, self._waiting[theirs.start : theirs.stop]

    def _resync(self) -> Iterator[Match]:
        """Settle all up to two sure pairs in a row. One alone may be part of a split case."""
        window = range(self._next, min(self._next + 2 * self.unplaced + _WINDOW, len(self._cases)))
        pairs = self._pairs(window, self._waiting)
        sure = [pair for pair in pairs if self._sure(*self._placed(pair))]
        for before, (ours, theirs) in reversed(list(pairwise(sure))):
            if (before[0].stop, before[1].stop) == (ours.start, theirs.start):
                early = [p for p in pairs if p[0].stop <= ours.stop and p[1].stop <= theirs.stop]
                yield from self._settle(early, self._next + ours.stop, False, theirs.stop)
                return

    def _settle(
        self, pairs: Sequence[Pair], stop: int, closed: bool, used: int | None = None
    ) -> list[Match]:
        """Be done with the cases before `stop`. `closed` makes the end a sure neighbour."""
        trusted: list[Pair] = []
        doubtful: list[Pair] = []
        edge = self._next
        whole = True
        for pair in pairs:
            cases, pieces = self._placed(pair)
            whole = whole and cases.start == edge
            edge = cases.stop
            if self._sure(cases, pieces):
                trusted += [*doubtful, pair] if whole else [pair]
                doubtful = []
                whole = True
            else:
                doubtful.append(pair)
                whole = whole and not (len(pieces) == 1 and self._is_another(pieces[0], cases))
        if closed and whole and edge == stop:
            trusted += doubtful
        matches = [self._match(*self._placed(pair)) for pair in trusted]
        answered = set(chain.from_iterable(cases for cases, _ in matches))
        taken = set(chain.from_iterable(theirs for _, theirs in trusted))
        self._skipped += [i for i in range(self._next, stop) if i not in answered]
        self._spare += [piece for j, piece in enumerate(self._waiting[:used]) if j not in taken]
        last = max(taken, default=-1) + 1
        self._advance(stop, last if used is None else used)
        return matches

    def _is_another(self, piece: _PrintedPiece, cases: range) -> bool:
        """Whether a record is, letter for letter, the text of some other case."""
        return piece.characters != self._texts[cases.start] and piece.characters in self._known
