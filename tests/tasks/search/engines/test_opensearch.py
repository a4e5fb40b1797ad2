"""The manual's walk-through, against a real OpenSearch."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.search import CATALOGUE, RANKING_EFFECTS, as_lines, configure, read_records
from tests.support.services import running, unused_port
from tests.support.tools import lacking

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    if not (program := shutil.which("opensearch")):
        lacking("opensearch, which conda-forge has")
    with tempfile.TemporaryDirectory() as name:
        home, port = Path(name), unused_port()
        # It writes to its own folder.
        shutil.copytree(Path(program).resolve().parents[1], home, dirs_exist_ok=True)
        # It does not run as root.
        user = {"user": "nobody", "extra_groups": []} if os.getuid() == 0 else {}
        for path in (home, *home.rglob("*")) if user else ():
            shutil.chown(path, "nobody")
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": unused_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        command = [
            home / "bin/opensearch",
            *(f"-E{key}={value}" for key, value in settings.items()),
        ]
        env = dict(os.environ)
        if (java := Path(program).parents[1] / "lib/jvm").is_dir():
            env["OPENSEARCH_JAVA_HOME"] = str(java)
        url = f"http://127.0.0.1:{port}"
        with running(command, url, home / "output", env=env, cwd=home, **user) as client:
            yield client


def index(server, records, longest):
    server.delete("/papers", params={"ignore_unavailable": True})
    venue = {"type": "text", "fields": {"keyword": {"type": "keyword", "ignore_above": longest}}}
    server.put("/papers", json={"mappings": {"properties": {"venue": venue}}})
    lines = as_lines(line for r in records for line in ({"index": {"_id": r["id"]}}, r))
    headers = {"Content-Type": "application/x-ndjson"}
    assert not server.post("/papers/_bulk?refresh", content=lines, headers=headers).json()["errors"]


@pytest.mark.parametrize("data", ["demo", "dblp"])
def test_a_lower_ignore_above_shows_as_the_papers_that_vanished(folder, server, request, data):
    path, longest, suite = CATALOGUE, 32, {}
    if data == "dblp":
        path, longest = request.getfixturevalue("shared") / "data/dblp/records.jsonl", 256
        suite = {"corpus": str(path), "catalogue": str(path), "draw": 990}
    records = read_records(path)
    system = {"engine": "opensearch", "url": str(server.base_url), "index": "papers"}
    configure(folder, system, **suite)
    index(server, records, 1024)
    sound = folder.run("run", "--as", "v1", "--format", "json", timeout=1800).suite
    assert set(sound["kinds"]) <= RANKING_EFFECTS
    index(server, records, longest)
    folder.run("run", "--as", "v2", timeout=1800)

    missed = folder.run("diff", "v1", "v2", "--format", "json").suite["tables"]["missed"]
    firsts = (
        line["replies"][0].get("hits") for line in read_records(folder / "reports/v2/papers.jsonl")
    )
    vanished = {hits[0]["id"] for hits in firsts if hits and len(hits[0]["venue"]) > longest}
    assert {(row["relation"], row["kind"]) for row in missed} == {("mp-published", "absent")}
    assert {row["id"] for row in missed} == vanished
    folder.run("gate", "v2", "--baseline", "v1", code=1)
