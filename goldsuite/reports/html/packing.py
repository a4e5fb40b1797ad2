"""Each kind of figure as the page's script reads it, under the name that `FIGURES` has there."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from goldsuite.model.task import Task
from goldsuite.model.views import Annotated, Figure, Listing, Listings, Phrases, Plain, Tree

Causes = Mapping[tuple[int, int], Sequence[int]]
"""For the marks of a plain text: the numbers of the case's faults that cause each."""

_WRONG_ARC, _WRONG_WORD = 1, 2


class FigurePacker:
    def __init__(self, task: Task, word: Callable[[str], int]) -> None:
        """`word` gives the number that stands for a text."""
        self._word = word
        self._aspects = {
            name: _WRONG_ARC if kind.group in task.wording.label_groups else _WRONG_WORD
            for name, kind in task.kinds.items()
        }

    def pack(
        self, figure: Figure | None, causes: Causes | None = None, beside: Figure | None = None
    ) -> dict[str, Any] | None:
        """A golden tree that stands `beside` the one that is drawn needs only its marks."""
        if figure is None:
            return None
        if isinstance(figure, Tree) and isinstance(beside, Tree):
            return {"marks": self._tree_marks(figure)}
        return {"kind": figure.__struct_config__.tag, **self._fields(figure, causes or {})}

    def _fields(self, figure: Figure, causes: Causes) -> dict[str, Any]:
        word = self._word
        if isinstance(figure, Tree):
            return self._tree(figure)
        if isinstance(figure, Phrases):
            return {
                "nodes": [[word(n.label), word(n.word), n.depth] for n in figure.nodes],
                "marks": [[place, n.marks] for place, n in enumerate(figure.nodes) if n.marks],
                "first": figure.first,
            }
        if isinstance(figure, Annotated):
            return {
                "text": word(figure.text),
                "label": word(figure.label),
                "marks": figure.marks,
                "confidence": figure.confidence,
                "spans": [[s.start, s.end, word(s.label), s.marks] for s in figure.spans],
            }
        if isinstance(figure, Listings):
            return {"listings": [self._listing(listing) for listing in figure.listings]}
        if isinstance(figure, Plain):
            marks = [[*mark, causes.get(mark, ())] for mark in figure.marks]
            return {"text": figure.text, "marks": marks}
        return {"text": figure.text}

    def _tree(self, tree: Tree) -> dict[str, Any]:
        word = self._word
        return {
            "forms": [word(node.form) for node in tree.nodes],
            "lexemes": [word(node.lexeme) for node in tree.nodes],
            "features": [word(node.features) for node in tree.nodes],
            "relations": [word(node.relation) for node in tree.nodes],
            "heads": [node.head for node in tree.nodes],
            "marks": self._tree_marks(tree),
            "tokens": [[token.first, token.stop, word(token.form)] for token in tree.tokens],
            "note": word(tree.note),
        }

    def _tree_marks(self, tree: Tree) -> list[list[int]]:
        return [
            [place, sum({self._aspects[kind] for kind in node.marks})]
            for place, node in enumerate(tree.nodes)
            if node.marks
        ]

    def _listing(self, listing: Listing) -> dict[str, Any]:
        word = self._word
        return {
            "key": word(listing.key or listing.title),
            "title": word(listing.title),
            "note": word(listing.note),
            "name": word(listing.name),
            "demand": word(listing.demand),
            "remark": word(listing.remark),
            "entries": [
                [word(e.id or e.text), word(e.text), word(e.detail), e.grade, e.marks]
                for e in listing.entries
            ],
        }
