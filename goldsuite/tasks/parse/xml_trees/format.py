"""The format of any dialect."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.parse.formats import etap, markup
from goldsuite.tasks.parse.xml_trees.dialect import ANNOTATION, XmlDialect
from goldsuite.tasks.parse.xml_trees.reading import DialectSentence
from goldsuite.tasks.parse.xml_trees.records import Located, located
from goldsuite.tasks.parse.xml_trees.unknown import XmlSurvey

_SAMPLE = 200
_PREFIX = re.compile(r"(</?)[\w.-]+:")


class XmlTrees(Format):
    """A record's body is its sentence as an `<S>`, so all that serves ETAP's trees serves these."""

    task = "parse"
    suffixes: ClassVar[tuple[str, ...]] = (".xml",)
    takes_fields = True
    dialect: XmlDialect
    mark: ClassVar[re.Pattern[str]]
    """What the start of its files shows."""

    @property
    def record_end(self) -> str:  # type: ignore[override]
        tag = self.dialect.record_tag
        return rf"</(?:[\w.-]+:)?{re.escape(tag)}\s*>" if tag else ""

    @property
    def editor(self) -> Any:
        from goldsuite.tasks.parse.editors.dialects import DialectEditor

        return DialectEditor

    def recognises(self, source: Source) -> bool:
        return source.head.lstrip().startswith("<") and bool(self.mark.search(source.head))

    def read(self, source: Source) -> Iterator[Record]:
        is_empty = True
        for found in located(source, self.dialect):
            is_empty = False
            yield self._record(found)
        if is_empty and not (survey := XmlSurvey(source)).is_empty:
            raise survey.error(f"the XML has no sentence at {self.dialect.records!r}")

    def read_printed(self, text: str) -> Iterator[Record]:
        """Sentences may come bare, or in one document or many, among other lines."""
        for piece in self._pieces(text):
            source = Source(Path("output"), "utf-8", piece.encode(errors="replace"))
            try:
                yield from map(self._record, located(source, self.dialect))
            except InputError as error:
                plain = one_line(re.sub(r"<[^<>]*>?", "", piece))
                yield Record(None, plain, "\n", error=InputError(error.cause, error.cure))

    def unread(self, source: Source) -> list[str]:
        return ["the XML around the sentences"]

    def _pieces(self, text: str) -> Iterator[str]:
        """Each sentence by itself where its name marks it, so that a broken one harms no other."""
        if not self.record_end:
            yield from markup.documents(text)
            return
        start = rf"<(?:[\w.-]+:)?{re.escape(self.dialect.record_tag)}(?=[\s/>])"
        for rest in re.split(f"(?={start})", text)[1:]:
            yield _PREFIX.sub(r"\1", next(markup.documents(rest), rest))

    def _record(self, found: Located) -> Record:
        sentence = None
        try:
            sentence = DialectSentence(found.element, self.dialect)
            return etap.record_of(sentence.as_etap(), found.line)
        except InputError as error:
            id, text = (sentence.id, sentence.text) if sentence else ("", "")
            return Record(id or None, text, "\n", found.line, error=error)


class StatedXml(XmlTrees):
    """The dialect that a suite's `fields` state."""

    name = "xml"
    needs_layout = True

    def __init__(self, dialect: XmlDialect, *, answers: bool = False) -> None:
        self.dialect = dialect
        self._answers = answers

    def recognises(self, source: Source) -> bool:
        return False

    def is_plausible(self, source: Source) -> bool:
        """Whether the dialect finds words in it. Answers may as well be in another format."""
        if not source.head.lstrip().startswith("<"):
            return False
        try:
            sample = islice(self._sentences(source), _SAMPLE)
            return any(word.text("form") for sentence in sample for word in sentence.words)
        except InputError:
            return True  # Reading it will name the fault.

    def for_answers(self) -> Format:
        return StatedXml(self.dialect, answers=True)

    def read(self, source: Source) -> Iterator[Record]:
        """In a golden, a path that finds nothing would leave its part of every tree unscored."""
        for field in () if self._answers else source.studied(self._not_found):
            if field not in ANNOTATION:
                path = getattr(self.dialect, field)
                raise XmlSurvey(source).error(f"`fields.{field}` finds nothing at {path!r}")
        return super().read(source)

    def unscored(self, source: Source) -> list[str]:
        return [
            f"`{field}`, since {getattr(self.dialect, field)!r} finds nothing"
            for field in source.studied(self._not_found)
        ]

    def _not_found(self, source: Source) -> list[str]:
        fields = ("words", "form", "id", "head", "relation", *ANNOTATION)
        lacking = [field for field in fields if getattr(self.dialect, field)]
        most_words = None
        for sentence in self._sentences(source):
            most_words = max(most_words or 0, len(sentence.words))
            found = {name for word in sentence.words for name, at in word.found.items() if at}
            found |= {"words"} if sentence.words else set()
            found |= {"head"} if self.dialect.is_nested else set()
            if not (lacking := [field for field in lacking if field not in found]):
                break
        if most_words == 1:  # Roots need neither.
            return [field for field in lacking if field not in ("head", "relation")]
        return [] if most_words is None else lacking

    def _sentences(self, source: Source) -> Iterator[DialectSentence]:
        for found in located(source, self.dialect):
            try:
                yield DialectSentence(found.element, self.dialect)
            except InputError as error:
                raise error.at(source.name, found.line) from None
