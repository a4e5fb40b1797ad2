"""A made-up treebank, and outputs for it that have noise and whatever faults a test plants."""

import random
from types import SimpleNamespace

RELATIONS = ("nsubj", "nsubj:pass", "obj", "obl", "amod", "det", "case", "advmod")
GENRES = ("news", "email", "fiction", "law")


def golden(size):
    """Sentences in which the first word is the root, and every other hangs on an earlier one."""
    for number in range(size):
        chance = random.Random(number)
        yield [
            SimpleNamespace(
                case=number,
                genre=GENRES[number % len(GENRES)],
                id=id,
                upos=chance.choice(("NOUN", "VERB", "ADJ")),
                feats=f"Case={chance.choice(('Nom', 'Acc'))}|Number=Sing",
                head=chance.randrange(1, id) if id > 1 else 0,
                relation=chance.choice(RELATIONS) if id > 1 else "root",
            )
            for id in range(1, chance.randrange(5, 16))
        ]


def conllu(*faults, noise=None, size=200):
    """Each fault may change each word. `noise` seeds slips of all kinds, in one word in twelve."""
    chance = random.Random(noise)
    blocks = []
    for words in golden(size):
        for word in words:
            if noise is not None and chance.random() < 1 / 12:
                _slip(word, chance)
            for fault in faults:
                fault(word)
        first = words[0]
        lines = [f"# sent_id = {first.case}", f"# meta::genre = {first.genre}"]
        lines += (
            f"{w.id}\tw{w.case}.{w.id}\t_\t{w.upos}\t_\t{w.feats}\t{w.head}\t{w.relation}\t_\t_"
            for w in words
        )
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def _slip(word, chance):
    if word.id < 3 or chance.random() < 0.3:
        word.upos = "X"
    elif chance.random() < 0.5:
        word.head = chance.randrange(1, word.id)
    else:
        word.relation = chance.choice(RELATIONS)


def lose_passives(word):
    word.relation = word.relation.removesuffix(":pass")


def lose_accusatives(word):
    if word.case % 2:
        word.feats = word.feats.replace("Acc", "Nom")


def shorten_long_arcs(word):
    if word.head and word.id - word.head >= 7:
        word.head = word.id - 1


def flatten_emails(word):
    if word.genre == "email" and word.id % 3 == 0:
        word.head = 1


def write(folder, *faults, size=200):
    """The files of a diff, and the arguments of its command."""
    folder.write("gold.conllu", conllu(size=size))
    folder.write("old.conllu", conllu(noise=1, size=size))
    folder.write("new.conllu", conllu(*faults, noise=2, size=size))
    return "diff", "--gold", "gold.conllu", "old.conllu", "new.conllu"
