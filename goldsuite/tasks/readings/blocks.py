"""apertium-regtest's files: inputs a line, and outputs in blocks from `[id]` to `[/id]`."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import cohorts

OPTION = "[/option]"
OPENING = re.compile(r"\[([A-Za-z0-9_-]+)(?:#\d+)?\]")

_COMMENT = re.compile(r"(?<!\\)#.*")
_FILLED = re.compile(r"[^\s\0]")
_BETWEEN_BLOCKS = ("<STREAMCMD:FLUSH>",)


class InputLine(NamedTuple):
    id: str
    text: str
    start: int
    stop: int


class Block(NamedTuple):
    id: str
    content: str
    start: int
    stop: int
    """After its line feed."""
    line: int

    @property
    def options(self) -> list[str]:
        """The ideals that a block of a `-gold` file holds."""
        return [text.strip() for text in self.content.split(OPTION) if text.strip()]

    def check(self, is_strict: bool) -> None:
        """Raise, with the file's line, for a malformed cohort."""
        line = self.line
        for option in self.content.split(OPTION):
            first = line + option.count("\n", 0, len(option) - len(option.lstrip()))
            try:
                cohorts.check(option.strip(), is_strict)
            except InputError as error:
                raise error.at(None, first) from None
            line += option.count("\n")


def id_of(text: str) -> str:
    return b64encode(sha256(text.encode()).digest(), b"-_")[:12].decode()


def input_lines(text: str) -> Iterator[InputLine]:
    """Those that hold an input. A text may be on several."""
    for line in re.finditer(r"(.*)\n", text):
        spelled = _COMMENT.sub("", line[1]).replace("\\#", "")  # As apertium-regtest reads it.
        if input := spelled.replace("\\n", "\n").strip():
            yield InputLine(id_of(input), input, *line.span())


def as_input_line(text: str) -> str:
    if "#" in text:
        cure = "Leave it out: apertium-regtest reads the rest of the line as a comment."
        raise InputError("the sentence holds a #", cure)
    return text.replace("\n", "\\n") + "\n"


def blocks_in(text: str) -> dict[str, Block]:
    """By id. Raises `InputError`, with the line, where something stands outside them."""
    found: dict[str, Block] = {}
    done = 0
    line = 1
    while filled := _FILLED.search(text, done):
        start = filled.start()
        line += text.count("\n", done, start)
        if text.startswith(_BETWEEN_BLOCKS, start):
            done = text.index(">", start) + 1
            continue
        if not (opening := OPENING.match(text, start)):
            cure = "Put it between [ID] and [/ID], or remove it."
            raise InputError("the text belongs to no case", cure, line=line)
        id = opening[1]
        if (end := text.find(f"[/{id}]", opening.end())) < 0:
            raise InputError(f"the case {id} is not closed", f"End it with [/{id}].", line=line)
        if id in found:
            cure = f"Keep one, or make them one with {OPTION} after each ideal."
            raise InputError(f"the case {id} stands twice", cure, line=line)
        done = end + len(id) + 3
        done += text.startswith("\n", done)
        found[id] = Block(id, text[opening.end() : end], start, done, line)
        line += text.count("\n", start, done)
    return found


def as_expected(id: str, output: str) -> str:
    return f"[{id}#0] {output}\n[/{id}]\n"


def as_gold(id: str, options: Sequence[str]) -> str:
    return f"[{id}]\n" + "".join(f"{text} {OPTION}\n" for text in options) + f"[/{id}]\n"
