"""Judgements as JSON, as ranx, pytrec_eval and ir_datasets keep them."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.formats import _json, _rows, run_json
from goldsuite.tasks.search.formats.base import JudgementFormat, JudgementRow

_QUERY = re.compile(rf"({_json.KEY})\{{(\s*)")
_OPENING = re.compile(r"\{(\s*)")


class JsonJudgements(JudgementFormat):
    name = "qrels-json"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return self.is_plausible(source) and not _json.may_be_another_tasks(source)

    def is_plausible(self, source: Source) -> bool:
        return bool(source.studied(_json.sample))

    def for_answers(self) -> Format:
        return run_json.PLUGIN  # Scores may be whole numbers.

    def rows(self, source: Source) -> Iterator[JudgementRow]:
        try:
            for line, row in _json.rows(source):
                query, record, text = _rows.named(row, line, _json.SHAPE)
                grade = next((row[role] for role in _rows.GRADES if role in row), "")
                yield JudgementRow(line, query, record, grade, text)
        except InputError as error:
            raise error.at(source.name) from None

    def insertion(self, source: Source, text: str, row: JudgementRow) -> tuple[int, str]:
        """It goes first among its like, where no comma has to be added to another line."""
        opening = _OPENING.search(text)
        assert opening, "the file has rows"
        if keys := _json.keys(source):
            graded = next(role for role in _rows.GRADES if role in keys)
            given = {"id": row.query, "query": row.text, "record": row.record}
            record = {keys[role]: value for role, value in given.items() if role in keys}
            end = ",\n" if text.lstrip().startswith("[") else "\n"
            return opening.start(), jsonfile.dumps(record | {keys[graded]: int(row.grade)}) + end
        member = f"{jsonfile.dumps(row.record)}: {row.grade}"
        for found in _QUERY.finditer(text):
            if jsonfile.loads(found[1].rstrip().removesuffix(":")) == row.query:
                is_empty = text[found.end()] == "}"
                return found.end(), member if is_empty else f"{member},{found[2] or ' '}"
        return opening.end(), f"{jsonfile.dumps(row.query)}: {{{member}}},{opening[1] or ' '}"


PLUGIN = JsonJudgements()
