"""From a request's text to the test of a case."""

from collections.abc import Callable

from goldsuite.model.cases import Case
from goldsuite.tasks.parse.query.graph import Graph
from goldsuite.tasks.parse.query.matching import matches
from goldsuite.tasks.parse.query.syntax import parse


def compiled(request: str) -> Callable[[Case], bool]:
    """The test of whether a case's golden has a match. Raises `InputError` for a bad request."""
    parsed = parse(request)
    return lambda case: next(matches(parsed, Graph(case.golden)), None) is not None
