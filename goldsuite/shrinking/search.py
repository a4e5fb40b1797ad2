"""The search for one case's shortest form. It proposes candidates, and is told what came of them.

A round tries every single cut of the best case so far, and some chains of cuts that go as far as
they can. So a few large batches do the work of many small ones.
"""

import random
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from goldsuite.model.divergences import Divergence
from goldsuite.model.shrinking import Cutter, Kept, Mistake
from goldsuite.shrinking.answers import ScoredAnswer

_MOST_CANDIDATES = 120
"""For one case in one round."""
_RANDOM_CHAINS = 4
_FOLLOWED = 3
"""After the first round, only so many of a case's mistakes are followed further."""


@dataclass
class Lead:
    """One mistake, and the shortest case so far that has it."""

    mistake: Mistake
    kept: Kept
    answer: ScoredAnswer
    divergence: Divergence

    @property
    def rank(self) -> tuple[int, float]:
        """The least is the best: the shortest, with the least else wrong."""
        return len(self.kept), self.answer.score.cases[0].penalty


def mistakes_in(
    cutter: Cutter, kept: Kept, divergences: Sequence[Divergence]
) -> dict[Hashable, tuple[Mistake, Divergence]]:
    """By their keys."""
    return {m.key: (m, d) for d in divergences for m in cutter.mistakes(kept, d)}


class ShrinkSearch:
    def __init__(self, cutter: Cutter, leads: Sequence[Lead], excused: set[Hashable]) -> None:
        """`excused` has the keys of the baseline's mistakes in the original."""
        self.cutter = cutter
        self._leads = list(leads)
        self._excused = excused
        self._tried: set[Kept] = set()
        self._cuts = cache(lambda kept: sorted(dict.fromkeys(cutter.cuts(kept)), key=len))

    @property
    def best(self) -> Lead:
        return min(self._leads, key=lambda lead: lead.rank)

    def candidates(self) -> list[Kept]:
        """The next round's, shortest first. There are none once no cut is left to try."""
        if self._tried:
            self._leads = sorted(self._leads, key=lambda lead: lead.rank)[:_FOLLOWED]
        share = max(_MOST_CANDIDATES // len(self._leads), 1)
        found: dict[Kept, None] = {}
        for lead in self._leads[:_MOST_CANDIDATES]:
            own: set[Kept] = set()
            for kept in self._proposals(lead):
                if kept not in self._tried:
                    own.add(kept)
                    found[kept] = None
                if len(own) == share:
                    break
        self._tried.update(found)
        return sorted(found, key=len)

    def _proposals(self, lead: Lead) -> Iterator[Kept]:
        """The most promising first."""
        needs = lead.mistake.needs
        yield from reversed(self._chain(lead.kept, needs, None))
        yield from (rest for rest in self._cuts(lead.kept) if needs <= rest)
        for seed in range(_RANDOM_CHAINS):
            yield from reversed(self._chain(lead.kept, needs, random.Random(seed)))

    def _chain(self, kept: Kept, needs: Kept, chance: random.Random | None) -> list[Kept]:
        """What is left after one cut and another: each time the largest, or one by chance."""
        found = []
        while options := [rest for rest in self._cuts(kept) if needs <= rest]:
            weights = [len(kept) - len(rest) for rest in options]
            kept = chance.choices(options, weights)[0] if chance else options[0]
            found.append(kept)
        return found

    def advances(self, kept: Kept, answer: ScoredAnswer) -> list[Lead]:
        """The leads as a candidate would improve them. A failure is not the same mistake."""
        if not answer.is_usable:
            return []
        made = mistakes_in(self.cutter, kept, answer.faults)
        found = []
        for lead in self._leads:
            if lead.mistake.key in made and lead.mistake.needs <= kept:
                better = Lead(lead.mistake, kept, answer, made[lead.mistake.key][1])
                found += [better] if better.rank < lead.rank else []
        return found

    def stays_right(self, kept: Kept, baseline: ScoredAnswer) -> bool:
        """Whether the baseline gets nothing wrong that it had right in the original."""
        made = mistakes_in(self.cutter, kept, baseline.faults)
        return baseline.is_usable and made.keys() <= self._excused

    def take(self, kept: Kept, answer: ScoredAnswer) -> None:
        better = {lead.mistake.key: lead for lead in self.advances(kept, answer)}
        self._leads = [better.get(lead.mistake.key, lead) for lead in self._leads]
