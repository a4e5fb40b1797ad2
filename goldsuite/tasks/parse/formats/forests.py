"""Reading many bodies, in either format, into one forest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import is_normalized

import numpy as np

from goldsuite.model.columns import Numbers, bounds_of, marked, stacked
from goldsuite.model.errors import InputError
from goldsuite.tasks.parse.bodies import sentences
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats import _conllu_columns
from goldsuite.tasks.parse.sentence import Sentence

STAND_IN = b"1\t_\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
_PAST_LATIN = 0xCC
"""The first byte of U+0300, where the combining marks start."""
_RUSSIAN = 0xD1
"""This and the byte before it start U+0400 to U+047F."""


@dataclass(frozen=True)
class Read:
    """The sentences of some bodies, in order."""

    forest: Forest
    body_of: Numbers
    """Each sentence's body."""
    errors: dict[int, InputError]
    """The bodies that are malformed. A sentence of one word stands in for each."""

    @cached_property
    def sizes(self) -> Numbers:
        """How many sentences each body has."""
        return np.bincount(self.body_of)


def golden_forest(goldens: Sequence[str]) -> Forest:
    """The trees of some cases' goldens, one sentence each. A few thousand at a time is quickest."""
    return read_goldens([golden.encode() for golden in goldens]).forest


def read_goldens(bodies: Sequence[bytes]) -> Read:
    """The first sentence of each body."""
    found = read(bodies)
    if len(found.body_of) == len(bodies):
        return found
    firsts = bounds_of(found.sizes)[:-1]
    return Read(found.forest.only(firsts), found.body_of[firsts], found.errors)


def read(bodies: Sequence[bytes]) -> Read:
    """Regular bodies are read all at once, and the others by `sentences`, which names faults."""
    if next((body for body in bodies if body != STAND_IN), b"").startswith(b"<"):
        from goldsuite.tasks.parse.formats._etap_columns import read as read_columns

        plain = [body if body.startswith(b"<") else b"" for body in bodies]
    else:
        read_columns = _conllu_columns.read
        plain = [body if body.endswith(b"\n\n") else b"" for body in bodies]
    text, bounds = b"".join(plain), bounds_of(list(map(len, plain)))
    forest, body_of, irregular = read_columns(text, bounds)
    done = marked(body_of, len(bodies))
    done[irregular] = False
    done[_not_composed(plain, text, bounds)] = False
    if done.all():
        return Read(forest, body_of, {})

    trees: list[Sentence] = []
    owners: list[int] = []
    errors: dict[int, InputError] = {}
    for number in np.flatnonzero(~done).tolist():
        try:
            found = sentences(bodies[number].decode())
        except InputError as error:
            errors[number] = error
            found = sentences(STAND_IN.decode())
        trees += found
        owners += [number] * len(found)
    kept = np.flatnonzero(np.append(done[body_of], np.ones(len(trees), bool)))
    body_of = np.append(body_of, owners)
    order = kept[np.argsort(body_of[kept], kind="stable")]
    return Read(stacked([forest, Forest.of(trees)]).only(order), body_of[order], errors)


def _not_composed(bodies: Sequence[bytes], text: bytes, bounds: Numbers) -> list[int]:
    """The bodies that are not in NFC. No Latin or Russian letter can make one so."""
    codes = np.frombuffer(text, np.uint8)
    others = np.flatnonzero(codes >= _PAST_LATIN)
    others = others[(codes.take(others) | 1) != _RUSSIAN]
    suspects = np.flatnonzero(np.diff(np.searchsorted(others, bounds))).tolist()
    return [number for number in suspects if not is_normalized("NFC", bodies[number].decode())]
