"""One suite's outcomes in a version's folder.

`SUITE.conllu` (or `.tgt`, `.jsonl`) holds the outputs in the task's own format, for any tool to
read. `cases/SUITE.jsonl` lists every case with its text, its status and how many lines it has,
and what a pipeline's stages printed where the outputs cannot hold that.
A later run N has the same two files under `runs/N`, unless it equals an earlier run.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
import numpy as np
from msgspec.structs import asdict

from goldsuite.files.disk import replacing
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.store.manifest import Provenance, StoredRun, StoredSuite, damaged


class IndexLine(msgspec.Struct, omit_defaults=True, gc=False):
    """A line of the index: an outcome, but for its output."""

    id: str
    text: str
    lines: Annotated[int, msgspec.Meta(ge=0, le=1 << 31)] = 0
    status: Status = Status.ANSWERED
    reason: str = ""
    joined: bool = False
    unstable: bool = False
    input: str = ""
    starred: bool = False
    stages: dict[str, str] | None = None


_BUFFER = 1 << 18
_CONFLICT = (b"<<<<<<< ", b">>>>>>> ")
_decode = msgspec.json.Decoder(IndexLine).decode


def _paths(folder: Path, suite: str, number: int, outputs: str) -> tuple[Path, Path]:
    """The index and the outputs of the run with that number."""
    if number:
        folder = folder / "runs" / str(number)
    return folder / "cases" / f"{suite}.jsonl", folder / outputs


def remove(folder: Path, suite: str, entry: StoredSuite) -> None:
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
) -> StoredSuite:
    """Store a suite's runs. One that equals an earlier run gets no files of its own."""
    first = _write_run(folder, suite, 0, task, runs[0])
    known = {first.checksum: first}
    later = []
    for number, outcomes in enumerate(runs[1:], 1):
        checksum = _checksum(outcomes)
        if checksum not in known:
            known[checksum] = _write_run(folder, suite, number, task, outcomes)
        later.append(known[checksum])
    return StoredSuite(**asdict(first), run=provenance, later=tuple(later))


def _encoded(outcomes: Sequence[Outcome]) -> Iterator[tuple[bytes, bytes]]:
    """Each case's line of the index, and its output."""
    for o in outcomes:
        output = o.output.replace("\r", "").encode(errors="replace")
        lines = output.count(b"\n")
        marks = o.joined, o.unstable, o.input, o.starred, o.stages
        row = IndexLine(o.id, o.text, lines, o.status, o.reason, *marks)
        yield msgspec.json.encode(row) + b"\n", output


def _checksum(outcomes: Sequence[Outcome]) -> str:
    checksum = sha256()
    for line, output in _encoded(outcomes):
        checksum.update(line + output)
    return checksum.hexdigest()


def _write_run(
    folder: Path, suite: str, number: int, task: Task, outcomes: Sequence[Outcome]
) -> StoredRun:
    container = task.outputs.container(next((o.output for o in outcomes if o.output), ""))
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


@dataclass(frozen=True)
class StoredOutcomes:
    """One run's outcomes. Reading raises, at the end at the latest, if a byte has changed."""

    stored: StoredRun
    index_path: Path
    outputs_path: Path

    def __iter__(self) -> Iterator[Outcome]:
        for rows, outputs in self.batches():
            for r, output in zip(rows, outputs, strict=True):
                text = output.decode(errors="replace")
                marks = r.joined, r.unstable, r.input, r.starred
                yield Outcome(r.id, r.text, r.status, text, r.reason, *marks, stages=r.stages)

    def batches(self) -> Iterator[tuple[list[IndexLine], list[bytes]]]:
        """Some cases at a time, and their outputs in UTF-8."""
        for path in (self.index_path, self.outputs_path):
            if not path.is_file():
                raise damaged(path, "the file is missing")
        checksum, cases = sha256(), 0
        with self.index_path.open("rb") as index, self.outputs_path.open("rb") as file:
            head = list(islice(file, max(self.stored.skip, 0)))
            while lines := _without_returns(index.readlines(_BUFFER)):
                rows = self._rows(lines, cases)
                outputs = _without_returns(_next_lines(file, [row.lines for row in rows]))
                if file.tell() == self.outputs_path.stat().st_size:
                    self._check_whole(rows, outputs)
                checksum.update(b"".join(chain.from_iterable(zip(lines, outputs, strict=True))))
                cases += len(rows)
                yield rows, outputs
            if any(line.startswith(_CONFLICT) for line in chain(head, file)):
                self._check_merged()
        if cases != self.stored.cases:
            raise self._damaged(
                self.index_path, f"it lists {cases:,} cases, not {self.stored.cases:,}"
            )
        if checksum.hexdigest() != self.stored.checksum:
            cause = f"it or {self.index_path.name} has been edited since the run"
            raise self._damaged(self.outputs_path, cause)

    def _rows(self, lines: Sequence[bytes], before: int) -> list[IndexLine]:
        rows: list[IndexLine] = []
        try:
            rows.extend(map(_decode, lines))
        except (ValueError, RecursionError) as error:
            raise self._damaged(self.index_path, str(error), before + len(rows) + 1) from None
        return rows

    def _check_whole(self, rows: Sequence[IndexLine], outputs: Sequence[bytes]) -> None:
        for row, output in zip(rows, outputs, strict=True):
            if output.count(b"\n") != row.lines:
                raise self._damaged(self.outputs_path, f"it is cut short at case {row.id}")

    def _damaged(self, path: Path, cause: str, line: int | None = None) -> InputError:
        self._check_merged()  # That would be the cause behind this one.
        return damaged(path, cause, line)

    def _check_merged(self) -> None:
        for path in (self.index_path, self.outputs_path):
            with path.open("rb") as file:
                for number, line in enumerate(file, 1):
                    if line.startswith(_CONFLICT):
                        raise damaged(path, "it holds merge-conflict markers", number)


def _next_lines(file: BinaryIO, counts: Sequence[int]) -> list[bytes]:
    """So many lines for each count, or as many as are left."""
    wanted, start = sum(counts), file.tell()
    blocks: list[bytes] = []
    ends = [np.zeros(1, np.int64)]
    while wanted > 0 and (block := file.read(_BUFFER)):
        line_feeds = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        ends.append(line_feeds + (len(blocks) * _BUFFER + 1))
        blocks.append(block)
        wanted -= len(line_feeds)
    data = b"".join(blocks)
    bounds = (
        np.concatenate([*ends, [len(data)]]).take(np.cumsum([0, *counts]), mode="clip").tolist()
    )
    file.seek(start + bounds[-1])
    return [data[first:stop] for first, stop in pairwise(bounds)]


def _without_returns(texts: list[bytes]) -> list[bytes]:
    """With LF, which git may have turned into CRLF on checkout."""
    return [text.replace(b"\r", b"") for text in texts] if b"\r" in b"".join(texts) else texts


def read(folder: Path, suite: str, entry: StoredSuite, run: int = 0) -> StoredOutcomes:
    """One run's outcomes, which are read as they are used."""
    stored = entry.runs[run]
    holder = [other.checksum for other in entry.runs].index(stored.checksum)
    return StoredOutcomes(stored, *_paths(folder, suite, holder, stored.outputs))
