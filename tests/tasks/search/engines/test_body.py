"""The user's own query, on the presets for servers."""

import json
import shutil
import subprocess

import pytest
from pydantic import ValidationError

from goldsuite.tasks.search.systems.engine import EngineSettings
from tests.support.command import environment
from tests.support.search import ask_service, scored
from tests.support.services import standing_in
from tests.support.tools import lacking

TEXT = 'I/O: "a" AND <b*'
PAPER = {"id": "p", "title": "Fast Graphs", "venue": "ACL"}
REPLIES = {
    "opensearch": {"hits": {"hits": [{"_id": "p", "_source": PAPER}]}},
    "meilisearch": {"hits": [PAPER]},
    "solr": {"response": {"docs": [PAPER]}},
}


def bodies(engine, body, text="graph"):
    with standing_in(lambda _: REPLIES[engine]) as (url, log):
        found = ask_service({"engine": engine, "url": url, "index": "papers", "body": body}, text)
    assert scored(*found)[0] == []
    return [asked.body for asked in log]


def nested(keys, value):
    for key in reversed(keys.split()):
        value = {key: value}
    return value


@pytest.mark.parametrize(
    ("engine", "keys", "template", "sent"),
    [
        ("opensearch", "query multi_match query", "{text}", TEXT),
        ("opensearch", "query match regexp query", "{text}", TEXT),
        ("opensearch", "query query_string query", "a:({text})", r"a:(I\/O\: \"a\" and b\*)"),
        ("opensearch", "query simple_query_string query", "{text}", r"I/O: \"a\" AND <b\*"),
        ("opensearch", "query wildcard title value", "{text}*", r'I/O: "a" AND <b\**'),
        ("meilisearch", "q", "{text}", "I/O: a and <b*"),
        ("meilisearch", "filter", "tag = {text}", r'tag = "I/O: \"a\" AND <b*"'),
        ("meilisearch", "filter", "tag = '{text}'", f"tag = '{TEXT}'"),
        ("solr", "query", "{text}", r"I\/O\: \"a\" and <b\*"),
        ("solr", "params bq", "{!term f=tag}{text}", "{!term f=tag}" + TEXT),
        ("solr", "query field query", "{text}", TEXT),
        ("solr", "query", "{!field f=a v={text}}", r"{!field f=a v='I/O: \"a\" AND <b*'}"),
        ("solr", "query", "{!lucene v='{text}'}", r"{!lucene v='I\\/O\\: \\\"a\\\" and <b\\*'}"),
    ],
)
def test_the_text_is_escaped_as_its_place_needs(engine, keys, template, sent):
    found = bodies(engine, nested(keys, template), TEXT)[0]
    for key in keys.split():
        found = found[key]
    assert found == sent


def test_follow_ups_go_through_the_users_query_on_opensearch():
    def hybrid(text):
        return {"hybrid": {"queries": [{"match": {"title": {"query": text, "boost": 3}}}]}}

    own = {"term": {"open": True}}
    body = json.dumps({"query": hybrid("{text}"), "post_filter": own, "size": 3})
    source, by_title, by_venue = bodies("opensearch", body)
    assert source == {"query": hybrid("graph"), "post_filter": own, "from": 0, "size": 10}
    assert by_title == source | {"query": hybrid("graph Fast Graphs")}
    both = {"bool": {"filter": [own, {"term": {"venue.keyword": "ACL"}}]}}
    assert by_venue == source | {"post_filter": both}


def test_filters_add_to_the_users_own_and_paging_replaces_theirs():
    body = {"q": "{text}", "filter": "year > 2000", "page": 2}
    filters = ["year > 2000", '"venue" = "ACL"']
    assert bodies("meilisearch", body)[2] == {
        "q": "graph",
        "filter": filters,
        "offset": 0,
        "limit": 10,
    }
    body = {"q": "{text}", "qf": "title^3", "limit": 1, "params": {"fq": "open:true", "rows": 1}}
    assert bodies("solr", body)[2]["params"] == {
        "q": "graph",
        "qf": "title^3",
        "fq": ["open:true", "{!term f=venue}ACL"],
        "wt": "json",
        "start": 0,
        "rows": 10,
    }


def test_the_recorded_command_fills_the_bodys_variables_and_not_the_querys(monkeypatch):
    if not shutil.which("curl"):
        lacking("curl")
    monkeypatch.setenv("MODEL", "m0del-of-ours")
    text = "it's ${MODEL} {text}"
    with standing_in(lambda _: REPLIES["opensearch"]) as (url, log):
        body = {"neural": {"query_text": "{text}", "model_id": "${MODEL}"}}
        system = {"engine": "opensearch", "url": url, "index": "papers", "body": body}
        _, outcome = ask_service(system, text)
        command = json.loads(outcome.output)["replies"][0]["request"]
        subprocess.run(command, shell=True, env=environment(no_proxy="*"), check=True)
    assert log[0].body["neural"] == {"query_text": text, "model_id": "m0del-of-ours"}
    assert log[-1].body == log[0].body
    assert "m0del" not in outcome.output


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"body": {"q": "{txet}"}}, "would not hold the query"),
        ({"body": '{"q": {text}}'}, "not JSON"),
        ({"body": ["{text}"]}, "cannot be sent"),
        ({"body": {"q": "{text}"}, "text_fields": "title"}, "which fields to search"),
        ({"params": {"q": "{text}"}}, "not filled in `params`"),
        ({"body": {"q": "{text}"}, "engine": "dblp", "index": None}, "takes no"),
    ],
)
def test_a_body_that_cannot_work_is_refused(settings, says):
    system = {"engine": "solr", "url": "http://127.0.0.1", "index": "papers", **settings}
    with pytest.raises(ValidationError, match=says):
        EngineSettings.model_validate({key: value for key, value in system.items() if value})


@pytest.mark.parametrize(
    ("ranker", "window", "found"),
    [
        ({"rrf": {"rank_window_size": 50, "query": "{text}"}}, 50, "below-window"),
        ({"rescorer": {"rescore": {"window_size": 20}, "query": "{text}"}}, 20, "below-window"),
        ({"linear": {"query": "{text}"}}, 10, "absent"),
    ],
)
def test_elasticsearch_is_asked_for_no_more_than_its_window(ranker, window, found):
    def answer(asked):
        ids = [*map(str, range(99))]
        ids.insert(14 if "Fast" in str(asked.body) else 0, "p")
        hits = [{"_id": id, "_source": PAPER if id == "p" else {}} for id in ids]
        return {"hits": {"hits": hits[: asked.body["size"]]}}

    with standing_in(answer) as (url, log):
        settings = {"engine": "elasticsearch", "url": url, "index": "papers"}
        asked = ask_service(settings | {"body": {"retriever": ranker}}, "a", relations="mp-title")
    assert scored(*asked)[0] == [("mp-title", found)]
    assert max(one.body["from"] + one.body["size"] for one in log) == window
