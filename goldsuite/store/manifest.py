"""A version's manifest: how each of its suites was run, and what its files must hold."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from goldsuite.files.disk import shown
from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.model.names import is_name

FORMAT = 2
"""Format 1 had no `later` runs, and no digests of inputs."""
FILE_NAME = "manifest.json"


class Latency(Struct, frozen=True):
    """Seconds for one case."""

    median: float
    p95: float
    max: float


class Provenance(Struct, frozen=True, kw_only=True):
    task: str
    recorded: str
    """UTC, in ISO 8601."""
    goldsuite: str
    commit: str | None
    dirty: bool | None
    system: dict[str, Any]
    hashes: dict[str, str]
    """Of the `corpus`, the `golden` and the `rules`."""
    latency: Latency | None = None
    usage: dict[str, int] = {}
    group: str = ""
    """The table whose `each` made the suite, if one did."""


class StoredRun(Struct, frozen=True):
    """What the files of one run must hold."""

    cases: int
    not_run: int
    outputs: str
    """The name of the file of outputs."""
    skip: int
    """How many of its lines come before the first output."""
    checksum: str


class StoredSuite(StoredRun, frozen=True):
    """A suite in a version. The inherited fields describe its first run."""

    run: Provenance
    later: tuple[StoredRun, ...] = ()

    @property
    def runs(self) -> tuple[StoredRun, ...]:
        """Every run, in order. Those with one checksum share the files of the first of them."""
        return (self, *self.later)

    @property
    def complete(self) -> bool:
        """Whether every case ran in every run."""
        return not any(run.not_run for run in self.runs)


class Manifest(Struct):
    format: int = FORMAT
    suites: dict[str, StoredSuite] = {}


def damaged(path: Path, cause: str, line: int | None = None) -> InputError:
    return InputError(
        f"the recorded version is damaged: {cause}",
        "Restore its folder from git, or remove the folder and record the version again.",
        shown(path),
        line,
    )


def read(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    if not path.is_file():
        raise damaged(path, "the file is missing")
    try:
        fields = msgspec.json.decode(Source(path).text(), type=dict[str, Any])
        if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
            raise InputError(
                f"the version is in format {fields['format']}; this release reads up to {FORMAT}",
                "Please upgrade goldsuite.",
                shown(path),
            )
        manifest = msgspec.convert(fields, Manifest)
    except (ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from None
    if fields.get("format") not in (1, FORMAT) or not manifest.suites:
        raise damaged(path, "it has no format number or no suite")
    for suite, entry in manifest.suites.items():
        for run in entry.runs:
            if not is_name(suite) or run.outputs != suite + Path(run.outputs).suffix:
                raise damaged(path, f"{run.outputs!r} is not a file of this version")
    return manifest


def encode(manifest: Manifest) -> bytes:
    ordered = Manifest(manifest.format, dict(sorted(manifest.suites.items())))
    return msgspec.json.format(msgspec.json.encode(ordered), indent=2) + b"\n"
