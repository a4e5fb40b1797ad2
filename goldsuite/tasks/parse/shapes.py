"""What an output says that one sentence of a golden has no place for.

`accept` notes it in the snapshot, as comments in CoNLL-U and as attributes of the `<S>` in XML.
"""

import json
import re

import msgspec

from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.align import Characters
from goldsuite.tasks.parse.bodies import is_xml, readings, sentences
from goldsuite.tasks.parse.formats import etap

SENTENCES = "snapshot_sentences"
"""The word at which each sentence starts, where there are several roots."""
READINGS = "snapshot_readings"
"""The further readings, as a JSON list."""
TEXT = "snapshot_text"
"""In XML, the output's characters where its punctuation is not the case's."""
NAMES = (SENTENCES, READINGS, TEXT)

_NOTE = re.compile(rf"^#[ \t]*({'|'.join(NAMES)})[ \t]*=(.*)", re.MULTILINE)


def shape(output: str, text: str) -> dict[str, str]:
    """The notes that a snapshot of this output needs. Most need none."""
    first, further = readings(output, text)
    trees = sentences(first)
    notes = {}
    if len(trees) > 1 or trees[0].heads.count(0) > 1:
        notes[SENTENCES] = " ".join(str(word + 1) for word in Characters(trees).firsts[:-1])
    if further:
        notes[READINGS] = json.dumps(further, ensure_ascii=False)
    if is_xml(output) and (characters := Characters(trees).characters) != squeezed(text):
        notes[TEXT] = characters
    return notes


def noted(body: str) -> dict[str, str]:
    """The notes that a sentence holds."""
    if "snapshot_" not in body:
        return {}
    if is_xml(body):
        element = etap.elements(body)[0]
        return {name: value for name in NAMES if (value := element.get(name))}
    return {name: value.strip() for name, value in _NOTE.findall(body)}


def further_readings(notes: dict[str, str]) -> list[str]:
    """The readings that some notes hold. Raises if they are not sentences."""
    try:
        bodies = msgspec.json.decode(notes.get(READINGS, "[]"), type=list[str])
        for body in bodies:
            sentences(body)
    except (msgspec.DecodeError, InputError):
        cure = "Delete it, and run `goldsuite accept` to note the readings afresh."
        raise InputError(f"`{READINGS}` is not a list of sentences", cure) from None
    return bodies
