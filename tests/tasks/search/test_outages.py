"""Which exceptions of a Python engine are outages, through the process that it runs in."""

import json

import pytest

from goldsuite.tasks.search.outages import is_outage

ENGINE = """
    import httpx
    from urllib.error import HTTPError

    class Flaky(ConnectionResetError): ...

    class Refusal(Exception):
        def __init__(self, status):
            self.status_code = status

        def __str__(self):
            return "no"

    def caused(error, cause):
        error.__cause__ = cause
        return error

    def answered(status):
        return httpx.HTTPStatusError("no", request=None, response=httpx.Response(status))

    def search(text, *, fields, filters, limit):
        if text != "fine":
            raise eval(text)
        return [{"id": "1", "title": "Fine", "venue": "ACL"}]
"""
OUTAGES = [
    "Flaky()",
    "Refusal(503)",
    "answered(429)",
    "httpx.ReadError('')",
    "HTTPError('', 502, '', {}, None)",
    "caused(KeyError('hits'), caused(ValueError(), TimeoutError()))",
    "ExceptionGroup('two', [ValueError(), Flaky()])",
]
REFUSALS = ["Refusal(400)", "answered(422)", "HTTPError('', 400, '', {}, None)", "KeyError(503)"]


def test_the_classes_the_status_and_the_causes_count(folder):
    folder.write("engine.py", ENGINE)
    folder.write("queries.txt", "\n".join(["fine", *OUTAGES, *REFUSALS]))
    suite = '[suites.s]\ntask = "search"\nsystem = "m"\ncorpus = "queries.txt"'
    folder.write("goldsuite.toml", f'[systems.m]\npython = "engine:search"\n{suite}')
    cases = json.loads(folder.run("run", "--format", "json", code=3).out)["suites"][0]["cases"]
    statuses = {case["text"]: case["status"] for case in cases}
    assert [statuses[text] for text in OUTAGES] == ["not-run"] * len(OUTAGES)
    assert [statuses[text] for text in REFUSALS] == ["failed"] * len(REFUSALS)


@pytest.mark.parametrize(
    "text",
    [
        "TransportError(503, 'search_phase_execution_exception', 'all shards failed')",
        "(502, 'upstream')",
        "503",
        "the server returned 500",
        "request failed with status code 504",
        "Solr responded with an error (HTTP 500): shard down",
        "{'status': 429}",
        "<Response [503]>",
        "Error code: 529 - overloaded",
        "Service Unavailable",
        "rate limit exceeded",
        "Connection reset by peer",
        "could not connect to the index",
        "read timeout",
        "the request timed out",
    ],
)
def test_a_text_may_show_an_outage(text):
    assert is_outage(f"RuntimeError Exception: {text}", "graphs")


@pytest.mark.parametrize(
    "described",
    [
        "ValueError: list has 503 items",
        "ValueError: 500 hits are too many",
        "ValueError: the index returned 500 hits, not 10",
        "ValueError: syntax error at position 503",
        "ValueError: got 500.5",
        "ValueError: timeout must be positive",
        "ValueError: unknown option 'timeout'",
        "ValueError: cannot parse Connection Reset Attacks",
        "TypeError: find() got an unexpected keyword argument 'timeout'",
        "ConnectiveError: AND needs two sides",
    ],
)
def test_a_bug_that_mentions_a_number_or_quotes_the_query_is_none(described):
    assert not is_outage(described, "graphs connection reset attacks")
