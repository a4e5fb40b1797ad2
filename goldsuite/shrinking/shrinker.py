"""Shrinking several cases side by side, so that a round is one call whatever their number."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, some
from goldsuite.model.progress import Progress
from goldsuite.model.shrinking import Cutter, Kept, TaskShrinking
from goldsuite.runner.live import LiveSystem
from goldsuite.scoring.suites import OpenSuite
from goldsuite.shrinking.answers import ScoredAnswer, asked, with_goldens_from
from goldsuite.shrinking.search import Lead, ShrinkSearch, mistakes_in

MOST_WORDS = 1000
_MOST_ROUNDS = 30
_MARKS = ".,;:!?\"'()“”«»"


@dataclass(frozen=True)
class ShrinkRequest:
    """A case, and which of its faults to follow."""

    case: Case
    word: str | None = None
    among: Sequence[Divergence] | None = None
    earlier: Sequence[Divergence] | None = None
    """Those of a recorded baseline. Faults that it lacks come first."""


@dataclass(frozen=True)
class Shrunk:
    """What became of one case. Where there is a `reason`, `answer` is to the original."""

    original: Case
    original_words: int
    answer: ScoredAnswer
    words: int
    fault: Divergence | None = None
    """The one that was followed, as it is in `answer`."""
    reason: str = ""
    """Why it is no shorter."""
    is_checked: bool = False
    """Whether a baseline that does not make the mistake stayed right on it."""
    likeness: Hashable = None
    """What it shares with the results that are like it."""


@dataclass(frozen=True)
class Shrinker:
    suite: OpenSuite
    system: LiveSystem
    baseline: LiveSystem | None
    progress: Progress

    def shrink(self, requests: Sequence[ShrinkRequest]) -> list[Shrunk]:
        """One result for each request."""
        cases = [request.case for request in requests]
        answers = asked(self.suite, self.system, cases)
        earlier: Sequence[ScoredAnswer | None] = [None] * len(cases)
        if self.baseline:
            earlier = asked(self.suite, self.baseline, [answer.case for answer in answers])
        begun = list(map(self._begin, requests, answers, earlier))
        searches = [search for _, search in begun if search]
        for _ in range(_MOST_ROUNDS):
            proposed = [(search, kept) for search in searches for kept in search.candidates()]
            if not proposed:
                break
            with self.progress.counting("shorter inputs", len(proposed)) as step:
                self._try(proposed)
                step(len(proposed))
        return [_result(start, search) if search else start for start, search in begun]

    def _begin(
        self, request: ShrinkRequest, answer: ScoredAnswer, earlier: ScoredAnswer | None
    ) -> tuple[Shrunk, ShrinkSearch | None]:
        ability = self.suite.task.shrinking
        cutter = ability.cutter(answer.case) if ability else None
        size = len(cutter.words if cutter else answer.case.text.split())
        start = Shrunk(answer.case, size, answer, size)
        reason = self._obstacle(ability, answer, earlier, size)
        if reason or cutter is None:
            return replace(start, reason=reason), None
        whole = frozenset(range(size))
        before = earlier.faults if earlier else request.earlier or ()
        known = set(mistakes_in(cutter, whole, before))
        leads = _leads(cutter, request, answer)
        if not leads:
            at = f" at “{request.word}”" if request.word else " in that row"
            return replace(start, reason=f"has no fault{at}"), None
        new = [lead for lead in leads if lead.mistake.key not in known]
        start = replace(start, is_checked=bool(earlier and new))
        return start, ShrinkSearch(cutter, new or leads, known)

    def _obstacle(
        self,
        ability: TaskShrinking | None,
        answer: ScoredAnswer,
        earlier: ScoredAnswer | None,
        size: int,
    ) -> str:
        """Why a case is not searched, worded to follow "it"; or else ""."""
        if not answer.is_usable:
            why = answer.outcome.reason or "its answer holds a secret"
            return f"cannot shrink, as the system fails on it: {why}"
        if not answer.faults:
            return "has no fault"
        if ability is None:
            return f"cannot shrink: no cut keeps a golden of the task {self.suite.task.name} right"
        if size > MOST_WORDS:
            return f"cannot shrink: it is over the limit of {MOST_WORDS:,} words"
        if earlier and not earlier.is_usable:
            return f"cannot shrink, as the baseline fails on it: {earlier.outcome.reason}"
        if ability.needs_baseline and (earlier is None or earlier.faults):
            return (
                "cannot shrink: only a baseline that gets it right can tell what is right for a "
                "shorter input. Name such a revision with --baseline"
            )
        return ""

    def _try(self, proposed: Sequence[tuple[ShrinkSearch, Kept]]) -> None:
        """One round: a call of the system, and one of the baseline."""
        by_id = {str(number): pair for number, pair in enumerate(proposed, 1)}
        cases = [
            structs.replace(search.cutter.case(kept), id=id) for id, (search, kept) in by_id.items()
        ]
        judge = self.baseline
        if judge and not any(case.golden for case in cases):
            cases = with_goldens_from(self.suite, judge, cases)
            judge = None
        tried = [(*by_id[a.case.id], a) for a in asked(self.suite, self.system, cases)]
        good = [(search, kept, a) for search, kept, a in tried if search.advances(kept, a)]
        if judge:
            earlier = asked(self.suite, judge, [answer.case for _, _, answer in good])
            good = [
                own for own, a in zip(good, earlier, strict=True) if own[0].stays_right(own[1], a)
            ]
        for search, kept, answer in good:
            search.take(kept, answer)


def _leads(cutter: Cutter, request: ShrinkRequest, answer: ScoredAnswer) -> list[Lead]:
    """The original's mistakes that the request is about."""
    whole = frozenset(range(len(cutter.words)))
    made = mistakes_in(cutter, whole, answer.faults)
    if request.among is not None:
        listed = mistakes_in(cutter, whole, request.among)
        made = {key: made[key] for key in made if key in listed}
    leads = [Lead(mistake, whole, answer, divergence) for mistake, divergence in made.values()]
    if request.word is None:
        return leads
    places = _places(cutter, request.word)
    at_word = [lead for lead in leads if _is_at(cutter, lead, places)]
    # A fault of the whole case is at no word, so there the word is one to keep.
    nowhere = [lead for lead in leads if lead.mistake.word is None]
    for lead in nowhere:
        lead.mistake = lead.mistake._replace(needs=lead.mistake.needs | {places[0]})
    return at_word or nowhere


def _places(cutter: Cutter, word: str) -> list[int]:
    """Those of a word as it is spelled; or else in any case, or by its number from 1."""
    words = cutter.words
    exact = [place for place, own in enumerate(words) if own == word]
    loose = [place for place, own in enumerate(words) if _plain(own) == _plain(word) != ""]
    numbered = [place for place in range(len(words)) if str(place + 1) == word]
    if found := exact or loose or numbered:
        return found
    raise InputError(f"the case has no word {word!r}", f"Its words are: {some(words, 40)}.")


def _plain(word: str) -> str:
    return word.strip(_MARKS).casefold()


def _is_at(cutter: Cutter, lead: Lead, places: Sequence[int]) -> bool:
    """A divergence at several words, such as a slot, is at each."""
    at = lead.divergence.at.split()
    is_inside = len(at) > 1 or lead.mistake.word is None
    return lead.mistake.word in places or (is_inside and cutter.words[places[0]] in at)


def _result(start: Shrunk, search: ShrinkSearch) -> Shrunk:
    best = search.best
    fault = best.divergence
    likeness = (fault.kind, fault.gold_label, fault.test_label, search.cutter.shape(best.kept))
    is_shorter = len(best.kept) < start.words
    reason = "" if is_shorter else "cannot shrink: no shorter input has the same mistake"
    return replace(
        start,
        answer=best.answer,
        words=len(best.kept),
        fault=fault,
        reason=reason,
        likeness=likeness,
    )
