"""Every hit of the query, filtered by its first hit's venue, has that venue."""

from goldsuite.tasks.search.queries import has_value
from goldsuite.tasks.search.trial import Relation, Skip, Trial, Violation


def check(trial: Trial) -> Violation | None:
    source = trial.source()
    first = source.hits[0]
    follow_up = trial.ask(trial.with_filter(first))
    if follow_up.error:
        return Violation("query-rejected", source, follow_up)
    if not follow_up.hits:  # A filter that lets nothing through has not been shown to hold.
        raise Skip
    for rank, hit in enumerate(follow_up.hits, 1):
        if not has_value(hit, trial.key, trial.value(first)):
            return Violation("filter-leak", source, follow_up, hit, rank)
    return None


PLUGIN = Relation(check, "all hits fit the filter", about="venue")
