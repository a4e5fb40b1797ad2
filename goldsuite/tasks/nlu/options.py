"""The settings of an NLU suite."""

from typing import Annotated

from pydantic import AfterValidator, Field

from goldsuite.files.settings import Settings, refusal

_Label = Annotated[str, Field(min_length=1)]


def _followed(aliases: dict[str, str]) -> dict[str, str]:
    """Each old name with its last one, however often it was renamed."""
    last = {}
    for old, name in aliases.items():
        seen = {old}
        while aliases.get(name, name) != name:
            if name in seen:
                raise refusal(
                    f"{old!r} is renamed in a circle", 'Write each once: old = "new".', old
                )
            seen.add(name)
            name = aliases[name]
        last[old] = name
    return last


class NluOptions(Settings):
    """The keys of a suite's table that belong to the task."""

    aliases: Annotated[dict[str, _Label], AfterValidator(_followed)] = Field(default_factory=dict)
    out_of_scope: _Label | None = None
