"""JSON as files hold it: one value a line, an array, or pretty-printed. Objects know their line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.errors import InputError

_NEXT_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.?)*+"?)*+([\[\]{}]|\Z)', re.DOTALL)
_OPENING = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_SPACE = re.compile(r"[\s,]*")


class Object(dict[str, Any]):
    line = 1


def opens(source: Source) -> bool:
    """Whether the file begins with an object, or with an array of them."""
    return _OPENING.match(source.head) is not None


def is_lines(source: Source) -> bool:
    """Whether each line is a value by itself, so that a damaged one costs that line only."""
    first, _, rest = source.head.lstrip().partition("\n")
    if _OPENING.match(source.head) is None and first.rstrip() not in ("[", "[]"):
        return True
    whole = first.rstrip().endswith("}") or not rest.strip() or rest.lstrip("\n")[0] == "{"
    return first.startswith("{") and whole


def loads(text: str) -> Any:
    """One value, with errors that give the line, and a limit on nesting."""
    if text.count("[") + text.count("{") > limits.NESTING:
        _object_lines(text)
    try:
        return _plain.decode(text)
    except ValueError as error:
        raise _invalid(error) from None


def document(source: Source) -> list[Any]:
    """The values of a whole file, in which every object is an `Object`."""
    text = source.text()

    def placed(pairs: list[tuple[str, Any]]) -> Object:
        found = Object(pairs)
        found.line = next(lines, 1)
        if len(found) < len(pairs):
            seen: set[str] = set()
            key = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
            raise InputError(f"the key {key!r} is given twice", "Merge the two.", line=found.line)
        return found

    decoder, values, at = _decoder(object_pairs_hook=placed), [], 0
    try:
        lines = iter(_object_lines(text))
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except ValueError as error:
        raise _invalid(error).at(source.name) from None
    except InputError as error:
        raise error.at(source.name) from None
    return values


def items(source: Source) -> Iterator[tuple[int, Any]]:
    """A file's records with their lines. One that is not valid JSON comes as its `InputError`."""
    if is_lines(source):
        return parsed(source.lines())
    listed = (value if isinstance(value, list) else [value] for value in document(source))
    return ((line_of(item), item) for values in listed for item in values)


def parsed(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            if line.strip():
                yield number, loads(line)
        except InputError as error:
            yield number, error


def printed(text: str) -> Iterator[tuple[int, str]]:
    """The lines of a system's output that are meant as records; the rest are its chatter."""
    lines = enumerate(text.lstrip("\ufeff").split("\n"), 1)
    return ((number, line.strip()) for number, line in lines if line.lstrip().startswith("{"))


def line_of(value: object, default: int = 1) -> int:
    return value.line if isinstance(value, Object) else default


def dumps(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _decoder(**hooks: Any) -> json.JSONDecoder:
    # NaN, which Python writes and JSON lacks, reads as null.
    return json.JSONDecoder(strict=False, parse_constant=lambda _: None, **hooks)


_plain = _decoder()


def _object_lines(text: str) -> list[int]:
    """The line on which each object opens, in the order in which they close."""
    lines: list[int] = []
    opened: list[int] = []
    line = 1
    for found in _NEXT_BRACKET.finditer(text):
        line += text.count("\n", *found.span())
        if found[1] in ("[", "{"):
            opened.append(line)
        elif opened:
            start = opened.pop()
            if found[1] == "}":
                lines.append(start)
        if len(opened) > limits.NESTING:
            cause = f"the JSON is nested beyond the limit of {limits.NESTING} levels"
            raise InputError(cause, "Flatten it.", line=line)
    return lines


def _invalid(error: ValueError) -> InputError:
    return InputError(
        f"not valid JSON: {getattr(error, 'msg', error)}",
        "Correct the syntax; if the file was cut short, restore it.",
        line=getattr(error, "lineno", 1),
    )
