"""The settings that stand for an apertium-regtest project."""

import json
import re
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import folder
from goldsuite.tasks.readings.folder import GOLD, INDEX, RegtestCorpus

_SUITE = """\
[systems.{name}]
{system}

[suites.{name}]
task = "readings"
mode = "snapshot"{hint}
system = "{name}"
golden = {golden}
fields = {{ corpus = {corpus} }}
"""
_HINT = '  # the -expected files; "evaluation" scores against the -gold files'


def settings_for(golden: Path, place: Path) -> str | None:
    """A system and a snapshot suite for each corpus, or None if the golden is no such index."""
    if golden.is_dir():
        golden, place = golden / INDEX, place / INDEX
    if not golden.is_file() or not folder.tables_in(Source(golden).head):
        return None
    tables = []
    for corpus in folder.corpora(Source(golden)).values():
        if corpus.settings["input"] is None:
            tables.append(
                f"# The corpus {_quoted(corpus.name)} has no inputs, so it is left out.\n"
            )
            continue
        tables.append(
            _SUITE.format(
                name=re.sub(r"[^A-Za-z0-9_-]+", "-", corpus.name).strip("-") or "main",
                system=_system(corpus, place.parent.parent / "modes.xml"),
                hint=_HINT if corpus.stages(GOLD) else "",
                golden=_quoted(place.as_posix()),
                corpus=_quoted(corpus.name),
            )
        )
    return "\n".join(tables)


def _system(corpus: RegtestCorpus, modes: Path) -> str:
    settings = corpus.settings
    if mode := settings.get("mode"):
        start = f"\nstart = {_quoted(settings['start-step'])}" if settings.get("start-step") else ""
        return f"apertium = {_quoted(modes.as_posix())}\nmode = {_quoted(mode)}{start}"
    if not settings.get("command"):
        raise InputError(f"the corpus {corpus.name} has an empty mode", "Name one.", corpus.index)
    command = f'["sh", "-c", {_quoted(settings["command"])}]'
    return f'stages = [{{ name = "all", command = {command} }}]\nsplit = "brackets"'


def _quoted(value: object) -> str:
    return json.dumps(str(value), ensure_ascii=False)
