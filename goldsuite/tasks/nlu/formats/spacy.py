"""spaCy's training pairs of a text and its annotations, bare or under `annotations`."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat

_SIGN = "[1].entities != null || [1].cats"
_PAIR = {"text": "[0]", "slots": "[1].entities", "intent": "[1].cats"}


class Spacy(DialectFormat):
    name = "spacy"
    mark = r'",\s*\{\s*"(?:entities|cats|links|words)"'
    dialects = (
        Dialect(_SIGN, _PAIR),
        Dialect(_SIGN, {**_PAIR, "records": "annotations"}),
    )


PLUGIN = Spacy()
