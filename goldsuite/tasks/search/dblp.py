"""The DBLP XML dump, streamed. Its DTD, beside it, is the only other file that is ever read."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.text import one_line

_CHUNK = 1 << 16
_DTD = re.compile(r"dblp[\w-]*\.dtd")
_NOT_PUBLICATIONS = ("www", "person")


class _OnlyTheDtd(etree.Resolver):
    def __init__(self, source: Source) -> None:
        self._source = source
        self._served = False
        self.refused = ""
        self.missing: Path | None = None

    def resolve(self, url: str, id: str, context: Any) -> Any:  # type: ignore[override]
        name = (url or "").rpartition("/")[2]
        content = b" "
        path = self._source.path.parent / name
        if self._served or not _DTD.fullmatch(name):
            self.refused = self.refused or url or id
        elif path.is_file():
            with Source(path).open() as file:
                content = file.read(limits.MEGABYTE) or content
        else:
            self.missing = path
        self._served = True
        # Giving nothing back would let the parser open the address itself.
        return self.resolve_string(content, context)


def records(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each publication, after its line."""
    for element in _children(source):
        if element.tag not in _NOT_PUBLICATIONS:
            yield element.sourceline or 1, _record(element)


def _record(element: Any) -> dict[str, Any]:
    texts: dict[str, list[str]] = {}
    for child in element.iterchildren("title", "author", "journal", "booktitle", "year"):
        texts.setdefault(child.tag, []).append(one_line("".join(child.itertext())))
    first = {tag: found[0] for tag, found in texts.items()}
    return {
        "id": element.get("key"),
        "title": first.get("title"),
        "venue": first.get("journal") or first.get("booktitle"),
        "author": texts.get("author"),
        "year": first.get("year"),
    }


def _children(source: Source) -> Iterator[Any]:
    resolver = _OnlyTheDtd(source)
    parser: Any = etree.XMLPullParser(
        ("start",), tag="dblp", load_dtd=True, resolve_entities=True, no_network=True
    )
    parser.resolvers.add(resolver)
    root = None
    pending = 0
    with source.open() as file:
        while True:
            block = file.read(_CHUNK)
            _feed(parser, block, source, resolver)
            for _, element in parser.read_events():
                root = element if root is None else root
            # Until the end, the last record may be still half read.
            done = [] if root is None else root[:-1] if block else root[:]
            yield from (child for child in done if isinstance(child.tag, str))
            if root is not None and done:
                del root[: len(done)]
                pending = 0
            if not block:
                break
            if (pending := pending + len(block)) > limits.RECORD_CHARACTERS:
                cause = f"no record ends within the limit of {limits.RECORD_CHARACTERS:,} bytes"
                raise source.error(cause, "Check that this is a DBLP dump.")
    if root is None:
        raise source.error("the XML has no <dblp> element", "Check that this is a DBLP dump.", 1)


def _feed(parser: Any, block: bytes, source: Source, resolver: _OnlyTheDtd) -> None:
    """An empty block is the end. An unknown entity is an error, or its letter would be lost."""
    problem = None
    try:
        parser.feed(block) if block else parser.close()
    except etree.XMLSyntaxError as error:
        problem = error.msg, error.lineno
    if resolver.refused:
        cause = f"the XML refers to {resolver.refused[:200]!r}, which is not read"
        raise source.error(cause, "Only DBLP's own DTD may be named. Remove the reference.", 1)
    for entry in parser.feed_error_log.filter_from_errors():
        problem = entry.message, entry.line
        break
    if problem:
        cure = "Correct it; if the file was cut short, fetch it again."
        if resolver.missing and "Entity" in problem[0]:
            cure = f"Put the dump's own {resolver.missing.name} beside it."
        raise source.error(f"not valid XML: {problem[0].strip()}", cure, problem[1])
