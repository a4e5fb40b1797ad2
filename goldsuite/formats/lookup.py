"""Finding formats, by name or in the order of the index. Each is imported when it is reached."""

from collections.abc import Iterator
from functools import cache

from goldsuite import plugins
from goldsuite.formats.format import Format
from goldsuite.formats.index import FIRST, ORDER, OTHERS

_NAMED = frozenset(entry for line in ORDER for entry in line.split())


def in_order(task: str | None = None, suffix: str = "", name: str = "") -> Iterator[Format]:
    """The formats of one task or of all, as the index has them. `name` leaves out the others."""
    if suffix:
        yield from (format for format in _others(task, name) if suffix in format.suffixes)
    yield from _named(FIRST.get(suffix, "").split(), task, name)
    for line in ORDER:
        found = _others(task, name) if line == OTHERS else _named(line.split(), task, name)
        yield from sorted(found, key=lambda format: suffix not in format.suffixes)


def _named(entries: list[str], task: str | None, name: str) -> Iterator[Format]:
    for entry in entries:
        own_task, own_name = entry.split("/")
        if task in (None, own_task) and name in ("", own_name):
            yield next(plugins.every("formats", own_name, own_task))


@cache
def _others(task: str | None, name: str) -> list[Format]:
    unnamed = plugins.every("formats", name or None, task, but=_NAMED)
    found = [format for format in unnamed if task in (None, format.task)]
    if task and not found and name in ("", "jsonl") and not _has_formats(task):
        from goldsuite.formats.json_lines import JsonLines  # It brings the editors.

        return [JsonLines(task)]
    return found


def _has_formats(task: str) -> bool:
    """One that brings none reads JSON lines."""
    return any(format.task == task for format in plugins.every("formats", task=task))


@cache
def formats_of(task: str) -> list[Format]:
    return list(in_order(task))


def format_named(name: str, task: str | None = None) -> Format:
    """The format of that name: the task's own, where several have it, or else the plainest."""
    found = list(in_order(task, name=name)) or list(in_order(name=name))
    plugin: Format = found[-1] if found else plugins.load("formats", name)
    return plugin


@cache
def every_format(task: str | None = None) -> list[Format]:
    """All formats by name, with those of the task first. This imports them all."""
    own = formats_of(task) if task else []
    found = [*own, *(format for format in in_order() if format.task != task)]
    return sorted(found, key=lambda format: (format.task != task, format.name))
