"""The smaller trees of a golden tree. Their words are the original's, unchanged and in order."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.shrinking import Cutter, Kept, Mistake
from goldsuite.tasks.parse.bodies import is_xml, sentences
from goldsuite.tasks.parse.pruning import writing
from goldsuite.tasks.parse.pruning.grammar import TreeGrammar
from goldsuite.tasks.parse.pruning.punctuation import TreePunctuation
from goldsuite.tasks.parse.words import shown

_OF_ARCS = ("head", "relation", "root-gained", "fictitious-link")


class TreeCutter(Cutter):
    """Drops optional subtrees, and lifts a clause to the root."""

    def __init__(self, case: Case) -> None:
        self._body = case.golden
        self._tree = tree = sentences(case.golden)[0]
        self.words = [shown(tree, word) for word in range(len(tree.forms))]
        self._grammar = TreeGrammar(tree)
        self._marks = TreePunctuation(self._grammar, writing.spacing(case.golden, tree))

    def cuts(self, kept: Kept) -> Iterator[Kept]:
        if not self._tree.is_tree():
            return
        ending = kept & self._marks.ending
        full_stop = {word for word in ending if "?" not in self.words[word]}
        dropped = ((kept - part) | ending for part in self._grammar.optional_parts(kept))
        lifted = ((clause - ending) | full_stop for clause in self._grammar.clauses(kept))
        for rest in map(self._marks.tidied, [*dropped, *lifted]):
            if rest != kept and self._can_be_spelled(rest):
                yield rest

    def _can_be_spelled(self, kept: Kept) -> bool:
        """No token is cut in two, and "a" and "an" stay before the words that they suit."""
        for token in self._tree.multiwords:
            if len({word in kept for word in range(token.first, token.stop)}) > 1:
                return False
        return all(
            self._starts_with_vowel(word + 1) == self._starts_with_vowel(following)
            for word, following in pairwise(sorted(kept))
            if self.words[word].lower() in ("a", "an") and self._tree.pos[word] in ("DET", "ART")
        )

    def _starts_with_vowel(self, word: int) -> bool:
        return self.words[word][:1].lower() in "aeiou"

    def case(self, kept: Kept) -> Case:
        root = self._grammar.root(kept)
        parents = {word: self._grammar.parents[word] for word in sorted(kept)}
        heads: dict[int, int | None] = {w: p if p in kept else root for w, p in parents.items()}
        heads[root] = None
        write = writing.as_xml if is_xml(self._body) else writing.as_conllu
        return write(self._body, self._tree, heads, self._marks)

    def mistakes(self, kept: Kept, divergence: Divergence) -> list[Mistake]:
        """The same word, with the same wrong tag, relation or head."""
        d = divergence
        if d.place < 0:
            return [Mistake((d.kind, d.at))]
        word = sorted(kept)[d.place]
        needs = {word}
        if d.kind in _OF_ARCS and self._grammar.parents[word] in kept:
            needs.add(self._grammar.parents[word])
        wrong_heads = [own for own in kept if self.words[own] == d.test]
        if d.kind in ("head", "root-lost") and len(wrong_heads) == 1:
            needs.update(wrong_heads)
        return [Mistake((d.kind, word, d.gold, d.test), word, frozenset(needs))]

    def shape(self, kept: Kept) -> Hashable:
        """Its relations, in order."""
        root = self._grammar.root(kept)
        words = (word for word in sorted(kept) if not self._grammar.is_punctuation(word))
        return tuple("" if word == root else self._tree.relations[word] for word in words)
