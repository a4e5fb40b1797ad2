"""The search for a request's matches in one tree."""

from collections.abc import Iterator, Mapping

from goldsuite.tasks.parse.query.clauses import ClauseGroup, TreeRequest
from goldsuite.tasks.parse.query.graph import Graph

Match = Mapping[str, int]
"""The node that each name stands for. No two names stand for one node."""


def matches(request: TreeRequest, graph: Graph) -> Iterator[Match]:
    """Each match of the pattern that cannot be extended to a match of any `without`."""
    withouts = None
    for match in _Backtracking(request.pattern, graph).extensions({}):
        if withouts is None:
            withouts = [_Backtracking(item, graph) for item in request.withouts]
        if all(next(search.extensions(match), None) is None for search in withouts):
            yield match


class _Backtracking:
    """Backtracking over the nodes of one item."""

    def __init__(self, item: ClauseGroup, graph: Graph) -> None:
        self._links = item.links
        self._graph = graph
        self._candidates: dict[str, list[int]] = {}
        for name, conditions in item.nodes.items():
            nodes = list(graph.nodes)
            for condition in conditions:
                nodes = [node for node in nodes if condition.holds(graph, node)]
            self._candidates[name] = nodes

    def extensions(self, match: Match) -> Iterator[Match]:
        for name, nodes in self._candidates.items():
            if not nodes or (name in match and match[name] not in nodes):
                return
        if self._links_hold(match):
            yield from self._completions(match)

    def _completions(self, match: Match) -> Iterator[Match]:
        free = [name for name in self._candidates if name not in match]
        if not free:
            yield match
            return
        name = min(free, key=lambda name: self._cost(name, match))
        for node in self._candidates[name]:
            longer = {**match, name: node}
            if node not in match.values() and self._links_hold(longer):
                yield from self._completions(longer)

    def _cost(self, name: str, match: Match) -> tuple[bool, int]:
        """Dead ends show soonest at a node that is tied to the match, and has few candidates."""
        is_tied = any(
            (link.first == name and link.second in match)
            or (link.second == name and link.first in match)
            for link in self._links
        )
        return not is_tied, len(self._candidates[name])

    def _links_hold(self, match: Match) -> bool:
        return all(
            link.condition.holds(self._graph, match[link.first], match[link.second])
            for link in self._links
            if link.first in match and link.second in match
        )
