"""Every preset, against a loopback server that follows its service's documented shape."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import pytest

from goldsuite import plugins
from goldsuite.model.cases import Case, Status
from tests.support.command import environment
from tests.support.search import ask_service, scored
from tests.support.services import standing_in
from tests.support.tools import lacking

TITLE = 'I/O, "Fast" AND -Cheap: (C++)?'
VENUE = 'The "X" Journal'
KEY = "k3y-0f-the-service"


@dataclass
class Service:
    path: str
    reply: Callable
    """From (id, title, venue) triples to a body."""
    paging: Callable
    """From a request's parameters and body to (offset, size)."""
    by_title: dict
    by_venue: dict
    """Parts of the follow-ups to the query `graph`."""
    key: tuple = ()
    settings: dict = field(default_factory=dict)


def named(hits, *keys):
    return [dict(zip(keys, hit, strict=True)) for hit in hits]


def at(offset, size, first=0):
    return lambda sent: (int(sent[offset]) - first, int(sent[size]))


def atom(hits, total=None):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{id}v2</id><title>{escape(title)}</title>"
        "<category term='cs.AI'/><x:primary_category term='cs.CL'/></entry>"
        for id, title, _ in hits
    )
    return (
        "<feed xmlns='http://www.w3.org/2005/Atom' xmlns:x='http://arxiv.org/schemas/atom' "
        "xmlns:o='http://a9.com/-/spec/opensearch/1.1/'><o:startIndex>0</o:startIndex>"
        f"<o:totalResults>{total or len(hits)}</o:totalResults>{entries}</feed>"
    ).encode()


def unless_empty(key, hits):
    return {key: hits} if hits else {}


def bool_query(*must, filter=()):
    anywhere = {"query": "graph", "operator": "and", "lenient": True, "fields": ["*"]}
    text = {"multi_match": anywhere | {"type": "cross_fields"}}
    return {"query": {"bool": {"must": [text, *must], "filter": list(filter)}}}


SERVICES = {
    "crossref": Service(
        "/works",
        lambda hits: {
            "message": {
                "items": [
                    {"DOI": id, "title": [f"<i>{escape(title)}</i>"], "container-title": [venue]}
                    for id, title, venue in hits
                ]
            }
        },
        at("offset", "rows"),
        {"query": "graph", "query.bibliographic": TITLE},
        {"query": "graph", "filter": f"container-title:{VENUE}"},
    ),
    "openalex": Service(
        "/works",
        lambda hits: {
            "results": [
                {
                    "id": id,
                    "title": title,
                    "primary_location": {"source": {"id": "x/S7", "display_name": venue}},
                }
                for id, title, venue in hits
            ]
        },
        lambda sent: ((int(sent["page"]) - 1) * int(sent["per-page"]), int(sent["per-page"])),
        {"search": "graph", "filter": "title.search:I/O Fast and Cheap C++"},
        {"search": "graph", "filter": "primary_location.source.id:S7"},
        ("api_key", KEY),
    ),
    "dblp": Service(
        "/search/publ/api",
        lambda hits: {
            "result": {
                "hits": {"@total": str(len(hits))}
                | unless_empty(
                    "hit",
                    [
                        {"info": {"key": id, "title": title.replace('"', "&quot;"), "venue": [v]}}
                        for id, title, v in hits
                    ],
                )
            }
        },
        at("f", "h"),
        {"q": "graph I$ O$ Fast$ and$ Cheap$ C$", "format": "json"},
        {"q": 'graph venue:The_"X"_Journal:'},
    ),
    "arxiv": Service(
        "/api/query",
        atom,
        at("start", "max_results"),
        {"search_query": 'all:graph AND ti:"I/O, Fast and Cheap C++"', "sortBy": "relevance"},
        {"search_query": "all:graph AND cat:cs.CL"},
    ),
    "semantic-scholar": Service(
        "/graph/v1/paper/search",
        lambda hits: {"total": 0} | unless_empty("data", named(hits, "paperId", "title", "venue")),
        at("offset", "limit"),
        {"query": 'graph I/O, "Fast" and Cheap: (C++)?'},
        {"query": "graph", "venue": VENUE},
        ("x-api-key", KEY),
    ),
    "ieee": Service(
        "/api/v1/search/articles",
        lambda hits: (
            {"total_records": 0}
            | unless_empty("articles", named(hits, "article_number", "title", "publication_title"))
        ),
        at("start_record", "max_records", first=1),
        {"querytext": "graph", "article_title": "I/O, Fast and Cheap C++"},
        {"querytext": "graph", "publication_title": "The X Journal"},
        ("apikey", KEY),
    ),
    "base": Service(
        "/cgi-bin/BaseHttpSearchInterface.fcgi",
        lambda hits: {"response": {"docs": named(hits, "dcdocid", "dctitle", "dcsource")}},
        at("offset", "hits"),
        {"query": 'graph AND dctitle:"I O, Fast and Cheap C"', "func": "PerformSearch"},
        {"query": 'graph AND dcsource:"The X Journal"'},
        ("apikey", KEY),
    ),
    "opensearch": Service(
        "/papers/_search",
        lambda hits: {
            "hits": {"hits": [{"_id": i, "_source": {"title": t, "venue": v}} for i, t, v in hits]}
        },
        at("from", "size"),
        bool_query({"match": {"title": {"query": TITLE, "operator": "and"}}}),
        bool_query(filter=[{"term": {"venue.keyword": VENUE}}]),
        ("authorization", f"ApiKey {KEY}"),
        {"index": "papers"},
    ),
    "solr": Service(
        "/papers/select",
        lambda hits: {
            "response": {"docs": [{"id": i, "title": [t], "venue": v} for i, t, v in hits]}
        },
        at("start", "rows"),
        {"q": r"graph title:(I\/O, \"Fast\" and Cheap\: \(C\+\+\)\?)", "q.op": "AND", "qf": "a b"},
        {"q": "graph", "fq": "{!term f=venue_s}" + VENUE},
        (),
        {"index": "papers", "filter_fields": {"venue": "venue_s"}, "text_fields": ["a", "b"]},
    ),
    "meilisearch": Service(
        "/indexes/papers/search",
        lambda hits: {"hits": named(hits, "n", "title", "venue")},
        at("offset", "limit"),
        {"q": "graph I/O, Fast and Cheap: (C++)? "},
        {"q": "graph ", "filter": [r'"venue" = "The \"X\" Journal"']},
        ("authorization", f"Bearer {KEY}"),
        {"index": "papers", "id_field": "n"},
    ),
}
SERVICES["elasticsearch"] = SERVICES["opensearch"]
PAPER = ("p", TITLE, VENUE)
every_preset = pytest.mark.parametrize("name", plugins.names("engines"))


def sent(asked):
    return asked.params | (asked.body or {})


def ask(name, url, text="graph", **options):
    service = SERVICES[name]
    key = {"key": "${SERVICE_KEY}"} if service.key else {}
    settings = {"engine": name, "url": url, "retries": 1, **key, **service.settings}
    return ask_service(settings, text, **options)


def serving(name, *lists):
    """Pages through the first list for the query `graph` alone, and through the last otherwise."""
    service, source = SERVICES[name], []

    def answer(asked):
        offset, size = service.paging(sent(asked))
        source[:] = source or [sent(asked)]
        return service.reply(lists[0 if sent(asked) == source[0] else -1][offset : offset + size])

    return standing_in(answer)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("SERVICE_KEY", KEY)


@every_preset
def test_titles_venues_and_keys_go_as_the_service_wants_them(name):
    service = SERVICES[name]
    with serving(name, [PAPER]) as (url, log):
        suite, outcome = ask(name, url)
    found, metrics = scored(suite, outcome)
    assert (found, [metric.valid for metric in metrics.values()]) == ([], [1, 1])
    assert {asked.path for asked in log} == {service.path}
    assert sent(log[1]).items() >= service.by_title.items()
    assert sent(log[2]).items() >= service.by_venue.items()
    assert not service.key or service.key in (log[0].params | log[0].headers).items()
    assert KEY not in outcome.output


@every_preset
def test_a_deep_look_pages_within_the_services_limit(name):
    others = [(f"o{n}", "Other", VENUE) for n in range(950)]
    with serving(name, [PAPER], [*others, PAPER]) as (url, log):
        suite, outcome = ask(name, url, relations="mp-title")
    (found,) = suite.compare([Case("1", "")], outcome.output, frozenset())[0].divergences
    assert (found.kind, found.test_place) == ("below-window", 951)
    most = {"openalex": 100, "semantic-scholar": 100, "ieee": 200, "base": 120}.get(name, 1000)
    assert max(SERVICES[name].paging(sent(asked))[1] for asked in log) <= most


@every_preset
def test_an_empty_list_is_absent_and_another_shape_is_no_answer(name):
    with serving(name, [PAPER], []) as (url, _):
        assert scored(*ask(name, url, relations="mp-title"))[0] == [("mp-title", "absent")]
    for body in ({"unexpected": []}, [], b"Sign in", b"\xff"):
        with standing_in(lambda _, body=body: body) as (url, _):
            assert ask(name, url)[1].status is Status.FAILED


@every_preset
def test_the_recorded_command_repeats_the_request(name):
    if not shutil.which("curl"):
        lacking("curl")
    with serving(name, [("p", "It's ${SERVICE_KEY} `a` $(b) & é", VENUE)]) as (url, log):
        _, outcome = ask(name, url, relations="mp-title")
        command = json.loads(outcome.output)["replies"][1]["request"]
        subprocess.run(command, shell=True, env=environment(no_proxy="*"), check=True)
    ours, curls = log[1:]
    assert (curls.path, sent(curls)) == (ours.path, sent(ours))
    assert not SERVICES[name].key or SERVICES[name].key in (curls.params | curls.headers).items()
    assert json.dumps(sent(ours)).count(KEY) <= 1


@pytest.mark.parametrize(
    ("name", "partial"),
    [
        ("arxiv", atom([], total=5)),
        ("base", {"error": "Access denied"}),
        ("opensearch", {"timed_out": True, "hits": {"hits": []}}),
        ("opensearch", {"_shards": {"failed": 1}, "hits": {"hits": []}}),
        ("solr", {"responseHeader": {"partialResults": True}, "response": {"docs": []}}),
    ],
)
def test_a_200_that_is_not_the_whole_answer_is_retried_and_then_not_run(name, partial):
    with standing_in(lambda _: partial) as (url, log):
        assert (ask(name, url)[1].status, len(log)) == (Status.NOT_RUN, 2)


@pytest.mark.parametrize(
    ("name", "venue"),
    [("crossref", "A, B"), ("semantic-scholar", "A, B"), ("base", "a " * 600)],
    ids=lambda value: value[:16],
)
def test_a_filter_that_the_service_cannot_be_told_is_skipped(name, venue):
    with serving(name, [("p", TITLE, venue)]) as (url, log):
        found, metrics = scored(*ask(name, url, relations="mp-published"))
    assert (found, metrics["mp-published"].skipped, len(log)) == ([], 1, 1)


def test_a_long_solr_query_is_posted():
    with standing_in(lambda _: SERVICES["solr"].reply([])) as (url, log):
        ask("solr", url, "word " * 300)
    assert (log[0].params, log[0].body["params"]["q"].count("word")) == ({}, 300)


@pytest.mark.parametrize(
    ("name", "file", "first"),
    [
        ("crossref", "crossref_works.json", ("10.1093/", "Ecolog", "Ecology")),
        ("openalex", "openalex_works.json", ("W2277923667", "native oxide", "Applied Physics")),
        ("dblp", "dblp_search_trimmed.json", ("/", "est", "")),
        ("arxiv", "arxiv_search.xml", ("1202.4527", "GUI Based Testing", "cs.SE")),
        ("semantic-scholar", "s2_search.json", ("7cbc2a78", "DeepSpeed", "")),
        ("semantic-scholar", "s2_search_venue.json", ("7cbc2a78", "", "arXiv.org")),
        ("ieee", "ieee_search_trimmed.json", ("8538416", "Inflectional Review", "Conference")),
        ("opensearch", "opensearch_search.json", ("6054", "Graph Ordering", "SIGMOD")),
        ("meilisearch", "meilisearch_search.json", ("267", "Graph Transformer", "AAAI")),
    ],
)
def test_recorded_replies_are_read(shared, name, file, first):
    replies = shared / "data/search-replies"
    body = (replies / file).read_bytes().replace(b'"i":', b'"n":')
    with standing_in(lambda _: body) as (url, _):
        suite, outcome = ask(name, url)
    assert scored(suite, outcome)[0] == []
    hit = json.loads(outcome.output)["replies"][0]["hits"][0]
    for part, key in zip(first, ("id", "title", "venue"), strict=True):
        assert part in str(hit.get(key))


@pytest.mark.parametrize(
    ("name", "file", "kind"),
    [
        ("crossref", "crossref_error_400.json", "query-rejected"),
        ("arxiv", "arxiv_error_400.xml", "query-rejected"),
        ("semantic-scholar", "s2_error_400.json", "query-rejected"),
        ("opensearch", "opensearch_error_400.json", "query-rejected"),
        ("meilisearch", "meilisearch_error_400.json", "query-rejected"),
        ("arxiv", "arxiv_empty.xml", "absent"),
        ("semantic-scholar", "s2_empty.json", "absent"),
        ("opensearch", "opensearch_empty.json", "absent"),
        ("meilisearch", "meilisearch_empty.json", "absent"),
    ],
)
def test_recorded_errors_and_empty_lists_get_their_kind(shared, name, file, kind):
    recorded = 400 if "400" in file else 200, (shared / "data/search-replies" / file).read_bytes()

    def answer(asked):
        return SERVICES[name].reply([PAPER]) if sent(asked) == sent(log[0]) else recorded

    with standing_in(answer) as (url, log):
        assert scored(*ask(name, url, relations="mp-title"))[0] == [("mp-title", kind)]


def test_arxivs_error_is_no_hit_even_with_status_200():
    error = atom([("x", "Error", "")]).replace(b"/abs/", b"/api/errors#")
    with standing_in(lambda _: error) as (url, _):
        assert ask("arxiv", url)[1].status is Status.FAILED


def dblp_page(hits, total):
    reply = SERVICES["dblp"].reply(hits)
    reply["result"]["hits"]["@total"] = str(total)
    return reply


def test_dblps_bot_check_leaves_cases_not_run_and_is_not_pressed():
    with standing_in(lambda _: b"\n<!DOCTYPE html><title>Are you a bot?</title>") as (url, log):
        _, *outcomes = ask_service({"engine": "dblp", "url": url}, *"abcdef")
    assert {(o.status, "dump" in o.reason) for o in outcomes} == {(Status.NOT_RUN, True)}
    assert len(log) == 3


@pytest.mark.parametrize(("last", "kind"), [([PAPER], "below-window"), ([], "absent")])
def test_dblps_short_page_is_not_the_end_of_the_hits(last, kind):
    papers = [*((f"o{n}", "Other", VENUE) for n in range(250)), *last]

    def answer(asked):
        found = [PAPER] if asked.params["q"] == "graph" else papers
        offset, size = SERVICES["dblp"].paging(asked.params)
        return dblp_page(found[offset : offset + min(size, 100)], len(found))

    with standing_in(answer) as (url, log):
        assert scored(*ask("dblp", url, relations="mp-title"))[0] == [("mp-title", kind)]
    assert [a.params["f"] for a in log if a.params["h"] == "1000"] == ["0", "100", "200"]


def test_dblps_empty_page_of_a_longer_list_is_no_answer():
    with standing_in(lambda _: dblp_page([], 5)) as (url, log):
        assert (ask("dblp", url)[1].status, len(log)) == (Status.NOT_RUN, 2)


@pytest.mark.parametrize("available", [200, 2000])
def test_semantic_scholars_400_on_a_deep_page_is_the_end_of_the_hits(available):
    service = SERVICES["semantic-scholar"]

    def answer(asked):
        offset, size = service.paging(asked.params)
        if offset >= available:
            return 400, {"error": "Requested data for this limit and/or offset is not available"}
        others = [(f"o{n}", "Other", VENUE) for n in range(offset, offset + size)]
        return service.reply([PAPER] if asked.params["query"] == "graph" else others)

    with standing_in(answer) as (url, log):
        suite, outcome = ask("semantic-scholar", url, relations="mp-title")
    assert scored(suite, outcome)[0] == [("mp-title", "absent")]
    assert not any(reply.get("error") for reply in json.loads(outcome.output)["replies"])
    assert max(sum(service.paging(asked.params)) for asked in log) == min(available + 100, 999)
