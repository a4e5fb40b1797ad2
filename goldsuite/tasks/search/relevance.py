"""How good a ranking is by a query's judgements, in trec_eval's conventions."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from math import log2

import msgspec

from goldsuite.model.metrics import Mean, Metric
from goldsuite.tasks.search import ids

KIND = "relevance"
CUT = 10
"""The hits that nDCG and precision look at."""
DEPTH = 100
"""The hits that recall looks at, and that an engine is asked for."""
_DISCOUNTS = [log2(rank + 1) for rank in range(1, CUT + 1)]
NDCG = "nDCG@10"
GLOSSARY = {
    NDCG: "The grades of the first ten hits, each discounted by its rank, over the best possible.",
    "MAP": "The precision at each relevant record's rank, averaged over all relevant records.",
    "MRR": "One over the rank of the first relevant hit.",
    "P@10": "The share of the first ten places that hold a relevant record: grade 1 or more.",
    "Recall@100": "The share of the relevant records that are among the first hundred hits.",
}
COUNTS = ("judged", *GLOSSARY)


class Judged(msgspec.Struct, frozen=True, omit_defaults=True):
    """One query's judgements. As a line of JSON, they end its case's golden."""

    grades: dict[str, int]
    """By the record's id."""
    query: str
    """As the golden names it."""
    lacks_text: bool = False
    """The golden gives only the query's id."""

    def grades_for(self, hits: Sequence[str]) -> dict[str, int]:
        """The grades, under the hits' ids where only one side has `7` saved as `7.0`."""
        if ".0" not in "".join(hits) + "".join(self.grades):
            return self.grades
        unjudged = {ids.whole(id): id for id in reversed(hits) if id not in self.grades}
        found = set(hits)
        return {
            id if id in found else unjudged.pop(ids.whole(id), id): grade
            for id, grade in self.grades.items()
        }

    def line(self) -> str:
        """As `judged_in` finds them."""
        return msgspec.json.encode(self).decode() + "\n"


def judged_in(golden: str) -> Judged | None:
    """The judgements in a case's golden, if it has any."""
    last = golden.removesuffix("\n").rpartition("\n")[2]
    return msgspec.json.decode(last, type=Judged) if last.startswith('{"grades":') else None


def measures(ranking: Sequence[str], grades: Mapping[str, int]) -> dict[str, float]:
    """One query's counts. A hit that nobody judged is not relevant, and keeps its place."""
    gains = {id: grade for id, grade in grades.items() if grade > 0}
    ranks = [rank for rank, id in enumerate(ranking, 1) if id in gains]
    if not ranks:
        return {"judged": 1, **dict.fromkeys(GLOSSARY, 0.0)}
    gained = _discounted([gains.get(id, 0) for id in ranking[:CUT]])
    ideal = _discounted(sorted(gains.values(), reverse=True))
    return {
        "judged": 1,
        NDCG: gained / ideal,
        "MAP": sum(found / rank for found, rank in enumerate(ranks, 1)) / len(gains),
        "MRR": 1 / ranks[0],
        "P@10": bisect_right(ranks, CUT) / CUT,
        "Recall@100": bisect_right(ranks, DEPTH) / len(gains),
    }


def _discounted(gains: Iterable[int]) -> float:
    """Of the first ten."""
    return sum(gain / discount for gain, discount in zip(gains, _DISCOUNTS, strict=False))


def metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    """Plain means over the judged queries."""
    return {name: Mean.of(counts[name], counts["judged"]) for name in GLOSSARY}
