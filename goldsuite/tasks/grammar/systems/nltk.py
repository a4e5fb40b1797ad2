"""An nltk grammar file: `nltk = "grammar.fcfg"`."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome
from goldsuite.systems.nltk_grammar import Grammar, NltkSystem, Parses
from goldsuite.tasks.grammar.judgement import Judgement


class NltkJudge(NltkSystem):
    def _outcome(self, case: Case, answer: Any, seconds: float | None) -> Outcome:
        parses = Parses(*answer)
        judgement = Judgement.answering(parses.readings)
        body = replace(judgement, text=case.text, unknown=" ".join(parses.unknown)).body
        return Outcome.answered(case, body, seconds)


def pipeline(path: str) -> Callable[[list[str]], list[Parses]]:
    """The function that the worker calls."""
    grammar = Grammar(path)
    return lambda texts: [grammar.parse(text) for text in texts]


PLUGIN = NltkJudge
