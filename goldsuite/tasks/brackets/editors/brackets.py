"""Writing an output's tree into a golden, in the layout that the file has."""

from collections.abc import Sequence

from goldsuite.formats.editing.editor import EditRules, RevisedRecord
from goldsuite.formats.editing.records import RecordEditor
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.brackets import notation
from goldsuite.tasks.brackets.compare import diverges
from goldsuite.tasks.brackets.editors._merging import losses, merged
from goldsuite.tasks.brackets.forest import PhraseForest
from goldsuite.tasks.brackets.formats.brackets import TEXT, entry_of
from goldsuite.tasks.brackets.spans import Overlay
from goldsuite.tasks.brackets.tree import ATOM, Constituent, PhraseTree, with_id, written


class BracketsEditor(RecordEditor):
    """Comments, and the other trees, stay as they are."""

    def written(self, record: Record, output: str) -> str:
        return _in_place_of(record.body, PhraseTree.read(output).nodes)

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record = self.records[index]
        gold, test = PhraseTree.read(record.body), PhraseTree.read(output)
        if edit_rules.snapshot:
            return self._replaced(index, gold, _in_place_of(record.body, test.nodes))
        aligned = Overlay(PhraseForest.of([gold]), PhraseForest.of([test]))
        if not diverges(aligned):
            return RevisedRecord([])
        if not aligned.has_same_words[0]:
            _check_same_characters(gold, test)
        nodes = merged(gold, test, aligned)
        revision = self._replaced(index, gold, _in_place_of(record.body, nodes))
        return RevisedRecord(revision.splices, losses(gold, nodes))

    def _replaced(self, index: int, was: PhraseTree, body: str) -> RevisedRecord:
        """Where the words change, a comment keeps the text that the system is given."""
        text = self.records[index].text
        if " ".join(was.words) == text != " ".join(PhraseTree.read(body).words):
            body = f"# text: {text}\n{body}"
        return self.rewrite(index, body)

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        splices = self.revise(index, output, edit_rules).splices if output else ()
        return splices[0].text if splices else self.records[index].body, ".ptb"

    def is_heading(self, line: str) -> bool:
        return super().is_heading(line) or bool(TEXT.fullmatch(line))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        indented = any(record.body.count("\n") > 1 for record in self.records)
        is_spaced = "\n\n" in self.text.strip("\n") or (indented and len(self.records) == 1)
        gap = "\n" * is_spaced
        entries = gap.join(entry_of(record, indented) for record in records)
        return self.at_end(entries if self.text.endswith("\n\n") else gap + entries)


def _check_same_characters(gold: PhraseTree, test: PhraseTree) -> None:
    """The words may be cut in another way."""
    if squeezed("".join(gold.words)) != squeezed("".join(test.words)):
        cure = "Give the parser the golden's own words, or change the golden by hand."
        raise InputError("the output has other words than the golden", cure)


def _in_place_of(body: str, nodes: Sequence[Constituent]) -> str:
    """The body with another tree. Its id stays, and so does what stands beside it."""
    nodes = with_id(nodes, PhraseTree.read(body).id)
    before, was, after = notation.parted(body)
    tree = _in_layout_of(was + "\n" * bool(after), nodes)
    return before + (tree.removesuffix("\n") if after else tree) + after


def _in_layout_of(body: str, nodes: Sequence[Constituent]) -> str:
    """A tree of the same shape keeps all its white space, so that only what changed differs."""
    tree = written(nodes)
    if _shape(body) == _shape(tree):
        atoms = iter(ATOM.findall(tree))
        return ATOM.sub(lambda _: next(atoms), body)
    margin = body[: body.index("(")]
    lines = written(nodes, indented=body.count("\n") > 1).split("\n")[:-1]
    return "".join(f"{margin}{line}\n" for line in lines)


def _shape(body: str) -> str:
    return "".join(ATOM.sub("x", body).split())


PLUGIN = BracketsEditor
