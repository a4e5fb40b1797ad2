"""The seeds of a parse suite. Their variants are in the golden's format."""

import re
from collections.abc import Sequence

from goldsuite.dialtest.operator import Operator
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.seeds import Origin, Seed
from goldsuite.dialtest.trees import records
from goldsuite.dialtest.trees.analysis import AnalysedSentence, Analysis
from goldsuite.dialtest.trees.changes import OPERATORS
from goldsuite.formats.editing.editor import Editor, EditRules
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.parse.bodies import sentences

_EMPTY_NODE = re.compile(r"^\d+\.\d+\s", re.MULTILINE)


class TreeSeed(Seed):
    noun = "sentence"
    usual_operators = tuple(OPERATORS)
    must_pass = False  # Few long sentences are parsed without a fault.
    has_impurity = False

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        sentence = sentences(case.golden)[0]
        tree = AnalysedSentence(composed(one_line(case.text)), sentence)
        self._size = len(sentence.forms)
        # An elided word copies another, and would have to change with it.
        has_ellipsis = "" in sentence.forms or _EMPTY_NODE.search(case.golden)
        if tree.spans and sentence.is_tree() and not has_ellipsis:
            self.wording = Analysis.of(tree)
        else:
            self.wording = Wording(case.text, None, ())

    @staticmethod
    def operator(name: str) -> type[Operator]:
        if name not in OPERATORS:
            cause = f"a parse suite has no operator {name!r}"
            raise InputError(cause, f"Choose from {', '.join(OPERATORS)}.")
        return OPERATORS[name]

    @staticmethod
    def unread(count: int, language: str) -> str:
        return (
            f"Leaving out {counted(count, 'sentence')} with an elided word, with no tree, "
            "or with a text that the words do not spell."
        )

    def merged(self, rewrites: Sequence[Wording]) -> Wording | None:
        own = [rewrite for rewrite in rewrites if isinstance(rewrite, Analysis)]
        words = [entry for rewrite in own for entry in rewrite.words.items()]
        marks = [rewrite.mark for rewrite in own if rewrite.mark is not None]
        if len(dict(words)) < len(words) or len(marks) > 1:
            return None
        edits = [edit for rewrite in own for edit in rewrite.edits]
        return own[0].changed(dict(words), marks[0] if marks else None, edits)

    def body(self, id: str, wording: Wording, origin: Origin | None = None) -> str:
        assert isinstance(wording, Analysis)
        body = records.written(self.case.golden, wording, id, self.case.tags)
        return records.with_origin(body, origin) if origin else body

    @staticmethod
    def origin(body: str) -> Origin | None:
        return records.origin(body)

    @staticmethod
    def reviewed(editor: Editor, index: int, verdict: str) -> Sequence[Splice]:
        record, _ = editor.draft(index, "", EditRules())
        origin = {**(records.origin(record) or {}), "review": verdict}
        return editor.rewrite(index, records.with_origin(record, origin)).splices

    def blamed(self, divergences: Sequence[Divergence]) -> Sequence[Divergence]:
        """A mark that was added hangs from the root, so it only repeats the loss of that."""
        if not any(divergence.kind == "root-lost" for divergence in divergences):
            return divergences
        return [d for d in divergences if (d.kind, d.place) != ("head", self._size)]
