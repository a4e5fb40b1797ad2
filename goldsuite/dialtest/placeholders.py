"""Hiding slots and codes from a translator, behind names that it does not know and so copies."""

import re
from string import ascii_lowercase

from goldsuite.dialtest.rewrites import Wording


def hidden(source: Wording) -> str:
    """The text with a placeholder for each slot and code."""
    text = source.text
    for key, (start, end) in reversed(_spans(source).items()):
        text = f"{text[:start]}Zq{key}x{text[end:]}"
    return text


def found(text: str) -> list[str]:
    """The placeholders in a text."""
    return re.findall(r"zq[a-j]+x", text, re.IGNORECASE)


def restored(source: Wording, text: str) -> str:
    """A retelling of the hidden text, with the source's own words for each placeholder."""
    words = {key: source.text[start:end] for key, (start, end) in _spans(source).items()}
    for key, own in words.items():
        text = own.join(re.split(f"zq{key}x", text, flags=re.IGNORECASE))
    return text


def _spans(source: Wording) -> dict[str, tuple[int, int]]:
    """What to hide, by its placeholder's letters. Spans that overlap become one."""
    slots = [(slot.start, slot.end) for slot in source.slots or ()]
    spans: list[tuple[int, int]] = []
    for start, end in sorted([*slots, *source.literals]):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return {_letters(number): span for number, span in enumerate(spans)}


def _letters(number: int) -> str:
    """Not digits, which translators set apart from the letters."""
    return "".join(ascii_lowercase[int(digit)] for digit in str(number))
