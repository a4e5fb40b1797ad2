"""spaCy's training pairs of a text and its annotations, bare or under `annotations`."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import Records

_PAIR = {"text": "[0]", "slots": "[1].entities", "intent": "[1].cats"}


class Spacy(Records):
    name = "spacy"
    mark = r'",\s*\{\s*"(?:entities|cats)"'
    dialects = (
        Dialect("[1].entities || [1].cats", _PAIR),
        Dialect("[1].entities || [1].cats", {**_PAIR, "records": "annotations"}),
    )


PLUGIN = Spacy()
