"""NLU files, read and compared as the product does."""

import json

from goldsuite.formats import recognition
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import jsonl


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def slot(label, start, end, **more):
    return {"label": label, "start": start, "end": end, **more}


def records(path, **options):
    return [r for part in recognition.parts(path, **options) for r in part.format.read(part.source)]


def utterances(path, **options):
    """The checked records of a golden. An error is placed in its file."""
    found = []
    for record in records(path, **options):
        try:
            if record.error:
                raise record.error
            found.append(jsonl.utterance(record.body))
        except InputError as error:
            raise (error if error.path else error.at(path.name, record.line)) from None
    return found


def gist(utterance):
    """The text, the intent, and each slot's label and words; None for unscored slots."""
    text = utterance.text
    spans = [(s.label, text[s.start : s.end]) for s in utterance.spans()]
    return text, utterance.intent, spans if utterance.has_slots else None


def read(path, **options):
    return list(map(gist, utterances(path, **options)))
