"""Other tools' formats that have one JSON object for each utterance."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Record
from goldsuite.tasks.nlu.formats import other_keys
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file


class UtteranceLines(NluFormat[str]):
    suffixes = (".jsonl", ".json")

    @abstractmethod
    def record(self, value: Any, line: int) -> Record:
        """The record for a parsed value, which is an `InputError` where it was not JSON."""

    def read(self, source: Source) -> Iterator[Record]:
        return (self.record(value, line) for line, value in jsonfile.items(source))

    def read_printed(self, text: str) -> Iterator[Record]:
        return (self.record(value, line) for line, value in jsonfile.parsed(jsonfile.printed(text)))

    def check_answers(self, source: Source) -> None:
        other_keys.check_no_predictions(source, (value for _, value in jsonfile.items(source)))

    def assemble(self, entries: Sequence[str]) -> Contents:
        return one_file("".join(entries))
