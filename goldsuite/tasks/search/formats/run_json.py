"""A run as JSON, as ranx, BEIR and pytrec_eval keep it."""

from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.formats import _json, _rows
from goldsuite.tasks.search.formats._runs import HitRow, RunFormat, judgements_as_answers

_GRADES = frozenset(map(str, range(-2, 11)))


class JsonRun(RunFormat):
    name = "run-json"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return self.is_plausible(source) and not _json.may_be_another_tasks(source)

    def is_plausible(self, source: Source) -> bool:
        return _rows.are_hits(source.studied(_json.sample))

    def check_answers(self, source: Source) -> None:
        """Small whole numbers that repeat for a query are grades."""
        if self.has_ranks(source):
            return
        seen = set()
        has_ties = False
        for hit in self.hits(source):
            if hit.number not in _GRADES:
                return
            has_ties |= (hit.query, hit.number) in seen
            seen.add((hit.query, hit.number))
        if has_ties:
            raise judgements_as_answers(source, "A run's scores are fractions, such as 2.0.")

    def has_ranks(self, source: Source) -> bool:
        return "rank" in _json.keys(source)

    def hits(self, source: Source) -> Iterator[HitRow]:
        role = "rank" if self.has_ranks(source) else "score"
        try:
            for line, row in _json.rows(source):
                if role not in row:
                    raise judgements_as_answers(source)
                query, record, _ = _rows.named(row, line, _json.SHAPE)
                yield HitRow(line, query, record, row[role])
        except InputError as error:
            raise error.at(source.name) from None


PLUGIN = JsonRun()
