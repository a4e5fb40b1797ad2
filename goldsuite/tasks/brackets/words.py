"""Where an output's words lie in the golden's text, if they are not the golden's own words."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from goldsuite.model.text import composed
from goldsuite.pairing.sequences import common

NO_TWIN = -1

_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "\\/": "/", "\\*": "*"},
}


class WordAlignment:
    """Words are measured in characters, so a bracket around one that was split still fits."""

    def __init__(self, gold: Sequence[str], test: Sequence[str], is_counted: Sequence[bool]):
        ours = list(map(_plain, gold))
        theirs = list(map(_plain, test))
        gold_ends = [0, *accumulate(map(len, ours))]
        stretches = _stretches(ours, theirs)
        # Golden words that the output lacks go with the word before them, or else with its first.
        test_ends = [0, *(start for start, _ in stretches[1:]), gold_ends[-1]]
        found = {(*ends, theirs[j]): j for j, ends in enumerate(stretches)}
        keys = ((*ends, ours[i]) for i, ends in enumerate(pairwise(gold_ends)))
        self.twins = [found.get(key, NO_TWIN) for key in keys]
        """For each golden word, the output's word that is the same."""
        self.is_inserted = [start == stop for start, stop in stretches]
        """Whether each of the output's words stands for nothing in the golden."""
        characters = (n for word, n in zip(ours, is_counted, strict=True) for _ in word)
        offsets = [0, *accumulate(characters)]
        self.gold_widths = [offsets[stop] - offsets[start] for start, stop in pairwise(gold_ends)]
        """How many of the characters that count each word has."""
        self.test_widths = [offsets[stop] - offsets[start] for start, stop in pairwise(test_ends)]


def _plain(word: str) -> str:
    if word in _ESCAPES or "\\" in word:
        for escape, character in _ESCAPES.items():
            word = word.replace(escape, character)
    return composed(word)


def _stretches(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """Where each of their words starts and stops in our characters."""
    our_text = "".join(ours)
    their_text = "".join(theirs)
    if our_text == their_text:
        return _own_stretches(theirs)
    if len(ours) == len(theirs):  # Some words are only respelled.
        return _own_stretches(ours)
    links = {j: i for i, j in common(our_text, their_text)}
    stretches = []
    reached = 0
    for start, stop in _own_stretches(theirs):
        linked = [links[j] for j in range(start, stop) if j in links]
        stretches.append((linked[0], linked[-1] + 1) if linked else (reached, reached))
        reached = stretches[-1][1]
    return stretches


def _own_stretches(words: Sequence[str]) -> list[tuple[int, int]]:
    return list(pairwise([0, *accumulate(map(len, words))]))
