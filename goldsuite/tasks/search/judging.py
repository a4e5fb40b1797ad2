"""A case's judgements at work: beside its catalogue record, and on its recorded ranking."""

import msgspec

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Comparison, Divergence
from goldsuite.model.errors import InputError
from goldsuite.model.task import Unrecorded
from goldsuite.tasks.search.queries import Hit, Reply
from goldsuite.tasks.search.rates import QueryFacts
from goldsuite.tasks.search.relevance import CUT, DEPTH, KIND, NDCG, Judged, judged_in, measures


def item_of(case: Case) -> Hit | None:
    """The catalogue's record that a case is to look for. Raises if the case cannot be asked."""
    judged = judged_in(case.golden)
    if judged and judged.lacks_text and case.text == judged.query:
        raise InputError(
            f"the golden has only the id of the query {judged.query!r}, so it cannot be asked",
            'Add `corpus = "corpora/queries.tsv"`: an id, a tab and the text on each line.',
        )
    line = case.golden.removesuffix(judged.line()) if judged else case.golden
    return msgspec.json.decode(line) if line else None


def check_depth(comparison: Comparison, ranking: Reply) -> None:
    """Note where an engine was asked for fewer hits than the metrics see, or raise if too few."""
    if len(ranking.hits) == ranking.limit < DEPTH:
        if ranking.limit < CUT:
            raise Unrecorded(f"recorded with only {ranking.limit} hits a query")
        comparison.notes += (f"MAP, MRR and Recall@100 see only the {ranking.limit} hits recorded",)


def add(comparison: Comparison, facts: QueryFacts, ids: list[str], judged: Judged) -> None:
    """Add to a comparison, and to its facts, what the judgements say of a ranking."""
    grades = judged.grades_for(ids)
    if max(grades.values()) < 1:
        comparison.notes += ("no record is judged relevant, so every metric is 0,",)
    found = measures(ids, grades)
    comparison.counts = {**comparison.counts, **found}
    facts.graded = [id in grades for id in ids[:CUT]]
    if found[NDCG] < 1:
        comparison.divergences.append(Divergence(KIND, NDCG, "1.0000", f"{found[NDCG]:.4f}"))
        comparison.shares = {KIND: 1 - found[NDCG]}
