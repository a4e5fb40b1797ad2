"""Pairing rows with columns at least cost. Every row or every column gets a partner."""

from collections.abc import Callable, Sequence
from math import inf

Costs = Sequence[Sequence[int]]
Pairs = list[tuple[int, int]]


def in_any_order(costs: Costs) -> Pairs:
    """The cheapest pairs of a row and a column, by the Hungarian method."""
    return _either_way(_assigned, costs)


def in_order(costs: Costs) -> Pairs:
    """The cheapest pairs that keep the order of both sides."""
    return _either_way(_aligned, costs)


def _either_way(pair: Callable[[Costs], Pairs], costs: Costs) -> Pairs:
    """`pair` needs no more rows than columns."""
    if not costs or not costs[0]:
        return []
    if len(costs) <= len(costs[0]):
        return sorted(pair(costs))
    return sorted((row, column) for column, row in pair(list(zip(*costs, strict=True))))


def _assigned(costs: Costs) -> Pairs:
    """Add the rows one by one, each along its shortest path to a free column."""
    columns = range(len(costs[0]))
    start = -1  # A column outside the table, which holds the new row.
    row_at: dict[int, int] = {}
    row_price = [0.0] * len(costs)
    column_price = dict.fromkeys([start, *columns], 0.0)
    for new_row in range(len(costs)):
        row_at[start] = new_row
        distance = dict.fromkeys(columns, inf)
        came_from: dict[int, int] = {}
        reached = []
        column = start
        while column in row_at:
            reached.append(column)
            row = row_at[column]
            for other in distance:
                reduced = costs[row][other] - row_price[row] - column_price[other]
                if reduced < distance[other]:
                    distance[other] = reduced
                    came_from[other] = column
            column = min(distance, key=lambda other: (distance[other], other in row_at))
            step = distance.pop(column)
            for other in reached:
                row_price[row_at[other]] += step
                column_price[other] -= step
            for other in distance:
                distance[other] -= step
        while column != start:
            row_at[column] = row_at[came_from[column]]
            column = came_from[column]
    return [(row, column) for column, row in row_at.items() if column != start]


def _aligned(costs: Costs) -> Pairs:
    spare = len(costs[0]) - len(costs)
    # For each number of columns passed over so far: the least cost, and the columns taken.
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())] * (spare + 1)
    for row, row_costs in enumerate(costs):
        for passed in range(spare + 1):
            cost, taken = best[passed]
            here = (cost + row_costs[row + passed], (*taken, row + passed))
            best[passed] = min(here, best[passed - 1]) if passed else here
    return list(enumerate(best[spare][1]))
