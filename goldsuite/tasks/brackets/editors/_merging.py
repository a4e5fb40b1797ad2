"""An output's tree, with what only the golden has: function tags, indices and empty elements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from goldsuite.model.errors import some
from goldsuite.tasks.brackets.spans import Overlay
from goldsuite.tasks.brackets.tree import Constituent, PhraseTree
from goldsuite.tasks.brackets.words import NO_TWIN


def merged(gold: PhraseTree, test: PhraseTree, aligned: Overlay) -> list[Constituent]:
    """What is not scored stays with the phrases that both trees have, unless the output says it.

    `aligned` is of these two trees alone.
    """
    nodes = list(test.nodes)
    matched = aligned.matched
    twin_of = dict(zip(matched.gold.nodes.tolist(), matched.test.nodes.tolist(), strict=True))
    for place, twin in twin_of.items():
        if nodes[twin].label == nodes[twin].category:
            nodes[twin] = replace(nodes[twin], label=gold.nodes[place].label)
    for word, twin_word in enumerate(aligned.twins.tolist()):
        if twin_word == NO_TWIN:
            continue
        twin = test.leaves[twin_word]
        ours = gold.nodes[gold.leaves[word]]
        if not aligned.is_counted[word]:
            nodes[twin] = replace(nodes[twin], label=ours.label)
        elif nodes[twin].label == nodes[twin].category:
            features = ours.label.removeprefix(ours.category)
            nodes[twin] = replace(nodes[twin], label=nodes[twin].label + features)
    if aligned.has_same_words[0] and not any(node.is_empty for node in nodes):
        nodes = _with_empty_elements(nodes, gold, test, twin_of)
    return _wrapped_like(gold, nodes)


def losses(gold: PhraseTree, nodes: Sequence[Constituent]) -> list[str]:
    """A note of what the golden had, besides its brackets and tags, and the nodes lack."""
    lost = list(_unscored(gold.nodes))
    for kept in _unscored(nodes):
        if kept in lost:
            lost.remove(kept)
    return [f"the golden loses {some(lost, 10)}"] if lost else []


def _unscored(nodes: Sequence[Constituent]) -> Iterator[str]:
    for node in nodes:
        if node.is_empty:
            yield f"the empty element {node.word}"
        elif node.label != node.category:
            features = node.label.removeprefix(node.category)
            yield f"the features {features}" if node.word else f"the label {node.label}"


def _with_empty_elements(
    nodes: Sequence[Constituent], gold: PhraseTree, test: PhraseTree, twin_of: dict[int, int]
) -> list[Constituent]:
    before: defaultdict[int, list[Constituent]] = defaultdict(list)
    # Where two go before the same node, the deeper one still belongs to the phrase that ends there.
    for place, empty in sorted(enumerate(gold.nodes), key=lambda found: -found[1].depth):
        if empty.start < empty.stop or empty.parent not in twin_of:
            continue
        parent = twin_of[empty.parent]
        if (gap := _gap(test, parent, empty.start)) is not None:
            shift = test.nodes[parent].depth + 1 - empty.depth
            whole = gold.nodes[place : gold.end_of(place)]
            before[gap] += (replace(node, depth=node.depth + shift) for node in whole)
    joined = [each for place, node in enumerate(nodes) for each in (*before[place], node)]
    return joined + before[len(nodes)]


def _gap(tree: PhraseTree, parent: int, words_before: int) -> int | None:
    """The place between a phrase's children that has so many words before it, if there is one."""
    end = tree.end_of(parent)
    for place in range(parent + 1, end):
        if tree.nodes[place].parent == parent and tree.nodes[place].start == words_before:
            return place
    return end if tree.nodes[parent].stop == words_before else None


def _wrapped_like(gold: PhraseTree, nodes: list[Constituent]) -> list[Constituent]:
    """With the golden's outer bracket, since evalb scores one kind and not the other."""
    wrapper = gold.nodes[0]
    if nodes[0].is_wrapper and wrapper.is_wrapper:
        return [wrapper, *nodes[1:]]
    if wrapper.is_wrapper:
        return [wrapper, *(replace(node, depth=node.depth + 1) for node in nodes)]
    if nodes[0].is_wrapper and sum(node.depth == 1 for node in nodes) == 1:
        return [replace(node, depth=node.depth - 1) for node in nodes[1:]]
    return nodes
