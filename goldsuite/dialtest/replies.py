"""Reading the texts out of a language model's reply, however it dresses them."""

import re
from collections.abc import Iterator

_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)
_ITEM = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_QUOTED = re.compile(r'["“«`*]+([^"“”«»]*?)["”»`*]+')


def lines(reply: str) -> Iterator[str]:
    """Each line without its number or quotation marks, less those that only introduce others."""
    for line in _THOUGHTS.sub("", reply).splitlines():
        text = _ITEM.sub("", line.strip())
        if quoted := _QUOTED.fullmatch(text):
            text = quoted[1].strip()
        if text and not text.endswith((":", "：")) and not text.startswith("```"):
            yield text
