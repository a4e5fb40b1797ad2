"""Cutting lines of output that say nothing of their cases into answers."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from itertools import groupby, takewhile

from goldsuite.model.text import composed, one_line

_NUMBER = re.compile(r"\b(?=\w*\d)\w+")
_PLURAL = re.compile(r"(?<=0 )(\w+)s\b")
_PROMPT = re.compile(r"[^>:=]{0,30}[>:=]+")


def without_numbers(line: str) -> str:
    """What stays the same in a banner from one start to the next."""
    masked = _PLURAL.sub(r"\1", _NUMBER.sub("0", line))
    return masked if any(map(str.isalpha, masked)) else line


def unframed(lines: Sequence[str], idle: Sequence[str], key: Callable[[str], str]) -> list[str]:
    """The lines without the banner and the closing lines: those that `idle` has at its ends.

    `idle` is what the command prints when it has no input. Lines are compared by their `key`.
    """

    def shared(ours: Sequence[str], theirs: Sequence[str]) -> int:
        agree = (key(one) == key(other) for one, other in zip(ours, theirs, strict=False))
        return sum(takewhile(bool, agree))

    banner = shared(lines, idle)
    closing = shared(lines[banner:][::-1], idle[banner:][::-1])
    return list(lines[banner : len(lines) - closing])


def paragraphs(lines: Sequence[str]) -> list[str]:
    """The stretches between blank lines."""
    runs = groupby(lines, key=lambda line: bool(line.strip()))
    return ["\n".join(run) for is_filled, run in runs if is_filled]


def as_printed(lines: Sequence[str], cases: int) -> list[str | None]:
    """A line for each case, or else a paragraph, with what ends it. One case has them all."""
    if len(lines) == cases:
        return [f"{line}\n" for line in lines]
    if len(blocks := paragraphs(lines)) == cases:
        return [f"{block}\n\n" for block in blocks]
    return ["".join(f"{line}\n" for line in lines)] if cases == 1 else []


def as_echo(line: str) -> str:
    """What an input and its echo have in common."""
    return composed(one_line(line))


def after_prompt(line: str) -> str | None:
    """A line as an echo after a prompt or label, such as `parser>` or `Input:`, if it has one."""
    prompt = _PROMPT.match(line)
    return as_echo(line[prompt.end() :]) if prompt else None


def _echoes(lines: Sequence[str], inputs: Collection[str]) -> dict[int, str]:
    """The lines that spell an input, by number: all after a prompt, if the first one is."""
    for line in lines:
        for read in (as_echo, after_prompt):
            if read(line) in inputs:
                spelled = enumerate(map(read, lines))
                return {n: text for n, text in spelled if text is not None and text in inputs}
    return {}


def after_echoes(lines: Sequence[str], inputs: Sequence[str]) -> list[str | None]:
    """Each input's answer, or None where it is not sure where that starts and stops.

    An answer is sure between its own echo and the next input's, if neither text is printed more
    or less often than it was sent. So a line of an answer that spells an input misleads nobody.
    """
    sent = Counter(inputs)
    echoes = _echoes(lines, sent)
    marks = list(echoes)
    if len(inputs) == 1:
        return [_trimmed(lines[marks[0] + 1 :]) if marks else None]
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for number in marks:
        places[echoes[number]].append(number)
    sure = {text for text, times in sent.items() if len(places[text]) == times}
    starts = [places[text].popleft() if text in sure else None for text in inputs]
    following = dict(zip(marks, [*marks[1:], len(lines)], strict=False))
    return [
        _trimmed(lines[start + 1 : stop])
        if start is not None and following[start] == stop
        else None
        for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def begin_alike(one: str | None, other: str | None) -> bool:
    """Whether two answers have the same first line, but for numbers such as timings."""
    if one is None or other is None:
        return False
    return without_numbers(one.partition("\n")[0]) == without_numbers(other.partition("\n")[0])


def _trimmed(lines: Sequence[str]) -> str:
    """Without the blank lines around it."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""
