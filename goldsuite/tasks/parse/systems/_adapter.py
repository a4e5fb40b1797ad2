"""What the adapters for parsing libraries share."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

from pydantic import field_validator

from goldsuite.files.settings import refusal
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.text import one_line
from goldsuite.systems.process.function import FunctionSettings, FunctionSystem
from goldsuite.systems.process.isolation import check_paths
from goldsuite.tasks.parse.formats.conllu import numbered_rows, surface


class UntaggedSettings(FunctionSettings):
    """For a library whose parser is not handed tags, and so would seem to heed `keep`."""

    @field_validator("keep")
    @classmethod
    def _refuse(cls, columns: list[str]) -> list[str]:
        if columns:
            cure = "Remove `keep`, or give a `python` function that passes the columns on."
            raise refusal("this adapter cannot give golden tags to its parser", cure)
        return columns


class Adapter(FunctionSystem):
    """Its module has `pipeline(**settings)`, which the worker calls to make the function."""

    key: ClassVar[str]
    """The setting that picks it and names the model."""
    package: ClassVar[str]
    """What to install, and to import."""

    def _target(self) -> tuple[str, Mapping[str, Any]]:
        if not find_spec(self.package.partition(".")[0]):
            cure = f"Install it beside goldsuite: pip install {self.package}"
            raise InputError(f"{self.package} is not installed", cure)
        own = self.settings.model_dump(exclude={"timeout", "startup", "batch", "input", "keep"})
        if self.settings.keep:
            own["keep"] = self.settings.keep
        tokens = self.settings.input == "conllu"
        return f"{type(self).__module__}:pipeline", {
            "model": own.pop(self.key),
            "tokens": tokens,
            **own,
        }

    def _unloadable(self, error: str) -> NoVerdictError:
        return NoVerdictError(
            f"{self.package} cannot load {getattr(self.settings, self.key)}: {error}",
            "Check that the model is downloaded. A path starts from the project's folder.",
        )

    def check_isolated(self, today: Path) -> None:
        model = getattr(self.settings, self.key)
        check_paths([model, *map(str, getattr(self.settings, "options", {}).values())], today)
        super().check_isolated(today)


def given_rows(block: str) -> list[list[str]]:
    """The cells of the rows that `input = "conllu"` gives, multiword tokens included."""
    return [cells for _, cells in numbered_rows(block)]


def words_of(rows: Iterable[list[str]]) -> list[list[str]]:
    return [cells for cells in rows if cells[0].isdigit()]


def _cell(value: object) -> str:
    return "_" if value is None else one_line(str(value)) or "_"


def sentence(text: str, rows: Iterable[Sequence[object]]) -> str:
    lines = ("\t".join(map(_cell, row)) + "\n" for row in rows)
    return f"# text = {one_line(text)}\n{''.join(lines)}\n"


def annotated(block: str, analyses: Iterable[Sequence[object]]) -> str:
    """The given tokens, with the six columns from LEMMA to DEPREL filled in for each word."""
    rows = given_rows(block)
    for cells, analysis in zip(words_of(rows), analyses, strict=True):
        cells[2:8] = map(_cell, analysis)
    return sentence(surface(block), rows)
