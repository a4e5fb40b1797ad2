"""What all presets share: statuses, retries, limits, secrets and settings."""

import threading
from pathlib import Path

import pytest

from goldsuite.model.cases import Status
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.systems.engine import EngineSettings, EngineSystem
from tests.support.search import ask_service, configure, scored, task
from tests.support.services import standing_in

HITS = {"hits": [{"id": 1, "title": "Graphs", "journal": {"name": "ACL"}}]}


def ask(url, *texts, **settings):
    settings = {"engine": "meilisearch", "url": url, "index": "papers", "retries": 2, **settings}
    return ask_service(settings, *texts or ["graph"], relations="mp-title")


@pytest.mark.parametrize("status", [408, 429, 500, 503, 599])
def test_a_servers_trouble_is_retried_and_is_never_a_violation(status):
    replies = iter([HITS, (status, b""), HITS])
    with standing_in(lambda _: next(replies)) as (url, _):
        assert scored(*ask(url))[0] == []
    with standing_in(lambda _: HITS if len(log) == 1 else (status, b"")) as (url, log):
        assert (ask(url)[1].status, len(log)) == (Status.NOT_RUN, 4)


def test_a_time_out_is_retried_and_then_not_run():
    over = threading.Event()
    with standing_in(lambda _: over.wait() and HITS) as (url, log):
        _, outcome = ask(url, timeout=0.5, retries=1)
        over.set()
    assert (outcome.status, len(log)) == (Status.NOT_RUN, 2)


def test_a_spent_quota_stops_the_requests_and_keeps_what_was_answered():
    with standing_in(lambda _: HITS if len(log) <= 2 else (403, b"Over quota")) as (url, log):
        _, first, *rest = ask(url, *"abcdefgh")
    assert first.status is Status.ANSWERED
    assert {(o.status, o.reason[-10:]) for o in rest} == {(Status.NOT_RUN, "Over quota")}
    assert len(log) == 5


def test_a_nested_key_is_reached_with_a_dot():
    with standing_in(lambda _: HITS) as (url, log):
        settings = {"engine": "meilisearch", "url": url, "index": "papers"}
        ask_service(settings, "graph", keys={"venue": "journal.name"})
    assert log[-1].body["filter"] == ['"journal.name" = "ACL"']


def test_a_key_that_the_service_lacks_is_a_wrong_setting():
    reply = {"total": 1, "data": [{"paperId": "1", "title": "Graphs"}]}
    with standing_in(lambda _: reply) as (url, _), pytest.raises(InputError, match="'title'"):
        ask_service({"engine": "semantic-scholar", "url": url}, "a", keys={"venue": "title"})


def test_a_public_service_keeps_to_its_rate_unless_told_another():
    def rate(**settings):
        checked = EngineSettings.model_validate({"url": "http://127.0.0.1", **settings})
        return EngineSystem(checked, task(), Path()).settings.rate

    assert (rate(engine="arxiv"), rate(engine="arxiv", rate=2)) == (1 / 3, 2)
    assert rate(engine="solr", index="papers") is None


@pytest.mark.parametrize("key", ["${XPLORE}", "s3cret+/key"])
def test_no_key_is_stored_or_shown_even_when_the_server_echoes_it(folder, key):
    def answer(asked):
        if "article_title" in asked.params:
            return 400, asked.params
        return {"articles": [{"article_number": 1, "title": "Graphs"}]}

    folder.write("words.txt", "graph\n")
    with standing_in(answer) as (url, log):
        system = {"engine": "ieee", "url": url, "key": key}
        configure(folder, system, corpus="words.txt", relations="mp-title")
        ran = folder.run("run", "--as", "v1", env={"XPLORE": "s3cret+/key"})
    assert log[0].params["apikey"] == "s3cret+/key"
    assert "query-rejected" in ran.out and f"curl {url}/api/v1/search/articles" in ran.out
    stored = [*folder.snapshot("reports").values(), *folder.snapshot(".goldsuite").values()]
    assert "s3cret" not in ran.out + ran.err + b"".join(stored).decode()


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"engine": "opensaerch"}, "Did you mean 'opensearch'?"),
        ({"engine": "crossref"}, 'Add `url = "https://api.crossref.org"`'),
        ({"engine": "solr", "url": "http://127.0.0.1"}, "solr has no `index`"),
        ({"engine": "ieee", "url": "http://127.0.0.1"}, "ieee has no `key`"),
        ({"engine": "dblp", "url": "http://127.0.0.1", "index": "x"}, "dblp takes no `index`"),
    ],
)
def test_check_names_a_wrong_setting(folder, system, message):
    configure(folder, system)
    assert message in folder.run("check", code=2).err


def test_a_key_echoed_in_a_hit_is_hidden_and_an_indexs_name_is_not(monkeypatch):
    monkeypatch.setenv("MEILI", "s3cret")
    monkeypatch.setenv("INDEX", "papers")
    with standing_in(lambda _: {"hits": [{"id": 1, "title": "papers for s3cret"}]}) as (url, _):
        suite, outcome = ask(url, key="${MEILI}", index="${INDEX}")
    assert ("s3cret" in outcome.output, "papers for ******" in outcome.output) == (False, True)
    assert scored(suite, outcome)[1]["mp-title"].valid == 1
