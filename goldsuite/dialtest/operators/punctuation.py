"""Another closing mark or none, a comma more or less, or a lost apostrophe, outside the slots."""

import re
from collections.abc import Iterator
from random import Random

from goldsuite.dialtest import causes
from goldsuite.dialtest.languages import LANGUAGES
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording

_BEFORE_A_PAUSE = re.compile(r"(?<=\w)(?= +(?:please|and|but|so|then|thanks)\b)", re.IGNORECASE)
_AFTER_AN_OPENING = re.compile(r"\s*(?:please|hey|hi|hello|ok|okay|so|well)(?= +\w)", re.IGNORECASE)


def _bare(word: str) -> str:
    return re.sub("['’]", "", word)


class Punctuation(Operator):
    languages = tuple(LANGUAGES)
    cause = causes.PUNCTUATION

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        text = source.text
        marks = ("", *self.language.closing_marks)
        edits = [(source.end, len(text), mark) for mark in marks if source.end]
        edits += [(*mark.span(), "") for mark in re.finditer(r"[,;:](?=\s)|[，；]", text)]
        edits += [(*w.span(), bare) for w in source.free_words() if (bare := _bare(w[0])) != w[0]]
        pauses = [*_BEFORE_A_PAUSE.finditer(text), _AFTER_AN_OPENING.match(text)]
        if self.guard.language == "en":
            edits += [(pause.end(), pause.end(), ",") for pause in pauses if pause]
        for start, end, mark in shuffled(edits, random):
            if source.is_free(start, end):
                yield source.replaced(start, end, mark)

    def aspect(self, source: Wording, rewrite: Wording) -> str:
        return "inside a word" if self.kind(rewrite) == "no apostrophe" else "after a word"

    def kind(self, rewrite: Wording) -> str:
        ((old, new),) = rewrite.edits
        if new in self.language.closing_marks:
            return "closing mark"
        if new:
            return "comma" if new == "," else "no apostrophe"
        return "no comma" if old in ",;:，；" else "no closing mark"


PLUGIN = Punctuation
