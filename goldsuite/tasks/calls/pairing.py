"""Pairing rows with columns at least cost."""

from collections.abc import Sequence
from math import inf

Costs = Sequence[Sequence[int]]
Pairs = list[tuple[int, int]]


def in_any_order(costs: Costs) -> Pairs:
    """The cheapest pairs that give every row or every column a partner: the Hungarian method."""
    if not costs or not costs[0]:
        return []
    if len(costs) <= len(costs[0]):
        return sorted(_assigned(costs))
    return sorted((row, column) for column, row in _assigned(list(zip(*costs, strict=True))))


def in_order(costs: Costs) -> Pairs:
    """The cheapest pairs that keep the order of both sides. To go without a partner costs 0."""
    width = len(costs[0]) if costs else 0
    # least[i][j] is for the rows from i on, and the columns from j on.
    least = [[0] * (width + 1) for _ in range(len(costs) + 1)]
    for i in reversed(range(len(costs))):
        for j in reversed(range(width)):
            least[i][j] = min(costs[i][j] + least[i + 1][j + 1], least[i + 1][j], least[i][j + 1])
    pairs = []
    row = column = 0
    while row < len(costs) and column < width:
        if least[row][column] == costs[row][column] + least[row + 1][column + 1]:
            pairs.append((row, column))
            row += 1
            column += 1
        elif least[row][column] == least[row + 1][column]:
            row += 1
        else:
            column += 1
    return pairs


def _assigned(costs: Costs) -> Pairs:
    """Add the rows, no more than the columns, each along its shortest path to a free column."""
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
