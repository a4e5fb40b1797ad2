"""Turning a user's file into text: encodings, byte-order marks, line ends and merge conflicts."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from goldsuite.files.disk import shown
from goldsuite.model import limits
from goldsuite.model.errors import InputError

Found = TypeVar("Found")

_CHUNK = 1 << 16
_HEAD = 1 << 16
_DOS_END = "\x1a"
# UTF-32 first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)["']""")
_WHOLE_ROW = re.compile(r"\A\s*[^#\s]|^[^#\n].*\n", re.MULTILINE)
_CONFLICT = re.compile(r"\n(?:<{7}|>{7}) [^\t\n]*(?=\n|\Z)")
_UNCLEAN = (b"\r", b"\0", codecs.BOM_UTF8, b"<<<<<<< ", b">>>>>>> ")
_LFS_POINTER = re.compile(rb"(?:\xef\xbb\xbf)?version \S+/spec/v1\r?\n(?:ext-.*\n)*oid sha256:")
_PACKED = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "compress": re.compile(rb"\x1f\x9d"),
    "bzip2": re.compile(rb"BZh[1-9]1AY&SY"),
    "xz": re.compile(rb"\xfd7zXZ\0|\x5d\0\0[\0\x80]"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd"),
    "lz4": re.compile(rb"\x04\x22\x4d\x18"),
    "zip": re.compile(rb"PK\x03\x04"),
    "7z": re.compile(rb"7z\xbc\xaf\x27\x1c"),
    "rar": re.compile(rb"Rar!\x1a\x07"),
    "tar": re.compile(rb"(?s).{257}ustar(?:\0|  \0)"),
}


def text_encoding(name: str) -> str:
    """Python's name for a text encoding. Raises `InputError` if there is no such encoding."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InputError(
            f"unknown encoding {name!r}", "Use a name such as utf-8, cp1251 or utf-16."
        ) from None


def _is_clean(block: bytes) -> bool:
    """Whether it is whole lines of UTF-8, with nothing that `Source.chunks` changes or refuses."""
    # A search for one byte is many times quicker than one for several.
    if not block.endswith(b"\n") or any(mark[0] in block and mark in block for mark in _UNCLEAN):
        return False
    try:
        return block.isascii() or bool(block.decode())
    except UnicodeError:
        return False


@dataclass(frozen=True)
class Source:
    """A file, or a folder that one format reads as a whole.

    A byte-order mark decides the encoding, then `encoding`, then an XML declaration, then UTF-8.
    """

    path: Path
    encoding: str | None = None
    content: bytes | None = None
    """The bytes, where they do not come from `path`."""

    @cached_property
    def name(self) -> str:
        return shown(self.path)

    def error(self, cause: str, cure: str, line: int | None = None) -> InputError:
        return InputError(cause, cure, self.name, line)

    def open(self) -> BinaryIO:
        try:
            if self.content is not None:
                return io.BytesIO(self.content)
            return self.path.open("rb") if self.path.is_file() else io.BytesIO(self._piped)
        except OSError as error:
            raise self.error(f"cannot read: {error.strerror}", "Check the path.") from None

    @cached_property
    def _piped(self) -> bytes:
        """A pipe can be read only once, and recognising a format takes a first look."""
        with self.path.open("rb") as pipe:
            return pipe.read(limits.DOCUMENT_CHARACTERS + 1)

    @cached_property
    def first_bytes(self) -> bytes:
        if self.path.is_dir():
            return b""
        with self.open() as file:
            return file.read(_HEAD)

    @cached_property
    def codec(self) -> str:
        """The encoding in force. It neither adds nor drops a byte-order mark."""
        for mark, name in _MARKS:
            if self.first_bytes.startswith(mark):
                return name
        declared = _DECLARATION.match(self.first_bytes)
        try:
            name = text_encoding(self.encoding or (declared[1].decode() if declared else "utf-8"))
        except InputError as error:
            raise error.at(self.name) from None
        if declared and not self.encoding and name.startswith(("utf-16", "utf-32")):
            return "utf-8"  # The declaration was just read as single bytes, so it is stale.
        return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(name, name)

    @cached_property
    def head(self) -> str:
        """The start of the text, decoded leniently, to recognise a format by."""
        try:
            text = self.first_bytes.decode(self.codec, errors="replace")
        except UnicodeError:
            raise self._undecodable() from None
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def first_rows(self) -> str:
        """`head`, or else the lines that follow the comments with which it is filled."""
        if len(self.first_bytes) < _HEAD or _WHOLE_ROW.search(self.head):
            return self.head
        with io.TextIOWrapper(self.open(), self.codec, errors="replace") as file:
            lines = iter(partial(file.readline, limits.LINE_CHARACTERS), "")
            rows = dropwhile(lambda line: line.lstrip("\ufeff \t")[0:1] in "#\n", lines)
            return (next(rows, "") + file.read(_HEAD)).lstrip("\ufeff")

    def studied(self, study: Callable[["Source"], Found]) -> Found:
        """What a function finds in the file. It is called once, however often it is asked for."""
        if study not in self._studies:
            self._studies[study] = study(self)
        found: Found = self._studies[study]
        return found

    @cached_property
    def _studies(self) -> dict[object, Any]:
        return {}

    def check_unpacked(self) -> None:
        """Raise if the file is an archive, or only points to its content."""
        if _LFS_POINTER.match(self.first_bytes):
            cause = "this is a Git LFS pointer, not the file's content"
            raise self.error(cause, "Fetch the content with `git lfs pull`.")
        for packer, mark in _PACKED.items():
            if mark.match(self.first_bytes):
                cure = "Unpack it, and keep the packed copy elsewhere."
                raise self.error(f"the file is packed with {packer}", cure)

    def chunks(self) -> Iterator[str]:
        """The text in pieces of whole lines, each ending in a line feed whatever the file has."""
        self.check_unpacked()
        line = 1
        try:
            with io.TextIOWrapper(self.open(), self.codec) as file:
                while chunk := file.read(_CHUNK):
                    if not chunk.endswith("\n"):
                        chunk += file.readline(limits.DOCUMENT_CHARACTERS)
                    if not chunk.endswith("\n"):
                        chunk = chunk.removesuffix(_DOS_END) + "\n"
                    # Files joined with `cat` keep their marks at the start of a line.
                    if "\ufeff" in chunk:
                        chunk = chunk.lstrip("\ufeff").replace("\n\ufeff", "\n")
                    self._check(chunk, line)
                    yield chunk
                    line += chunk.count("\n")
        except UnicodeError:
            raise self._undecodable() from None

    def encoded_chunks(self) -> Iterator[bytes]:
        """`chunks` in UTF-8, about a megabyte at a time."""
        self.check_unpacked()
        given = 0
        with self.open() as file:
            # Most files are already as `chunks` would make them, and need not be decoded twice.
            while self.codec == "utf-8":
                if not (block := file.read(limits.MEGABYTE) + file.readline(limits.MEGABYTE)):
                    return
                if not _is_clean(block):
                    break
                given += len(block)
                yield block
        chunks = map(str.encode, self.chunks())
        while block := b"".join(islice(chunks, limits.MEGABYTE // _CHUNK)):
            if given < len(block):
                yield block[given:]
            given = max(given - len(block), 0)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. Only a line feed ends one: U+2028 is an ordinary character."""
        return enumerate(chain.from_iterable(self._runs_of_lines()), 1)

    def _runs_of_lines(self) -> Iterator[list[str]]:
        first = 1
        for chunk in self.chunks():
            lines = chunk[:-1].split("\n")
            for number, line in enumerate(
                lines if len(chunk) > limits.LINE_CHARACTERS else (), first
            ):
                if len(line) > limits.LINE_CHARACTERS:
                    raise self.error(
                        f"the line is over the limit of {limits.LINE_CHARACTERS:,} characters",
                        "Check that the file has its line breaks.",
                        number,
                    )
            yield lines
            first += len(lines)

    def text(self) -> str:
        """All of the text, for formats that cannot be streamed."""
        pieces, size = [], 0
        for chunk in self.chunks():
            pieces.append(chunk)
            if (size := size + len(chunk)) > limits.DOCUMENT_CHARACTERS:
                raise self._too_large()
        return "".join(pieces)

    def _too_large(self) -> InputError:
        return self.error(
            f"over the limit of {limits.DOCUMENT_CHARACTERS:,} characters that are read at once",
            "Split it into several files in a folder.",
        )

    def _check(self, chunk: str, first_line: int) -> None:
        if len(chunk) > limits.DOCUMENT_CHARACTERS:
            raise self._too_large()
        if "\0" in chunk:
            raise self._undecodable(first_line + chunk.count("\n", 0, chunk.index("\0")))
        if ("<<<<<<< " in chunk or ">>>>>>> " in chunk) and (hit := _CONFLICT.search("\n" + chunk)):
            raise self.error(
                "the file holds merge-conflict markers",
                "Run `goldsuite merge`, or resolve the git conflict and remove the <<<<<<<, "
                "======= and >>>>>>> lines.",
                first_line + chunk.count("\n", 0, hit.start()),
            )

    def _undecodable(self, line: int | None = None) -> InputError:
        if line is None:
            with io.TextIOWrapper(self.open(), self.codec, errors="replace") as file:
                line = next((n for n, text in enumerate(file, 1) if "\ufffd" in text), 1)
        return self.error(
            f"not valid {self.codec} text",
            "Save it as UTF-8, or name its encoding with --encoding or the `encoding` setting.",
            line,
        )
