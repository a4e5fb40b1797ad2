"""When two texts are the same text, and the id that a text gets when its file gives none."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from unicodedata import normalize

# Control characters, bidirectional overrides, and what XML and UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What a CI server takes for a command in a log: `::` first on a line, or `##[` and `##vso[`.
_CI_COMMAND = re.compile(r"^(?:\s|\x1b\[[\d;]*m)*:(?=:)|#(?=#(?:vso|teamcity)?\[)")


def inert(line: str) -> str:
    """A whole line of output, with one character spelled out if it would be a command to CI."""
    return _CI_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", line)


def printable(text: str) -> str:
    """The text on one line, with whatever could steer a terminal spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def composed(text: str) -> str:
    """The text in Unicode NFC."""
    return text if text.isascii() else normalize("NFC", text)


def squeezed(text: str) -> str:
    """The characters that alignment goes by: NFC, with no white space."""
    return composed("".join(text.split()))


def one_line(text: str) -> str:
    """The text with each run of white space, line breaks included, as one space."""
    return " ".join(text.split())


class TextIds:
    """Ids from a hash of the text, so that inserting a line never retargets a waiver."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def next(self, identity: str) -> str:
        """The id of a case, from what `TaskInputs.identity` makes of it."""
        return self.unique(self.hashed(identity))

    @staticmethod
    def hashed(identity: str) -> str:
        """The id of the first case that has this identity."""
        return blake2b(identity.encode(errors="replace"), digest_size=5).hexdigest()

    def all_new(self, names: Sequence[str]) -> bool:
        """Whether `unique` would give each name as it is. If so, it counts them as given."""
        counts = dict.fromkeys(names, 1)
        is_new = len(counts) == len(names) and self._seen.keys().isdisjoint(counts)
        if is_new:
            self._seen |= counts
        return is_new

    def unique(self, name: str) -> str:
        """The name itself at first, then `name~2`, `name~3`."""
        count = self._seen[name] = self._seen.get(name, 0) + 1
        return name if count == 1 else self.unique(f"{name}~{count}")
