"""A search engine that is a Python function, called once for each query of a case."""

from collections.abc import Iterator, Sequence
from typing import Any

from goldsuite.model.cases import Case, Outcome
from goldsuite.systems.python import PythonSystem
from goldsuite.tasks.search.task import SearchTask


class PythonEngine(PythonSystem):
    task: SearchTask

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        return (self.task.converse(case, self._search) for case in cases)

    def _search(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call({"arguments": arguments, "keywords": keywords}, suspected=False)


PLUGIN = PythonEngine
