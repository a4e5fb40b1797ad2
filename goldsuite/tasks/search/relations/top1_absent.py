"""The first hit is found again by its title alone."""

from goldsuite.tasks.search.trial import Relation, Trial, Violation


def check(trial: Trial) -> Violation | None:
    source = trial.source()
    first = source.hits[0]
    return trial.finds(first, trial.with_words("", first), source)


PLUGIN = Relation(check, "first hit found again")
