"""An nltk grammar file as a constituency parser: `nltk = "grammar.fcfg"`."""

from typing import Any

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import some
from goldsuite.systems.nltk_grammar import NltkSystem, Parses


class NltkParser(NltkSystem):
    """The answer is the sentence's first tree."""

    def _outcome(self, case: Case, answer: Any, seconds: float | None) -> Outcome:
        parses = Parses(*answer)
        if parses.unknown:
            return Outcome.failed(case, f"the grammar lacks {some(map(repr, parses.unknown))}")
        if not parses.readings:
            return Outcome.failed(case, "the grammar has no parse for it")
        return super()._outcome(case, parses.tree, seconds)


PLUGIN = NltkParser
