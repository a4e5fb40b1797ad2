"""A search suite's cases: the lines of a word list, or keywords drawn from records' titles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from goldsuite.files.disk import shown
from goldsuite.files.source import Source
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.search import catalogue, drawing, ids
from goldsuite.tasks.search.options import SearchOptions
from goldsuite.tasks.search.queries import Hit, values

_OBSERVATIONS = 33
_WITH_ID = re.compile(r" *(\S+) *\t(.*)")
_ALL_QUOTED = re.compile(r'"([^\s"]+)"\t"(.*)"\s*')
_HEADER = re.compile(r"(?i)(q|query|topic)?[_-]?id\t(text|query|query[_-]?text)\s*")


@dataclass(frozen=True)
class QueryCorpus:
    options: SearchOptions
    root: Path
    encoding: str | None

    def queries(self, path: Path) -> list[Record]:
        options = self.options
        if not path.is_dir() and catalogue.holds_records(path, self.encoding):
            key = options.key("title")
            count = options.draw or _OBSERVATIONS * options.batch
            titles = (str(values(record, key)[0]) for record in self._sample(path, [key]))
            drawn = drawing.keywords(titles, options.words, count, options.seed)
            found = [Record(None, keyword, "") for keyword in drawn]
        else:
            found = list(self._listed(path))
            if options.draw:
                distinct = {record.text: record for record in found}
                order = sorted(distinct, key=lambda text: drawing.lot(options.seed, text))
                found = [distinct[text] for text in order[: options.draw]]
        if options.draw and len(found) < options.draw:
            raise InputError(
                f"draw = {options.draw}, but the file yields only {len(found):,} distinct queries",
                "Lower `draw`, or use a larger file.",
                shown(path),
            )
        return found

    def give_items(self, queries: Sequence[Record], path: Path, keys: Sequence[str]) -> None:
        """Make each query's body a record of the catalogue at `path`."""
        texts = (query.text for query in queries)
        items = drawing.items(texts, self._sample(path, keys), self.options.seed)
        for query, item in zip(queries, items, strict=True):
            query.body = msgspec.json.encode(item).decode() + "\n"

    def _sample(self, path: Path, keys: Sequence[str]) -> list[Hit]:
        cache = self.root / ".goldsuite" / "cache"
        return drawing.sample(path, self.encoding, keys, self.options.seed, cache)

    def _listed(self, path: Path) -> Iterator[Record]:
        """One query a line. In a folder, each file's name is a tag."""
        used: set[str] = set()
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            steps = file.relative_to(path).parts
            if file.is_dir() or any(step.startswith(".") for step in steps):
                continue
            with catalogue.opened(file, self.encoding) as source:
                for query in _queries(source):
                    if query.id in used:
                        cause = f"the id {query.id!r} is used again"
                        raise source.error(cause, "Give each query its own.", query.line)
                    if query.id:
                        used.add(query.id)
                    query.tags = (file.stem,) if steps else ()
                    yield query


def _queries(source: Source) -> Iterator[Record]:
    """A word and a tab are an id, unless so few lines start that way that it is a stray tab."""
    lines = [(number, _unquoted(line)) for number, line in source.lines() if line.strip()]
    with_ids = sum(bool(_WITH_ID.match(line.rstrip())) for _, line in lines)
    has_ids = 2 * with_ids >= len(lines)
    if lines and _HEADER.fullmatch(lines[0][1]):
        del lines[0]
    matches = [_WITH_ID.match(line) if has_ids else None for _, line in lines]
    names = ids.restored([named[1] for named in matches if named])
    for (number, line), named in zip(lines, matches, strict=True):
        text = composed(one_line(named[2] if named else line))
        if not text:
            raise source.error("the query has no text", "Write its id, a tab and its text.", number)
        yield Record(names[named[1]] if named else None, text, "", number)


def _unquoted(line: str) -> str:
    """Quotes around the id too are a spreadsheet's. Any others are part of the query."""
    cells = _ALL_QUOTED.fullmatch(line)
    return cells[1] + "\t" + cells[2].replace('""', '"') if cells else line
