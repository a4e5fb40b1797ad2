"""What people call the parts of an NLU record, in keys and in column headers."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from goldsuite.formats.format import Lack
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.utterance import Utterance

_USUAL = {
    "id": "id caseid testid testcaseid utteranceid uid",
    "text": "text utterance utt sentence query question phrase message example input userinput "
    "usersays userutterance userquery usermessage inputtext querytext utterancetext testutterance "
    "trainingphrase utterances sentences queries phrases examples seqin текст фраза запрос 文本",
    "intent": "intent label intentname intentlabel labeltext labelname expectedintent goldintent "
    "trueintent correctintent expectedlabel goldlabel truelabel predictedintent predictedlabel "
    "prediction predicted actualintent интент намерение 意图",
    "slots": "slots entities spans expectedslots expectedentities predictedslots predictedentities",
    "tokens": "tokens",
    "tags": "tags bio biotags iob iobtags nertags slottags slotlabels seqout",
    "case_tags": "casetags",
}
# These count only where no name above is there: `category` is as often a heading over intents.
_LAST_RESORT = {
    "intent": "category class target expected gold intents категория класс",
    "tokens": "words",
}
_FIELDS = {
    name: (field, rank)
    for rank, table in enumerate((_USUAL, _LAST_RESORT))
    for field, names in table.items()
    for name in names.split()
}
_PREDICTION = re.compile(r"(?:y|model|(.*?))(?:pred(?:icted|ictions?|s)?|actual|guess)(.*)")
_SCORED = ("text", "utterance", "intent", "slots", "entities")


@lru_cache(maxsize=1 << 10)
def _folded(name: str) -> str:
    """`Expected intent (required)*` is `expectedintent`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", composed(name[:100]).casefold())


def respelled(names: Iterable[str], wanted: Collection[str]) -> list[str]:
    """The names, each as `wanted` has it where they differ only in case, spaces or signs."""
    given = [name.strip() for name in names]
    lacking = {_folded(name): name for name in wanted if name not in given and _folded(name)}
    return [name if name in wanted else lacking.get(_folded(name), name) for name in given]


def meant(name: str) -> str | None:
    """The field that a name stands for."""
    return _FIELDS.get(_folded(name), (None, 0))[0]


def assigned(names: Iterable[str], noun: str) -> dict[str, int]:
    """For each field, the place of its name. Two names for one field are an error."""
    claims: dict[str, list[tuple[int, int, str]]] = {}
    for place, name in enumerate(names):
        if found := _FIELDS.get(_folded(name)):
            claims.setdefault(found[0], []).append((found[1], place, name))
    for field, rivals in claims.items():
        if {_folded(name) for *_, name in rivals} & {"labeltext", "labelname"}:
            rivals[:] = [rival for rival in rivals if _folded(rival[2]) != "label"]  # Its number.
        rivals.sort()
        if len(rivals) > 1 and rivals[0][0] == rivals[1][0]:
            raise InputError(
                f"the {noun}s {rivals[0][2]!r} and {rivals[1][2]!r} are ambiguous: "
                f"either could be the {field}",
                f"Call the right one {field!r}, and rename or remove the other; "
                "or, for a golden, name it in the suite's `fields`.",
            )
    return {field: rivals[0][1] for field, rivals in claims.items()}


def prediction_beside(names: Collection[str]) -> tuple[str, str] | None:
    """A field's name, and another that holds a model's prediction of the same field."""
    for name in names:
        found = _PREDICTION.fullmatch(_folded(name))
        field = found and meant(found[1] or found[2] or "intent")
        for other in names if field in ("intent", "slots", "tags") else ():
            if meant(other) == field and not _PREDICTION.fullmatch(_folded(other)):
                return other, name
    return None


def described(names: Mapping[str, str]) -> str:
    """Which name was taken for each field, where that is not the field's own."""
    renamed = [f"{field} = {name}" for field, name in names.items() if field != name]
    return f"fields: {', '.join(renamed)}" if renamed else ""


def left_over(names: Iterable[str], read: Collection[str]) -> list[str]:
    """The names that are not read, less a label's number where its text is."""
    unread = [name for name in names if name not in read]
    if unread and not {"labeltext", "labelname"}.isdisjoint(map(_folded, read)):
        return [name for name in unread if _folded(name) != "label"]
    return unread


def lack_in(names: Collection[str]) -> Lack:
    """What a file with these keys or columns has no name for. A near miss gets its own error."""
    fields = {meant(name) or meant(nearest(name, _SCORED) or "") for name in names}
    if fields & {"intent", "slots", "tokens", "tags"}:
        return Lack.NOTHING
    if "text" not in fields:
        return Lack.EVERYTHING
    others = [name for name in names if name.strip() and not meant(name)]
    return Lack.REFERENCE if set(others) - set(Utterance.__struct_fields__) else Lack.NOTHING


def check_spelling(unknown: Iterable[str], given: Collection[str], noun: str) -> None:
    """Refuse a near miss of a field that is not given, which would go unscored without a word."""
    for name in unknown:
        near = nearest(name, _SCORED)
        if near and meant(near) not in given and not (meant(near) == "slots" and "tags" in given):
            raise InputError(f"unknown {noun} {name!r}", f"Did you mean {near!r}?")


@lru_cache(maxsize=1 << 10)
def nearest(name: str, known: tuple[str, ...]) -> str | None:
    folded = _folded(name)
    swapped = (k for k in known if sorted(k) == sorted(folded))
    return next(swapped, None) or next(iter(get_close_matches(folded, known, 1, 0.8)), None)
