"""What cases can be sliced by: their functions, their number of calls, turn and length."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from goldsuite.model.cases import Case
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import (
    LENGTHS,
    Answered,
    CaseSlice,
    LabelF1,
    PartSlice,
    Slicing,
    length_row,
)
from goldsuite.tasks.calls import compare, records

if TYPE_CHECKING:
    from goldsuite.model.columns import Coded
    from goldsuite.model.table import DivergenceTable

_NUMBERS = ("no call", "1 call", "2 calls", "3+ calls")
_TURNS = (*map(str, range(1, 20)), "20+")


def _turn(case: Case) -> list[str]:
    return [_TURNS[min(records.golden(case.golden).turn, len(_TURNS)) - 1]]


def _length(case: Case) -> list[str]:
    return [length_row(len(case.text.split()))]


def _number_of_calls(case: Case) -> list[str]:
    return [_NUMBERS[min(len(records.golden(case.golden).calls), len(_NUMBERS) - 1)]]


def _expected_names(cases: Sequence[Case]) -> list[list[str]]:
    goldens = (records.golden(case.golden) for case in cases)
    return [[call.name for call in compare.with_object(gold)] for gold in goldens]


def _function_rows(table: "DivergenceTable") -> "Coded":
    """A call that the golden lacks goes by its own name."""
    from goldsuite.model.columns import Coded

    expected = table.derived(_expected_names)
    charged = zip(table.case_of, table.divergences, strict=True)
    # A version may have been scored against an alternative that has more calls.
    names = (
        expected[case][d.place] if 0 <= d.place < len(expected[case]) else d.test_label
        for case, d in charged
    )
    return Coded.of((name,) if name else () for name in names)


def _function_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    for count, names in zip(("gold", "system", "correct"), answered.score.facts[:3], strict=True):
        yield from ((name, count) for name in names)


def _function_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Names": LabelF1.counted(counts)}


SLICING = Slicing(
    {
        "function": PartSlice(_function_rows, _function_counts, _function_metrics),
        "expects": CaseSlice(_number_of_calls, _NUMBERS),
        "turn": CaseSlice(_turn, _TURNS),
        "length": CaseSlice(_length, LENGTHS),
    },
    units={"call": "call", "argument": "argument"},
    headline=("Names", "Arguments", "Exact"),
)
