"""Faults of one kind each, to plant in a real system's output."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
Word = list[str]


@dataclass(frozen=True)
class Spot:
    """A word of the output, which a fault may change, and what is known about it."""

    word: Word
    gold: Word
    sentence: list[Word]
    genre: str


@dataclass(frozen=True)
class Plant:
    """`spoil` is applied to a `share` of the words for which `strikes` holds."""

    title: str
    names: str
    """A regular expression that the name of a finding about it matches."""
    strikes: Callable[[Spot], bool]
    spoil: Callable[[Spot], None]
    share: float


def _relabel(relation: str) -> Callable[[Spot], None]:
    return lambda spot: spot.word.__setitem__(DEPREL, relation)


def _rehang(spot: Spot) -> None:
    """Moves a word up to its grandparent or else down to a sibling, so that a tree stays a tree."""
    head = spot.word[HEAD]
    if head == "0":
        return
    above = [spot.sentence[int(head) - 1][HEAD]]
    siblings = [word[ID] for word in spot.sentence if word[HEAD] == head]
    options = (id for id in above + siblings if id not in ("0", spot.word[ID], spot.gold[HEAD]))
    spot.word[HEAD] = next(options, head)


def _replace(column: int, old: str, new: str) -> Callable[[Spot], None]:
    return lambda spot: spot.word.__setitem__(column, spot.word[column].replace(old, new))


def _has(column: int, value: str) -> Callable[[Spot], bool]:
    return lambda spot: value in spot.word[column].split("|")


def _is_long_arc(spot: Spot) -> bool:
    return spot.gold[HEAD] != "0" and abs(int(spot.gold[HEAD]) - int(spot.gold[ID])) >= 7


def _keep_form(spot: Spot) -> None:
    spot.word[LEMMA] = spot.word[FORM]


LONG_ARCS = Plant("long arcs hung elsewhere", r"distance 7\+", _is_long_arc, _rehang, 0.4)
IN_TREES = (
    Plant(
        "nsubj:pass relabelled nsubj",
        "nsubj:pass",
        _has(DEPREL, "nsubj:pass"),
        _relabel("nsubj"),
        1,
    ),
    Plant("obj relabelled obl", r"\bobj\b", _has(DEPREL, "obj"), _relabel("obl"), 0.2),
    Plant("amod hung elsewhere", r"\bamod\b", _has(DEPREL, "amod"), _rehang, 0.25),
    Plant(
        "plurals made singular",
        "feature Number",
        _has(FEATS, "Number=Plur"),
        _replace(FEATS, "=Plur", "=Sing"),
        0.2,
    ),
    Plant(
        "past tense made present",
        "feature Tense",
        _has(FEATS, "Tense=Past"),
        _replace(FEATS, "=Past", "=Pres"),
        0.25,
    ),
    LONG_ARCS,
    Plant("heads moved in e-mails", "genre email", lambda s: s.genre == "email", _rehang, 0.1),
    Plant(
        "heads moved in long sentences",
        r"length 41\+",
        lambda spot: len(spot.sentence) > 40,
        _rehang,
        0.25,
    ),
    Plant("verbs not lemmatised", "upos VERB", _has(UPOS, "VERB"), _keep_form, 0.3),
)


_WORDS = ("of", "to", "in", "for", "that", "with", "on", "you", "is", "it")
_TAGS = (
    ("SCONJ", "ADP"),
    ("AUX", "VERB"),
    ("PROPN", "NOUN"),
    ("ADV", "ADJ"),
    ("NUM", "NOUN"),
    ("PART", "ADP"),
    ("DET", "PRON"),
    ("CCONJ", "SCONJ"),
    ("ADJ", "VERB"),
    ("PRON", "DET"),
)
_RULES = 40


def _side(spot: Spot) -> str:
    head = int(spot.gold[HEAD])
    return "root" if not head else "left" if head < int(spot.gold[ID]) else "right"


def causes(seed: int) -> list[Plant]:
    """A word, a tag confusion, a rule and a direction, which differ from seed to seed."""
    word = _WORDS[seed % len(_WORDS)]
    tag, other = _TAGS[seed % len(_TAGS)]
    rule = f"Rule=R{seed % _RULES}"
    side = ("left", "right")[seed % 2]
    return [
        Plant(
            "a word hung elsewhere",
            rf"(word|lemma) {word}\b",
            lambda spot: spot.word[FORM].lower() == word,
            _rehang,
            0.7,
        ),
        Plant(
            "one tag for another",
            f"{tag} taken for {other}",
            _has(UPOS, tag),
            _replace(UPOS, tag, other),
            0.4,
        ),
        Plant("a rule's arcs moved", rf"grammar-rule {rule[5:]}\b", _has(MISC, rule), _rehang, 0.3),
        Plant(
            "arcs of one direction", f"direction {side}", lambda s: _side(s) == side, _rehang, 0.1
        ),
    ]


ANY_WORD = Plant("heads moved anywhere", "", lambda spot: True, _rehang, 0.04)


def with_rules(blocks: list[str]) -> list[str]:
    """An output in which each word names a rule. Its tag and its neighbour's form decide which."""
    found = []
    for block in blocks:
        lines = [line.split("\t") for line in block.split("\n")]
        words = _words(lines)
        for before, word in zip([words[-1], *words], words, strict=False):
            word[MISC] = f"Rule=R{crc32((word[UPOS] + before[FORM]).encode()) % _RULES}"
        found.append("\n".join(map("\t".join, lines)))
    return found


def genre(block: str) -> str:
    """That of a sentence of UD English EWT, whose id begins with it."""
    return block.partition("# sent_id = ")[2].partition("-")[0]


def with_genres(blocks: list[str]) -> list[str]:
    """The golden's sentences, each with its genre in a comment."""
    return [f"# meta::genre = {genre(block)}\n{block}" for block in blocks]


def _words(lines: list[Word]) -> list[Word]:
    return [line for line in lines if line[ID].isdigit()]


def in_trees(plant: Plant, golden: list[str], output: list[str], seed: int) -> list[str]:
    """The output's sentences, which have the golden's words, with the fault."""
    chance = random.Random(seed)
    planted = []
    for gold_block, block in zip(golden, output, strict=True):
        lines = [line.split("\t") for line in block.split("\n")]
        sentence = _words(lines)
        gold = _words([line.split("\t") for line in gold_block.split("\n")])
        for word, gold_word in zip(sentence, gold, strict=True):
            spot = Spot(word, gold_word, sentence, genre(gold_block))
            if plant.strikes(spot) and chance.random() < plant.share:
                plant.spoil(spot)
        planted.append("\n".join(map("\t".join, lines)))
    return planted


def in_intents(intent: str, share: float, output: list[str], seed: int) -> list[str]:
    """The output's JSON lines, with a share of one intent's answers given any other intent."""
    chance = random.Random(seed)
    records = list(map(json.loads, output))
    others = sorted({record["intent"] for record in records} - {intent})
    for record in records:
        if record["intent"] == intent and chance.random() < share:
            record["intent"] = chance.choice(others)
    return list(map(json.dumps, records))
