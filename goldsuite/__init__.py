"""Regression and evaluation suites for parsers, NLU, tool calls and search.

The names in `__all__` are the public API. Every other module is internal.
"""

from goldsuite.api import diff, gate, history, run, score
from goldsuite.model.diffs import Diff, Verdict
from goldsuite.model.errors import GoldsuiteError, InputError, NoVerdictError
from goldsuite.model.histories import History
from goldsuite.model.scores import Score

__all__ = [
    "Diff",
    "GoldsuiteError",
    "History",
    "InputError",
    "NoVerdictError",
    "Score",
    "Verdict",
    "diff",
    "gate",
    "history",
    "run",
    "score",
]
