"""One suite's outcomes in a version's folder.

`SUITE.conllu` (or `.tgt`, `.jsonl`) holds the outputs in the task's own format, for any tool to
read. `cases/SUITE.jsonl` lists every case with its text, its status and how many lines it has.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path

import msgspec

from goldsuite.files import replacing
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.task import Task
from goldsuite.store.manifest import Entry, Provenance, damaged


class _Row(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    text: str
    lines: int = 0
    status: Status = Status.ANSWERED
    reason: str = ""
    joined: bool = False
    unstable: bool = False


_decode = msgspec.json.Decoder(_Row).decode


def paths(folder: Path, suite: str, outputs: str) -> tuple[Path, Path]:
    return folder / "cases" / f"{suite}.jsonl", folder / outputs


def write(
    folder: Path, suite: str, task: Task, outcomes: Sequence[Outcome], run: Provenance
) -> Entry:
    container = task.container(next((o.output for o in outcomes if o.output), ""))
    name = suite + container.suffix
    index_path, outputs_path = paths(folder, suite, name)
    checksum = sha256()
    with replacing(index_path) as index, replacing(outputs_path) as outputs:
        outputs.write(container.head.encode())
        for o in outcomes:
            output = o.output.replace("\r", "").encode(errors="replace")
            row = _Row(o.id, o.text, output.count(b"\n"), o.status, o.reason, o.joined, o.unstable)
            line = msgspec.json.encode(row) + b"\n"
            index.write(line)
            outputs.write(output)
            checksum.update(line + output)
        outputs.write(container.tail.encode())
    not_run = sum(outcome.status is Status.NOT_RUN for outcome in outcomes)
    return Entry(
        run, len(outcomes), not_run, name, container.head.count("\n"), checksum.hexdigest()
    )


def _lines(path: Path) -> Iterator[bytes]:
    """With LF, which git may have turned into CRLF on checkout."""
    if not path.is_file():
        raise damaged(path, "the file is missing")
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.startswith((b"<<<<<<< ", b">>>>>>> ")):
                raise damaged(path, "it holds merge-conflict markers", number)
            yield line.replace(b"\r", b"")


def read(folder: Path, suite: str, entry: Entry) -> Iterator[Outcome]:
    """The outcomes in order. Raises at the end, at the latest, if a byte of them has changed."""
    index_path, outputs_path = paths(folder, suite, entry.outputs)
    outputs = islice(_lines(outputs_path), max(entry.skip, 0), None)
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
        yield Outcome(row.id, row.text, row.status, text, row.reason, row.joined, row.unstable)
    for _ in outputs:  # A conflict may lie in what is left.
        pass
    if number != entry.cases:
        raise damaged(index_path, f"it lists {number:,} cases, not {entry.cases:,}")
    if checksum.hexdigest() != entry.checksum:
        raise damaged(outputs_path, f"it or {index_path.name} has been edited since the run")
