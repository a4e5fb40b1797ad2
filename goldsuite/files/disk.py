"""Writing files so that a crash or a full disk leaves the old content or the new, never half."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from goldsuite.model.errors import InputError

_WRITE_BITS = 0o222
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def shown(path: Path) -> str:
    """A path as messages give it: relative to the current folder where it lies within."""
    with suppress(ValueError, OSError):
        path = path.relative_to(Path.cwd())
    return os.fsencode(path).decode(errors="backslashreplace")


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


def check_writable(path: Path) -> None:
    """Refuse a file that is marked read-only. A rename would not, and nor would the superuser."""
    with writing_to(path):
        if path.exists() and not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
            cause = "the file is read-only, so nothing was written"
            raise InputError(cause, "Make it writable if it is meant to change.", shown(path))
        home = next(folder for folder in path.resolve().parents if folder.exists())
        if not os.access(home, os.W_OK):
            raise PermissionError("its folder is read-only")


def is_stream(path: Path) -> bool:
    """Whether it is no file to replace: a device, a pipe, or /dev/stdout wherever that leads."""
    return path.exists() and (not path.is_file() or path.parent in _DEVICE_FOLDERS)


def draft_of(target: Path, mark: str) -> Path:
    """A hidden place beside a file, from which a rename can replace it."""
    return target.with_name(f".{target.name[:100]}.{mark}.tmp")


@contextmanager
def drafting(draft: Path, target: Path) -> Iterator[BinaryIO]:
    """A new file to write, which ends up on disk with the rights of the one that it is for."""
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole and on disk."""
    with writing_to(path):
        if is_stream(path):
            with suppress(BrokenPipeError), path.open("ab") as stream:  # `head` has had enough.
                yield stream
            return
        target = path.resolve()
        draft = draft_of(target, secrets.token_hex(4))
        try:
            with drafting(draft, target) as file:
                yield file
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def write(path: Path, content: str | bytes) -> None:
    """Replace a file atomically. Text is written as UTF-8, with its line ends as they are."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
