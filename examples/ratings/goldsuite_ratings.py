"""A goldsuite task: the system guesses how many stars a review gave."""

import json

from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError
from goldsuite.model.metrics import F1, Mean
from goldsuite.model.task import Task

WORST_ERROR = 4


def stars(record):
    """The rating in a line of the golden, or in an answer."""
    value = json.loads(record).get("stars")
    if type(value) not in (int, float) or not 1 <= value <= 5:
        raise InputError("`stars` is not a number from 1 to 5", 'Write it as "stars": 4.5.')
    return value


class Ratings(Task):
    name = "ratings"
    kinds = {"too-high": Kind("stars"), "too-low": Kind("stars"), NO_OUTPUT: Kind("review", 2)}
    counts = ("reviews", "answers", "exact", "error")

    def compare(self, cases, output, ignore_features):
        gold = stars(cases[0].golden)
        test = stars(output)
        divergences = []
        if test != gold:
            kind = "too-high" if test > gold else "too-low"
            divergences.append(Divergence(kind, "stars", str(gold), str(test)))
        counts = {"reviews": 1, "answers": 1, "exact": test == gold, "error": abs(test - gold)}
        return [Comparison(divergences, counts)]

    def unanswered(self, case):
        stars(case.golden)  # This is where a malformed golden is found.
        return Comparison([Divergence(NO_OUTPUT, "")], {"reviews": 1, "error": WORST_ERROR})

    def metrics(self, counts):
        return {
            "Exact": F1.of(counts["exact"], counts["reviews"], counts["answers"]),
            "Error": Error.of(counts["error"], counts["reviews"]),
        }


class Error(Mean, frozen=True):
    """In stars, so it is no share, and less of it is better."""

    is_share = False
    lower_is_better = True
