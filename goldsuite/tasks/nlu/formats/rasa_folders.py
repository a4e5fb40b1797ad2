"""Rasa's training data, of which a folder is one whole: synonyms hold in all of its files."""

from abc import abstractmethod
from copy import copy
from dataclasses import replace
from typing import Self

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Part


class RasaData(Format):
    """A format of Rasa's training data, where an entity with no value has its words for one."""

    task = "nlu"

    def __init__(self) -> None:
        self.shared_synonyms: dict[str, str] = {}
        """Those of the whole folder that the file is in."""

    @abstractmethod
    def synonyms(self, source: Source) -> dict[str, str]:
        """The file's own, each value by its key."""

    @abstractmethod
    def only_supports(self, source: Source) -> bool:
        """Whether the file is there for something else than examples, such as stories."""

    def in_folder(self, parts: list[Part]) -> list[Part]:
        synonyms: dict[str, str] = {}
        for part in parts:
            if isinstance(part.format, RasaData):
                synonyms |= part.format.shared_synonyms | part.format.synonyms(part.source)
        kept = []
        for part in parts:
            if not isinstance(part.format, RasaData):
                kept.append(part)
            elif not part.format.only_supports(part.source):
                kept.append(replace(part, format=part.format._sharing(synonyms)))
        return kept or parts

    def _sharing(self, synonyms: dict[str, str]) -> Self:
        format = copy(self)
        format.shared_synonyms = synonyms
        return format
