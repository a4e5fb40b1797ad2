"""LUIS's `.lu` text, with slots marked inline: `- one {Item=bun}`."""

import re
from collections.abc import Iterator
from functools import partial

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted, some
from goldsuite.tasks.nlu.formats.records import attempt
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_START = re.compile(r"^#+ *\S.*\n\s*[-*+] .*\{@?[^{}=\n]+=", re.MULTILINE)
_PIECE = re.compile(
    r"\\(?P<escaped>[{}\[\]()|\\])|\{\s*@?(?P<label>[^{}=]+)=\s*|(?P<close>\s*+\})|\s+|."
)
# A slot with no words, [optional words] or (either|or).
_PATTERN = re.compile(r"(?<!\\)(?:\{[^{}=]+\}|\[[^\[\]]*\]|\([^()|]*\|[^()]*\))")
_IMPORT = re.compile(r"\[[^\]]*\]\(.*\)")
_SHAPE = "Write `# INTENT`, then lines such as `- one {Item=bun}`."


class Lu(Format):
    name = "lu"
    task = "nlu"
    suffixes = (".lu",)

    def recognises(self, source: Source) -> bool:
        if source.path.suffix.lower() in self.suffixes:
            return not source.path.is_dir()
        return source.head.lstrip().startswith(("#", ">")) and bool(_START.search(source.head))

    def read(self, source: Source) -> Iterator[Record]:
        for number, intent, example in _examples(source):
            if _is_utterance(example):
                yield attempt(partial(_utterance, intent, example), number, example)

    def unscored(self, source: Source) -> list[str]:
        lines = [str(n) for n, _, example in _examples(source) if not _is_utterance(example)]
        count = counted(len(lines), "line")
        return [f"patterns and imports in {count} ({some(lines)})"] if lines else []

    def unread(self, source: Source) -> list[str]:
        return [f"the {what}" for what in self.unscored(source)]


def _examples(source: Source) -> Iterator[tuple[int, str, str]]:
    """The items under each intent, and imports. Definitions and questions have items too."""
    intent = None
    in_answer = False
    for number, raw in source.lines():
        line = raw.strip()
        in_answer ^= line.count("```") == 1
        if not line or in_answer or line.startswith((">", "```")):
            continue
        if line.startswith("#"):
            name = line.lstrip("#").strip()
            intent = "" if name.startswith("?") else name
        elif line.startswith(("$", "@")):
            intent = ""
        elif _IMPORT.fullmatch(line):
            yield number, "", line
        elif intent is None or (intent and line[0] not in "-*+"):
            raise source.error("the line is no example under an intent", _SHAPE, number)
        elif intent and (example := line[1:].strip()):
            yield number, intent, example


def _is_utterance(example: str) -> bool:
    return not (_PATTERN.search(example) or _IMPORT.fullmatch(example))


def _utterance(intent: str, example: str) -> Utterance:
    pieces = []
    length = 0
    opened: list[tuple[str, int]] = []
    slots = []
    for piece in _PIECE.finditer(example):
        if piece["label"]:
            opened.append((piece["label"], length))
        elif piece["close"] and opened:
            name, start = opened.pop()
            label, _, role = name.partition(":")
            slots.append(Slot(label.strip(), start, length, role=role.strip() or None))
        else:
            pieces.append(piece["escaped"] or piece[0])
            length += len(pieces[-1])
    if opened:
        raise InputError(f"the slot {opened[-1][0]!r} is not closed", "End it with }.")
    return Utterance(text="".join(pieces), intent=intent, slots=slots)


PLUGIN = Lu()
