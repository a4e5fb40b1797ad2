"""Capitals put on or taken off, outside the slots: `play` becomes `Play` or `PLAY`."""

from collections.abc import Iterator
from random import Random

from goldsuite.dialtest import causes
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording


class LetterCase(Operator):
    cause = causes.CAPITALS

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        words = source.free_words()
        found = [source.replaced(*w.span(), w[0].upper()) for w in words]
        found += [source.replaced(*w.span(), w[0].capitalize()) for w in words if w.start() == 0]
        for change, name in ((str.lower, "lower case"), (str.upper, "UPPER CASE")):
            whole = source
            for word in reversed(words):  # `ß` grows, which would move the words after it.
                whole = whole.replaced(*word.span(), change(word[0]), ("", f"({name})"))
            found.append(whole)
        return iter(shuffled(found, random))

    def kind(self, rewrite: Wording) -> str:
        old, new = rewrite.edits[0] if rewrite.edits else ("", "")
        if not old:
            return new.strip("()").lower()
        return "word in capitals" if new.isupper() else "first capital"


PLUGIN = LetterCase
