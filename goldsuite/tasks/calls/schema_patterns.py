"""A JSON Schema validator whose patterns have the time limit, which jsonschema's own lack."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from goldsuite.files.expressions import Expression
from goldsuite.tasks.calls.tools import validator_for


def validator(tool_name: str, schema: dict[str, Any]) -> Any:
    """It never fetches a `$ref` from the network, since it has a registry of its own."""
    from jsonschema import validators
    from referencing import Registry

    draft = validator_for(schema)
    place = f"the schema of the tool {tool_name}"
    keywords: dict[str, Any] = {
        "pattern": partial(_pattern, place),
        "patternProperties": partial(_pattern_properties, place),
        "additionalProperties": partial(_others, place, draft.VALIDATORS["additionalProperties"]),
    }
    spelled = json.dumps(schema)
    if '"patternProperties"' in spelled:
        # It would run those patterns again, with no limit, so it goes unchecked.
        keywords["unevaluatedProperties"] = lambda *_: ()
    # A part that names its draft would be handed to that draft's own validator.
    unnamed = json.loads(spelled, object_hook=_without_draft)
    timed = validators.extend(draft, keywords)  # type: ignore[no-untyped-call]
    return timed(unnamed, registry=Registry())


def _without_draft(part: dict[str, Any]) -> dict[str, Any]:
    if isinstance(part.get("$schema"), str):
        del part["$schema"]
    return part


def _pattern(place: str, _: Any, pattern: str, value: Any, schema: Any) -> Iterator[Any]:
    from jsonschema import ValidationError

    if isinstance(value, str) and not Expression(pattern, place).search(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(
    place: str, checker: Any, schemas: dict[str, Any], value: Any, _: Any
) -> Iterator[Any]:
    if isinstance(value, dict):
        for pattern, schema in schemas.items():
            for key in filter(Expression(pattern, place).search, value):
                yield from checker.descend(value[key], schema, path=key, schema_path=pattern)


def _others(
    place: str, standard: Any, checker: Any, allowed: Any, value: Any, schema: dict[str, Any]
) -> Iterator[Any]:
    """The standard check of `additionalProperties`, told which keys the patterns declare."""
    if isinstance(value, dict):
        declared = set(schema.get("properties", ()))
        for pattern in schema.get("patternProperties", ()):
            declared.update(filter(Expression(pattern, place).search, value))
        yield from standard(checker, allowed, value, {"properties": dict.fromkeys(declared)})
