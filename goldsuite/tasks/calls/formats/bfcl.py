"""The questions of the Berkeley Function Calling Leaderboard, with their possible answers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import conventions, matchers, offers, records
from goldsuite.tasks.calls.formats import bfcl_results, jsonl
from goldsuite.tasks.calls.formats._first import first_records

_FOLDER = "possible_answer"
_HINT = re.compile(r'"(question|ground_truth)"\s*:\s*\[')
_CATEGORIES = "Use its single-turn categories in Python: simple, multiple, parallel, irrelevance."


class _Question(msgspec.Struct):
    id: str
    question: list[list[dict[str, Any]]]
    function: list[dict[str, Any]]


class _PossibleAnswer(msgspec.Struct):
    id: str
    ground_truth: list[dict[str, dict[str, list[Any]]]]


class Questions(Format):
    """A file for each category. Each case becomes a native record with `"conventions": "bfcl"`."""

    name = "bfcl"
    task = "calls"
    suffixes = (".json",)

    def recognises(self, source: Source) -> bool:
        return _holds(source, "question", "function") or _holds(source, "id", "ground_truth")

    def in_folder(self, parts: list[Part]) -> list[Part]:
        """Possible answers and results may lie among the questions. Ids need no file's name."""
        questions = [part for part in parts if _holds(part.source, "question", "function")]
        if not questions:
            return parts
        others = [part for part in parts if part.format not in (self, bfcl_results.PLUGIN)]
        return [replace(part, name="") for part in questions] + others

    def companions(self, source: Source) -> list[Path]:
        path = _beside(source).path
        return [path] if path.exists() else []

    def check_answers(self, source: Source) -> None:
        cure = "Give a run's result files, such as the folder result/MODEL."
        raise source.error("these are the leaderboard's questions, not a model's results", cure)

    def read(self, source: Source) -> Iterator[Record]:
        if _holds(source, "id", "ground_truth"):
            cure = f"Give the file of the same name beside the folder {_FOLDER}."
            raise source.error("these are possible answers, without their questions", cure)
        beside = _beside(source)
        answers = dict(_possible_answers(beside)) if self.companions(source) else {}
        for line, value in jsonfile.items(source):
            question = _converted(value, _Question, source, line)
            try:
                if question.id not in answers and "irrelevance" not in question.id:
                    raise InputError(
                        f"there is no possible answer for {question.id} in {beside.name}",
                        f"Keep the leaderboard's folder {_FOLDER} beside its questions.",
                    )
                fields = _native(question, answers.get(question.id, []))
            except InputError as error:
                raise error.at(source.name, line) from None
            yield jsonl.record(fields | {"case_tags": [source.path.stem]}, line)


def _beside(questions: Source) -> Source:
    """The file of possible answers."""
    return Source(questions.path.parent / _FOLDER / questions.path.name, questions.encoding)


def _holds(source: Source, *keys: str) -> bool:
    if not _HINT.search(source.head):
        return False
    first = (line for line in first_records(source) if "text" not in line)
    return any(line.keys() >= set(keys) for line in first)


def _converted(value: Any, shape: type[Any], source: Source, line: int) -> Any:
    if isinstance(value, InputError):
        raise source.error(value.cause, value.cure, line)
    try:
        return msgspec.convert(value, shape)
    except ValueError as error:
        raise source.error(f"not a case that can be scored: {error}", _CATEGORIES, line) from None


def _possible_answers(source: Source) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for line, value in jsonfile.items(source):
        answer = _converted(value, _PossibleAnswer, source, line)
        calls = [
            {"name": conventions.offered_name(name), "arguments": _arguments(arguments)}
            for call in answer.ground_truth
            for name, arguments in call.items()
        ]
        yield answer.id, calls


def _arguments(arguments: dict[str, list[Any]]) -> dict[str, Any]:
    return {
        matchers.escaped(key): _pattern([_option(value) for value in accepted])
        for key, accepted in arguments.items()
    }


def _pattern(accepted: list[Any]) -> Any:
    """Among the accepted values, `""` means that the key may be left out."""
    values = [value for value in accepted if value != ""]
    return matchers.one_of(values or [""], optional="" in accepted)


def _option(value: Any) -> Any:
    """An object, by itself or in a list, has a list of accepted values for each key in turn."""
    if isinstance(value, list):
        return [_option(v) if isinstance(v, dict) else matchers.literal(v) for v in value]
    if isinstance(value, dict) and all(isinstance(inner, list) for inner in value.values()):
        return {key: _pattern(accepted) for key, accepted in matchers.literal(value).items()}
    return matchers.literal(value)


def _native(question: _Question, calls: list[dict[str, Any]]) -> dict[str, Any]:
    if len(question.question) != 1:
        raise InputError("the case has several turns to answer", _CATEGORIES)
    if re.search(r"(^|_)java", question.id):
        raise InputError("the case's values are Java or JavaScript", _CATEGORIES)
    return {
        "id": question.id,
        "messages": question.question[0],
        "calls": calls,
        "tools": [_tool(function) for function in question.function],
        "conventions": records.LEADERBOARD,
    }


def _tool(function: dict[str, Any]) -> dict[str, Any]:
    offered = {
        "name": conventions.offered_name(str(function.get("name", ""))),
        "description": function.get("description", ""),
        "parameters": offers.json_schema(function.get("parameters")),
    }
    return {"type": "function", "function": offered}


PLUGIN = Questions()
