"""Finding the kind of system that a table of settings describes."""

from collections.abc import Mapping

from goldsuite import plugins
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.system import System


def chosen_by(table: Mapping[str, object], task: str | None) -> type[System]:
    """The kind of system that a `[systems.NAME]` table describes, for a task or for any."""
    found: dict[str, type[System]] = {
        key: plugin for key in table if (plugin := plugins.find("systems", key, task))
    }
    # One kind's name may be an ordinary setting of another.
    fitting = [kind for kind in found.values() if set(found) <= set(kind.Settings.model_fields)]
    if fitting:
        return fitting[0]
    if found:
        raise InputError(f"the system has both {' and '.join(found)}", "Keep one of them.")
    known = plugins.names("systems", task)
    cure = f"Give it one of: {', '.join(known)}."
    if others := [key for key in table if plugins.find("systems", key)]:
        raise InputError(f"a system with `{others[0]}` cannot serve the {task} task", cure)
    nearest = (suggest(key, known) for key in table)
    cure = next((hint for hint in nearest if hint.startswith("Did")), cure)
    raise InputError(f"none of the keys {list(table)} says how to run the system", cure)
