"""The paper's method on whole catalogues: a sound engine passes, and each fault gets its kind."""

import random
import re
from collections import Counter

import pytest

from goldsuite.model.cases import Case
from goldsuite.model.system import CallFailed
from goldsuite.tasks.search.systems.sqlite import Index
from tests.support.search import CATALOGUE, RANKING_EFFECTS, RELATIONS, scored, task


@pytest.fixture(scope="module", params=["demo", "dblp"])
def setting(request):
    """An index, and a function that counts the violations of any engine over its records."""
    path, options = CATALOGUE, {"draw": 100, "window": 2}
    if request.param == "dblp":
        path, options = request.getfixturevalue("shared") / "data/dblp/records.jsonl", {"draw": 300}
    options |= {"relations": RELATIONS, "catalogue": str(path)}
    options["words"] = 2 if request.param == "dblp" else 1
    cases = [Case("", r.text, (), r.body) for r in task(**options).inputs.corpus(None, None)]

    def violations(engine, **more):
        suite = task(**options, **more)
        return Counter(v for c in cases for v in scored(suite, suite.converse(c, engine))[0])

    return Index.of(path), violations


def faults(violations):
    return {found for found in violations if found[1] not in RANKING_EFFECTS}


@pytest.mark.parametrize("follow_up", ["field", "text"])
def test_a_sound_engine_shows_only_ranking_effects(setting, follow_up):
    index, violations = setting
    assert faults(violations(index, follow_up=follow_up)) == set()


def test_records_dropped_from_the_title_index_are_absent(setting):
    index, violations = setting

    def engine(text, *, fields, filters, limit):
        hits = index(text, fields=fields, filters=filters, limit=10_000 if fields else limit)
        return [hit for hit in hits if not (fields and len(hit["title"]) % 5 == 0)]

    expected = {(name, "absent") for name in ("mp-title", "top1-absent", "known-item")}
    assert faults(violations(engine)) == expected


def test_a_filter_that_is_ignored_leaks(setting):
    index, violations = setting
    found = violations(lambda text, *, filters, **rest: index(text, filters={}, **rest))
    assert faults(found) == {("filter-holds", "filter-leak")}


def test_an_engine_that_chokes_on_punctuation_rejects_queries(setting):
    index, violations = setting

    def engine(text, *, fields, **rest):
        if re.search("[:?]", fields.get("title", "")):
            raise CallFailed("ValueError: syntax error", raised=True)
        return index(text, fields=fields, **rest)

    expected = {(name, "query-rejected") for name in ("mp-title", "top1-absent", "known-item")}
    assert faults(violations(engine)) == expected


def test_random_order_is_unstable(setting):
    index, violations = setting
    dice = random.Random(0)

    def engine(text, *, limit, **rest):
        hits = index(text, limit=10_000, **rest)
        return dice.sample(hits, min(limit, len(hits)))

    found = violations(engine)
    assert {kind for _, kind in faults(found)} == {"unstable"}
    assert sum(n for (_, kind), n in found.items() if kind == "unstable") > 0.7 * found.total()
