"""The lines that some splices change, to show before they are made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from goldsuite.formats.editing.splices import Splice, spliced


@dataclass
class _WholeLines:
    """A stretch of one file, and the splices that lie in it."""

    file: str
    start: int
    stop: int
    splices: list[Splice]


def changed_lines(texts: Mapping[str, str], splices: Sequence[Splice]) -> Iterator[str]:
    """Each line that goes after a `-`, and each that comes after a `+`."""
    for stretch in _stretches(texts, splices):
        text = texts.get(stretch.file, "")[stretch.start : stretch.stop]
        old = _lines(text)
        new = _lines(spliced(text, stretch.splices, stretch.start))
        for step, first, stop, new_first, new_stop in SequenceMatcher(None, old, new).get_opcodes():
            if step != "equal":
                yield from (f"-{line}" for line in old[first:stop])
                yield from (f"+{line}" for line in new[new_first:new_stop])


def _stretches(texts: Mapping[str, str], splices: Sequence[Splice]) -> list[_WholeLines]:
    found: list[_WholeLines] = []
    for splice in sorted(splices, key=lambda splice: (splice.file, splice.start, splice.stop)):
        text = texts.get(splice.file, "")
        start = text.rfind("\n", 0, splice.start) + 1
        line_end = text.find("\n", splice.stop)
        stop = len(text) if line_end < 0 else line_end
        if found and found[-1].file == splice.file and start <= found[-1].stop:
            found[-1].stop = max(stop, found[-1].stop)
            found[-1].splices.append(splice)
        else:
            found.append(_WholeLines(splice.file, start, stop, [splice]))
    return found


def _lines(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.split("\n")]
