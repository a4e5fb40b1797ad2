"""A tree of phrases as fixed-width text: the root at the left, and one word a line."""

from collections.abc import Sequence

from wcwidth import wcswidth

from goldsuite.model.text import printable
from goldsuite.model.views import DrawnPhrase, Phrases

# By whether a node is its mother's first child, and her last.
_FORKS = {(True, True): "─", (True, False): "┬", (False, False): "├", (False, True): "╰"}


def draw(figure: Phrases) -> list[tuple[str, bool]]:
    """Each line, and whether it holds a divergence. A node that diverges has a star."""
    nodes = figure.nodes
    lines: list[tuple[str, bool]] = []
    margins: list[str] = []
    """What stands under each node above this one, on the lines after its first."""
    for place, (node, is_last) in enumerate(zip(nodes, _last_children(nodes), strict=True)):
        is_first = place > 0 and nodes[place - 1].depth < node.depth
        del margins[node.depth :]
        line, is_marked = lines.pop() if is_first else ("".join(margins), False)
        fork = _FORKS[is_first, is_last] + " " if node.depth else ""
        label = printable(node.label) + "*" * bool(node.marks)
        text = " ".join(filter(None, (label, printable(node.word)))) + " "
        lines.append((line + fork + text, is_marked or bool(node.marks)))
        below = ("  " if is_last else "│ ") if node.depth else ""
        margins.append(below + " " * wcswidth(text))
    return [(line.rstrip(), is_marked) for line, is_marked in lines]


def _last_children(nodes: Sequence[DrawnPhrase]) -> list[bool]:
    found = []
    later: set[int] = set()
    """The depths at which a sister follows."""
    for node in reversed(nodes):
        found.append(node.depth not in later)
        later.add(node.depth)
        later.discard(node.depth + 1)
    return found[::-1]
