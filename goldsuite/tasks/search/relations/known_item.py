"""A record drawn from the suite's catalogue is found by its own title."""

from goldsuite.tasks.search.trial import Relation, Skip, Trial, Violation


def check(trial: Trial) -> Violation | None:
    if trial.item is None:
        raise Skip
    return trial.finds(trial.item, trial.with_words("", trial.item))


PLUGIN = Relation(check, "record found", needs_catalogue=True)
