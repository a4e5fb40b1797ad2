"""Trees in any columns: CoNLL-U Plus, .cupt, proposition banks, CoNLL-2009 and CoreNLP."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import Naming
from goldsuite.formats.format import Format, Layout
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.parse.formats import _layouts
from goldsuite.tasks.parse.formats._conllu_blocks import whole_records
from goldsuite.tasks.parse.formats._layouts import CONLLU, ROLES, TreeLayout

_LINES_AT_ONCE = 2000
_PRINTED = re.compile(r"#|\s*$|.*\t|\d+ ")


@dataclass(frozen=True)
class _TreeStudy:
    """Finds a file's layout. Equal studies share their result."""

    stated: Naming | None
    answers: bool

    def __call__(self, source: Source) -> TreeLayout:
        naming = source.studied(_layouts.naming_of)
        if self.stated:
            header = (naming and naming.header) or _layouts.unknown_header(source, self.stated)
            naming = replace(self.stated, header=header)
        naming = naming or Naming(CONLLU, "CoNLL-U")
        return _layouts.layout_of(source, naming, answers=self.answers)


class Columns(Format):
    """Its records are CoNLL-U, line for line. It is read, and never written or edited."""

    name = "columns"
    task = "parse"
    suffixes = (".conllup", ".cupt")
    variant_of = "conllu"

    def __init__(self, stated: Naming | None = None, *, answers: bool = False) -> None:
        self._study = _TreeStudy(stated, answers)

    def recognises(self, source: Source) -> bool:
        if source.head.lstrip().startswith(("{", "[", "<")):
            return False
        naming = source.studied(_layouts.naming_of)
        if not naming:
            return False
        # Words with their parts of speech and slots are utterances, unless they have trees.
        has_slots = re.search(r"[\t ,;][BI]-\w", source.first_rows)
        has_trees = any(ROLES.get(key) in ("HEAD", "PHEAD") for key in naming.keys)
        return has_trees or (not has_slots and _is_tagged_text(naming))

    def with_layout(self, layout: Layout) -> Format | None:
        if not layout.columns or layout.fields:
            return None
        stated = columns.stated(layout.columns, ROLES, [name.lower() for name in CONLLU])
        roles = [ROLES[key] for key in stated.keys if key in ROLES]
        cure = 'Write, for example, columns = ["ID", "FORM", "_", "HEAD", "DEPREL"].'
        if "FORM" not in roles:
            raise InputError("`columns` must name the column of words, FORM", cure)
        if twice := next((role for role in roles if roles.count(role) > 1), None):
            raise InputError(f"`columns` names {twice} twice", cure)
        return Columns(stated)

    def for_answers(self) -> Format:
        return Columns(self._study.stated, answers=True)

    def check_answers(self, source: Source) -> None:
        predicted = source.studied(self._study)
        if predicted.is_in_doubt:
            right = source.studied(replace(self._study, answers=False))
            raise source.error(
                "the columns HEAD and PHEAD hold two different trees, and either may be the answer",
                f"For PHEAD, begin the file with `# global.columns = {' '.join(predicted.names())}`"
                f"; for HEAD, with `# global.columns = {' '.join(right.names())}`.",
            )

    def read(self, source: Source) -> Iterator[Record]:
        problems: dict[int, InputError] = {}
        lines = _layouts.as_conllu(source, source.studied(self._study), problems)
        chunks = iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)), "")
        try:
            for record in whole_records(chunks):
                own = range(record.line, record.line + record.body.count("\n") - 1)
                if problems and (line := next((n for n in own if n in problems), None)):
                    record.error = problems[line].at(None, line - record.line + 1)
                yield record
        except InputError as error:
            raise (error if error.path else error.at(source.name)) from None

    def read_printed(self, text: str) -> Iterator[Record]:
        kept = filter(_PRINTED.match, text.lstrip("\ufeff").split("\n"))
        source = columns.printed("\n".join(kept) + "\n\n")
        reader = self.for_answers()
        reader.check_answers(source)
        return reader.read(source)

    def describe(self, source: Source) -> str:
        layout = source.studied(self._study)
        return columns.described(layout.names(), layout.naming)

    def unread(self, source: Source) -> list[str]:
        return [f"the {what}" for what in self.unscored(source)]

    def unscored(self, source: Source) -> tuple[str, ...]:
        return source.studied(self._study).unread


def _is_tagged_text(naming: Naming) -> bool:
    """A header over words and their lemmas, with no ids, is more likely a lexicon's."""
    roles = {ROLES.get(key) for key in naming.keys}
    is_text = "ID" in roles or not naming.header
    has_analysis = not roles.isdisjoint(("UPOS", "XPOS", "POS", "LEMMA", "FEATS"))
    return is_text and has_analysis and {"ner", "ne", "tag"}.isdisjoint(naming.keys)


PLUGIN = Columns()
