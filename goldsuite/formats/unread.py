"""The formats that are known and not read. Each is refused by its name, never read as another."""

import re
from typing import NamedTuple

from goldsuite.files.source import Source


class UnreadFormat(NamedTuple):
    name: str
    mark: str
    """A pattern that the start of such a file has."""
    cure: str


_TO_TREES = "Convert it to CoNLL-U, or to Penn brackets if no phrase is discontinuous."
_TO_TABLE = "Write its examples as a table with the columns text and intent."
_XML = r"(?s)\A\s*+(?=<).*?"
_JSON = r"(?s)\A\s*+(?=\{).*?"

UNREAD = (
    UnreadFormat("Alpino's XML", rf"{_XML}<alpino_ds\b", _TO_TREES),
    UnreadFormat("TIGER's XML", rf"{_XML}<terminals>\s*<t\s", _TO_TREES),
    UnreadFormat("NEGRA's export format", r"(?m)^#(?:BOS \d+|BOT [A-Z]+$|FORMAT [34]$)", _TO_TREES),
    UnreadFormat(
        "a skill of Watson Assistant",
        rf'{_JSON}"(?:intents"\s*:\s*\[\s*\{{[^{{}}\[\]]*"examples|dialog_nodes)"\s*:\s*\[',
        _TO_TABLE,
    ),
    UnreadFormat(
        "an interaction model of Alexa",
        rf'{_JSON}"(?:interactionModel|languageModel)"\s*:\s*\{{',
        "Its samples are templates. Fill in their slots, and write them as a table with the "
        "columns text, intent and slots.",
    ),
    UnreadFormat(
        "a table of promptfoo's tests",
        r'(?i)\A\s*+(?!.*\b(?:intent|label)\b)(?:.*[,;\t])?"?__expected\d*"?(?:[,;\t]|\n|\Z)',
        "Its assertions are no reference. If `__expected` holds plain labels, call it `intent`.",
    ),
    UnreadFormat(
        "a multi-turn file of the Berkeley leaderboard",
        r'\A\s*\[?\s*\{\s*"id"\s*:\s*"(?:multi_turn|memory|web_search)_[^"]*"\s*,\s*'
        r'"(?:question|ground_truth)"\s*:\s*\[',
        "Its cases are scored by running their tools. Use the single-turn categories.",
    ),
)


def check(source: Source) -> None:
    """Raise if the file is in one of them."""
    for format in UNREAD:
        if re.search(format.mark, source.head):
            raise source.error(f"this is {format.name}, which is not read", format.cure)
