"""JSON as it is spelled in its file: where each value stands, and how to spell another like it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from goldsuite.formats.editing.cutting import Span as Span
from goldsuite.formats.editing.splices import Splice, spliced

_BETWEEN = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder(strict=False).raw_decode


def values(text: str, at: int = 0) -> Iterator[Span]:
    """The values from `at` up to the next closing bracket. An object's keys are among them."""
    while (at := _BETWEEN.match(text, at).end()) < len(text) and text[at] not in "]}":  # type: ignore[union-attr]
        start, at = at, _decode(text, at)[1]
        yield start, at


def items(text: str) -> list[str]:
    """The items of an array, as they are spelled."""
    return [text[start:stop] for start, stop in values(text, 1)]


def _members(text: str, at: int = 0) -> dict[str, tuple[Span, Span]]:
    spans = list(values(text, at + 1))
    pairs = zip(spans[::2], spans[1::2], strict=True)
    return {_decode(text, key[0])[0]: (key, value) for key, value in pairs}


def places(text: str, at: int) -> dict[str, Span]:
    """Where the values stand of the object that opens at `at`."""
    return {name: value for name, (_, value) in _members(text, at).items()}


def members(text: str) -> dict[str, str]:
    """The values of an object, as they are spelled."""
    return {name: text[slice(*value)] for name, (_, value) in _members(text).items()}


@dataclass(frozen=True)
class Spelling:
    comma: str = ", "
    colon: str = ": "
    ascii: bool = False

    @classmethod
    def of(cls, sample: str) -> Self:
        escaped = sample.isascii() and "\\u" in sample
        tight = re.match(r'[\s\[]*\{"[^"]*":\S', sample)
        return cls(",", ":", escaped) if tight else cls(ascii=escaped)

    def __call__(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self.ascii, separators=(self.comma, self.colon))

    def with_members(self, text: str, changed: Mapping[str, str | None]) -> str:
        """An object with members set to spelled values, or removed by None. New ones come last."""
        for name, spelled in changed.items():
            found = _members(text)
            spans = sorted((key[0], value[1]) for key, value in found.values())
            if name in found and spelled is not None:
                text = spliced(text, [Splice(*found[name][1], spelled)])
            elif name in found or spelled is not None:
                kept = [text[a:b] for a, b in spans if name not in found or a != found[name][0][0]]
                added = [] if spelled is None else [self(name) + self.colon + spelled]
                text = self._refilled(text, spans, kept + added)
        return text

    def with_items(self, text: str, spelled: Sequence[str]) -> str:
        """An array with these items, laid out as it was."""
        return self._refilled(text, list(values(text, 1)), spelled)

    def _refilled(self, text: str, spans: Sequence[Span], spelled: Sequence[str]) -> str:
        if len(spans) == len(spelled):
            return spliced(text, (Splice(*at, new) for at, new in zip(spans, spelled, strict=True)))
        if not spans or not spelled:
            return text[0] + self.comma.join(spelled) + text[-1]
        opening, closing = text[: spans[0][0]], text[spans[-1][1] :]
        comma = "," + opening[1:] if "\n" in opening else self.comma
        return (
            opening
            + (text[spans[0][1] : spans[1][0]] if spans[1:] else comma).join(spelled)
            + closing
        )
