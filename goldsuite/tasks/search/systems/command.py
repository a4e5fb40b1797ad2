"""A search engine that is a program: a query a line goes in, and a line of hits comes out.

A follow-up depends on an answer, so the program is started once for each round of queries.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.divergences import Comparison
from goldsuite.model.metrics import Metric
from goldsuite.model.task import Task
from goldsuite.systems.command import CommandSettings, CommandSystem
from goldsuite.tasks.search.queries import Malformed, Query, Reply, Unavailable
from goldsuite.tasks.search.task import SearchTask


class _Requests(Task):
    """What the shared system is given to do: single queries, whose answers it only collects."""

    name = "search request"

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        raise NotImplementedError

    def unanswered(self, case: Case) -> Comparison:
        raise NotImplementedError

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        raise NotImplementedError


class _Unasked(Exception):
    """A case cannot go on until the program has answered this."""

    def __init__(self, query: Query, limit: int) -> None:
        self.query = query
        self.limit = limit


class CommandEngineSettings(CommandSettings):
    """With `input = "text"` the program gets no fields or filters, and such tests are skipped."""

    input: Literal["text", "jsonl"] = "jsonl"
    output: Literal["jsonl"] | None = None


class CommandEngine(CommandSystem):
    """It answers each line with `{"hits": [{"id": ...}]}`, or refuses it with `{"error": ...}`."""

    Settings = CommandEngineSettings

    def __init__(self, settings: CommandEngineSettings, task: SearchTask, root: Path) -> None:
        super().__init__(settings, _Requests(), root)
        self._search = task

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        answers: dict[str, list[Outcome]] = {case.id: [] for case in cases}
        while cases:
            requests: dict[str, Case] = {}
            for case in cases:
                try:
                    yield self._replayed(case, answers[case.id])
                except _Unasked as next_one:
                    requests[case.id] = _request(case, next_one.query, next_one.limit)
            for outcome in super().answer(list(requests.values())) if requests else ():
                answers[outcome.id].append(outcome)
            cases = [case for case in cases if case.id in requests]

    def _replayed(self, case: Case, answers: Sequence[Outcome]) -> Outcome:
        """Put the case to the answers that it has had so far. Raises `_Unasked` at their end."""
        waiting = iter(answers)

        def engine(query: Query, limit: int) -> Reply:
            if self.settings.input == "text" and (query.fields or query.filters):
                return Reply(query, limit, unsent='input = "text" has no fields or filters')
            if (answer := next(waiting, None)) is None:
                raise _Unasked(query, limit)
            return self._reply(query, limit, answer)

        return replace(self._search.put(case, engine), seconds=answers[0].seconds)

    def _reply(self, query: Query, limit: int, answer: Outcome) -> Reply:
        if answer.status is not Status.ANSWERED:
            if answer.reason.startswith(self._timed_out):
                raise Unavailable(answer.reason)
            return Reply(query, limit, error=answer.reason)
        given = json.loads(answer.output)
        if error := given.get("error"):
            return Reply(query, limit, error=self._secrets.redact(str(error)))
        if not isinstance(given.get("hits"), list):
            raise Malformed("the line has no list of `hits`")
        return Reply(query, limit, given["hits"])


def _request(case: Case, query: Query, limit: int) -> Case:
    context = {"fields": query.fields, "filters": query.filters, "limit": limit}
    return Case(case.id, query.text, context=json.dumps(context))


PLUGIN = CommandEngine
