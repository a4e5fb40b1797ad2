"""A system that is a Python function: `python = "module:name"`."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator

from goldsuite.files.settings import refusal
from goldsuite.systems.answers import FormatName
from goldsuite.systems.process.function import FunctionSettings, FunctionSystem
from goldsuite.systems.process.stale_copies import check_function_is_current

if TYPE_CHECKING:
    from goldsuite.systems.process.pipes import Pipes


def _reference(name: str) -> str:
    if not re.fullmatch(r"[\w.-]+:[\w.]+", name) or ".py:" in name:
        raise refusal(
            f"{name!r} does not name a function",
            'Write the module as `import` does, a colon and the function: "bot.model:predict".',
        )
    return name


class PythonSettings(FunctionSettings):
    python: Annotated[str, AfterValidator(_reference)]
    output: FormatName | None = None


class PythonSystem(FunctionSystem):
    Settings = PythonSettings
    settings: PythonSettings

    def _target(self) -> tuple[str, Mapping[str, Any]]:
        return self.settings.python, {}

    def _load(self) -> "Pipes":
        check_function_is_current(self.root)
        return super()._load()


PLUGIN = PythonSystem
