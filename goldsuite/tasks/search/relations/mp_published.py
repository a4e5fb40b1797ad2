"""The first hit is found again when its venue is added to the query."""

from goldsuite.tasks.search.trial import Relation, Trial, Violation


def check(trial: Trial) -> Violation | None:
    source = trial.source()
    first = source.hits[0]
    if trial.options.follow_up == "text":
        return trial.finds(first, trial.with_words(trial.text, first), source)
    return trial.finds(first, trial.with_filter(first), source)


PLUGIN = Relation(check, "first hit found again", about="venue")
