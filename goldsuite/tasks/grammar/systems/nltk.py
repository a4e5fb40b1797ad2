"""An nltk grammar file: `nltk = "grammar.fcfg"`."""

from typing import Any

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome
from goldsuite.systems.nltk_grammar import NltkSystem, Parses
from goldsuite.tasks.grammar.judgement import Judgement


class NltkJudge(NltkSystem):
    """The answer is the number of readings, and any words that the grammar lacks."""

    def _outcome(self, case: Case, answer: Any, seconds: float | None) -> Outcome:
        parses = Parses(*answer)
        judgement = Judgement.answering(parses.readings)
        body = replace(judgement, text=case.text, unknown=" ".join(parses.unknown)).body
        return Outcome.answered(case, body, seconds)


PLUGIN = NltkJudge
