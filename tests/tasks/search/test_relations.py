"""Each relation, and the kind that it gives each way of failing."""

import itertools
import json

import pytest

from goldsuite import plugins
from goldsuite.model.cases import Case, Status
from goldsuite.model.errors import InputError
from goldsuite.model.system import CallFailed
from goldsuite.model.task import Unrecorded, compared
from goldsuite.tasks.search.trial import Relation
from tests.support.search import RELATIONS, scored, task

PAPER = {"id": "p", "title": "Graphs: A Survey", "venue": "ACL"}
CASE = Case("1", "graph survey")
KNOWN = Case("1", "graph survey", golden=json.dumps(PAPER))


def others(count, **keys):
    return [{"id": f"o{n}", "title": f"Other {n}", "venue": "ACL"} | keys for n in range(count)]


def engine(follow_up, source=(PAPER,)):
    """Answers the case's own query with `source`, and any other with `follow_up`."""

    def search(text, *, fields, filters, limit):
        search.calls.append((text, fields, filters))
        answer = source if (text, fields, filters) == (CASE.text, {}, {}) else follow_up
        return list(answer() if callable(answer) else answer)[:limit]

    search.calls = []
    return search


def kinds(function, relation, case=KNOWN, **options):
    suite = task(relations=[relation], catalogue="unread", **options)
    return [kind for _, kind in scored(suite, suite.converse(case, function))[0]]


def failing(reason, raised=True):
    def answer():
        raise CallFailed(reason, raised)

    return answer


@pytest.mark.parametrize("name", plugins.names("relations"))
def test_every_relation_holds_on_a_consistent_engine_and_fails_on_a_refusing_one(name):
    assert isinstance(plugins.find("relations", name), Relation)
    suite = task(relations=[name], catalogue="unread")
    found, metrics = scored(suite, suite.converse(KNOWN, engine([PAPER])))
    assert (found, metrics[name].valid) == ([], 1)
    assert kinds(engine(failing("ValueError: bad syntax")), name) == ["query-rejected"]


@pytest.mark.parametrize(
    ("relation", "by_field", "by_text"),
    [
        (
            "mp-title",
            ("graph survey", {"title": "Graphs: A Survey"}, {}),
            "graph survey Graphs: A Survey",
        ),
        ("mp-published", ("graph survey", {}, {"venue": "ACL"}), "graph survey ACL"),
        ("top1-absent", ("", {"title": "Graphs: A Survey"}, {}), "Graphs: A Survey"),
        ("known-item", ("", {"title": "Graphs: A Survey"}, {}), "Graphs: A Survey"),
        ("mp-shuffle", ("survey graph", {}, {}), "survey graph"),
    ],
)
def test_a_follow_up_uses_the_field_or_else_the_text(relation, by_field, by_text):
    for follow_up, expected in (("field", by_field), ("text", (by_text, {}, {}))):
        kinds(function := engine([PAPER]), relation, follow_up=follow_up)
        assert function.calls == [("graph survey", {}, {}), expected]


@pytest.mark.parametrize("relation", ["mp-title", "mp-published", "top1-absent", "known-item"])
@pytest.mark.parametrize(
    ("follow_up", "expected"),
    [
        ([*others(9), PAPER], []),
        ([], ["absent"]),
        (others(3), ["absent"]),
        ([*others(1000), PAPER], ["absent"]),
        ([*others(10), PAPER], ["below-window"]),
        ([*others(999), PAPER], ["below-window"]),
        ([*others(10, title="GRAPHS - a survey."), PAPER], ["outranked"]),
        (others(2000, title=PAPER["title"]), ["outranked"]),
        (others(1, title=PAPER["title"]), ["absent"]),
    ],
)
def test_a_missed_record_is_explained(relation, follow_up, expected):
    assert kinds(engine(follow_up), relation) == expected


def test_a_source_that_changes_when_repeated_is_unstable():
    for follow_up in ([], [*others(10), PAPER]):
        answers = itertools.cycle([[PAPER], others(1)])
        assert kinds(engine(follow_up, answers.__next__), "mp-title") == ["unstable"]


def test_a_shifting_order_does_not_excuse_a_lost_record():
    answers = itertools.cycle([[PAPER, *others(1)], [*others(1), PAPER]])
    assert kinds(engine([], answers.__next__), "mp-title") == ["absent"]


def test_a_follow_up_that_finds_the_record_at_the_second_try_is_unstable():
    assert kinds(engine(iter([[], [PAPER]]).__next__), "mp-title") == ["unstable"]


def test_reordered_words_must_reach_the_jaccard_floor():
    three_of_five = engine([*others(3), PAPER], others(4))
    assert kinds(three_of_five, "mp-shuffle", min_jaccard=0.6) == []
    assert kinds(three_of_five, "mp-shuffle", min_jaccard=0.61) == ["unstable"]


@pytest.mark.parametrize(
    ("venue", "expected"),
    [(" acl", []), (["LREC", "ACL"], []), ("NAACL", ["filter-leak"]), (None, ["filter-leak"])],
)
def test_a_filtered_hit_must_have_the_value(venue, expected):
    assert kinds(engine([PAPER, *others(1, venue=venue)]), "filter-holds") == expected


def test_the_leaked_hit_is_marked_in_its_list():
    suite = task(relations="filter-holds")
    outcome = suite.converse(CASE, engine([PAPER, *others(1, venue="NAACL")]))
    listings = suite.figures([CASE], 0, outcome.output, [])[1].listings
    assert [[e.marks for e in one.entries] for one in listings] == [[()], [(), ("filter-leak",)]]


def test_a_relation_can_be_pointed_at_other_keys():
    book = {"id": 7, "name": "Graphs", "author": ["First", "Second"], "year": 1999}
    keys = {"title": "name", "venue": "author", "filter-holds": "year"}
    suite = task(relations=["mp-title", "mp-published", "filter-holds"], keys=keys)
    found, _ = scored(suite, suite.converse(CASE, function := engine([book], [book])))
    assert found == []
    assert [call[1:] for call in function.calls[1:]] == [
        ({"name": "Graphs"}, {}),
        ({}, {"author": "First"}),
        ({}, {"year": 1999}),
    ]


@pytest.mark.parametrize(
    ("source", "skipped"),
    [
        ([], RELATIONS[:-1]),
        ([PAPER | {"venue": " "}], ["mp-published", "filter-holds"]),
        ([PAPER | {"title": "???"}], ["mp-title", "top1-absent"]),
    ],
)
def test_what_cannot_be_tested_is_skipped_and_not_passed(source, skipped):
    suite = task(relations=RELATIONS, catalogue="unread")
    _, metrics = scored(suite, suite.converse(KNOWN, engine([PAPER], source)))
    assert [name for name, m in metrics.items() if (m.skipped, m.valid) == (1, 0)] == skipped


@pytest.mark.parametrize(
    ("reason", "raised"),
    [
        ("no answer within 30 seconds", False),
        ("TimeoutError:  (at engine.py:3)", True),
        ("ReadTimeout: slow", True),
        ("ConnectionRefusedError: [Errno 111]", True),
        ("HTTPError: HTTP Error 503: Service Unavailable", True),
        ("HTTPStatusError: Client error '429 Too Many Requests'", True),
        ("RuntimeError: status 500", True),
    ],
)
def test_a_passing_error_is_retried_and_then_not_run(reason, raised):
    outcome = task().converse(CASE, function := engine(failing(reason, raised)))
    assert (outcome.status, outcome.reason, len(function.calls)) == (Status.NOT_RUN, reason, 4)
    answers = iter([failing(reason, raised), lambda: [PAPER]])
    assert kinds(engine(lambda: next(answers)()), "mp-title") == []


def test_a_number_in_a_refused_title_is_no_status():
    refusal = failing("ValueError: cannot parse 'Top 500: Timeout Bugs'")
    assert kinds(engine(refusal), "mp-title") == ["query-rejected"]


@pytest.mark.parametrize("answer", [None, "p", {"hits": []}, ["p"], [{"title": "no id"}]])
def test_an_answer_that_is_no_list_of_records_fails_the_case(answer):
    outcome = task().converse(CASE, lambda text, **_: answer)
    assert outcome.status is Status.FAILED
    assert outcome.reason.startswith("malformed output")


def test_a_refused_source_query_fails_the_case():
    outcome = task().converse(CASE, engine([], failing("ValueError: no")))
    assert (outcome.status, outcome.reason[-14:]) == (Status.FAILED, "ValueError: no")


def test_the_record_is_one_line_with_nothing_that_varies():
    scores = itertools.count()
    noisy = lambda: [PAPER | {"score": next(scores), "title": "A\u2028B\n\ud800"}]  # noqa: E731
    one, other = (task().converse(CASE, engine(noisy, noisy)).output for _ in range(2))
    assert one == other == task().outputs.keep(CASE, one)
    assert (one.count("\n"), one.count('"venue":"ACL"}]')) == (1, 1)


def test_fewer_relations_and_a_narrower_window_are_scored_from_the_record():
    outcome = task().converse(CASE, engine([*others(6), PAPER]))
    assert scored(task(), outcome)[0] == []
    assert scored(task(relations="mp-title", window=5), outcome)[0] == [
        ("mp-title", "below-window")
    ]


@pytest.mark.parametrize(
    ("today", "reason"),
    [
        ({"relations": ["mp-shuffle"]}, "without the relation mp-shuffle"),
        ({"window": 11}, "window = 10"),
        ({"follow_up": "text"}, 'follow_up = "field"'),
        ({"keys": {"venue": "author"}}, "mp-published on 'venue'"),
    ],
)
def test_settings_that_need_other_replies_leave_even_an_empty_case_unrecorded(today, reason):
    with pytest.raises(Unrecorded, match=reason):
        scored(task(**today), task().converse(CASE, engine([], [])))


@pytest.mark.parametrize("output", ["", "{}", "[1]", '{"id":"1","plan":{},"replies":[]}'])
def test_a_damaged_record_is_refused(output):
    with pytest.raises(InputError, match="not a record of a search"):
        compared(task(), [CASE], output, frozenset())
