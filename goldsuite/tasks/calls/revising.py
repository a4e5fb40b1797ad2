"""A golden's calls, changed to agree with an answer."""

from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import compare, conventions, matchers, replies
from goldsuite.tasks.calls.records import Answer, Call, ExpectedCalls


def accepted(gold: ExpectedCalls, test: Answer) -> list[tuple[int | None, Call]]:
    """The answer's calls, with every matcher that still holds, each after the call that it was."""
    pairs = compare.paired(gold.calls, test.calls, conventions.of(gold))
    by_answer = {pair.test: pair for pair in pairs}
    found = []
    for place, given in enumerate(test.calls):
        pair = by_answer[place]
        if pair.gold is None or not pair.same_name:
            patterns = {key: matchers.literal(value) for key, value in given.arguments.items()}
            found.append((pair.gold, Call(given.name, patterns)))
            continue
        expected = gold.calls[pair.gold]
        kept = {key: expected.arguments[key] for key in pair.right}
        patterns = _mended_members(expected.arguments, given.arguments) | kept
        found.append((pair.gold, Call(expected.name, patterns)))
    return found


def widened(gold: ExpectedCalls, test: Answer) -> list[tuple[int | None, Call]]:
    """The golden's calls, allowing the answer's arguments besides all that they did."""
    found: list[tuple[int | None, Call]] = []
    for pair in compare.paired(gold.calls, test.calls, conventions.of(gold)):
        if pair.gold is None or pair.test is None or not pair.same_name:
            raise InputError(
                "the answer has other calls, and only an argument can have several values",
                "Accept the answer, or edit the case.",
            )
        given = test.calls[pair.test].arguments
        found.append((pair.gold, _allowing(gold.calls[pair.gold], given, pair)))
    return found


def revised_reply(gold: ExpectedCalls, test: Answer, *, widens: bool) -> dict[str, Any]:
    """The golden's `json` and `reply` matcher, as far as it has them, made to allow the answer.

    A matcher that fails gives way to one that allows just these words. So the reply is still
    scored, which a plain string would not be.
    """
    fields: dict[str, Any] = {}
    if gold.json:
        given = replies.object_of(test)
        patterns = _mended_members(gold.json.arguments, given)
        if widens:
            plain = conventions.Conventions()
            (pair,) = compare.paired([gold.json], [Call(gold.json.name, given)], plain)
            patterns = _allowing(gold.json, given, pair).arguments
        fields["json"] = {matchers.escaped(key): inner for key, inner in patterns.items()}
    if gold.reply is not None and replies.holds(gold, test):
        fields["reply"] = gold.reply
    elif gold.reply is not None:
        kept = matchers.options(gold.reply) if widens else []
        fields["reply"] = {matchers.ANY: [*kept, replies.said(test)]}
        if widens and matchers.is_optional(gold.reply):
            fields["reply"] = {matchers.OPTIONAL: fields["reply"]}
    return fields


def _allowing(expected: Call, given: dict[str, Any], pair: compare.CallPair) -> Call:
    patterns = dict(expected.arguments)
    for key in pair.wrong:
        options = matchers.options(patterns[key]) if key in patterns else []
        options += [matchers.literal(given[key])] if key in given else []
        in_both = key in patterns and key in given
        optional = not in_both or matchers.is_optional(patterns[key])
        patterns[key] = matchers.one_of(options or [""], optional=optional)
    return Call(expected.name, patterns)


def _mended(pattern: Any, value: Any) -> Any:
    if matchers.fits(pattern, value):
        return pattern
    if matchers.matcher_of(pattern) == matchers.OPTIONAL:
        return _mended(pattern[matchers.OPTIONAL], value)
    if isinstance(pattern, dict) and isinstance(value, dict) and not matchers.matcher_of(pattern):
        mended = _mended_members(matchers.members(pattern), value)
        return {matchers.escaped(key): inner for key, inner in mended.items()}
    if isinstance(pattern, list) and isinstance(value, list):
        return [*map(_mended, pattern, value), *matchers.literal(value[len(pattern) :])]
    return matchers.literal(value)


def _mended_members(patterns: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    mended = {
        key: _mended(pattern, values[key]) if key in values else pattern
        for key, pattern in patterns.items()
        if key in values or matchers.is_optional(pattern)
    }
    return mended | {key: matchers.literal(v) for key, v in values.items() if key not in patterns}
