"""Ways to run a system under test, one plug-in each, named after the setting that picks it."""

from collections.abc import Mapping

from goldsuite import plugins
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.system import System


def chosen_by(table: Mapping[str, object]) -> type[System]:
    """The kind of system that a `[systems.NAME]` table describes."""
    found: dict[str, type[System]] = {
        key: plugin for key in table if (plugin := plugins.find("systems", key))
    }
    # One kind's name may be an ordinary setting of another.
    fitting = [kind for kind in found.values() if set(found) <= set(kind.Settings.model_fields)]
    if fitting:
        return fitting[0]
    if found:
        raise InputError(f"the system has both {' and '.join(found)}", "Keep one of them.")
    known = plugins.names("systems")
    cures = (suggest(key, known) for key in table)
    cure = next((c for c in cures if c.startswith("Did")), f"Give it one of: {', '.join(known)}.")
    raise InputError(f"none of the keys {list(table)} says how to run the system", cure)
