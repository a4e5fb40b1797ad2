"""Shorter inputs for a tool whose output is only text."""

from collections import Counter

from goldsuite.model.divergences import Divergence
from goldsuite.model.shrinking import Kept, Mistake, WordCutter


class TextCutter(WordCutter):
    """One divergence covers a whole output, so each word that it lacks or adds is a mistake."""

    def mistakes(self, kept: Kept, divergence: Divergence) -> list[Mistake]:
        gold = Counter((divergence.gold or "").split())
        test = Counter((divergence.test or "").split())
        if lost := gold - test:
            return [Mistake(("lost", word)) for word in lost]
        return [Mistake(("added", word)) for word in test - gold] or [Mistake("order or spacing")]
