"""Changes in a tree that only a snapshot minds, as divergences of the kind `other`."""

from collections.abc import Iterator

from msgspec.structs import replace

from goldsuite.model.divergences import OTHER, Comparison, Divergence
from goldsuite.tasks.brackets.compare import between
from goldsuite.tasks.brackets.spans import Overlay
from goldsuite.tasks.brackets.tree import PhraseTree, written


def add_changes(comparison: Comparison, aligned: Overlay) -> None:
    """Add what else has changed, so that no two different trees pass for the same."""
    comparison.divergences += [*_labels(aligned), *_empty_elements(aligned)]
    if not comparison.divergences:
        was = written(aligned.gold.nodes).strip()
        now = written(aligned.test.nodes).strip()
        if was != now:  # Such as a comma that hangs elsewhere.
            comparison.divergences.append(Divergence(OTHER, "tree", *_from_difference(was, now)))


def _labels(aligned: Overlay) -> Iterator[Divergence]:
    """Function tags and indices, a word's features, and punctuation."""
    gold = aligned.gold
    test = aligned.test
    places = [(ours.place, theirs.place) for ours, theirs in aligned.matched.pairs]
    for place, twin, is_counted in zip(gold.leaves, aligned.twins, aligned.is_counted, strict=True):
        is_same_tag = twin is not None and gold.nodes[place].category == test.tags[twin]
        if is_same_tag or not is_counted:
            places.append((place, -1 if twin is None else test.leaves[twin]))
    for place, test_place in places:
        was = gold.nodes[place].label
        now = test.nodes[test_place].label if test_place >= 0 else None
        if was != now:
            yield replace(between(OTHER, aligned, place, test_place), gold=was, test=now)


def _empty_elements(aligned: Overlay) -> Iterator[Divergence]:
    was = _listed(aligned.gold)
    now = _listed(aligned.test)
    if was != now:
        yield Divergence(OTHER, "empty elements", was or None, now or None)


def _listed(tree: PhraseTree) -> str:
    empty = (node for node in tree.nodes if node.is_empty)
    return ", ".join(f"{node.word} after word {node.start}" for node in empty)


def _from_difference(was: str, now: str) -> tuple[str, str]:
    """A stretch of each, from just before where they part."""
    pairs = enumerate(zip(was, now, strict=False))
    first = next((place for place, (ours, theirs) in pairs if ours != theirs), 0)
    start = max(was.rfind("(", 0, first), 0)
    return was[start : first + 30], now[start : first + 30]
