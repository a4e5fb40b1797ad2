"""Patterns: JSON values in which a matcher, such as `{"$any": [1, 2]}`, may stand for any part.

A key of the data that itself begins with `$` is written with one more: `$$ref`.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import isfinite
from typing import Any

from goldsuite.files import expressions
from goldsuite.formats.jsonfile import dumps
from goldsuite.model.errors import InputError, suggest

ANY = "$any"
OPTIONAL = "$optional"
REGEX = "$regex"
NEAR = "$near"
CONTAINS = "$contains"
NOT = "$not"
ALL = "$all"

_EXAMPLES = {
    ANY: '{"$any": ["LA", "Los Angeles"]}',
    OPTIONAL: '{"unit": {"$optional": "C"}}',
    REGEX: '{"$regex": "[0-9]+"}',
    NEAR: '{"$near": [3.14, 0.01]}',
    CONTAINS: '{"$contains": "30 euros"}',
    NOT: '{"$not": {"$contains": "sorry"}}',
    ALL: '{"$all": [{"$contains": "refund"}, {"$contains": "30 euros"}]}',
}


def matcher_of(pattern: Any) -> str | None:
    """The name of the matcher that the pattern is, if it is one."""
    if isinstance(pattern, dict):
        return next((name for name in _EXAMPLES if name in pattern), None)
    return None


def escaped(key: str) -> str:
    """A key of the data, as a pattern spells it."""
    return f"${key}" if key.startswith("$") else key


def members(pattern: dict[str, Any]) -> dict[str, Any]:
    """The patterns in an object that is no matcher, by the keys that the data has."""
    return {key.removeprefix("$"): inner for key, inner in pattern.items()}


def literal(value: Any) -> Any:
    """The pattern that only this value fits."""
    if isinstance(value, dict):
        return {escaped(key): literal(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [literal(item) for item in value]
    return value


def options(pattern: Any) -> list[Any]:
    """The patterns of which a value must fit one, with `$any` and `$optional` taken off."""
    matcher = matcher_of(pattern)
    if matcher == OPTIONAL:
        return options(pattern[OPTIONAL])
    if matcher == ANY:
        return [option for listed in pattern[ANY] for option in options(listed)]
    return [pattern]


def one_of(listed: list[Any], *, optional: bool) -> Any:
    """The shortest pattern that has these options."""
    pattern = listed[0] if len(listed) == 1 else {ANY: listed}
    return {OPTIONAL: pattern} if optional else pattern


def is_optional(pattern: Any) -> bool:
    """Whether the key that has this pattern may be left out."""
    matcher = matcher_of(pattern)
    return matcher == OPTIONAL or (matcher == ANY and any(map(is_optional, pattern[ANY])))


def same(one: Any, other: Any) -> bool:
    """Equality as JSON has it: 5 is 5.0, and is neither "5" nor true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)


def fits(pattern: Any, value: Any) -> bool:
    """Whether a well-formed pattern allows a value."""
    matcher = matcher_of(pattern)
    if matcher in (ANY, OPTIONAL):
        return any(fits(option, value) for option in options(pattern))
    if matcher == REGEX:
        return isinstance(value, str) and _matches(pattern[REGEX], value)
    if matcher == NEAR:
        return _is_number(value) and _is_near(value, *pattern[NEAR])
    if matcher == CONTAINS:
        return _contains(value, pattern[CONTAINS])
    if matcher == NOT:
        return not fits(pattern[NOT], value)
    if matcher == ALL:
        return all(fits(inner, value) for inner in pattern[ALL])
    if isinstance(pattern, dict):
        return isinstance(value, dict) and _object_fits(members(pattern), value)
    if isinstance(pattern, list):
        is_as_long = isinstance(value, list) and len(value) == len(pattern)
        return is_as_long and all(map(fits, pattern, value))
    return same(pattern, value)


def _contains(value: Any, pattern: Any) -> bool:
    """A list contains an item, and a string a part of itself."""
    if isinstance(value, list):
        return any(fits(pattern, item) for item in value)
    return isinstance(value, str) and any(_is_in(value, option) for option in options(pattern))


def _is_in(text: str, pattern: Any) -> bool:
    if matcher_of(pattern) == REGEX:
        return bool(expressions.Expression(pattern[REGEX], f"the golden's {REGEX}").search(text))
    return isinstance(pattern, str) and pattern in text


def _object_fits(patterns: dict[str, Any], value: dict[str, Any]) -> bool:
    return value.keys() <= patterns.keys() and all(
        fits(inner, value[key]) if key in value else is_optional(inner)
        for key, inner in patterns.items()
    )


def _matches(expression: str, text: str) -> bool:
    """All of the text must match, unless the expression is anchored at one end only."""
    is_open_ended = expression.startswith("^") != bool(re.search(r"(?<!\\)\$\Z", expression))
    timed = expressions.Expression(expression, f"the golden's {REGEX}")
    return bool(timed.search(text) if is_open_ended else timed.fullmatch(text))


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and isfinite(value))


def _is_near(value: float, centre: float, tolerance: float) -> bool:
    # As the decimals were written: in binary, 0.4 is further than 0.1 from 0.3.
    return abs(Fraction(repr(value)) - Fraction(repr(centre))) <= Fraction(repr(tolerance))


def matchers_in(pattern: Any) -> Iterator[Any]:
    """The outermost matchers of a pattern."""
    if matcher_of(pattern):
        yield pattern
    elif isinstance(pattern, dict | list):
        for inner in pattern.values() if isinstance(pattern, dict) else pattern:
            yield from matchers_in(inner)


def check(pattern: Any, where: str) -> None:
    """Raise `InputError` for a malformed matcher, at any depth. `where` names the pattern."""
    if matcher := matcher_of(pattern):
        if fault := _fault(matcher, pattern):
            raise InputError(f"{matcher} in {where} {fault}", f"Write it as {_EXAMPLES[matcher]}.")
        for inner in _operands(pattern):
            check(inner, where)
            if is_optional(inner) and matcher not in (ANY, OPTIONAL):
                cure = f"Put {OPTIONAL} outside: {{{dumps(OPTIONAL)}: {_EXAMPLES[matcher]}}}."
                raise InputError(f"{OPTIONAL} in {where} is inside {matcher}", cure)
    elif isinstance(pattern, dict):
        for key, inner in pattern.items():
            if key.startswith("$") and not key.startswith("$$"):
                cure = f"{suggest(key, _EXAMPLES)} For a key of the data, write {escaped(key)!r}."
                raise InputError(f"unknown matcher {key!r} in {where}", cure)
            check(inner, f"{where}.{key}")
    elif isinstance(pattern, list):
        for place, item in enumerate(pattern):
            check(item, f"{where}[{place}]")
            if is_optional(item):
                cure = f"Only a key can be left out. Give the whole lists under {ANY}."
                raise InputError(f"{OPTIONAL} in {where} is an item of a list", cure)


def check_for_text(pattern: Any, where: str) -> None:
    """`check`, and raise too for a part that no text fits, which under `$not` could never fail."""
    check(pattern, where)
    waiting = [pattern]
    while waiting:
        part = waiting.pop()
        matcher = matcher_of(part)
        if matcher == NEAR or not (matcher or isinstance(part, str)):
            cure = f"Quote the words, as in {_EXAMPLES[CONTAINS]}, or expect an object as `json`."
            raise InputError(f"{described(part)} in {where} can match no text", cure)
        waiting += _operands(part)


def _operands(pattern: Any) -> list[Any]:
    """The patterns that a matcher is made of."""
    matcher = matcher_of(pattern)
    if matcher in (ANY, ALL):
        return list(pattern[matcher])
    return [pattern[matcher]] if matcher in (OPTIONAL, CONTAINS, NOT) else []


def _fault(matcher: str, pattern: dict[str, Any]) -> str:
    operand = pattern[matcher]
    if len(pattern) > 1:
        return "has another key beside it"
    if matcher in (ANY, ALL) and not (isinstance(operand, list) and operand):
        return "is not a list of one value or more"
    if matcher == CONTAINS and (operand in ("", None) or isinstance(operand, list)):
        return f"is not one piece of text or one item; for several, use {ALL}"
    if matcher == CONTAINS and matcher_of(operand) in (CONTAINS, NOT, ALL):
        return f"holds {matcher_of(operand)}, which belongs outside it"
    if matcher == NEAR:
        is_pair = isinstance(operand, list) and len(operand) == 2
        if not (is_pair and all(map(_is_number, operand)) and operand[1] >= 0):
            return "is not a number and a tolerance of 0 or more"
    if matcher == REGEX:
        if not isinstance(operand, str):
            return "is not a string"
        if fault := expressions.fault(operand):
            return f"is not a regular expression: {fault}"
    return ""


def described(pattern: Any) -> str:
    """A pattern as reports show it: `"LA" | "Los Angeles"`, or `3.14 ± 0.01`."""
    matcher = matcher_of(pattern)
    if matcher in (ANY, OPTIONAL):
        return " | ".join([*map(described, options(pattern)), *["(none)"] * is_optional(pattern)])
    if matcher == REGEX:
        return f"/{pattern[REGEX]}/"
    if matcher == NEAR:
        return " ± ".join(map(dumps, pattern[NEAR]))
    if matcher in (CONTAINS, NOT, ALL):
        word = {CONTAINS: "contains ", NOT: "not ", ALL: ""}[matcher]
        return word + " and ".join(map(_bracketed, _operands(pattern)))
    if isinstance(pattern, dict):
        pairs = (f"{dumps(key)}: {described(inner)}" for key, inner in members(pattern).items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(pattern, list):
        return "[" + ", ".join(map(described, pattern)) + "]"
    return dumps(pattern)


def _bracketed(pattern: Any) -> str:
    is_compound = matcher_of(pattern) in (ANY, ALL)
    return f"({described(pattern)})" if is_compound else described(pattern)
