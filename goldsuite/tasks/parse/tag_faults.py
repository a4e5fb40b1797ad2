"""What a wrong tag was taken for, and which wrong arcs came with a change of tag or tokens."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.columns import Coded, Mask, Numbers
from goldsuite.model.slices import Answered, KnockOn
from goldsuite.model.table import DivergenceTable
from goldsuite.tasks.parse.bodies import sentences

OF_ARCS = ("root-lost", "root-gained", "fictitious-link", "head", "relation")
_MOST_LOOKED_UP = 100
_HIDING_TAGS = ("lexeme", "unknown-word")
"""A word that has one of these is charged nothing for its tag."""


def confusions(table: DivergenceTable) -> Coded:
    """Those of parts of speech, features and lemmas, for each divergence."""
    of_tags = table.sorts.where(lambda sort: sort.kind == "features")
    of_lemmas = table.sorts.where(lambda sort: sort.kind == "lexeme")
    tags = table.sides(of_tags).map(lambda both: _of_tags(*both))
    lemmas = table.sides(of_lemmas).map(lambda both: ("lemma {} taken for {}".format(*both),))
    return Coded.repeated((), len(table)).replaced(of_tags, tags).replaced(of_lemmas, lemmas)


@lru_cache(maxsize=1 << 12)
def _of_tags(gold: str, test: str) -> tuple[str, ...]:
    """Where the part of speech is wrong, that is the fault, and features follow it."""
    gold_pos, *ours = gold.replace("|", " ").split(" ")
    test_pos, *theirs = test.replace("|", " ").split(" ")
    if gold_pos != test_pos:
        return (f"{gold_pos} taken for {test_pos}",)
    lost = [feature for feature in ours if feature not in theirs]
    gained = [feature for feature in theirs if feature not in ours]
    if len(lost) == len(gained) == 1 and "=" not in lost[0] + gained[0]:  # As in ETAP
        return (f"feature {lost[0]} taken for {gained[0]}",)
    values = dict(feature.partition("=")[::2] for feature in gained)
    names = {feature: feature.partition("=")[0] for feature in lost if "=" in feature}
    return tuple(
        f"feature {feature} taken for {values.get(name, '(none)')}"
        for feature, name in names.items()
    )


def knock_on(table: DivergenceTable, answered: Callable[[CaseScore], Answered]) -> KnockOn:
    """Of a table of two versions with one run each. A word that is lost has a wrong arc too."""
    words = table.case_of * (int(table.places.max(initial=0)) + 1) + table.places
    old, new = table.in_run(0), table.in_run(1)

    def of_kinds(*kinds: str) -> Mask:
        return table.sorts.where(lambda sort: sort.kind in kinds) & (table.places >= 0)

    is_lost = of_kinds("missing-word")
    is_wrong = (of_kinds(*OF_ARCS) | is_lost) & table.charged
    rows = np.flatnonzero(is_wrong & new & ~np.isin(words, words[is_wrong & old]))
    has_tag = of_kinds("features")
    tags = table.sides(has_tag).map(_wrong_pos)
    tagged = zip(words[has_tag].tolist(), new[has_tag].tolist(), tags.tolist(), strict=True)
    wrong_tags = {(word, is_new): tag for word, is_new, tag in tagged}
    is_hidden = np.isin(words[rows], words[of_kinds(*_HIDING_TAGS)])
    changed = int(is_lost[rows].sum())
    for word in words[rows[~is_lost[rows] & ~is_hidden]].tolist():
        changed += wrong_tags.get((word, False)) != wrong_tags.get((word, True))
    changed += _retagged(table, rows[~is_lost[rows] & is_hidden], answered)
    return KnockOn(len(rows), changed)


def _wrong_pos(sides: tuple[str, str]) -> str | None:
    gold, test = (side.partition(" ")[0] for side in sides)
    return None if gold == test else test


def _retagged(
    table: DivergenceTable, rows: Numbers, answered: Callable[[CaseScore], Answered]
) -> int:
    """How many of those rows are at a word whose tag changed, by the outputs themselves.

    Reading them is slow, so of many rows an even sample stands for all.
    """
    some = rows[:: len(rows) // (_MOST_LOOKED_UP + 1) + 1]
    changed = 0
    for case, place in zip(table.case_of[some].tolist(), table.places[some].tolist(), strict=True):
        old, new = (_pos(answered(score), place) for score in table.versions[case])
        changed += old != new
    return round(changed * len(rows) / max(len(some), 1))


def _pos(answered: Answered, place: int) -> str:
    """The tag that an output gives a golden word. It is right if no divergence is there."""
    own = (d.test_place for d in answered.score.divergences if d.place == place)
    test_place = max(own, default=-1)
    if test_place < 0:
        return sentences(answered.cases[answered.index].golden)[0].pos[place]
    return [pos for tree in sentences(answered.output) for pos in tree.pos][test_place]
