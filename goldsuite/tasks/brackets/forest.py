"""Many constituency trees as columns. Their nodes, and their words, are numbered throughout."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from goldsuite.model.columns import Coded, Mask, Numbers, Strings, bounds_of, owners, ranges, sums
from goldsuite.tasks.brackets.tree import WRAPPERS, PhraseTree, category

NO_NODE = -1


@dataclass(frozen=True)
class PhraseForest:
    """`sizes` has a row a tree, and the rest a row a node, as in `Constituent`."""

    sizes: Numbers
    labels: Coded
    forms: Strings
    """Empty for a phrase."""
    depths: Numbers
    lengths: Numbers
    """How many words the node holds, empty elements aside."""

    @classmethod
    def of(cls, trees: Sequence[PhraseTree]) -> Self:
        """The columns of trees that were read one by one."""
        nodes = [node for tree in trees for node in tree.nodes]
        return cls(
            sizes=np.array([len(tree.nodes) for tree in trees], np.int64),
            labels=Coded.of(node.label for node in nodes),
            forms=Strings.of(node.word or "" for node in nodes),
            depths=np.array([node.depth for node in nodes], np.int64),
            lengths=np.array([node.stop - node.start for node in nodes], np.int64),
        )

    def only(self, trees: Numbers) -> "PhraseForest":
        """Some of the trees, in the order given."""
        nodes = ranges(self.bounds[trees], self.sizes[trees])
        columns = self.labels[nodes], self.forms[nodes], self.depths[nodes], self.lengths[nodes]
        return PhraseForest(self.sizes[trees], *columns)

    @cached_property
    def bounds(self) -> Numbers:
        """Each tree's root, and then the number of nodes."""
        return bounds_of(self.sizes)

    @cached_property
    def tree_of(self) -> Numbers:
        """Each node's tree."""
        return owners(self.sizes)

    def places(self, nodes: Numbers) -> Numbers:
        """Of some nodes, each in its own tree."""
        return nodes - self.bounds[self.tree_of[nodes]]

    @cached_property
    def is_leaf(self) -> Mask:
        return self.forms.sizes > 0

    @cached_property
    def is_wrapper(self) -> Mask:
        """The outer brackets that tools put around a sentence."""
        found: Mask = (self.depths == 0) & ~self.is_leaf & self.labels.where(WRAPPERS.__contains__)
        return found

    @cached_property
    def labelled(self) -> Coded:
        """Each node's label, and whether that is a tag."""
        values = [(label, is_tag) for label in self.labels.values for is_tag in (False, True)]
        return Coded(values, 2 * self.labels.codes + self.is_leaf)

    @cached_property
    def categories(self) -> Coded:
        return self.labelled.map(lambda labelled: category(*labelled))

    @cached_property
    def parents(self) -> Numbers:
        """Each node's is the last before it that is one level higher."""
        size = len(self.depths)
        keys = self.depths * size + np.arange(size)
        by_level = np.argsort(keys)
        above = by_level[np.searchsorted(keys[by_level], keys - size) - 1]
        return np.where(self.depths > 0, above, NO_NODE)

    @cached_property
    def leaves(self) -> Numbers:
        """Each word's node."""
        return np.flatnonzero(self._is_word)

    @cached_property
    def starts(self) -> Numbers:
        """Each node's first word, and then the number of words."""
        return bounds_of(self._is_word)

    @cached_property
    def word_bounds(self) -> Numbers:
        """Each tree's first word, and then the number of words."""
        return self.starts[self.bounds]

    @cached_property
    def tree_of_word(self) -> Numbers:
        return self.tree_of[self.leaves]

    @cached_property
    def words(self) -> Strings:
        """What a parser is given, `spaced`."""
        return self.forms[self.leaves].spaced()

    @cached_property
    def tags(self) -> Coded:
        """One for each of `words`."""
        return self.categories[self.leaves]

    def spelled(self, nodes: Numbers) -> Strings:
        """The words of each of some nodes."""
        return self.words.between(self.starts[nodes], self.starts[nodes] + self.lengths[nodes])

    @cached_property
    def texts(self) -> Strings:
        """The words of each tree."""
        return self.spelled(self.bounds[:-1])

    def count(self, words: Mask) -> Numbers:
        """How many of those words each tree has."""
        return sums(words, self.word_bounds)

    @cached_property
    def _is_word(self) -> Mask:
        found: Mask = self.is_leaf & (self.lengths > 0)
        return found
