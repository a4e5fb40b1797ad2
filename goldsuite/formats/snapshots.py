r"""An input and its output, as lines that survive git and any editor.

> the input
| a line of output
|"a line that ends in a space, or holds a \u001b "

A pipeline's output has the line `@ STAGE` above each stage's. `@+ STAGE` begins an ideal output.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Self

from msgspec import Struct

from goldsuite.model.errors import InputError
from goldsuite.model.stages import STAGE_NAME
from goldsuite.model.text import printable

INPUT = ">"
OUTPUT = "|"
STAGE = "@"
_IDEAL = "@+"

_INVISIBLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Passage(NamedTuple):
    """The input, or one output."""

    sign: str
    stage: str
    lines: list[str]
    line: int
    """Where its text begins in the record."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_ideal(self) -> bool:
        return self.sign == _IDEAL


class Snapshot(Struct, frozen=True):
    """A side is None where the record has no line for it."""

    input: str | None
    output: str | None
    """Of a pipeline, that of its last stage."""
    stages: dict[str, str] = {}
    """What each stage of a pipeline printed, in order."""
    ideals: dict[str, list[str]] = {}
    """What a stage ought to print. Any of these is right."""

    @classmethod
    def staged(
        cls, input: str | None, stages: Mapping[str, str], ideals: Mapping[str, list[str]] = {}
    ) -> Self:
        """From outputs by their stage, which is "" for a system that has none."""
        last = next(reversed(list(stages.values())), None)
        return cls(input, last, {} if "" in stages else dict(stages), dict(ideals))

    @classmethod
    def of(cls, body: str) -> Self:
        """From a record's lines. Raises `InputError`, with the line, if one is malformed."""
        input = None
        stages: dict[str, str] = {}
        ideals: dict[str, list[str]] = {}
        for passage in passages(body):
            if passage.sign == INPUT:
                input = passage.text
            elif passage.is_ideal:
                ideals.setdefault(passage.stage, []).append(passage.text)
            elif passage.stage in stages or "" in stages:
                cure = 'Give each output a line "@ STAGE" above it, with a name of its own.'
                raise InputError("the case has two outputs for a stage", cure, line=passage.line)
            else:
                stages[passage.stage] = passage.text
        return cls.staged(input, stages, ideals)

    @property
    def outputs(self) -> dict[str, str]:
        """By stage, as `staged` takes them."""
        return self.stages or ({} if self.output is None else {"": self.output})

    @property
    def as_answer(self) -> dict[str, str]:
        """The same, where a file of ideals may stand for what a system said."""
        return self.outputs or {stage: texts[0] for stage, texts in self.ideals.items()}

    @property
    def body(self) -> str:
        """The record's lines."""
        parts = [] if self.input is None else [_lines(INPUT, self.input)]
        for stage, text in self.outputs.items():
            parts += [f"{STAGE} {stage}\n" if stage else "", _lines(OUTPUT, text)]
        for stage, texts in self.ideals.items():
            parts += (f"{_IDEAL} {stage}".rstrip() + "\n" + _lines(OUTPUT, text) for text in texts)
        return "".join(parts)

    def right(self, is_snapshot: bool) -> dict[str, list[str]]:
        """The right outputs of each stage. Outside a snapshot, ideals are the only ones."""
        if self.ideals and not is_snapshot:
            return self.ideals
        found = {stage: [text] for stage, text in self.outputs.items()}
        return found | {s: [*found.get(s, []), *texts] for s, texts in self.ideals.items()}

    def accepting(self, answer: "Snapshot", is_snapshot: bool) -> "Snapshot":
        """This golden once it agrees with an answer. Outside a snapshot it gains no stage."""
        given = answer.as_answer
        right = self.right(is_snapshot)
        if not right or (is_snapshot and "" not in self.ideals):
            return Snapshot.staged(self.input, given, self.ideals)
        taken = {own: given[theirs] for own, theirs in _counterparts(right, given).items()}
        if is_snapshot or not self.ideals:
            return Snapshot.staged(self.input, taken, self.ideals)
        ideals = dict(self.ideals)
        for stage, text in taken.items():
            # Of several ideals, nothing tells which one the output is to replace.
            kept = ideals[stage] if len(ideals[stage]) > 1 else []
            ideals[stage] = list(dict.fromkeys([*kept, text]))
        return Snapshot.staged(self.input, self.outputs, ideals)

    def widened(self, answer: "Snapshot") -> "Snapshot":
        """This golden with one more ideal for its last stage, or for those that have some."""
        given = answer.as_answer
        stages = _counterparts(self.ideals, given) or dict.fromkeys(list(given)[-1:], [*given][-1])
        added = {
            own: list(dict.fromkeys([*self.ideals.get(own, []), given[theirs]]))
            for own, theirs in stages.items()
        }
        return Snapshot.staged(self.input, self.outputs, self.ideals | added)


class StagePair(NamedTuple):
    """One stage of a golden and of an answer. A side that lacks it has None."""

    stage: str
    gold: str | None
    test: str | None
    is_improved: bool = False
    """The output has left the snapshot for an ideal."""


def stage_pairs(
    golden: Snapshot,
    given: Mapping[str, str],
    is_snapshot: bool,
    distance: Callable[[str, str], int],
) -> list[StagePair]:
    """The stages to compare, in the answer's order, each with its nearest right output."""
    right = golden.right(is_snapshot)
    counterparts = _counterparts(right, given)
    own_names = {theirs: own for own, theirs in counterparts.items()}
    holds_all = not right or (is_snapshot and "" not in right)
    pairs: list[StagePair] = []
    for stage, text in given.items():
        if stage not in own_names:
            pairs += [StagePair(stage, None, text)] * holds_all
            continue
        candidates = right[own_names[stage]]
        distances = [distance(one, text) for one in candidates] if candidates[1:] else [0]
        nearest = distances.index(min(distances))
        has_snapshot = is_snapshot and own_names[stage] in golden.outputs
        is_improved = has_snapshot and nearest > 0 and not distances[nearest]
        if is_improved:  # What changed on the way there was for the better.
            pairs.clear()
        pairs.append(StagePair(stage, candidates[nearest], text, is_improved))
    if "" not in given:
        pairs += (StagePair(s, right[s][0], None) for s in right if s not in counterparts)
    return pairs


def _counterparts(right: Mapping[str, object], given: Mapping[str, str]) -> dict[str, str]:
    """From the golden's stages to the answer's. One with no name is the other side's last."""
    if right and given and ("" in right or "" in given):
        return {list(right)[-1]: list(given)[-1]}
    return {stage: stage for stage in given if stage in right}


def passages(body: str) -> Iterator[Passage]:
    """Raises `InputError`, with the line, if one is malformed."""
    input = Passage(INPUT, "", [], 1)
    outputs: list[Passage] = []
    for number, line in enumerate(body.removesuffix("\n").split("\n"), 1):
        sign = line[:1]
        if sign == OUTPUT:
            if not outputs:
                outputs.append(Passage(STAGE, "", [], number))
            outputs[-1].lines.append(_content(line, number))
        elif sign == INPUT:
            input.lines.append(_content(line, number))
        else:
            outputs.append(_opened(line, number))
    if input.lines:
        yield input
    yield from outputs


def _opened(line: str, number: int) -> Passage:
    sign, _, stage = line.strip().partition(" ")
    is_named = STAGE_NAME.fullmatch(stage.strip())
    if (sign == STAGE and is_named) or (sign == _IDEAL and (is_named or not stage)):
        return Passage(sign, stage.strip(), [], number + 1)
    raise InputError(
        f"the line {printable(line[:40])!r} is neither input nor output",
        'Begin a line of input with "> ", one of output with "| ", a comment with "#".',
        line=number,
    )


def _lines(sign: str, text: str) -> str:
    return "".join([f"{sign}{_spelled(line)}\n" for line in text.split("\n")])


def _spelled(line: str) -> str:
    """A line after its sign: as it is, or in quotes if an editor might alter it."""
    if line != line.rstrip() or _INVISIBLE.search(line):
        quoted = json.dumps(line, ensure_ascii=False)
        return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
    return f" {line}" if line else ""


def _content(line: str, number: int) -> str:
    if not line.startswith('"', 1):
        return line[1:].removeprefix(" ").rstrip()
    try:
        content: str = json.loads(line[1:], strict=False)
    except ValueError:
        raise InputError(
            "the quoted line is not a JSON string",
            "Close the quote and escape what is inside, or put a space before it.",
            line=number,
        ) from None
    return content
