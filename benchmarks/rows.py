"""What the benchmark prints."""

from collections.abc import Iterable
from dataclasses import dataclass

from tabulate import tabulate

from benchmarks.cost import Cost


@dataclass(frozen=True)
class Row:
    """One piece of work, what it is set against, and the targets."""

    work: str
    ours: Cost
    peer: str
    theirs: Cost
    most: float | None = None
    """The highest ratio of our CPU time to the peer's that meets the target."""
    megabytes: int | None = None

    @property
    def ratio(self) -> float:
        return self.ours.cpu / self.theirs.cpu

    @property
    def gap(self) -> float:
        """The ratio over its target. With no target, over 1."""
        return self.ratio / (self.most or 1)

    def cells(self) -> tuple[object, ...]:
        """A line of the table."""
        targets = []
        if self.most:
            targets.append(f"{_times(self.most)}: {_verdict(self.gap)}")
        if self.megabytes:
            targets.append(f"{self.megabytes} MB: {_verdict(self.ours.megabytes / self.megabytes)}")
        return (
            *(self.work, round(self.ours.cpu, 2), round(self.ours.megabytes)),
            *(self.peer, round(self.theirs.cpu, 2), _times(self.ratio), "; ".join(targets)),
        )


def _times(ratio: float) -> str:
    return f"{1 / ratio:.3g} times less" if ratio < 1 else f"{ratio:.3g} times"


def _verdict(gap: float) -> str:
    return "met" if gap <= 1 else f"MISSED by {gap - 1:.0%}"


def table(rows: Iterable[Row]) -> str:
    """In Markdown, the worst first."""
    cells = [row.cells() for row in sorted(rows, key=lambda row: -row.gap)]
    headers = ("work", "CPU s", "MB", "beside", "CPU s", "ratio", "target")
    return tabulate(cells, headers, tablefmt="pipe", floatfmt=".2f")
