"""The settings `readings` and `rejected`, which find a judgement in what a command printed."""

import re
from typing import Annotated

from pydantic import AfterValidator

from goldsuite.files.expressions import Expression
from goldsuite.files.settings import ExpressionText, Settings, refusal
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line

_NUMBER = re.compile(r"[0-9]{1,100}|[0-9]{1,3}(?:,[0-9]{3}){1,30}")


def _expression(setting: str, pattern: str) -> Expression:
    return Expression(pattern, f"the suite's setting `{setting}`", re.MULTILINE)


def _with_group(pattern: str) -> str:
    if not re.compile(pattern).groups:
        raise refusal(
            f"'{pattern}' has no group for the number of readings",
            r"Put brackets around the number, as in 'Found (\d+) parses'.",
        )
    return pattern


def _selective(pattern: str) -> str:
    if all(_expression("rejected", pattern).search(text) for text in ("", "x", "1")):
        raise refusal(
            f"'{pattern}' matches any output, so a crash would pass for a rejection",
            "Spell out what the command prints when it finds no reading.",
        )
    return pattern


class Patterns(Settings):
    """By default, an answer is the number and nothing else."""

    readings: Annotated[ExpressionText, AfterValidator(_with_group)] = r"\A\s*(\d+)\s*\Z"
    rejected: Annotated[ExpressionText, AfterValidator(_selective)] | None = None

    def count(self, answer: str) -> int:
        """The number of readings. Raises `InputError` if the answer does not tell it."""
        answer = answer.replace("\r", "")
        # A parser that has given up may go on to count partial parses.
        if self.rejected and _expression("rejected", self.rejected).search(answer):
            return 0
        found = _expression("readings", self.readings).search(answer)
        if not found:
            said = one_line(answer)
            raise InputError(f"neither `readings` nor `rejected` matches {said[:200]!r}")
        number = next((group.strip() for group in found.groups() if group is not None), "")
        if not _NUMBER.fullmatch(number):
            raise InputError(f"the group of `readings` holds {number[:60]!r}, not a number")
        return int(number.replace(",", ""))
