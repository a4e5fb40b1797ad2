"""The project's decisions on word pairs, so that one line settles every variant with that edit.

allow book -> reserve
ban book -> hold
ban -> kindly
"""

import re
from collections.abc import Mapping
from pathlib import Path

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.model.text import composed, one_line

FILE_NAME = "word-pairs.txt"

WordPair = tuple[str, str]
"""The words before and after an edit. One side is empty for an insertion or a removal."""
Decisions = Mapping[WordPair, bool]
"""Whether each pair is allowed."""

_DECISION = re.compile(r"(allow|ban)\b:?(.*?)(?:->|→)(.*)", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")
# These would read as the file's own syntax.
_SYNTAX = re.compile(r"->|→|#")


def pair(old: str, new: str) -> WordPair:
    """A pair as decisions go by it, whatever its case and spacing."""
    before, after = (one_line(_SYNTAX.sub(" ", composed(side).lower())) for side in (old, new))
    return before, after


def read(root: Path) -> dict[WordPair, bool]:
    """The decisions of the project in that folder. Of two on one pair, the later holds."""
    source, decisions = Source(root / FILE_NAME), {}
    for number, line in source.lines() if source.path.exists() else ():
        if not (text := _COMMENT.sub("", line).strip()):
            continue
        found = _DECISION.fullmatch(text)
        if not found or _SYNTAX.search(found[3]) or not any(pair(found[2], found[3])):
            raise source.error(
                "this is not a decision on a word pair",
                "Write one a line, as in `ban book -> hold` or `allow -> kindly`.",
                number,
            )
        decisions[pair(found[2], found[3])] = found[1].lower() == "allow"
    return decisions


def append(root: Path, old: str, new: str, allowed: bool) -> None:
    """Record a decision after those that the file has, in the file's own encoding and line ends."""
    before, after = pair(old, new)
    if not (before or after) or read(root).get((before, after)) == allowed:
        return
    source = Source(root / FILE_NAME)
    codec = source.codec if source.path.exists() else "utf-8"
    text = source.path.read_bytes().decode(codec) if source.path.exists() else ""
    end = "\r\n" if "\r\n" in text else "\n"
    if text.lstrip("\ufeff") and not text.endswith("\n"):
        text += end
    line = one_line(f"{'allow' if allowed else 'ban'} {before} -> {after}")
    disk.write(source.path, (text + line + end).encode(codec))
