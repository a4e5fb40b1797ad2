"""The calls task's side of the task protocol."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from goldsuite.files.source import Source
from goldsuite.formats.jsonfile import dumps
from goldsuite.model.abilities import (
    TaskChecks,
    TaskInputs,
    TaskJudging,
    TaskOutputs,
    TaskWording,
    own_context,
)
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Record
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError, counted
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.task import Task
from goldsuite.model.text import one_line
from goldsuite.model.views import Figure
from goldsuite.tasks.calls import (
    answer_schema,
    compare,
    conversations,
    figures,
    lint,
    matchers,
    records,
    replies,
    snapshot,
    tools,
    tools_file,
    turns,
)
from goldsuite.tasks.calls.formats import jsonl
from goldsuite.tasks.calls.records import Answer, BrokenArguments, ExpectedCalls
from goldsuite.tasks.calls.slices import SLICING
from goldsuite.tasks.calls.tools import Tool

_NONE = "(none)"
_CELL = 60
_PLAIN_REPLY = (
    "a plain `reply` is compared only in a snapshot, so it is not scored in {}. "
    'Write a matcher, such as "reply": {{"$contains": "30 euros"}}.'
)
_PYTHON_CALLS = re.compile(r"[\s`]*\[[\w.]+\(.*\)\][\s`]*", re.DOTALL)


@dataclass(frozen=True, eq=False)
class CallsTask(Task):
    """A model picks functions and fills in their arguments."""

    name = "calls"
    kinds = MappingProxyType(
        {
            "call-missing": Kind("call", misses="function"),
            "call-extra": Kind("call"),
            "call-name": Kind("call", misses="function"),
            "argument-missing": Kind("argument"),
            "argument-extra": Kind("argument"),
            "argument-value": Kind("argument"),
            compare.REPLY: Kind("case"),
            OTHER: Kind("case"),
            NO_OUTPUT: Kind("case"),
        }
    )
    counts = compare.COUNTS
    traits = ("name", "argument", "key")
    option_names = ("tools", "ordered", "schema")
    slicing = SLICING
    ordered: bool = False
    tools_file: str = ""
    schema_file: str = ""

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        from goldsuite.tasks.calls.options import CallsOptions

        given = CallsOptions.model_validate(dict(options))
        names = ((name or "").replace("\\", "/") for name in (given.tools, given.answer_schema))
        return cls(given.ordered, *names).bind(root=root)

    def bind(self, **known: Any) -> Self:
        task = super().bind(**known)
        task.tools, task.schema  # noqa: B018  A faulty file is named now, and not in the middle of a run.
        return task

    def _files(self, *names: str) -> list[Path]:
        return [self.binding.root / name for name in names if name]

    @cached_property
    def tools(self) -> list[Tool]:
        """The suite's, for the cases that have none of their own."""
        paths = self._files(self.tools_file)
        return [tool for path in paths for tool in tools.read_file(Source(path))]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """That of the structured answers, with its `name`. Empty if the suite has none."""
        paths = self._files(self.schema_file)
        return answer_schema.read(Source(paths[0])) if paths else {}

    def offered(self, case: Case) -> list[Tool]:
        """The case's own tools, or else the suite's."""
        own = own_context(case)
        return tools.read(own["tools"]) if "tools" in own else self.tools

    def _context(self, case: Case) -> dict[str, Any]:
        """Every case has `messages` and `tools`."""
        own = own_context(case)
        context = own | {
            "messages": own.get("messages") or conversations.only_saying(case.text),
            "tools": [tool.offered for tool in self.offered(case)],
        }
        return context | ({"schema": self.schema["schema"]} if self.schema else {})

    @cached_property
    def inputs(self) -> TaskInputs:
        files = self._files(self.tools_file, self.schema_file)
        return TaskInputs(
            context=self._context,
            history=_history,
            typed=_typed,
            files=files,
            set_apart=tools_file.set_apart,
        )

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(self._keep, as_golden=self._as_golden)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(
            label="function or argument",
            label_groups=("call", "argument"),
            describe=_describe,
            glossary=_glossary(),
            system='python = "agent:answer"  # answer(texts) gives {"calls": [...]} for each text',
        )

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(options=self._check_options, lint=self._lint)

    @cached_property
    def judging(self) -> TaskJudging:
        return TaskJudging(whole=lambda case, output: replies.as_expected(output))

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        gold = records.golden(cases[0].golden)
        test = _answer(cases[0], gold, output)
        if not gold.is_leaderboard:
            replies.check_no_call_is_left(gold, test)
        comparison = compare.compare(gold, test, ordered=self.ordered)
        if self.snapshot:
            comparison.divergences += list(snapshot.changes(gold, test, comparison.divergences))
        if not test.calls and _PYTHON_CALLS.fullmatch(str(test.other_keys.get("reply"))):
            comparison.notes = ("calls that are written out as Python count as no call",)
        return [comparison]

    def unanswered(self, case: Case) -> Comparison:
        return compare.unanswered(records.golden(case.golden))

    def joint_counts(self, cases: Sequence[CaseScore]) -> Mapping[str, float]:
        """No sum of counts can tell whether two wrong turns spoil one conversation or two."""
        return turns.counts(facts[-1] for case in cases if (facts := case.facts))

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        arguments = counts["right_arguments"], counts["gold_arguments"], counts["test_arguments"]
        found: dict[str, Metric] = {
            "Exact": F1.of(counts["exact"], counts["cases"], counts["cases"]),
            "Names": F1.of(counts["right_names"], counts["gold_calls"], counts["test_calls"]),
            "Arguments": F1.of(*arguments),
        }
        if counts["turns"]:
            whole = counts["conversations"]
            found["Conversations"] = F1.of(whole - counts["wrong_conversations"], whole, whole)
        return found

    def _keep(self, case: Case, output: str) -> str:
        test = _answer(case, records.golden(case.golden) if case.golden else None, output)
        calls = [records.written(vars(call)) for call in test.calls]
        kept: dict[str, Any] = {"id": case.id, "text": case.text, "calls": calls}
        kept |= records.besides_calls(test)
        kept["json"] = None if test.json is None else records.as_data(test.json)
        if not self.snapshot:  # They may be timings, which would make every answer unstable.
            del kept["other_keys"]
        return records.body({key: value for key, value in kept.items() if value is not None})

    def _as_golden(self, case: Case, output: str) -> str:
        """In a suite that has a schema, a new case expects the reply's object, however spelled."""
        if self.schema and not case.golden:
            with suppress(InputError):
                given = records.as_data(replies.object_of(records.answer(output)))
                fields = records.fields_of(output) | {"json": given}
                fields.pop("reply", None)
                return records.body(fields)
        return output

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        gold = records.golden(cases[index].golden)
        expected = compare.with_object(gold)
        charged = [(d, compare.argument_of(d, expected)) for d in divergences if not d.ignored]
        is_wrong = any(d.kind == compare.REPLY for d, _ in charged)
        spots = {(d.place, argument) for d, argument in charged}
        reply = gold.other_keys.get("reply") if self.snapshot else None
        golden = figures.drawn(expected, matchers.described, spots, reply)
        if gold.reply is not None:
            golden = figures.with_reply(golden, matchers.described(gold.reply), is_wrong=is_wrong)
        golden = figures.in_conversation(own_context(cases[index]).get("messages", ()), golden)
        if not output:
            return golden, None
        test = _answer(cases[index], gold, output)
        given = test.calls
        with suppress(InputError):  # The reply is shown in place of an object that it lacks.
            given = compare.given_calls(gold, test)
        spots = {(d.test_place, argument) for d, argument in charged}
        if gold.reply is None:
            return golden, figures.drawn(given, dumps, spots, test.other_keys.get("reply"))
        drawn = figures.drawn(given, dumps, spots)
        return golden, figures.with_reply(drawn, replies.said(test), is_wrong=is_wrong)

    def labels(self, case: Case) -> Iterator[tuple[str, str]]:
        return (("function", call.name) for call in records.golden(case.golden).calls)

    def _check_options(self, cases: Iterable[Case]) -> Iterator[tuple[str, InputError]]:
        if self.tools and all("tools" in json.loads(case.context or "{}") for case in cases):
            cause = f"no case is offered {self.tools_file}: each has `tools` of its own"
            cure = (
                "Take them out of the records, as `goldsuite convert IN OUT --tools FILE` does, "
                "or remove this setting."
            )
            yield "tools", InputError(cause, cure)

    def _lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        plain = []
        forbidden = set()
        for case in cases:
            gold = records.golden(case.golden)
            offered = self.tools if gold.tools is None else gold.tools
            problems = lint.problems(gold, offered) if offered or gold.tools is not None else []
            if gold.json and self.schema:
                problems += lint.of_object(gold.json, self.schema["schema"])
            for tool in offered:
                if tool.name not in forbidden and (fault := tool.name_fault):
                    forbidden.add(tool.name)
                    problems.append(f"{fault.cause}. {fault.cure}")
            messages = own_context(case).get("messages")
            if messages and not conversations.from_user(messages):
                problems.append("the case begins with a tool's result: its earlier turns are lost")
            yield from ((case.id, problem) for problem in problems)
            if "reply" in gold.other_keys and not self.snapshot:
                plain.append(case.id)
        if plain:
            yield plain[0], _PLAIN_REPLY.format(counted(len(plain), "case"))


def _answer(case: Case, gold: ExpectedCalls | None, output: str) -> Answer:
    if not (gold and gold.is_leaderboard):
        return records.answer(output)
    _check_same_case(case, output)
    try:
        return records.answer(output)
    except BrokenArguments as error:
        if gold.calls:
            raise
        # To the leaderboard this is no call, and so the right answer.
        return Answer([], {"reply": error.cause})


def _check_same_case(case: Case, output: str) -> None:
    """A result has no text, so one of another category could pair with the case by its place."""
    answered = records.fields_of(output)
    own_id = records.fields_of(case.golden).get("id")
    if "text" not in answered and answered.get("id") not in (None, own_id):
        raise InputError(f"it is the answer to {answered['id']}")


def _history(context: str) -> str:
    """A log of a new prompt has another system message, and perhaps other tools.

    The turns that follow one message of the user differ in how many came before them.
    """
    messages = json.loads(context or "{}").get("messages", [])
    earlier = "".join(f"{one_line(said)}\n" for said in conversations.from_user(messages)[:-1])
    since = takewhile(lambda message: message["role"] != "user", reversed(messages))
    return earlier + "\t" * sum(message["role"] == "assistant" for message in since)


def _typed(line: str) -> Record:
    """A text, or a whole record in JSON."""
    if not line.lstrip().startswith("{"):
        return Record(None, line.strip(), "")
    record = jsonl.record(records.fields_of(line))
    if record.error:
        raise record.error
    if records.fields_of(record.body).keys().isdisjoint(("calls", "reply", "json")):
        record.body = ""
    return record


def _describe(divergence: Divergence) -> tuple[str, str]:
    gold = figures.shortened(divergence.gold or _NONE, _CELL)
    test = figures.shortened(divergence.test or _NONE, _CELL)
    return gold, test


def _glossary() -> dict[str, str]:
    return {
        "Exact": "cases in which every call and every argument is right",
        "Conversations": "conversations in which every turn is exact",
        "reply": "words that the golden's matcher does not allow",
        "Names": "F1 of the functions called, whatever their arguments",
        "Arguments": "F1 of the arguments; an optional one counts only where it is given",
        "call-missing": "a call that was not made; it costs 1 plus the golden's arguments",
        "call-name": "another function in its place; it costs as a missing call does",
    }


PLUGIN = CallsTask
