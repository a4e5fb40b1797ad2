"""Labelled requests, a bot that rewording breaks, and real models for the DialTest tests."""

import json
import re
from itertools import product

from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.plan import Models
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.utterances import UtteranceSeed
from goldsuite.dialtest.variants import Variant
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.utterance import Slot
from tests.support.tools import lacking

_CITIES = ("paris", "oslo", "lima", "new york", "cairo", "san jose")
_GENRES = ("jazz", "folk", "heavy metal", "blues", "soul", "acid house")
_REQUESTS = (
    ("PlayMusic", "genre", _GENRES, ("play some {}", "i want to hear {}", "can you play {}")),
    ("GetWeather", "city", _CITIES, ("weather in {}", "will it rain in {}", "is {} weather good")),
    ("BookTable", "city", _CITIES, ("book a table in {}", "i need a table in {}", "book for {}")),
)

BOT = """
import json, re

KEYWORDS = {"PlayMusic": "play hear", "GetWeather": "weather rain", "BookTable": "book table"}
VALUES = {"city": "%s", "genre": "%s"}

def answer(text):
    hits = {name: len(set(own.split()) & set(text.split())) for name, own in KEYWORDS.items()}
    weights = {name: 0.01 * len(text) + 9 * count**3 for name, count in hits.items()}
    return {
        "intent": max(hits, key=hits.get) if any(hits.values()) else "unknown",
        "intent_probs": {name: weight / sum(weights.values()) for name, weight in weights.items()},
        "slots": [
            {"label": label, "start": found.start(), "end": found.end()}
            for label, values in VALUES.items()
            for found in re.finditer(values, text)
        ],
    }

def predict(texts):
    with open("sent.jsonl", "a", encoding="utf-8") as log:
        log.writelines(json.dumps(text) + "\\n" for text in texts)
    return [answer(text) for text in texts]

def certain(texts):
    return [{"intent": a["intent"], "slots": a["slots"]} for a in predict(texts)]
""" % ("|".join(_CITIES), "|".join(_GENRES))  # noqa: UP031


def wording(marked, intent="PlayMusic"):
    """From `play [jazz](genre)`."""
    text, slots = "", []
    for plain, value, label in re.findall(r"([^\[]*)(?:\[(.*?)\]\((\w+)\))?", marked):
        text += plain + value
        slots += [Slot(label, len(text) - len(value), len(text))] if label else []
    return Wording(text, intent, tuple(slots))


def requests():
    return [
        wording(template.format(f"[{value}]({label})"), intent)
        for intent, label, values, templates in _REQUESTS
        for template, value in product(templates, values)
    ]


def golden(wordings):
    def record(own):
        slots = [{"label": s.label, "start": s.start, "end": s.end} for s in own.slots]
        return json.dumps({"text": own.text, "intent": own.intent, "slots": slots}) + "\n"

    return "".join(map(record, wordings))


def project(folder, system='python = "bot:predict"', suite="", wordings=None):
    folder.write("bot.py", BOT)
    folder.write("golden.jsonl", golden(wordings or requests()))
    folder.write(
        "goldsuite.toml",
        f"[systems.bot]\n{system}\n"
        f'[suites.bot]\ntask = "nlu"\nsystem = "bot"\ngolden = "golden.jsonl"\n{suite}\n',
    )


def seed(id, own):
    return Variant.of(UtteranceSeed(Case(id, own.text, golden=golden([own]))))


def records(folder, name):
    return [json.loads(line) for line in folder.read(name).split("\n") if line]


def values(own):
    return sorted((own.text[slot.start : slot.end], slot.label) for slot in own.slots)


def guard(on=True, decisions=None, suite=None):
    return Guard(Lexicon(suite or requests()), decisions or {}, on)


def loaded(kind, guard, **models):
    """An operator with the real WordNet and the real default models."""
    try:
        return kind(guard, Models(**models))
    except InputError as error:
        lacking(f"a resource: {error.cause}")
