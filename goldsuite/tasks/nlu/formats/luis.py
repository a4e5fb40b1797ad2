"""LUIS's batch tests and exported apps, where a slot's end is its last character."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat

_SLOTS = (
    "[entities, entities[].children[], entities[].children[].children[]][]"
    ".{label: entity, role: role, start: startPos, end: sum([to_number(endPos), `1`])}"
)


class Luis(DialectFormat):
    name = "luis"
    mark = r'"(?:startPos|startCharIndex|luis_schema_version|LabeledTestSetUtterances)"'
    dialects = (
        Dialect("entities[0].endPos != null", {"slots": _SLOTS}),
        Dialect("text && intent", {"records": "utterances", "slots": _SLOTS}),
        Dialect("text && intent", {"records": "LabeledTestSetUtterances", "slots": _SLOTS}),
        Dialect(
            "entityLabels[0].endCharIndex != null",
            {
                "slots": "entityLabels[].{label: entityName, role: role, "
                "start: startCharIndex, end: sum([endCharIndex, `1`])}"
            },
        ),
    )


PLUGIN = Luis()
