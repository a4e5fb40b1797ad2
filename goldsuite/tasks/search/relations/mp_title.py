"""The first hit is found again when its title is added to the query."""

from goldsuite.tasks.search.trial import Relation, Trial, Violation


def check(trial: Trial) -> Violation | None:
    source = trial.source()
    first = source.hits[0]
    return trial.finds(first, trial.with_words(trial.text, first), source)


PLUGIN = Relation(check, "first hit found again")
