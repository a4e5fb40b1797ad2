"""Reordering the query's words keeps the hits alike: Jaccard = shared ids / all ids."""

from goldsuite.tasks.search.queries import Query
from goldsuite.tasks.search.trial import Relation, Skip, Trial, Violation


def check(trial: Trial) -> Violation | None:
    words = trial.text.split()
    if len(set(words)) < 2:
        raise Skip
    reordered = words[::-1] if words[::-1] != words else [*words[1:], words[0]]
    source = trial.source()
    follow_up = trial.ask(Query(" ".join(reordered)))
    if follow_up.error:
        return Violation("query-rejected", source, follow_up)
    before = set(source.ids)
    after = set(follow_up.ids)
    if len(before & after) / len(before | after) < trial.options.min_jaccard:
        return Violation("unstable", source, follow_up)
    return None


PLUGIN = Relation(check, "like hits")
