"""Where two trees' words and brackets lie in the golden's text, so that they can be matched."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import attrgetter

from msgspec import Struct

from goldsuite.model.text import composed
from goldsuite.pairing.sequences import common
from goldsuite.tasks.brackets.tree import PhraseTree

PUNCTUATION = frozenset({",", ":", ".", "``", "''"})
"""The tags that evalb's COLLINS.prm takes out."""

_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "\\/": "/", "\\*": "*"},
}


class Bracket(Struct, frozen=True, gc=False):
    """A phrase that counts. Its ends are measured without punctuation."""

    label: str
    start: int
    stop: int
    place: int
    """Among its tree's nodes."""


_LABEL_AND_ENDS = attrgetter("label", "start", "stop")


def compared_as(label: str) -> str:
    """COLLINS.prm makes `ADVP` and `PRT` one label."""
    return "ADVP" if label == "PRT" else label


def brackets(tree: PhraseTree, offsets: Sequence[int]) -> list[Bracket]:
    """The phrases that hold something. `offsets` has one for each word's start, and for the end."""
    found = []
    for place, node in enumerate(tree.nodes):
        if node.word is None and (start := offsets[node.start]) < (stop := offsets[node.stop]):
            category = node.category
            if category != "TOP" and (node.depth or not node.is_wrapper):
                found.append(Bracket(compared_as(category), start, stop, place))
    return found


def counted_words(tree: PhraseTree) -> list[bool]:
    """For each word, whether its own tag says that it is no punctuation."""
    return [tag not in PUNCTUATION for tag in tree.tags]


def own_brackets(tree: PhraseTree) -> list[Bracket]:
    """The brackets of a tree by itself, measured in words."""
    return brackets(tree, [0, *accumulate(counted_words(tree))])


@dataclass(frozen=True)
class Matching:
    """Brackets paired one to one, and those that are left on each side."""

    pairs: list[tuple[Bracket, Bracket]]
    gold: list[Bracket]
    test: list[Bracket]


def matching(
    gold: Iterable[Bracket],
    test: Iterable[Bracket],
    key: Callable[[Bracket], Hashable] = _LABEL_AND_ENDS,
) -> Matching:
    """Pair those with the same key: by default, the same label and ends."""
    waiting: defaultdict[Hashable, deque[Bracket]] = defaultdict(deque)
    for bracket in test:
        waiting[key(bracket)].append(bracket)
    pairs = []
    unpaired = []
    for bracket in gold:
        if alike := waiting.get(key(bracket)):
            pairs.append((bracket, alike.popleft()))
        else:
            unpaired.append(bracket)
    return Matching(pairs, unpaired, [bracket for rest in waiting.values() for bracket in rest])


def crossing(gold: Sequence[Bracket], test: Sequence[Bracket]) -> int:
    """How many of `test` overlap one of `gold`, with neither inside the other.

    `gold` is one tree's, in its order. They nest, so if any that holds an end of a bracket
    crosses it, the innermost does.
    """
    ends = [(bracket.start, bracket.stop) for bracket in test]
    around = _innermost(gold, {end for pair in ends for end in pair})
    return sum(
        (start in around and around[start].stop < stop)
        or (stop in around and around[stop].start > start)
        for start, stop in ends
    )


def _innermost(nested: Sequence[Bracket], points: Iterable[int]) -> dict[int, Bracket]:
    """For each point that is strictly inside a bracket, the smallest such bracket."""
    waiting = deque(nested)
    opened: list[Bracket] = []
    found = {}
    for point in sorted(points):
        while waiting and waiting[0].start < point:
            opened.append(waiting.popleft())
        while opened and opened[-1].stop <= point:
            opened.pop()
        if opened:
            found[point] = opened[-1]
    return found


class Overlay:
    """An output laid over its golden, which decides what is punctuation.

    Brackets are measured in characters, so those around a word that was split or joined still fit.
    """

    def __init__(self, gold: PhraseTree, test: PhraseTree) -> None:
        self.gold = gold
        self.test = test
        self.is_counted = counted_words(gold)
        """For each golden word."""
        self.twins: list[int | None] = list(range(len(gold.words)))
        """For each golden word, the output's word that is the same, if any."""
        self.inserted: list[int] = []
        """The output's words that stand for nothing in the golden."""
        if gold.words == test.words:  # Words then measure as well as characters.
            gold_offsets = test_offsets = [0, *accumulate(self.is_counted)]
        else:
            gold_offsets, test_offsets = self._align_words()
        self.gold_brackets = brackets(gold, gold_offsets)
        self.test_brackets = brackets(test, test_offsets)
        self.matched = matching(self.gold_brackets, self.test_brackets)

    def _align_words(self) -> tuple[list[int], list[int]]:
        """Find `twins` and `inserted`, and give each tree's offsets."""
        ours = list(map(_plain, self.gold.words))
        theirs = list(map(_plain, self.test.words))
        gold_ends = [0, *accumulate(map(len, ours))]
        stretches = _stretches(ours, theirs)
        # Golden words that the output lacks go with the word before them, or else with its first.
        test_ends = [0, *(start for start, _ in stretches[1:]), gold_ends[-1]]
        found = {(*ends, theirs[j]): j for j, ends in enumerate(stretches)}
        self.twins = [found.get((*ends, ours[i])) for i, ends in enumerate(pairwise(gold_ends))]
        self.inserted = [j for j, (start, stop) in enumerate(stretches) if start == stop]
        characters = (n for word, n in zip(ours, self.is_counted, strict=True) for _ in word)
        offsets = [0, *accumulate(characters)]
        return [offsets[end] for end in gold_ends], [offsets[end] for end in test_ends]

    @property
    def has_same_words(self) -> bool:
        """Whether the two differ at most in how they escape a word."""
        return None not in self.twins and not self.inserted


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
