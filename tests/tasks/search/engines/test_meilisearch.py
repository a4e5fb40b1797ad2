"""A suite against a real Meilisearch."""

import json
import shutil

import pytest

from tests.support.processes import eventually
from tests.support.search import (
    CATALOGUE,
    RANKING_EFFECTS,
    ask_service,
    configure,
    read_records,
    scored,
)
from tests.support.services import running, unused_port
from tests.support.tools import lacking

KEY = "a-master-key-for-this-test"


@pytest.fixture
def server(tmp_path):
    if not (program := shutil.which("meilisearch")):
        lacking("meilisearch, which conda-forge has")
    address = f"127.0.0.1:{unused_port()}"
    command = [program, "--no-analytics", "--http-addr", address, "--master-key", KEY]
    headers = {"Authorization": f"Bearer {KEY}"}
    with running(command, f"http://{address}", tmp_path / "log", headers, cwd=tmp_path) as client:
        yield client


def change(server, method, path, body):
    task = server.request(method, f"/indexes/papers/{path}", json=body).json()["taskUid"]
    eventually(lambda: server.get(f"/tasks/{task}").json()["finishedAt"])
    assert server.get(f"/tasks/{task}").json()["status"] == "succeeded"


def test_the_gate_passes_a_sound_index_and_catches_its_faults(folder, server):
    def gate(code):
        arguments = "gate", "--baseline", "v1", "--format", "json"
        return folder.run(*arguments, env={"MEILI_KEY": KEY}, code=code)

    records = [r | {"venue": f'{r["venue"]}, "A\\B" (O\'K)'} for r in read_records(CATALOGUE)]
    change(server, "PUT", "settings/filterable-attributes", ["venue"])
    change(server, "POST", "documents", records)
    url = str(server.base_url)
    configure(
        folder, {"engine": "meilisearch", "url": url, "index": "papers", "key": "${MEILI_KEY}"}
    )
    sound = folder.run("run", "--as", "v1", "--format", "json", env={"MEILI_KEY": KEY}).suite
    assert set(sound["kinds"]) <= RANKING_EFFECTS
    assert all(metric["valid"] > 30 for metric in sound["metrics"].values())
    gate(0)

    change(server, "POST", "documents/delete-batch", [r["id"] for r in records[:12]])
    change(server, "PUT", "settings/filterable-attributes", [])
    broken = gate(1).suite
    assert {(d["at"], d["kind"]) for case in broken["cases"] for d in case["divergences"]} == {
        ("known-item", "absent"),
        ("mp-published", "query-rejected"),
        ("filter-holds", "query-rejected"),
    }
    assert "403" in folder.run("gate", "--baseline", "v1", env={"MEILI_KEY": "wrong"}, code=3).err


def test_the_users_own_query_is_what_is_tested(server):
    def found(body, text):
        system = {"engine": "meilisearch", "url": str(server.base_url), "index": "papers"}
        suite, outcome = ask_service(
            system | {"key": KEY, "body": body}, text, relations="mp-published"
        )
        assert scored(suite, outcome)[0] == []
        return [hit["id"] for hit in json.loads(outcome.output)["replies"][0]["hits"]]

    venue = 'O\'K "A" OR B'
    papers = [{"id": "a", "title": "Graphs", "venue": venue}, {"id": "b", "note": "graphs"}]
    change(server, "PUT", "settings/filterable-attributes", ["venue"])
    change(server, "POST", "documents", papers)
    assert found({"q": "{text}"}, "graphs") == ["a", "b"]
    assert found({"q": "{text}", "attributesToSearchOn": ["title"]}, "graphs") == ["a"]
    for exact in ("{text}", "'{text}'", '"{text}"'):
        assert found({"filter": f"venue = {exact}"}, venue) == ["a"]
