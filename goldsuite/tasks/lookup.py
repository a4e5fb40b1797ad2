"""Finding a task by its name."""

from goldsuite import plugins
from goldsuite.model.task import Task


def task_named(name: str) -> type[Task]:
    plugin: type[Task] = plugins.load("tasks", name)
    return plugin
