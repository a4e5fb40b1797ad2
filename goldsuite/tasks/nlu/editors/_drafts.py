"""An utterance as a person edits it: its slots are marked in the text, so no offset is counted."""

import re
from pathlib import Path

from msgspec import to_builtins
from msgspec.structs import replace

from goldsuite.files.source import Source
from goldsuite.formats.jsonfile import dumps
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.nlu.formats import jsonl, rasa
from goldsuite.tasks.nlu.formats.records import slots
from goldsuite.tasks.nlu.utterance import Utterance

_HELP = """\
# Leave the words as they are. Mark a slot as [words](label), or in full as
# [words]{"entity": "label", "role": "to", "value": "x"}
# One with no span has a line of its own, such as  slot: {"label": "label", "value": "x"}
"""
_SPANLESS = re.compile(r"^slot:(.*)", re.MULTILINE)
_FIELD = re.compile(r"^(intent|text):(.*)", re.MULTILINE)


def drafted(utterance: Utterance) -> str:
    intent = "" if utterance.intent is None else f"intent: {utterance.intent}\n"
    if not utterance.has_slots:
        return f"# {' '.join(utterance.text.split())}\n{intent}"
    _, marked = rasa.PLUGIN.entry(replace(utterance, intent="any"))
    spanless = (to_builtins(slot) for slot in utterance.all_slots() if not slot.has_span)
    return f"{_HELP}{intent}text: {marked}\n" + "".join(f"slot: {dumps(s)}\n" for s in spanless)


def undrafted(draft: str, gold: Utterance) -> Utterance:
    fields = {name: value.strip() for name, value in _FIELD.findall(draft)}
    for name, needed in (("intent", gold.intent is not None), ("text", gold.has_slots)):
        if needed and name not in fields:
            raise InputError(f"the line `{name}:` is missing", "Put it back.")
    found = Utterance(text=gold.text, intent=fields.get("intent"))
    if not gold.has_slots:
        return found
    example = f"nlu:\n- intent: any\n  examples: |\n    - {fields['text']}\n"
    record = next(rasa.PLUGIN.read(Source(Path("draft"), content=example.encode())), None)
    if record and record.error:
        raise record.error
    if record is None or squeezed(record.text) != squeezed(gold.text):
        raise InputError("its words have changed", "Change only the marks, as in [jazz](genre).")
    marked = jsonl.utterance(record.body)
    spanless = slots([jsonl.loads(line) for line in _SPANLESS.findall(draft)])
    return replace(marked, intent=found.intent, slots=[*marked.spans(), *spanless])
