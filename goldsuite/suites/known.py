"""The cases of regression suites that are known to fail, which `promote` keeps in one file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from goldsuite.files.source import Source
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status

FILE_NAME = "known-failures.jsonl"


class KnownFailure(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """It goes by the case's text, since not every format has ids."""

    suite: str
    text: str
    penalty: Annotated[float, Meta(ge=0)]
    """The most that the case may cost."""
    answered: bool = True
    """If not, the system gave no output for it."""
    context: str = ""

    def covers(self, case: CaseScore) -> bool:
        """Whether the case is no worse than this in any run."""
        return all(
            run.penalty <= self.penalty if run.status is Status.ANSWERED else not self.answered
            for run in case.each_run
        )


def fails(case: CaseScore) -> bool:
    """Whether a regression suite would hold it against the system."""
    return bool(case.penalty or case.failure_rate)


def read(root: Path) -> list[KnownFailure]:
    """Those of the project in that folder."""
    path = root / FILE_NAME
    return listed_in(Source(path)) if path.exists() else []


def listed_in(source: Source) -> list[KnownFailure]:
    found = []
    for number, line in source.lines():
        if not line.strip():
            continue
        try:
            found.append(msgspec.json.decode(line, type=KnownFailure))
        except msgspec.DecodeError as error:
            cure = "Correct the line, or remove it to hold its case to passing."
            raise source.error(f"this is not a known failure: {error}", cure, number) from None
    return found


def written(failures: Iterable[KnownFailure]) -> bytes | None:
    """The file's content, or None for no file. It is sorted, so that branches seldom conflict."""
    ordered = sorted(failures, key=lambda own: (own.suite, own.text, own.context))
    return msgspec.json.Encoder().encode_lines(ordered) or None
