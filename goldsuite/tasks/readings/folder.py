"""Where apertium-regtest keeps the files of each corpus that `tests.json` names."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.model.stages import STAGE_NAME

INDEX = "tests.json"
EXPECTED = "expected"
GOLD = "gold"

_CURE = 'Give each corpus as "NAME": {"input": "FILE", "mode": "MODE"}.'


@dataclass(frozen=True)
class RegtestCorpus:
    name: str
    index: Path
    settings: dict[str, Any]
    is_nested: bool
    others: tuple[str, ...]
    """The corpora whose files begin as its own do, as those of `a-b` do beside `a`."""

    @property
    def input(self) -> Path:
        """An editor's copy of the folder has every file at its top."""
        stated = self.index.parent / str(self.settings["input"])
        copy = self.index.parent / stated.name
        return copy if copy.exists() and not stated.exists() else stated

    def flat_name(self, stage: str, kind: str) -> str:
        return f"{self.name}-{stage}-{kind}.txt"

    def path(self, stage: str, kind: str) -> Path:
        flat = self.index.parent / self.flat_name(stage, kind)
        nested = self.index.parent / kind / f"{self.name}-{stage}.txt"
        return nested if self.is_nested and (nested.exists() or not flat.exists()) else flat

    def stages(self, kind: str) -> list[str]:
        """Those that have a file of that kind, by name."""
        folder = self.index.parent
        names = [path.name.removesuffix(f"-{kind}.txt") for path in folder.glob(f"*-{kind}.txt")]
        if self.is_nested:
            names += (path.stem for path in (folder / kind).glob("*.txt"))
        own = (name for name in names if not name.startswith(self.others))
        found = (re.fullmatch(f"{re.escape(self.name)}-({STAGE_NAME.pattern})", n) for n in own)
        return sorted({stage[1] for stage in found if stage})

    def stages_to_come(self) -> Iterable[str]:
        """Those that its mode or command would give files for."""
        from goldsuite.systems.apertium import stages_of

        if "mode" not in self.settings:
            return ["all"]
        with suppress(InputError):
            modes = self.index.parent.parent / "modes.xml"
            return [stage.name for stage in stages_of(modes, self.settings["mode"])]
        return []


def tables_in(text: str) -> dict[str, Any]:
    """Empty unless the text is such an index."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    tables = [t for n, t in found.items() if n != "settings"] if isinstance(found, dict) else []
    is_index = tables and all(isinstance(table, dict) and "input" in table for table in tables)
    return found if is_index and all({"mode", "command"} & {*table} for table in tables) else {}


def corpora(source: Source) -> dict[str, RegtestCorpus]:
    """Those of an index, or of a folder that has one. One with no file of inputs has no cases."""
    index = source.path / INDEX if source.path.is_dir() else source.path
    own = Source(index, source.encoding)
    if not (tables := tables_in(own.text())):
        raise own.error("it is not valid JSON, or a corpus lacks its input or mode", _CURE)
    settings = tables.pop("settings", None)
    is_nested = isinstance(settings, dict) and settings.get("structure") == "nested"
    found = {}
    for name, table in tables.items():
        others = tuple(f"{other}-" for other in tables if other.startswith(f"{name}-"))
        found[name] = RegtestCorpus(name, index, table, is_nested, others)
        if table["input"] is not None and not isinstance(table["input"], str):
            raise own.error(f"the input of {name} is not a file's name", _CURE)
    return found


def text_of(path: Path, encoding: str | None) -> str:
    """Empty for a file that is yet to be made. The tool's own outputs hold NULs."""
    if not path.is_file():
        return ""
    with Source(path).open() as file:
        return Source(path, encoding, file.read().replace(b"\0", b"")).text()
