"""Parsing a file of XML piece by piece, within the limits on entities, depth and size."""

import re
from collections.abc import Iterator
from typing import Literal

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.errors import InputError

Element = etree._Element

_PIECE = 1 << 16


class XmlStream:
    """The reader that drives it calls `let_go` whenever it has dropped a sentence from the tree."""

    def __init__(
        self, source: Source, event: Literal["start", "end"], tag: str | None = None
    ) -> None:
        self._source = source
        # `Source` has decoded the file already. Only entities declared inside it are resolved.
        self._parser = etree.XMLPullParser(
            (event,), tag=tag, encoding="utf-8", resolve_entities="internal", no_network=True
        )
        head = source.head
        self._skipped_lines = head.count("\n", 0, len(head) - len(head.lstrip()))
        self._held = 0

    def pieces(self) -> Iterator[list[Element]]:
        """For each piece of the file, the elements that had the event in it."""
        try:
            for number, chunk in enumerate(self._source.chunks()):
                data = (chunk if number else chunk.lstrip()).encode()
                for start in range(0, len(data), _PIECE):
                    piece = data[start : start + _PIECE]
                    self._parser.feed(piece)
                    self._held += len(piece)
                    yield self._events()
                    self._check_size()
            self._parser.close()
            yield self._events()
        except etree.XMLSyntaxError as error:
            raise malformed(error).at(self._source.name, 1 + self._skipped_lines) from None

    def let_go(self) -> None:
        self._held = 0

    def line(self, element: Element) -> int:
        """The line of the file on which an element starts."""
        return (element.sourceline or 1) + self._skipped_lines

    def _events(self) -> list[Element]:
        return [found for _, found in self._parser.read_events() if isinstance(found, Element)]

    def _check_size(self) -> None:
        if self._held > limits.RECORD_CHARACTERS:
            raise self._source.error(
                f"no sentence ends within the limit of {limits.RECORD_CHARACTERS:,} bytes",
                "Check that this is ETAP XML, or that `fields` say where its sentences are.",
            )


def malformed(error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r", line \d+, column \d+.*", "", str(error.msg), flags=re.DOTALL)
    return InputError(
        f"malformed XML: {cause.strip()}",
        "Correct the markup; if the file was cut short, restore it. "
        "Entities must be declared in the file itself.",
        line=error.lineno or 1,
    )


def check_length(words: int) -> None:
    if words > limits.SENTENCE_WORDS:
        cause = f"the sentence is over the limit of {limits.SENTENCE_WORDS:,} words"
        raise InputError(cause, "Split it.")


def local(name: object) -> str:
    """A tag or an attribute's name without its namespace."""
    return str(name).rpartition("}")[2]
