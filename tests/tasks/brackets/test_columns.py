"""Trees that are read and compared many at a time come out as they do one by one."""

import random

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.task import compared
from goldsuite.tasks.brackets.formats import forests
from goldsuite.tasks.brackets.task import BracketsTask
from goldsuite.tasks.brackets.tree import PhraseTree

WORDS = ["owl", "сова", "ow", "l", "*T*-1", "*", "0", "1=a", "0=b", "-LRB-", "a\xa0b", "\\/"]
TAGS = ["N", "V", ",", ".", "-NONE-", "N##f=1##", "PRT", "ADVP"]
LABELS = ["NP", "NP-SBJ-1", "VP", "PRT", "ADVP", "TOP", ""]
ODDITIES = ["(", ")", "()", "\\", "\n ", " x ", "\xa0", "(ID a)", "(p=0.5)", "-1.5 ", "($( ", "\t"]


def tree(chance, words):
    if len(words) == 1 and chance.random() < 0.7:
        return f"({chance.choice(TAGS)} {words[0]})"
    cut = chance.randint(1, len(words))
    children = (tree(chance, part) for part in (words[:cut], words[cut:]) if part)
    return f"({chance.choice(LABELS)} {' '.join(children)})"


def spoiled(chance, text):
    for _ in range(chance.choice([0, 0, 1, 2])):
        at = chance.randint(0, len(text))
        text = text[:at] + chance.choice(["", *ODDITIES]) + text[at + chance.randint(0, 1) :]
    return text


def some_words(chance):
    return chance.choices(WORDS, k=chance.randint(1, 6))


def plainly(body):
    try:
        return PhraseTree.read(body)
    except InputError:
        return None


def test_a_forest_has_the_nodes_and_the_errors_of_its_trees():
    chance = random.Random(0)
    bodies = [spoiled(chance, tree(chance, some_words(chance))) for _ in range(3000)]
    forest, errors = forests.read([body.encode() for body in bodies])
    trees = list(map(plainly, bodies))
    assert sorted(errors) == [number for number, own in enumerate(trees) if own is None]
    assert 300 < len(errors) < 2000

    trees = [own or PhraseTree.read(forests.STAND_IN.decode()) for own in trees]
    nodes = [node for own in trees for node in own.nodes]
    assert forest.texts.tolist() == [" ".join(own.words) for own in trees]
    assert forest.labels.tolist() == [node.label for node in nodes]
    assert forest.forms.tolist() == [node.word or "" for node in nodes]
    assert forest.lengths.tolist() == [node.stop - node.start for node in nodes]
    parents = [-1 if parent < 0 else forest.places(parent) for parent in forest.parents]
    assert parents == [node.parent for node in nodes]


def test_a_batch_gives_each_case_what_it_gets_alone():
    chance = random.Random(1)
    answered = []
    while len(answered) < 200:
        words = some_words(chance)
        golden = tree(chance, words)
        output = tree(chance, chance.choice([words, words, some_words(chance)]))
        if plainly(golden) and plainly(output):
            answered.append(([Case("", "", golden=golden)], chance.choice([*[output] * 5, None])))
    task = BracketsTask().bind(snapshot=True)
    together = task.compare_batch(Batch.of(answered), frozenset()).one_by_one(task.traits)
    for (cases, output), ours in zip(answered, together, strict=True):
        (alone,) = compared(task, cases, output)
        assert (ours.divergences, ours.counts) == (alone.divergences, alone.counts)
        assert list(map(ours.sides, ours.divergences)) == list(map(alone.sides, alone.divergences))
        phrases = [label for sort, label in task.labels(cases[0]) if sort == "phrase"]
        assert len(phrases) == ours.counts["gold"]
