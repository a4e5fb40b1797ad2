"""CLINC150's pairs of a text and its intent. The name of a split becomes a tag."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat


class Clinc150(DialectFormat):
    name = "clinc150"
    mark = r'\A\s*(?:\{\s*"[^"]*"\s*:\s*(?:\[\s*\]\s*,\s*"[^"]*"\s*:\s*)*)?\[\s*\[\s*"'
    dialects = (
        Dialect(
            "length(@) == `2` && type([0]) == 'string' && type([1]) == 'string'",
            {"records": "@", "text": "[0]", "intent": "[1]"},
            {"length(@) != `2`": "the record is not a pair of a text and an intent"},
        ),
    )


PLUGIN = Clinc150()
