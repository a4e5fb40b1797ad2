"""Reading a TOML file into strict models, with errors that name the line and the nearest key."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

from goldsuite.files import expressions
from goldsuite.files.source import Source, text_encoding
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.text import composed

Key = str | int
S = TypeVar("S", bound=BaseModel)


def refusal(cause: str, cure: str, key: str = "") -> PydanticCustomError:
    """What a validator raises to give its own cause and cure, and the key to point at."""
    return PydanticCustomError("refused", "{cause}", {"cause": cause, "cure": cure, "key": key})


class Settings(BaseModel):
    """A table of settings: no coercion, no unknown keys."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in table:
                if key not in known:
                    raise refusal(f"unknown setting {key!r}", suggest(key, known), key)
        return table


def _encoding(name: str) -> str:
    try:
        return text_encoding(name)
    except InputError as error:
        raise refusal(error.cause, error.cure) from None


def _expression(pattern: str) -> str:
    if fault := expressions.fault(pattern):
        raise refusal(
            f"'{pattern}' is not a regular expression: {fault}",
            "Write it in single quotes, with a backslash before a literal bracket, dot or star.",
        )
    return pattern


Encoding = Annotated[str, AfterValidator(_encoding)]
ExpressionText = Annotated[str, AfterValidator(_expression)]
"""A regular expression, to be run as an `expressions.Expression`."""
Text = Annotated[str, AfterValidator(composed)]
Names = Annotated[list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
"""One name or a list of them."""

_HEADER = re.compile(r"\s*(\[\[?)([^\]]+)\]")
_KEY_PART = re.compile(r"""[\w-]+|"[^"]*"|'[^']*'""")


def _parts(dotted: str) -> list[Key]:
    return [part.strip("\"'") for part in _KEY_PART.findall(dotted)]


class SettingsFile:
    """A parsed TOML file that can point at the line of any of its keys."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text()
        try:
            self.data: dict[str, Any] = tomllib.loads(self.text)
        except RecursionError:
            raise source.error("values are nested too deeply", "Flatten them.") from None
        except ValueError as error:
            cause, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            line = int(found[1]) if found else self.text.count("\n")
            cure = (
                "Write a backslash as / or \\\\, or put the value in single quotes."
                if "\\" in self.text.split("\n")[line - 1]
                else 'Correct the line: text needs straight quotes, as in key = "text".'
            )
            raise source.error(f"not valid TOML: {cause}", cure, line) from None

    def error(self, where: Sequence[Key], cause: str, cure: str) -> InputError:
        return self.source.error(cause, cure, self._line(where))

    def validated(self, model: type[S], table: object, where: Sequence[Key] = ()) -> S:
        with self.reading(where):
            return model.model_validate(table)

    @contextmanager
    def reading(self, where: Sequence[Key]) -> Iterator[None]:
        """Point errors that have no place of their own at the key `where`."""
        try:
            yield
        except ValidationError as error:
            raise self._explained(error, where) from None
        except InputError as error:
            if error.path:
                raise
            raise self.error(where, error.cause, error.cure) from None
        except OSError as error:
            cause = f"cannot read {str(error.filename)[:200]}: {error.strerror}"
            raise self.error(where, cause, "Check the path and its rights.") from None

    def _explained(self, error: ValidationError, where: Sequence[Key]) -> InputError:
        first = error.errors()[0]
        path = [*where, *first["loc"]]
        name = ".".join(part for part in path if isinstance(part, str))
        if first["type"] == "refused":
            context = first["ctx"]
            cause = f"{context['cause']} in {name}" if name else context["cause"]
            return self.error([*path, context["key"]], cause, context["cure"])
        if first["type"] == "missing":
            return self.error(path, f"the setting {name} is missing", f"Add `{path[-1]} = ...`.")
        wanted = re.sub(r"dictionary( or instance of \w+)?", "table", first["msg"])
        wanted = wanted.replace("Input should", "It should").removeprefix("Value error, ")
        return self.error(path, f"the setting {name} has a wrong value", f"{wanted}.")

    def _line(self, where: Sequence[Key]) -> int:
        """The first line that spells out most of the path."""
        best, depth = 1, 0
        table: list[Key] = []
        seen: dict[tuple[Key, ...], int] = {}
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := _HEADER.match(line):
                table = []
                parts = _parts(header[2])
                for position, part in enumerate(parts, 1):
                    table.append(part)
                    key = tuple(table)
                    if header[1] == "[[" and position == len(parts):
                        seen[key] = seen.get(key, -1) + 1
                    if key in seen:
                        table.append(seen[key])
                path = table
            elif "=" in line and not line.lstrip().startswith("#"):
                path = table + _parts(line.partition("=")[0])
            else:
                continue
            pairs = enumerate(zip(path, where, strict=False))
            shared = next((i for i, (a, b) in pairs if a != b), min(len(path), len(where)))
            if shared > depth:
                best, depth = number, shared
        return best
