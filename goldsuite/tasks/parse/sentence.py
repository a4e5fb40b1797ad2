"""A dependency tree, held as columns so that a million words need no million objects."""

from collections.abc import Sequence
from operator import itemgetter

from msgspec import Struct

UNSET = "_"
NO_HEAD = -1
"""The head of a word for which the file gives none, as a tagger's does."""


class Multiword(Struct, frozen=True, gc=False):
    """A token such as `didn't` that stands for the words from `first` up to `stop`."""

    form: str
    first: int
    stop: int


class Sentence(Struct, gc=False):
    """One entry a word in each column. Heads count from 1, 0 is the root, and `NO_HEAD` a blank."""

    forms: list[str]
    """NFC. A phantom's form is empty."""
    lemmas: list[str]
    pos: list[str]
    xpos: list[str]
    features: list[str]
    heads: list[int]
    relations: list[str]
    deps: list[str]
    multiwords: Sequence[Multiword] = ()
    lexemes: list[str] | None = None
    """ETAP's `KSNAME`, empty for a word that lacks it. None for CoNLL-U."""
    gaps: list[str] | None = None
    """In ETAP XML, the text before each word and after the last, which holds the punctuation."""
    links: list[str] | None = None
    """ETAP's `LINK`. It differs from `relations` at a root, whose relation is always `root`."""

    def stated_relation(self, index: int) -> str:
        """A word's relation as the file writes it, or `_`."""
        return (self.links or self.relations)[index]

    def stated_head(self, index: int) -> str:
        """A word's head as CoNLL-U writes it."""
        return UNSET if self.heads[index] == NO_HEAD else str(self.heads[index])

    def tokens(self) -> list[str]:
        """The forms as they stand in the text."""
        tokens = self.forms.copy()
        for multiword in reversed(self.multiwords):
            tokens[multiword.first : multiword.stop] = [multiword.form]
        return tokens

    def is_tree(self) -> bool:
        """Exactly one root, and no cycle."""
        if self.heads.count(0) != 1 or NO_HEAD in self.heads:
            return False
        # Each round doubles how far up every word has climbed. Bytes do that fastest.
        if len(self.heads) < 256:
            climbed = b"\0" + bytes(self.heads)
            for _ in range(len(climbed).bit_length()):
                climbed = climbed.translate(climbed.ljust(256))
            return not any(climbed)
        above: Sequence[int] = (0, *self.heads)
        for _ in range(len(above).bit_length()):
            above = itemgetter(*above)(above)
        return not any(above)


def joined(sentences: Sequence[Sentence]) -> Sentence:
    """Several sentences as one, with words numbered throughout, and without their DEPS."""
    if len(sentences) == 1:
        return sentences[0]
    whole = Sentence([], [], [], [], [], [], [], [])
    for sentence in sentences:
        before = len(whole.forms)
        for column in ("forms", "lemmas", "pos", "xpos", "features", "relations"):
            getattr(whole, column).extend(getattr(sentence, column))
        whole.heads += [head + before if head > 0 else head for head in sentence.heads]
        whole.deps += [UNSET] * len(sentence.deps)
        if sentence.lexemes is not None:
            whole.lexemes = whole.lexemes or []
            whole.lexemes += sentence.lexemes
        if sentence.links is not None:
            whole.links = [*(whole.links or ()), *sentence.links]
    return whole
