"""Reading the texts out of a language model's reply, however it dresses them."""

import re
from collections.abc import Iterator

from goldsuite.systems.web.reply_text import without_reasoning

_ITEM = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_QUOTED = re.compile(r'["“«`*]+([^"“”«»]*?)["”»`*]+')


def lines(reply: str) -> Iterator[str]:
    """Each line without its number or quotation marks, less those that only introduce others."""
    for line in without_reasoning(reply).splitlines():
        text = _ITEM.sub("", line.strip())
        if quoted := _QUOTED.fullmatch(text):
            text = quoted[1].strip()
        if text and not text.endswith((":", "：")) and not text.startswith("```"):
            yield text
