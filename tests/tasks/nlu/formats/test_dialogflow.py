"""Dialogflow's exports."""

import json

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from tests.support.nlu import read

PIECES = [
    {"text": "two", "meta": "@sys.ignore", "userDefined": False},
    {"text": " buns ", "alias": "item", "meta": "@bread", "userDefined": True},
]
PHRASES = [{"data": PIECES}, {"data": [{"text": "@bread:item"}], "isTemplate": True}]
PARTS = [{"parts": [{"text": "two "}, {"text": "buns", "parameterId": "item"}, {"text": " "}]}]
ORDER = [("two buns ", "order/bread", [("item", "buns")])]
ES = {
    "agent.json": {"language": "en"},
    "package.json": {"version": "1.0.0"},
    "entities/bread_entries_en.json": [{"value": "bun", "synonyms": ["bun"]}],
    "intents/Fallback.json": {"name": "Fallback", "responses": []},
    "intents/order_bread.json": {"name": "order/bread", "responses": []},
    "intents/order_bread_usersays_en.json": PHRASES,
}
CX = {
    "agent.json": {"displayName": "bakery"},
    "flows/Start/pages/Pay.json": {"displayName": "Pay"},
    "intents/order/order.json": {"displayName": "order/bread"},
    "intents/order/trainingPhrases/en.json": {"trainingPhrases": PARTS},
}


def export(folder, files):
    for name, content in files.items():
        folder.write(f"bot/{name}", json.dumps(content, indent=2))
    return folder / "bot"


@pytest.mark.parametrize(
    ("files", "path"),
    [
        (ES, "."),
        (ES, "intents"),
        (ES, "intents/order_bread_usersays_en.json"),
        (CX, "."),
        ({"a.json": {"name": "order/bread", "userSays": PHRASES}}, "a.json"),
        ({"a.json": {"displayName": "order/bread", "trainingPhrases": PARTS}}, "a.json"),
    ],
)
def test_every_export_reads_alike(folder, files, path):
    assert read(export(folder, files) / path) == ORDER


def test_what_is_not_scored_is_named(folder):
    path = export(folder, {"phrases.json": PHRASES}) / "phrases.json"
    (warning,) = goldsuite.score(path, path).suites[0].warnings
    assert "1 template, the intent" in warning


def test_a_damaged_file_of_phrases_stops_the_run(folder):
    path = export(folder, ES)
    folder.write("bot/intents/pay_usersays_en.json", '[{"data": ')
    with pytest.raises(InputError, match=r"pay_usersays_en\.json:\d: not valid JSON"):
        read(path)
