"""Writing files so that a crash or a full disk leaves the old content or the new, never half."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from goldsuite.model.errors import InputError


def shown(path: Path) -> str:
    """A path as messages give it: relative to the current folder where it lies within."""
    with suppress(ValueError, OSError):
        return str(path.relative_to(Path.cwd()))
    return str(path)


def protect(inputs: Iterable[Path], output: Path) -> None:
    """Refuse an output that would replace one of the inputs, or land among them."""
    for path in inputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise InputError(
                f"this would write over {shown(path)}, which goldsuite reads",
                "Choose another place for the output.",
                shown(output),
            )


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into an error that names the place and a cure."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write: {error.strerror or error}",
            "Check that the folder exists, is writable and has free space.",
            shown(path),
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole and on disk."""
    with writing_to(path):
        if path.exists() and not path.is_file():  # A device or a pipe must not be renamed over.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def write(path: Path, content: str | bytes) -> None:
    """Replace a file atomically. Text is written as UTF-8, with its line ends as they are."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
