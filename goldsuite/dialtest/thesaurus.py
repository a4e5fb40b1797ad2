"""Other words for what English requests say most, where WordNet has none or too many.

An entry is a pattern, whose group is the word to replace, and what can stand there.
"""

import re
from collections.abc import Iterator

_ASKING = r"(?:^|\b(?:please|you|to|and|lets|let's|let s|i|we|would) )"
_ORDERING = r"(?:^|\b(?:please|you) )"
_OBJECT = r"(?= (?:a|an|the|my|this|that|some|all)\b)"

_ENTRIES = {
    _ASKING + r"(play)(?= (?!me\b|with\b|.*list\b))": "put on",
    _ORDERING + r"(play)(?= (?!me\b|with\b))": "start playing",
    _ASKING + r"(hear)(?= (?!from\b|about\b|back\b))": "listen to",
    r"\bto (listen to)": "hear",
    _ASKING + r"(add)(?= .* to\b.*list\b)": "append",
    _ASKING + r"(put)(?= .* (?:in|on|into|onto)\b)": "place, stick",
    _ASKING + r"(book)(?= (?!.*reserv))": "reserve",
    _ASKING + r"(book)(?= (?:me |us )?a reservation\b)": "make",
    _ASKING + r"(reserve)": "book",
    _ASKING + r"(rate)(?= )": "grade, score",
    _ASKING + r"(find)(?= (?!out\b|me\b))": "locate",
    _ASKING + r"(find)(?= (?:a|an|the|some)\b)": "look for",
    _ASKING + r"(search)(?= for\b)": "look",
    r"(?:^|\b(?:i'm|i m|am|are) )(looking)(?= for\b)": "searching",
    _ASKING + r"(find out)": "learn",
    _ASKING + r"(look for|search for|look up|locate)": "find",
    _ASKING + r"(show)" + _OBJECT: "display",
    _ORDERING + r"(tell|show)(?= me (?:the|my|all)\b)": "give",
    _ORDERING + r"(give)(?= me (?:the|my|all)\b)": "get",
    _ASKING + r"(set)(?= (?:a|an) )": "create, set up",
    _ASKING + r"(delete)": "remove, erase",
    _ASKING + r"(cancel)(?= .*\b(?:alarm|reminder|timer)s?\b)": "delete, remove",
    _ASKING + r"(change)" + _OBJECT: "alter, modify",
    _ASKING + r"(get)(?= (?:a|an|another) )": "obtain",
    _ASKING + r"(buy)": "purchase",
    _ASKING + r"(check)(?= (?:the|my) )": "look at",
    _ASKING + r"(watch)": "see, view",
    _ASKING + r"(help)(?= me(?: with\b|\W*$))": "assist",
    _ASKING + r"(verify)": "confirm",
    _ASKING + r"(fix)": "sort out",
    r"\b(?:i|we) (want)": "would like",
    r"\b(?:i|we) (would like)": "want",
    r"\b(?:i|we) (need)" + _OBJECT: "require",
    r"\b(?:i|we) (need)(?= to\b)": "have",
    r"\b(?:i would|i'd|i d) (like)(?= to\b)": "love",
    _ASKING + r"(give)(?= (?!me\b).*\b(?:points?|stars?|rating)\b)": "award",
    _ORDERING + r"(find)(?= me (?:a|an|the)\b)": "get",
    _ASKING + r"(tell me)(?= (?:if|whether|what|why|how|when|where)\b)": "let me know",
    r"\b(?:know|me|check|see|sure) (if)(?= (?:it|there|my|the)\b)": "whether",
    r"\bwill the (weather)(?= be\b)": "weather conditions",
    r"\bhow (cold)": "chilly",
    r"\b(?:what|any|which) (movies)": "films",
    r"\b(?:what|any|which) (films)": "movies",
    r"\bi (think)(?= (?:i|my|it|that|the|there|someone)\b)": "believe",
    r"\b(tried)(?= to\b)": "attempted",
    r"\b(trying)(?= to\b)": "attempting",
    r"\b(seems)(?= to\b)": "appears",
    r"\b(?:not|isn't|stopped) (working)(?=\W*$)": "functioning",
    r"\b(showing up)": "appearing",
    r"\b(?:was|been|is|got) (declined)": "refused, rejected",
    r"\b(?:was|been|i|being|got) (charged)": "billed",
    r"\b(right now)": "at the moment",
    r"\b(a lot of)": "lots of",
    r"^(can)(?= (?:you|i)\b)": "could",
    r"^(could)(?= you\b)": "can, would",
    r"^how (do)(?= i\b)": "can",
    r"^(will it)(?= (?:be|rain|snow|get)\b)": "is it going to",
    r"^(is it going to)": "will it",
    r"\b(?:the|a) (weather)(?= (?:for|in|at)\b)": "weather forecast",
    r"\b(?:is|what's|what s) the (forecast)(?= (?:for|in)\b)": "weather outlook",
    r"\b(?:what|which) (kind)(?= of\b)": "sort, type",
    r"\b(?:with|by) the (title)": "name",
    r"\b(?:weather) (forecast)": "outlook, prediction",
    r"^(?!.*book).*\b(?:a|the|my) (reservation)": "booking",
    r"\b(?:a|the) (movie)": "film",
    r"\b(?:a|the) (film)": "movie",
    r"\b(?:a|the|this) (problem)": "issue",
    r"\b(?:a|an|the|this) (fee)": "charge",
    r"\b(?:the|a) \w+ (called|titled)(?= (?!me\b|and\b|to\b))": "named",
    r"\b(wrong)(?= (?:amount|number|rate|address)\b)": "incorrect",
    r"\b(?:i|haven't|not) (received)" + _OBJECT: "got",
}
_PATTERNS = [(re.compile(key, re.IGNORECASE), words.split(", ")) for key, words in _ENTRIES.items()]


def synonyms(text: str) -> Iterator[tuple[int, int, str]]:
    """Each span of the text that has a synonym, with that synonym."""
    for pattern, words in _PATTERNS:
        for found in pattern.finditer(text):
            if not re.match(r"[\w'’]", text[found.end(1) :]):
                yield from ((found.start(1), found.end(1), word) for word in words)
