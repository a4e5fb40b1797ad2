"""The stages of one mode of Apertium's `modes.xml`, named and run as apertium-regtest does."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.stages import STAGE_NAME
from goldsuite.model.task import Task
from goldsuite.systems.stages import Pipeline, PipelineSettings, StageSettings

_STAGE_OF = {
    "apertium-anaphora": "anaph",
    "apertium-interchunk": "interchunk",
    "apertium-postchunk": "postchunk",
    "apertium-pretransfer": "pretransfer",
    "apertium-tagger": "tagger",
    "apertium-transfer": "chunker",
    "cg-conv": "convert",
    "cg-proc": "disam",
    "hfst-proc": "morph",
    "lrx-proc": "lex",
    "lsx-proc": "autoseq",
    "lt-proc": "morph",
    "rtx-proc": "transfer",
    "vislcg3": "disam",
}
_TRANSDUCERS = {"-g": "generator", "-p": "postgen", "-b": "biltrans"}
_ALWAYS_FLUSH = ("cg-conv", "vislcg3")
_CURE = "Check it with `apertium-validate-modes`."


def stages_of(path: Path, mode: str) -> list[StageSettings]:
    """Raises `InputError` if the file does not have the mode."""
    from lxml import etree

    source = Source(path)
    with source.open() as file:
        try:
            root = etree.parse(file, etree.XMLParser(resolve_entities=False)).getroot()
        except etree.XMLSyntaxError as error:
            raise source.error(f"not well-formed XML: {error.msg}", _CURE, error.lineno) from None
    modes = {element.get("name", ""): element for element in root.iter("mode")}
    if mode not in modes:
        raise source.error(f"there is no mode {mode!r}", suggest(mode, modes))
    stages = []
    seen: Counter[str] = Counter()
    for program in modes[mode].iter("program"):
        command = _command(program)
        name = program.get("debug-suff") or _name(command)
        if not command or not STAGE_NAME.fullmatch(name):
            raise source.error("the program's name cannot be read", _CURE, program.sourceline)
        seen[name] += 1
        name += str(seen[name]) if seen[name] > 1 else ""
        stages.append(StageSettings(name=name, command=command))
    if not stages:
        raise source.error(f"the mode {mode} has no program", _CURE, modes[mode].sourceline)
    return stages


def _command(program: Any) -> list[str]:
    """Empty where it has no name, or an open quote."""
    try:
        first, *words = shlex.split(program.get("name", ""))
        for child in program.iter("arg", "file"):
            name = child.get("name", "")
            words += shlex.split(name) if child.tag == "arg" else [name]
    except ValueError:
        return []
    flushing = ["-z"] if first in _STAGE_OF and first not in _ALWAYS_FLUSH else []
    # `apertium` fills these with the generator's option and the tagger's.
    return [first, *flushing, *("-g" if word == "$1" else word for word in words if word != "$2")]


def _name(command: Sequence[str]) -> str:
    name = _STAGE_OF.get(command[0], "unknown") if command else ""
    own = (stage for option, stage in _TRANSDUCERS.items() if option in command)
    return next(own, name) if name == "morph" else name


class ApertiumSettings(PipelineSettings):
    apertium: str
    mode: str
    start: str | None = None
    """The stage to begin at, where the inputs are those of a later one."""


class ApertiumMode(Pipeline):
    Settings = ApertiumSettings
    settings: ApertiumSettings

    def __init__(self, settings: ApertiumSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        if (root / settings.apertium).is_file():  # `build` may be yet to make it.
            self.listed()

    def listed(self) -> Sequence[StageSettings]:
        split = {"split": self.settings.split or "brackets"}
        stages = stages_of(self.root / self.settings.apertium, self.settings.mode)
        names = [stage.name for stage in stages]
        start = self.settings.start or names[0]
        if start not in names:
            raise InputError(f"the mode has no stage {start!r}", suggest(start, names))
        return [stage.model_copy(update=split) for stage in stages[names.index(start) :]]

    @property
    def folder(self) -> Path:
        return (self.root / self.settings.apertium).parent

    @classmethod
    def inputs(cls, settings: ApertiumSettings) -> Sequence[str]:
        return [settings.apertium]

    @classmethod
    def commands(cls, settings: Any, root: Path) -> Sequence[Sequence[str]]:
        path = root / settings.apertium
        stages = stages_of(path, settings.mode) if path.is_file() else []
        folder = Path(settings.apertium).parent
        return [[s.command[0], *(str(folder / word) for word in s.command[1:])] for s in stages]


PLUGIN = ApertiumMode
