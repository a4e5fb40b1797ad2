"""doccano's exports, whose `label` holds classes or spans, by the kind of project."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat

_LABEL = "not_null(label, labels)"
_CLASSES = f"type({_LABEL}[0]) == 'string' && !tokens && !words"
_BIO = f"{_LABEL}[?@ == 'O' || starts_with(to_string(@), 'B-')]"
_SPAN = "{label: label, start: start_offset, end: end_offset}"
_NUMBERED = {
    "annotations[?type(label) == 'number']": "the labels under `annotations` are numbers, "
    "and the file lacks their names (doccano's text-label export has them)"
}


class Doccano(DialectFormat):
    name = "doccano"
    mark = (
        r'"(?:labels?|cats)"\s*:\s*\[|"start_offset"|"cats"\s*:\s*\{|"label"\s*:\s*\d+\s*,\s*"user"'
    )
    standard_keys = ("Comments", "comments", "annotation_approver", "meta")
    dialects = (
        Dialect(f"type({_LABEL}[0]) == 'array'", {"slots": _LABEL}, is_fallback=True),
        Dialect(
            "type(labels[0]) == 'array' && type(label) == 'string'",
            {"slots": "labels", "intent": "label"},
        ),
        Dialect(f"{_CLASSES} && !({_BIO})", {"intent": _LABEL}, is_fallback=True),
        Dialect("cats && type(label) != 'string' && intent == null", {"intent": "cats"}),
        Dialect("entities[0].end_offset", {"slots": f"entities[].{_SPAN}"}),
        Dialect(
            "annotations[0].end_offset",
            {"slots": f"annotations[].{_SPAN}"},
            _NUMBERED,
        ),
        Dialect(
            "annotations[0].user && annotations[0].end_offset == null",
            {"intent": "annotations[].label"},
            _NUMBERED,
        ),
        Dialect("type(data) == 'string' && text == null", {"text": "data"}, is_fallback=True),
    )


PLUGIN = Doccano()
