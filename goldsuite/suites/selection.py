"""Choosing some of a suite's cases."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.model.errors import InputError, suggest
from goldsuite.model.task import Task
from goldsuite.suites.cases import Cases


@dataclass(frozen=True)
class Selection:
    """The cases that a command is about. An empty selection is all of them, and is false.

    A case must meet one condition of each sort that is given.
    """

    tags: Sequence[str] = ()
    where: Sequence[str] = ()
    """Requests in the task's own language, on the golden."""
    cases: Sequence[str] = ()
    """Ids or their prefixes; `open_suites` takes texts too."""

    def __bool__(self) -> bool:
        return bool(self.tags or self.where or self.cases)

    def __str__(self) -> str:
        """As it is typed on the command line."""
        flags = {"--tag": self.tags, "--where": self.where, "--case": self.cases}
        return " ".join(f"{flag} {shlex.quote(one)}" for flag in flags for one in flags[flag])

    def choose(self, suites: Sequence[tuple[Cases, Task]]) -> list[list[int]]:
        """The places of the chosen cases in each suite.

        Raises for a condition that matches nothing, which must not look like a clean result.
        """
        for tag in self.tags:
            known = {name for cases, _ in suites for own in cases.tags for name in own}
            if tag not in known:
                raise InputError(f"no case has the tag {tag!r}", suggest(tag, known))
        matched: list[set[int]] = [set() for _ in suites]
        for request in self.where:
            found = [matching(request, cases, task) for cases, task in suites]
            if not any(found):
                raise unmatched(request, is_understood=any(own is not None for own in found))
            for all_found, own in zip(matched, found, strict=True):
                all_found.update(own or ())
        return [self._among(cases, own) for (cases, _), own in zip(suites, matched, strict=True)]

    def indices(self, cases: Cases, task: Task) -> list[int]:
        """The places of the chosen cases in one suite, which may have none."""
        matched = {i for request in self.where for i in matching(request, cases, task) or ()}
        return self._among(cases, matched)

    def nothing_chosen(self) -> InputError:
        """The error for conditions that each match, but never the same case."""
        return InputError(f"no case meets all of {self}", "Leave out one of them.")

    def _among(self, cases: Cases, matched: set[int]) -> list[int]:
        tags = set(self.tags)
        named = {index for name in self.cases for index in cases.matching(name)}
        return [
            index
            for index, own in enumerate(cases.tags)
            if (not tags or tags.intersection(own))
            and (not self.where or index in matched)
            and (not self.cases or index in named)
        ]


ALL = Selection()


def matching(request: str, cases: Cases, task: Task) -> list[int] | None:
    """The places of the cases whose golden matches, or None if the task has no requests."""
    is_match = task.inputs.query(request) if task.inputs.query else None
    if is_match is None:
        return None
    found = []
    for index, case in enumerate(cases):
        try:
            if case.golden and is_match(case):
                found.append(index)
        except InputError as error:
            raise error.at(*cases.place(index)) from None
    return found


def unmatched(request: str, is_understood: bool = True) -> InputError:
    """The error for a request that finds no case."""
    if not is_understood:
        return InputError("requests apply to dependency trees only", "Select these cases by tag.")
    return InputError(
        f"no case matches the request {' '.join(request.split())}",
        "Check its labels and values against the golden: they match exactly, subtypes included.",
    )
