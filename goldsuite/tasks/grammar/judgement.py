"""Whether a sentence is grammatical, as a golden says it or as a system does.

% readings: 2
Kim saw a man with a telescope
*Kim see a man
"""

import re
from typing import Self

from msgspec import Struct

from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import one_line

STAR = "*"
MOST_READINGS = 10**18
"""A count above this is recorded as this."""
DETAIL = re.compile(r"% (?:readings: (?P<readings>[0-9]{1,19})|unknown: (?P<unknown>\S.*))")
"""A comment, directly above a sentence, that says more about a system's judgement."""

# Link Grammar's colon marks a good sentence that has a costly parse.
_LINE = re.compile(r"\s*(?P<mark>[*:]?)\s*(?:\\(?=\\*[*:%!#]))?(?P<text>.*)", re.DOTALL)
_LOOKS_MARKED = re.compile(r"\\*[*:%!#]")


class Judgement(Struct, frozen=True):
    """One sentence, accepted or not."""

    text: str
    is_accepted: bool
    readings: int | None = None
    """How many an accepted sentence has, where that is known."""
    unknown: str = ""
    """The words for want of which it was rejected, where those are known."""

    @classmethod
    def of(cls, body: str) -> Self:
        """From a record's lines."""
        *above, line = body.removesuffix("\n").split("\n")
        detail = DETAIL.fullmatch(above.pop()) if above else None
        if above or (not detail and "\n" in body[:-1]):
            raise InputError("it holds more than one sentence", "Keep to one line.")
        marked = _LINE.fullmatch(line)
        assert marked
        is_accepted = marked["mark"] != STAR
        readings = int(detail["readings"] or 0) if detail and is_accepted else 0
        unknown = detail["unknown"] or "" if detail and not is_accepted else ""
        return cls(marked["text"].strip(), is_accepted, readings or None, unknown)

    @classmethod
    def answering(cls, answer: object) -> Self:
        """From the number of readings, or a boolean. It has no text yet."""
        if isinstance(answer, bool):
            return cls("", answer)
        if isinstance(answer, float) and answer.is_integer():
            answer = int(answer)
        if not isinstance(answer, int) or answer < 0:
            raise InputError(f"{answer!r:.60} is neither a number of readings nor a boolean")
        return cls("", answer > 0, min(answer, MOST_READINGS) or None)

    @property
    def body(self) -> str:
        """The record's lines. A backslash keeps a sentence's first character from being a mark."""
        text = re.sub("[\r\n]", " ", self.text).strip()
        line = STAR * (not self.is_accepted) + "\\" * bool(_LOOKS_MARKED.match(text)) + text
        if self.readings:
            return f"% readings: {self.readings}\n{line}\n"
        return f"% unknown: {one_line(self.unknown)}\n{line}\n" if self.unknown else f"{line}\n"

    @property
    def in_words(self) -> str:
        """`accepted, 2 readings`, or `rejected`."""
        if self.is_accepted:
            return f"accepted, {counted(self.readings, 'reading')}" if self.readings else "accepted"
        return f"rejected, no rule for: {self.unknown}" if self.unknown else "rejected"
