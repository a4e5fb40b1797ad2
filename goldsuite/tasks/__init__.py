"""The kinds of system that goldsuite tests, one plug-in each."""

from goldsuite import plugins
from goldsuite.model.task import Task


def named(name: str) -> type[Task]:
    plugin: type[Task] = plugins.load("tasks", name)
    return plugin
