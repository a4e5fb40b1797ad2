"""The direction, depth and projectivity of each word's arc, for many trees at once."""

import numpy as np

from goldsuite.model.columns import Coded, Numbers, marked, ranges
from goldsuite.tasks.parse.forest import Forest

DIRECTIONS = ("root", "left", "right")
DEPTHS = ("0", "1", "2", "3", "4", "5", "6", "7+")
PROJECTIVITIES = ("projective", "non-projective")


def directions(trees: Forest) -> Coded:
    """The side on which each word has its head."""
    is_right = trees.heads > trees.places + 1
    return Coded(DIRECTIONS, np.where(trees.heads > 0, 1 + is_right, 0))


def depths(trees: Forest) -> Coded:
    """How many arcs lie between each word and the root."""
    found = np.zeros(len(trees.parents), np.int64)
    above = trees.parents
    for _ in DEPTHS[1:]:
        found += above >= 0
        above = _climbed(trees, above)
    return Coded(DEPTHS, found)


def projectivities(trees: Forest) -> Coded:
    """An arc is non-projective if it passes over a word that is not below its head."""
    arcs = _leaky_arcs(trees)
    heads = trees.parents[arcs]
    sizes = np.abs(heads - arcs) - 1
    above = ranges(np.minimum(arcs, heads) + 1, sizes)
    arc = np.repeat(arcs, sizes)
    for _ in range(int(trees.sizes.max(initial=0))):
        above = _climbed(trees, above)
        is_open = above != trees.parents[arc]
        above, arc = above[is_open], arc[is_open]
        if (above < 0).all():
            break
    return Coded(PROJECTIVITIES, marked(arc, len(trees.parents)).astype(np.int64))


def _climbed(trees: Forest, words: Numbers) -> Numbers:
    """Each word's head. What has left the tree at its top stays outside."""
    return np.where(words >= 0, trees.parents[words], words)


def _leaky_arcs(trees: Forest) -> Numbers:
    """The few that pass over a word whose head is outside them. All others are projective."""
    parents = trees.parents
    words = np.arange(len(parents))
    arcs = np.flatnonzero((parents >= 0) & (np.abs(parents - words) > 1))
    if not len(arcs):
        return arcs
    first = np.minimum(arcs, parents[arcs])
    last = np.maximum(arcs, parents[arcs])
    stretches = np.column_stack([first + 1, last]).ravel()
    lowest = np.minimum.reduceat(parents, stretches)[::2]
    highest = np.maximum.reduceat(parents, stretches)[::2]
    return arcs[(lowest < first) | (highest > last)]
