"""The rates and budgets that public services announce."""

import time
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.support.http import Answer, serving
from tests.support.search import ask_service, configure

NO_ITEMS = {"message": {"items": []}}
WORKS = {"results": [{"id": "W1", "title": "Graphs"}]}


def crossref_gaps(headers, texts, delay=0.0, **settings):
    with serving(lambda _: time.sleep(delay) or Answer(200, NO_ITEMS, headers)) as server:
        ask_service({"engine": "crossref", "url": server.url, "rate": None, **settings}, *texts)
    return [later.when - earlier.when for earlier, later in pairwise(server.asked)]


def test_crossref_starts_at_one_request_a_second():
    assert crossref_gaps({"x-rate-limit-limit": "many"}, "ab")[0] > 0.8


@pytest.mark.parametrize(
    ("rate", "requests", "gap"), [(None, 20, 0.1), (5, 200, 0.2), (99, 20, 0.1)]
)
def test_crossrefs_headers_set_the_pace_up_to_the_users_rate(rate, requests, gap):
    headers = {"x-rate-limit-limit": str(requests), "x-rate-limit-interval": "2s"}
    assert 4 * gap < sum(crossref_gaps(headers, "abcdef", rate=rate)) < 4


def test_crossrefs_limit_on_requests_at_a_time_holds():
    headers = {"x-rate-limit-limit": "1000", "x-concurrency-limit": "1"}
    assert min(crossref_gaps(headers, "abcd", delay=0.1, concurrency=4)) >= 0.1


@pytest.mark.parametrize(
    ("settings", "says"),
    [({}, "daily budget is 100"), ({"key": "a-free-key"}, ""), ({"budget": 102}, "")],
)
def test_a_run_that_cannot_fit_openalexs_budget_says_so_first(caplog, settings, says):
    said = []
    with serving(lambda _: said.append(caplog.text) or Answer(401)) as server:
        ask_service({"engine": "openalex", "url": server.url, **settings}, *["a"] * 34)
    assert says in said[0]
    assert ("needs about 102 requests" in said[0]) == bool(says)


@pytest.mark.parametrize(("credits", "warnings"), [("20", 1), ("900", 0)])
def test_openalexs_own_count_of_what_is_left_is_heeded(caplog, credits, warnings):
    with serving(lambda _: Answer(200, WORKS, {"x-ratelimit-remaining": credits})) as server:
        ask_service({"engine": "openalex", "url": server.url}, *"abc")
    assert caplog.text.count("today's budget has 2 left") == len(caplog.records) == warnings


def test_a_spent_budget_stops_the_run_at_once_and_it_resumes(folder):
    spent = Answer(429, {"error": "Rate limit exceeded"}, {"Retry-After": "18000"})
    folder.write("words.txt", "a\nb\nc\nd\n")
    with serving(lambda _: spent if len(server.asked) == 5 else WORKS) as server:
        system = {"engine": "openalex", "url": server.url, "rate": 1000, "budget": 4}
        configure(folder, system, corpus="words.txt", relations="mp-title")
        stopped = folder.run("run", "--as", "v1", code=3)
        assert len(server.asked) == 5
        resumed = folder.run("run", "--as", "v1", "--resume", "--format", "json")
    assert f"resets at {datetime.now(UTC) + timedelta(hours=5):%Y-%m-}" in stopped.err
    assert all(part in stopped.err for part in ("cannot fit", "in 5.0 hours", "--resume"))
    assert (len(server.asked), "cannot fit" in resumed.err) == (9, False)
    assert resumed.suite["metrics"]["mp-title"]["valid"] == 4


def test_openalexs_403_is_its_rate_limit():
    slower = Answer(403, {"error": "Rate limit exceeded"}, {"Retry-After": "0"})
    with serving(lambda _: slower if len(server.asked) % 2 else WORKS) as server:
        _, *outcomes = ask_service({"engine": "openalex", "url": server.url}, *"ab")
    assert all(outcome.output for outcome in outcomes)
