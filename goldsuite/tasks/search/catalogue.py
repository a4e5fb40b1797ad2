"""Reading a search suite's files as a stream, gzipped or not: JSON records, or a DBLP dump."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from goldsuite.files.source import Source
from goldsuite.formats.jsonfile import loads
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.queries import Hit, Malformed, hit_of

_SHAPE = 'A record looks like {"id": "p1", "title": "...", "venue": "..."}, one a line.'
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|dblp\b)")
_ARRAY = re.compile(r"\s*\[\s*(?:\{|\]\s*$)")
# Also under a comment or a heading, which must be refused and not run as queries.
_OBJECT = re.compile(r'(?:.*\n){0,5}?\s*\{\s*"')


class _Gzipped(Source):
    def open(self) -> BinaryIO:
        return cast(BinaryIO, gzip.open(self.path))


@contextmanager
def opened(path: Path, encoding: str | None) -> Iterator[Source]:
    source = Source(path, encoding)
    if path.is_file() and source.first_bytes.startswith(b"\x1f\x8b"):
        source = _Gzipped(path, encoding)
    try:
        yield source
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise source.error(f"the archive is damaged: {error}", "Fetch it again.") from None


def holds_records(path: Path, encoding: str | None) -> bool:
    """Whether the file is a catalogue, and not a list of words."""
    with opened(path, encoding) as source:
        return any(start.match(source.head) for start in (_XML, _ARRAY, _OBJECT))


def records(path: Path, encoding: str | None) -> Iterator[tuple[int, Hit]]:
    """Each record, after its line."""
    with opened(path, encoding) as source:
        for line, record in _dump(source) if _XML.match(source.head) else _json(source):
            try:
                yield line, hit_of(record)
            except Malformed as error:
                raise source.error(str(error), _SHAPE, line) from None


def _dump(source: Source) -> Iterator[tuple[int, Any]]:
    from goldsuite.tasks.search import dblp

    return dblp.records(source)


def _json(source: Source) -> Iterator[tuple[int, Any]]:
    if _ARRAY.match(source.head):
        yield from ((1, record) for record in _parsed(source, source.text(), 1))
        return
    for number, line in source.lines():
        if line.lstrip().startswith("{"):
            yield number, _parsed(source, line, number)
        elif line.strip():
            raise source.error("the line is not a JSON record", _SHAPE, number)


def _parsed(source: Source, text: str, line: int) -> Any:
    try:
        return loads(text)
    except InputError as error:
        raise error.at(source.name, line) from None
