"""Variants of held-out cases that no model had a hand in choosing, to judge retraining by."""

from collections.abc import Sequence

from msgspec.structs import replace

from goldsuite.dialtest import english, pairs
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.operator import operator_named
from goldsuite.dialtest.plan import USUAL_OPERATORS, Models
from goldsuite.dialtest.supply import Supply
from goldsuite.dialtest.utterances import UtteranceSeed, as_case
from goldsuite.dialtest.variants import Variant
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Utterance

_FEWEST, _MOST = 100, 1000
"""Of each operator. Between these, it makes as many as there are held-out cases."""
_SEED = -1
"""No run of `generate` is likely to have drawn with it."""


def fresh_variants(
    held_out: Sequence[Utterance],
    original: Sequence[Utterance],
    added: Sequence[Utterance],
    decisions: pairs.Decisions,
) -> list[Utterance]:
    """Of one edit each, by those of `added`'s operators that need no model.

    `origin.seed` is the place of each one's seed in `held_out`.
    """
    origins = [variant.origin or {} for variant in added]
    used = [own for origin in origins if isinstance(own := origin.get("operators"), list)]
    language = str(origins[0].get("language", "en"))
    seeds = [UtteranceSeed(as_case(own, place)) for place, own in enumerate(held_out)]
    trained = [UtteranceSeed(as_case(own, place)) for place, own in enumerate(original)]
    guard = Guard(Lexicon(seed.wording for seed in (*seeds, *trained)), decisions, True, language)
    names = [name for name in USUAL_OPERATORS if any(name in own for own in used)]
    supply = Supply({name: operator_named(name)(guard, Models()) for name in names}, guard, _SEED)
    supply.add(list(filter(supply.is_new, map(Variant.of, seeds))))
    count = min(max(len(seeds), _FEWEST), _MOST)
    seen = {tuple(english.words(own.text)) for own in (*original, *added)}
    return [
        replace(jsonl.utterance(variant.case.golden), origin={"seed": int(variant.seed.id)})
        for name in names
        for variant in supply.made(name, count)
        if tuple(english.words(variant.wording.text)) not in seen
    ]
