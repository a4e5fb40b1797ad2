r"""An input and its output, as lines that survive git and any editor.

> the input
| a line of output
|"a line that ends in a space, or holds a \u001b "
"""

import json
import re
from typing import Self

from msgspec import Struct

from goldsuite.model.errors import InputError
from goldsuite.model.text import printable

INPUT = ">"
OUTPUT = "|"

_INVISIBLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Snapshot(Struct, frozen=True):
    """A side is None where the record has no line for it."""

    input: str | None
    output: str | None

    @classmethod
    def of(cls, body: str) -> Self:
        """From a record's lines. Raises `InputError`, with the line, if one is malformed."""
        sides: dict[str, list[str]] = {INPUT: [], OUTPUT: []}
        for number, line in enumerate(body.removesuffix("\n").split("\n"), 1):
            if line[:1] not in sides:
                raise InputError(
                    f"the line {printable(line[:40])!r} is neither input nor output",
                    'Begin a line of input with "> ", one of output with "| ", a comment with "#".',
                    line=number,
                )
            sides[line[0]].append(_content(line[1:], number))
        return cls(*("\n".join(lines) if lines else None for lines in sides.values()))

    @property
    def body(self) -> str:
        """The record's lines."""
        sides = ((INPUT, self.input), (OUTPUT, self.output))
        return "".join(
            f"{sign}{_spelled(line)}\n"
            for sign, text in sides
            if text is not None
            for line in text.split("\n")
        )


def _spelled(line: str) -> str:
    """A line after its sign: as it is, or in quotes if an editor might alter it."""
    if line != line.rstrip() or _INVISIBLE.search(line):
        quoted = json.dumps(line, ensure_ascii=False)
        return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
    return f" {line}" if line else ""


def _content(spelled: str, number: int) -> str:
    if not spelled.startswith('"'):
        return spelled.removeprefix(" ").rstrip()
    try:
        content: str = json.loads(spelled, strict=False)
    except ValueError:
        raise InputError(
            "the quoted line is not a JSON string",
            "Close the quote and escape what is inside, or put a space before it.",
            line=number,
        ) from None
    return content
