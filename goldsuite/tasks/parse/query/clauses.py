"""What a request is made of: conditions on one node, and on two."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldsuite.tasks.parse.query.graph import Graph


@dataclass(frozen=True)
class Values:
    """`a|b`, or else any value but those. With no values, the latter is any value at all."""

    names: frozenset[str] = frozenset()
    negated: bool = True

    def allow(self, value: str | None) -> bool:
        """A missing value is never allowed, so `Tense <> Fut` needs a tense."""
        return value is not None and (value in self.names) != self.negated


@dataclass(frozen=True)
class Feature:
    """`upos=VERB`, `Tense<>Fut`, `Number` or, with no `values`, `!Person`."""

    name: str
    values: Values | None

    def holds(self, graph: Graph, node: int) -> bool:
        """Whether the node is so."""
        value = graph.column(self.name)[node]
        return value is None if self.values is None else self.values.allow(value)


@dataclass(frozen=True)
class Features:
    """`[a, b] | [c]`: all the features of one of the alternatives."""

    alternatives: Sequence[Sequence[Feature]]

    def holds(self, graph: Graph, node: int) -> bool:
        """Whether the node is so."""
        return any(all(each.holds(graph, node) for each in one) for one in self.alternatives)


@dataclass(frozen=True)
class Incoming:
    """`* -[label]-> X`"""

    labels: Values

    def holds(self, graph: Graph, node: int) -> bool:
        """Whether the node has such an edge."""
        return self.labels.allow(graph.labels[node])


@dataclass(frozen=True)
class Outgoing:
    """`X -[label]-> *`"""

    labels: Values

    def holds(self, graph: Graph, node: int) -> bool:
        """Whether the node has such an edge."""
        edges = zip(graph.heads, graph.labels, strict=True)
        return any(head == node and self.labels.allow(label) for head, label in edges)


@dataclass(frozen=True)
class Edge:
    """`X -> Y`. Its label is an `Incoming` of Y, since a word has only one head."""

    def holds(self, graph: Graph, first: int, second: int) -> bool:
        """Whether the first node is the head of the second."""
        return graph.heads[second] == first


@dataclass(frozen=True)
class Precedes:
    """`X < Y`, which is immediate, or `X << Y`."""

    immediately: bool

    def holds(self, graph: Graph, first: int, second: int) -> bool:
        """Whether the nodes stand in that order."""
        return first + 1 == second if self.immediately else first < second


@dataclass(frozen=True)
class FeatureAgreement:
    """`X.Number = Y.Number`, or the same with `<>`. Both nodes must have their feature."""

    first_feature: str
    second_feature: str
    equal: bool

    def holds(self, graph: Graph, first: int, second: int) -> bool:
        """Whether the values compare so."""
        one = graph.column(self.first_feature)[first]
        other = graph.column(self.second_feature)[second]
        return one is not None and other is not None and (one == other) == self.equal


@dataclass(frozen=True)
class Link:
    """A condition on two named nodes."""

    first: str
    second: str
    condition: Edge | Precedes | FeatureAgreement


@dataclass
class ClauseGroup:
    """The clauses of a `pattern` or a `without`."""

    nodes: dict[str, list[Features | Incoming | Outgoing]] = field(default_factory=dict)
    """Every node that it mentions, with the conditions on that node alone."""
    links: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class TreeRequest:
    """All the `pattern` items as one, and each `without` by itself."""

    pattern: ClauseGroup
    withouts: Sequence[ClauseGroup]
