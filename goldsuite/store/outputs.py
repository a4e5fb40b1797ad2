"""One suite's outcomes in a version's folder.

`SUITE.conllu` (or `.tgt`, `.jsonl`) holds the outputs in the task's own format, for any tool to
read. `cases/SUITE.jsonl` lists every case with its text, its status and how many lines it has.
A later run N has the same two files under `runs/N`, unless it equals an earlier run.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from goldsuite.files import replacing
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.task import Task
from goldsuite.store.manifest import Entry, Provenance, StoredRun, damaged


class _Row(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    text: str
    lines: int = 0
    status: Status = Status.ANSWERED
    reason: str = ""
    joined: bool = False
    unstable: bool = False
    input: str = ""


_decode = msgspec.json.Decoder(_Row).decode


def _paths(folder: Path, suite: str, number: int, outputs: str) -> tuple[Path, Path]:
    """The index and the outputs of the run with that number."""
    if number:
        folder = folder / "runs" / str(number)
    return folder / "cases" / f"{suite}.jsonl", folder / outputs


def remove(folder: Path, suite: str, entry: Entry) -> None:
    """Delete the files of all of a suite's runs."""
    for number, stored in enumerate(entry.runs):
        for path in _paths(folder, suite, number, stored.outputs):
            path.unlink(missing_ok=True)
            with suppress(OSError):  # It ends at the first folder that holds something else.
                os.removedirs(path.parent)


def write(
    folder: Path,
    suite: str,
    task: Task,
    runs: Sequence[Sequence[Outcome]],
    provenance: Provenance,
) -> Entry:
    """Store a suite's runs. One that equals an earlier run gets no files of its own."""
    first = _write_run(folder, suite, 0, task, runs[0])
    known = {first.checksum: first}
    later = []
    for number, outcomes in enumerate(runs[1:], 1):
        checksum = _checksum(outcomes)
        if checksum not in known:
            known[checksum] = _write_run(folder, suite, number, task, outcomes)
        later.append(known[checksum])
    return Entry(**asdict(first), run=provenance, later=tuple(later))


def _encoded(outcomes: Sequence[Outcome]) -> Iterator[tuple[bytes, bytes]]:
    """Each case's line of the index, and its output."""
    for o in outcomes:
        output = o.output.replace("\r", "").encode(errors="replace")
        lines = output.count(b"\n")
        row = _Row(o.id, o.text, lines, o.status, o.reason, o.joined, o.unstable, o.input)
        yield msgspec.json.encode(row) + b"\n", output


def _checksum(outcomes: Sequence[Outcome]) -> str:
    checksum = sha256()
    for line, output in _encoded(outcomes):
        checksum.update(line + output)
    return checksum.hexdigest()


def _write_run(
    folder: Path, suite: str, number: int, task: Task, outcomes: Sequence[Outcome]
) -> StoredRun:
    container = task.container(next((o.output for o in outcomes if o.output), ""))
    name = suite + container.suffix
    index_path, outputs_path = _paths(folder, suite, number, name)
    checksum = sha256()
    with replacing(index_path) as index, replacing(outputs_path) as outputs:
        outputs.write(container.head.encode())
        for line, output in _encoded(outcomes):
            index.write(line)
            outputs.write(output)
            checksum.update(line + output)
        outputs.write(container.tail.encode())
    not_run = sum(outcome.status is Status.NOT_RUN for outcome in outcomes)
    return StoredRun(len(outcomes), not_run, name, container.head.count("\n"), checksum.hexdigest())


def _lines(path: Path) -> Iterator[bytes]:
    """With LF, which git may have turned into CRLF on checkout."""
    if not path.is_file():
        raise damaged(path, "the file is missing")
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.startswith((b"<<<<<<< ", b">>>>>>> ")):
                raise damaged(path, "it holds merge-conflict markers", number)
            yield line.replace(b"\r", b"")


def read(folder: Path, suite: str, entry: Entry, run: int = 0) -> Iterator[Outcome]:
    """One run's outcomes in order. Raises at the end, at the latest, if a byte has changed."""
    stored = entry.runs[run]
    holder = [other.checksum for other in entry.runs].index(stored.checksum)
    index_path, outputs_path = _paths(folder, suite, holder, stored.outputs)
    outputs = islice(_lines(outputs_path), max(stored.skip, 0), None)
    checksum, number = sha256(), 0
    for number, line in enumerate(_lines(index_path), 1):
        try:
            row = _decode(line)
            output = b"".join(islice(outputs, row.lines))
        except (ValueError, RecursionError) as error:
            raise damaged(index_path, str(error), number) from None
        if output.count(b"\n") != row.lines:
            raise damaged(outputs_path, f"it is cut short at case {row.id}")
        checksum.update(line + output)
        text = output.decode(errors="replace")
        yield Outcome(
            row.id, row.text, row.status, text, row.reason, row.joined, row.unstable, row.input
        )
    for _ in outputs:  # A conflict may lie in what is left.
        pass
    if number != stored.cases:
        raise damaged(index_path, f"it lists {number:,} cases, not {stored.cases:,}")
    if checksum.hexdigest() != stored.checksum:
        raise damaged(outputs_path, f"it or {index_path.name} has been edited since the run")
