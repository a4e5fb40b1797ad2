"""Changes in a tree that only a snapshot minds, as divergences of the kind `other`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from goldsuite.model.batches import Batch, Comparisons, Divergences
from goldsuite.model.columns import marked
from goldsuite.model.divergences import OTHER, Divergence
from goldsuite.tasks.brackets.compare import at_nodes, between, twin_leaves
from goldsuite.tasks.brackets.spans import Overlay
from goldsuite.tasks.brackets.tree import PhraseTree, written
from goldsuite.tasks.brackets.words import NO_TWIN


def add_changes(found: Comparisons, aligned: Overlay, batch: Batch) -> None:
    """Add what else has changed, so that no two different trees pass for the same."""
    labels = _labels(aligned)
    diverges = marked(np.append(found.divergences.case, labels.case), found.size)
    has_empty = np.zeros(found.size, bool)
    for forest in (aligned.gold, aligned.test):
        has_empty[forest.tree_of[forest.lengths == 0]] = True
    cases, added = [], []
    for case in np.flatnonzero(has_empty | ~diverges).tolist():
        golden, output = batch.goldens[case], batch.outputs[case]
        if output is not None and output != golden and case not in found.failures:
            trees = PhraseTree.read(golden.decode()), PhraseTree.read(output.decode())
            for divergence in _in_shape(*trees, diverges=bool(diverges[case])):
                cases.append(case)
                added.append(divergence)
    others = Divergences.of(np.array(cases, np.int64), added)
    found.divergences = Divergences.in_order([found.divergences, labels, others])


def _labels(aligned: Overlay) -> Divergences:
    """Function tags and indices, a word's features, and punctuation."""
    gold, test = aligned.gold, aligned.test
    is_same_tag = (aligned.twins != NO_TWIN) & gold.tags.same(test.tags[aligned.twins])
    words = is_same_tag | ~aligned.is_counted
    ours = np.append(aligned.matched.gold.nodes, gold.leaves[words])
    theirs = np.append(aligned.matched.test.nodes, twin_leaves(aligned, words))
    was, now = gold.labels[ours], at_nodes(test.labels, theirs, None)
    changed = ~was.same(now)
    found = between(OTHER, aligned, ours[changed], theirs[changed])
    return replace(found, gold=was[changed], test=now[changed])


def _in_shape(gold: PhraseTree, test: PhraseTree, *, diverges: bool) -> Iterator[Divergence]:
    """Empty elements or, in trees that diverge in nothing, such as a comma that hangs elsewhere."""
    was, now = _listed(gold), _listed(test)
    if was != now:
        yield Divergence(OTHER, "empty elements", was or None, now or None)
    elif not diverges:
        was, now = written(gold.nodes).strip(), written(test.nodes).strip()
        if was != now:
            yield Divergence(OTHER, "tree", *_from_difference(was, now))


def _listed(tree: PhraseTree) -> str:
    empty = (node for node in tree.nodes if node.is_empty)
    return ", ".join(f"{node.word} after word {node.start}" for node in empty)


def _from_difference(was: str, now: str) -> tuple[str, str]:
    """A stretch of each, from just before where they part."""
    pairs = enumerate(zip(was, now, strict=False))
    first = next((place for place, (ours, theirs) in pairs if ours != theirs), 0)
    start = max(was.rfind("(", 0, first), 0)
    return was[start : first + 30], now[start : first + 30]
