"""The seeds of an NLU suite. Their variants are native JSONL, whatever the golden's format."""

from collections.abc import Sequence

from goldsuite.dialtest import chains
from goldsuite.dialtest.impurity import gini
from goldsuite.dialtest.operator import Operator, operator_named
from goldsuite.dialtest.plan import USUAL_OPERATORS
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.seeds import Origin, Seed
from goldsuite.formats.editing.editor import Editor
from goldsuite.formats.editing.json_values import members
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.abilities import own_context
from goldsuite.model.cases import Case
from goldsuite.model.errors import counted
from goldsuite.tasks.nlu.editors.jsonl import JsonlEditor
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.task import answer, golden
from goldsuite.tasks.nlu.utterance import Utterance


def as_case(utterance: Utterance, place: int) -> Case:
    """Its id is its place, since utterances from several files may share their own."""
    return Case(str(place), utterance.text, golden=jsonl.body(utterance))


class UtteranceSeed(Seed):
    noun = "utterance"
    usual_operators = USUAL_OPERATORS

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self._golden = own = golden(case)
        # An edit could take away the words of a slot that has no span.
        slots = tuple(own.spans()) if own.has_slots and not own.has_spanless else None
        self.wording = Wording(own.text, own.intent, slots)

    @classmethod
    def of_answer(cls, case: Case, answer: str) -> Seed:
        said = jsonl.utterance(answer, case.text)
        said.text = case.text
        said.context = own_context(case).get("context")
        return super().of_answer(case, jsonl.body(said))

    @staticmethod
    def operator(name: str) -> type[Operator]:
        return operator_named(name)

    @staticmethod
    def unread(count: int, language: str) -> str:
        return (
            f"Operators that know the language leave out {counted(count, 'seed')} in another "
            f"script than that of {language!r}. If that is not the suite's, set its `language`."
        )

    def merged(self, rewrites: Sequence[Wording]) -> Wording | None:
        return chains.merged(self.wording, rewrites)

    def body(self, id: str, wording: Wording, origin: Origin | None = None) -> str:
        record = Utterance(
            id=id,
            text=wording.text,
            intent=wording.intent,
            slots=None if wording.slots is None else list(wording.slots),
            case_tags=list(self.case.tags) or None,
            context=self._golden.context,
            listed_intents=self._golden.listed_intents,
            origin=dict(origin) if origin else None,
        )
        return jsonl.body(record)

    @staticmethod
    def origin(body: str) -> Origin | None:
        return jsonl.utterance(body).origin

    @staticmethod
    def reviewed(editor: Editor, index: int, verdict: str) -> Sequence[Splice]:
        assert isinstance(editor, JsonlEditor)
        record = editor.spelled(index)
        spell = editor.spelling(index)
        origin = spell.with_members(members(record)["origin"], {"review": spell(verdict)})
        return editor.replaced(index, spell.with_members(record, {"origin": origin}))

    def impurity(self, case: Case, output: str, with_slots: bool) -> float | None:
        return gini(answer(case, output), with_slots)
