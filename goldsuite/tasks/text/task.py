"""The task `text`: an output should be its golden, character for character."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import fmean
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from goldsuite.files.expressions import Expression
from goldsuite.files.settings import ExpressionText, Settings
from goldsuite.formats.snapshots import Snapshot, StagePair, stage_pairs
from goldsuite.model.abilities import (
    Container,
    TaskOutputs,
    TaskStages,
    TaskWording,
)
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError, some
from goldsuite.model.excerpts import contrasted
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.shrinking import TaskShrinking
from goldsuite.model.stages import at_stage
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Plain, Remark
from goldsuite.tasks.text import changes
from goldsuite.tasks.text.cutter import TextCutter

if TYPE_CHECKING:
    import regex

SCRUBBED = "[…]"
_MOST_CHARACTERS = 30
_MOST_EDITS = 3


class _Options(Settings):
    scrub: list[ExpressionText] = Field(default_factory=list)


@dataclass(frozen=True, eq=False)
class TextTask(Task):
    """Whatever a tool prints. Outside a snapshot, a difference is priced by its word edits."""

    name = "text"
    kinds = MappingProxyType({"output": Kind("output"), NO_OUTPUT: Kind("case")})
    counts = ("cases", "same", "words", "right words")
    exact_text = True
    option_names = ("scrub",)
    scrub: Sequence[Expression] = ()

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        patterns = _Options.model_validate(options).scrub
        place = "the suite's setting `scrub`"
        return cls([Expression(pattern, place, re.MULTILINE) for pattern in patterns])

    def _scrubbed(self, text: str) -> str:
        for pattern in self.scrub:
            text = _blanked(pattern, text)
        return text

    def _answer(self, case: Case, output: str) -> dict[str, str]:
        """By stage."""
        answer = Snapshot.of(output)
        if answer.input not in (None, case.text):
            raise InputError("it is for another input")
        if not answer.as_answer:
            raise InputError("it has an input and no output")
        return {stage: self._scrubbed(text) for stage, text in answer.as_answer.items()}

    def _pairs(self, case: Case, output: str) -> list[StagePair]:
        """The stages to compare, of which a plain system has one."""
        golden = Snapshot.of(case.golden) if case.golden else Snapshot(None, None)
        given = self._answer(case, output) if output else {}
        pairs = stage_pairs(golden, given, self.snapshot, self._distance)
        return [p._replace(gold=self._scrubbed(p.gold)) if p.gold else p for p in pairs]

    def _distance(self, gold: str, test: str) -> int:
        gold = self._scrubbed(gold)
        return 0 if gold == test else max(_word_edits(gold.split(), test.split()), 1)

    def _keep(self, case: Case, output: str) -> str:
        return Snapshot.staged(case.text, self._answer(case, output)).body

    @cached_property
    def stages(self) -> TaskStages:
        def gists(output: str) -> dict[str, str]:
            return {name: self._scrubbed(text) for name, text in Snapshot.of(output).stages.items()}

        return TaskStages(lambda case, printed: Snapshot.staged(None, printed).body, gists)

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(self._keep, format="text", container=lambda output: Container(".snap"))

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(describe=_describe, glossary=self._glossary())

    @cached_property
    def shrinking(self) -> TaskShrinking:
        return TaskShrinking(TextCutter, needs_baseline=True)

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        counts = {"cases": 1, "words": 0, "right words": 0}
        divergences: list[Divergence] = []
        prices = []
        test = ""
        for stage, gold, given, _ in self._pairs(cases[0], output):
            test = given or ""
            words = self._priced_words(gold)
            edits = 0 if gold == given or self.snapshot else _word_edits(words, test.split())
            counts["words"] += len(words)
            counts["right words"] += max(len(words) - edits, 0)
            if gold != given:
                line = changes.shared((gold or "").split("\n"), test.split("\n"))
                at = at_stage(stage, f"line {line + 1}")
                # In a snapshot, it follows from the change at an earlier stage.
                masked = self.snapshot and bool(divergences)
                divergences.append(Divergence("output", at, gold, given, line, line, masked=masked))
                prices.append(len(words) + 1 if given is None else max(edits, 1))
        if divergences:
            shares = None if self.snapshot else {"output": fmean(prices)}
            return [Comparison(divergences, counts, shares=shares)]
        is_all_scrubbed = SCRUBBED in test and not test.replace(SCRUBBED, "").strip()
        notes = ("`scrub` leaves nothing of the output to compare",) if is_all_scrubbed else ()
        return [Comparison([], counts | {"same": 1}, notes=notes)]

    def unanswered(self, case: Case) -> Comparison:
        pairs = self._pairs(case, "")
        words = sum(len(self._priced_words(pair.gold)) for pair in pairs)
        return Comparison(
            [Divergence(NO_OUTPUT, "")],
            {"cases": 1, "words": words},
            stands_for=None if self.snapshot else {"output": words + max(len(pairs), 1)},
        )

    def _priced_words(self, gold: str | None) -> list[str]:
        return [] if self.snapshot or gold is None else gold.split()

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        exact = F1.of(counts["same"], counts["cases"], counts["cases"])
        words = F1.of(counts["right words"], counts["words"], counts["words"])
        return {"Exact": exact} if self.snapshot else {"Exact": exact, "TextWords": words}

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        pairs = self._pairs(cases[index], output) or [StagePair("", None, None)]
        differing = (pair for pair in pairs if output and pair.gold != pair.test)
        _, gold, test, _ = next(differing, pairs[-1])
        if gold is None or test is None or gold == test:
            golden = Remark("none accepted yet") if gold is None else Plain(gold)
            return golden, None if test is None else Plain(test)
        edits = list(changes.edits(gold, test))
        return (
            changes.marked(gold, [edit.old for edit in edits]),
            changes.marked(test, [edit.new for edit in edits]),
        )

    def _glossary(self) -> dict[str, str]:
        meanings = {
            "Exact": "outputs that equal their golden, white space included",
            "output": "the output is not the golden's",
        }
        if not self.snapshot:
            meanings["TextWords"] = "the golden's words, less one for each word edit"
            meanings["output"] += "; each word to replace, add or remove costs a point"
        return meanings


def _word_edits(gold: list[str], test: list[str]) -> int:
    """The fewest words to replace, add or remove, up to one more than the golden has."""
    from rapidfuzz.distance import Levenshtein

    # The hint makes long texts quick where they are nearly alike.
    return Levenshtein.distance(gold, test, score_cutoff=len(gold), score_hint=1)


def _blanked(pattern: Expression, text: str) -> str:
    """What is scrubbed already stays as it is, so that scrubbing twice takes out no more."""
    done = bytearray(len(text))
    for blank in re.finditer(re.escape(SCRUBBED), text):
        done[blank.start() : blank.end()] = b"\1" * len(SCRUBBED)

    def replacement(found: "regex.Match[str]") -> str:
        return SCRUBBED if found[0] and not any(done[found.start() : found.end()]) else found[0]

    return pattern.sub(replacement, text)


def _changed_words(text: str, stretch: changes.Stretch) -> str:
    return changes.visible((text + "\n")[slice(*stretch)]).replace("\n", "¶")


def _line(text: str, number: int) -> str:
    return "".join(text.split("\n")[number : number + 1]).strip()


def _describe(divergence: Divergence) -> tuple[str, str]:
    """The words that changed or, of too many, the first line that did, from where it does."""
    gold = divergence.gold or ""
    test = divergence.test or ""
    edits = list(islice(changes.edits(gold, test), _MOST_EDITS + 1))
    if len(edits) > _MOST_EDITS:
        lines = _line(gold, divergence.place), _line(test, divergence.place)
        if lines[0] != lines[1]:
            old, new = contrasted(*lines, _MOST_CHARACTERS)
            return old.removesuffix("…") + " …", new.removesuffix("…") + " …"
    pairs = [
        contrasted(_changed_words(gold, edit.old), _changed_words(test, edit.new), _MOST_CHARACTERS)
        for edit in edits
    ]
    more = " …" * (len(pairs) > _MOST_EDITS)
    old, new = (some(pair[side] or "∅" for pair in pairs[:_MOST_EDITS]) + more for side in (0, 1))
    return old, new


PLUGIN = TextTask
