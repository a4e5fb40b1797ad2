"""The JSON Schema of a suite's structured answers."""

from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import tools


def read(source: Source) -> dict[str, Any]:
    """As a request's `json_schema` has it. The file holds that, or the schema alone."""
    values = jsonfile.document(source)
    if len(values) != 1 or not isinstance(values[0], dict) or not values[0]:
        cure = 'Write one: {"type": "object", "properties": {"city": {"type": "string"}}}.'
        raise source.error("the file is not one JSON Schema", cure, 1)
    given = values[0].get("json_schema", values[0])
    if not (isinstance(given, dict) and isinstance(given.get("schema"), dict)):
        given = {"schema": values[0]}
    if fault := tools.schema_fault(jsonfile.dumps(given["schema"]), "schema"):
        place = given["schema"]
        line = jsonfile.line_of(place)
        for key in fault.path:
            place = place[key]
            line = jsonfile.line_of(place, line)
        raise InputError(f"the schema is malformed: {fault.cause}", fault.cure, source.name, line)
    return dict(jsonfile.loads(jsonfile.dumps({"name": "answer"} | given)))
