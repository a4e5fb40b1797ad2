"""Finding a format by its name."""

from functools import cache

from goldsuite import plugins
from goldsuite.formats.format import Format


def format_named(name: str, task: str | None = None) -> Format:
    """The format of that name: the task's own, where several have it, or else the plainest."""
    found = [format for format in every_format(task) if format.name == name]
    found.sort(key=lambda format: (format.task != task, format.precedence))
    plugin: Format = found[0] if found else plugins.load("formats", name)
    return plugin


@cache
def every_format(task: str | None = None) -> list[Format]:
    """All formats by name, with those of the task first."""
    from goldsuite.formats.json_lines import JsonLines

    found: list[Format] = list(plugins.every("formats"))
    if task and all(format.task != task for format in found):
        found.append(JsonLines(task))
    return sorted(found, key=lambda format: (format.task != task, format.name))
