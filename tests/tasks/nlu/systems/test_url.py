"""The HTTP system for NLU, against a real server."""

import json
import sys
import threading
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from pydantic import ValidationError

from goldsuite.model.cases import Case, Status
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.systems.screening import screened_answers
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.systems.url import NluUrlSettings, NluUrlSystem
from goldsuite.tasks.nlu.task import NluTask
from tests.support.http import Answer, refusing, serving
from tests.support.nlu import gist, lines, slot
from tests.support.processes import is_running

GREET = {"intent": "greet"}
SERVER = """
import http.server, os, pathlib, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"intent": "greet"}')

pathlib.Path("pid").write_text(str(os.getpid()))
http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def outcomes(texts, root=None, **settings):
    cases = [Case(str(number), text) for number, text in enumerate(texts)]
    with closing(NluUrlSystem(NluUrlSettings.model_validate(settings), NluTask(), root)) as system:
        return sorted(screened_answers(system, cases), key=lambda outcome: int(outcome.id))


def outcome(answer, text="hello", **settings):
    with serving(lambda _: answer) as server:
        return outcomes([text], url=server.url, **settings)[0]


def answered(answer, text="hello", **settings):
    found = outcome(answer, text, **settings)
    assert found.status is Status.ANSWERED, found.reason
    return jsonl.utterance(found.output)


def project(folder, url, texts, settings=""):
    folder.write("golden.jsonl", lines(*({"id": text, "text": text, **GREET} for text in texts)))
    folder.write(
        "goldsuite.toml",
        f'[systems.bot]\nurl = "{url}"\n{settings}\n'
        '[suites.bot]\ntask = "nlu"\nmode = "regression"\nsystem = "bot"\n'
        'golden = "golden.jsonl"\n',
    )


def test_a_slow_broken_or_garbled_reply_costs_its_own_case(folder):
    def respond(asked):
        text = asked.body["text"]
        if text == "slow":
            time.sleep(30)
        if text == "limited" and [a.body["text"] for a in server.asked].count(text) == 1:
            return Answer(429, headers={"Retry-After": "0"})
        faults = {"crash": Answer(500, b"oops"), "garbage": b"<html>\xff", "empty": {}}
        return faults.get(text, GREET)

    with serving(respond) as server:
        texts = ["fine", "slow", "limited", "crash", "garbage", "empty", "last"]
        project(folder, server.url, texts, "timeout = 3\nconcurrency = 2")
        suite = folder.run("gate", "--format", "json", code=1).suite
    assert [case["id"] for case in suite["cases"] if case["penalty"]] == [
        "slow",
        "crash",
        "garbage",
        "empty",
    ]
    assert suite["kinds"] == {"no-output": 4}


def test_a_server_that_stays_busy_or_is_down_gives_no_verdict(folder):
    busy = Answer(503, headers={"Retry-After": "0"})
    with serving(lambda asked: busy if asked.body["text"] == "b" else GREET) as server:
        project(folder, server.url, "abc")
        folder.run("gate", code=3)
    with refusing() as port:
        project(folder, f"http://127.0.0.1:{port}", map(str, range(500)), "retries = 0")
        assert "cannot reach" in folder.run("gate", code=3).err


def test_no_secret_is_stored_or_printed(folder):
    def respond(asked):
        echo = f"{asked.path} {asked.headers['Authorization']} {asked.headers['X-Key']}"
        return GREET if asked.body["text"] == "a" else Answer(401, echo.encode())

    with serving(respond) as server:
        headers = 'headers = { Authorization = "Bearer ${BOT_TOKEN}", X-Key = "s3cr3t-literal" }'
        project(folder, server.url + "/?token=${BOT_TOKEN}", "ab", headers)
        folder.run("check")
        assert "BOT_TOKEN is not set" in folder.run("run", code=2).err
        ran = folder.run("run", "--as", "v1", "--all", env={"BOT_TOKEN": "s3cr3t+from/env"})
    assert server.asked[0].headers["Authorization"] == "Bearer s3cr3t+from/env"
    stored = b"".join(
        [*folder.snapshot("reports").values(), *folder.snapshot(".goldsuite").values()]
    )
    assert b"Bearer ${BOT_TOKEN} ***" in stored
    assert "s3cr3t" not in stored.decode(errors="replace") + ran.out + ran.err


def test_a_secret_echoed_in_a_valid_answer_is_neither_stored_nor_reported(folder):
    def respond(asked):
        token = asked.headers["X-Tenant"]
        text = asked.body["text"]
        echo = slot(token, len(text) + 1, len(text) + 1 + len(token)) | {"value": {"t": token}}
        answer = {"intent": f"é{token}", "intent_probs": {token: 1}}
        return answer if text == "a" else GREET | {"text": f"{text} {token}", "slots": [echo]}

    with serving(respond) as server:
        project(folder, server.url, "ab", 'headers = { X-Tenant = "${TOKEN}" }')
        ran = folder.run("run", "--as", "v1", "--all", env={"TOKEN": 's3cr3t"/x'})
    stored = [*folder.snapshot("reports").values(), *folder.snapshot(".goldsuite").values()]
    assert "é*********" in ran.out and "no-output" not in ran.out
    assert "s3cr3t" not in b"".join(stored).decode(errors="replace") + ran.out + ran.err


def test_what_an_answer_holds_by_right_is_not_taken_for_a_secret(monkeypatch):
    monkeypatch.setenv("DOMAIN", "banking")
    monkeypatch.setenv("TOKEN", "test")
    headers = {"X-Domain": "${DOMAIN}", "X-Lang": "en", "Authorization": "${TOKEN}"}
    found = answered({"intent": "en.banking.test"}, "a test", headers=headers)
    assert found.intent == "en.banking.test"


def test_one_500_is_retried():
    with serving(lambda _: GREET if len(server.asked) > 1 else Answer(500)) as server:
        assert outcomes(["hi"], url=server.url)[0].status is Status.ANSWERED


def test_the_text_is_sent_as_it_is():
    text = 'a "b" & ${HOME}/{id}?#\nü'
    with serving(lambda _: GREET) as server:
        outcomes([text], url=server.url, body={"in": [{"q": "{text}", "n": 1}], "case": "{id}"})
        outcomes([text], url=server.url + "/?a=1", method="GET", params={"q": "{text}"})
        outcomes([text], url=server.url + "/?a=1&q={text}", method="GET")
    assert server.asked[0].body == {"in": [{"q": text, "n": 1}], "case": "0"}
    for asked in server.asked[1:]:
        assert parse_qs(urlsplit(asked.path).query) == {"a": ["1"], "q": [text]}


def test_concurrency_is_reached_and_never_passed():
    together, lock, busy, peaks = threading.Barrier(3, timeout=30), threading.Lock(), set(), []

    def respond(asked):
        with lock:
            busy.add(asked.body["text"])
            peaks.append(len(busy))
        together.wait()
        with lock:
            busy.remove(asked.body["text"])
        return GREET

    with serving(respond) as server:
        found = outcomes("abcdefghi", url=server.url, concurrency=3)
    assert ({o.status for o in found}, max(peaks)) == ({Status.ANSWERED}, 3)


REPLY = {"top": {"name": 7, "p": 0.9}, "found": [{"kind": "city", "at": 3, "size": 4}], "no": None}


def test_paths_find_the_answer():
    paths = {
        "intent": "top.name",
        "confidence": "top.p",
        "slots": "found[].{label: kind, start: at, end: sum([at, size])}",
    }
    found = answered(REPLY, "to Riga", reply=paths)
    assert (gist(found), found.intent_probs) == (("to Riga", "7", [("city", "Riga")]), {"7": 0.9})
    ranked = answered(REPLY, reply={"intent": "top.name", "intent_probs": "[top.[name, p]]"})
    assert ranked.intent_probs == {"7": 0.9}


def test_a_null_in_the_reply_is_no_intent_and_no_slots():
    assert gist(answered(REPLY, reply={"intent": "no", "slots": "no"})) == ("hello", "", [])


@pytest.mark.parametrize("reply", [{}, {"intent": None}, {"intent": ""}])
def test_a_null_in_the_path_is_no_intent(reply):
    assert answered(reply, reply={"intent": "intent || `null`"}).intent == ""


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```"])
def test_a_path_leads_on_into_json_in_a_string(wrapping):
    reply = {"choices": [{"content": wrapping.format(json.dumps(REPLY))}]}
    slots = "choices[0].content.found[].{label: kind, start: at, end: sum([at, size])} || `[]`"
    paths = {"intent": "choices[0].content.top.name", "slots": slots}
    assert gist(answered(reply, "to Riga", reply=paths)) == ("to Riga", "7", [("city", "Riga")])
    assert answered(reply, reply={"intent": "choices[0].content.no"}).intent == ""
    assert "matches nothing" in outcome(reply, reply={"intent": "choices[0].content.on"}).reason


@pytest.mark.parametrize("path", ["found", "found[]", "found[?label]"])
def test_a_list_in_a_string_is_read_and_the_text_stays_text(path):
    reply = {"text": "[Riga]", "found": json.dumps([slot("city", 1, 5)])}
    found = answered(reply, "[Riga]", reply={"slots": path, "text": "text"})
    assert gist(found)[2] == [("city", "Riga")]


def test_json_in_a_string_that_is_cut_short_is_no_answer():
    found = outcome({"content": '{"slots": [{"la'}, reply={"slots": "content.slots || `[]`"})
    assert (found.status, "cut short" in found.reason) == (Status.FAILED, True)


@pytest.mark.parametrize(
    "paths",
    [{"intent": "top.nmae"}, {"slots": "fuond[]"}, {"slots": "found[].slot"}, {"tags": "tags"}],
)
def test_a_path_that_matches_nothing_is_no_answer(paths):
    found = outcome(REPLY, reply=paths)
    assert (found.status, "matches nothing" in found.reason) == (Status.FAILED, True)


@pytest.mark.parametrize(("offsets", "start"), [("characters", 4), ("utf-16", 5), ("bytes", 8)])
def test_offsets_in_other_units_are_converted(offsets, start):
    reply = {"slots": [slot("city", start, start + 4)]}
    assert gist(answered(reply, "🙂 à Riga", offsets=offsets))[2] == [("city", "Riga")]


def test_an_offset_inside_a_character_fails_the_case():
    found = outcome({"slots": [slot("face", 0, 1)]}, "🙂", offsets="utf-16")
    assert (found.status, "no span" in found.reason) == (Status.FAILED, True)


def test_the_rasa_preset_posts_to_model_parse():
    entity = {"entity": "city", "start": 3, "end": 7, "value": "Riga"}
    reply = {"text": "to Riga", "intent": {"name": "go", "confidence": 1}, "entities": [entity]}
    with serving(lambda _: reply) as server:
        (found,) = outcomes(["  to Riga"], url=f"{server.url}?token=abcd", preset="rasa")
    (asked,) = server.asked
    assert (asked.method, asked.path) == ("POST", "/model/parse?token=abcd")
    assert asked.body == {"text": "  to Riga"}
    assert gist(jsonl.utterance(found.output)) == ("to Riga", "go", [("city", "Riga")])


def test_the_rasa_preset_leaves_out_pretrained_entities_that_the_golden_never_has(folder):
    extractors = {
        "number": "DucklingEntityExtractor",
        "GPE": "SpacyEntityExtractor",
        "time": "DucklingEntityExtractor",
        "city": "DIETClassifier",
    }
    entities = [{"entity": k, "start": 0, "end": 1, "extractor": v} for k, v in extractors.items()]
    reply = {"intent": {"name": "greet"}, "entities": entities}
    with serving(lambda asked: reply | asked.body) as server:
        project(folder, server.url, "", 'preset = "rasa"')
        golden = {"text": "a", "slots": []}, {"text": "b", "slots": [slot("time", 0, 1)]}
        folder.write("golden.jsonl", lines(*golden))
        ran = folder.run("run", "--format", "json")
    assert ran.suite["kinds"] == {"slot-extra": 3}  # Each city, and the time in "a".
    assert ran.err.count("are left out") == 2
    assert "'number' entities of Duckling" in ran.err and "'GPE' entities of Spacy" in ran.err


def test_the_labels_that_keep_a_pretrained_entity_are_those_of_the_whole_golden(folder):
    time = {"entity": "time", "start": 0, "end": 1, "extractor": "DucklingEntityExtractor"}
    with serving(lambda asked: {"intent": None, "entities": [time]} | asked.body) as server:
        project(folder, server.url, "", 'preset = "rasa"')
        asked = {"text": "a", "slots": [], "case_tags": ["quick"]}
        folder.write("golden.jsonl", lines(asked, {"text": "b", "slots": [slot("time", 0, 1)]}))
        ran = folder.run("run", "--tag", "quick", "--format", "json")
    assert ran.suite["kinds"] == {"slot-extra": 1}


@pytest.mark.parametrize("body", ["", 'body = { text = "{text}", context = "{context}" }'])
def test_a_request_has_the_earlier_turns(folder, body):
    with serving(lambda asked: {"intent": "".join(asked.body["context"]) or "first"}) as server:
        project(folder, server.url, "", body)
        later = {"text": "a", "intent": "b", "context": ["b"]}
        folder.write("golden.jsonl", lines({"text": "a", "intent": "first"}, later))
        assert folder.run("run", "--format", "json").suite["penalty"] == 0


def test_the_rasa_preset_reads_a_real_servers_replies(shared):
    log = (shared / "data/nlu-runs/rasa.model_parse.jsonl").read_text().splitlines()
    exchanges = [e for e in map(json.loads, log) if isinstance(e["request"].get("text"), str)]
    assert len(exchanges) == 7
    for exchange in exchanges:
        reply = exchange["response"]
        found = answered(reply, exchange["request"]["text"], preset="rasa")
        slots = [(entity["entity"], entity["value"]) for entity in reply["entities"]]
        assert gist(found)[1:] == (reply["intent"]["name"], slots)
        assert sum(found.intent_probs.values()) <= 1.0001


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"url": "localhost:5005"}, "not an HTTP address"),
        ({"method": "GET"}, "would not hold the case's text"),
        ({"body": {"q": "{txet}"}}, "would not hold the case's text"),
        ({"body": "{text}"}, "cannot be sent"),
        ({"reply": {"intent": "a..b"}}, "not JMESPath"),
        ({"reply": {"slots": "a[1:].{end: summ([b, c])}"}}, "no function summ"),
        ({"reply": {"intent": "max_by(a).name"}}, "takes 2 arguments, not 1"),
        ({"reply": {"text": "a"}}, "no path finds an answer"),
        ({"reply": {"intent": "a"}, "preset": "rasa"}, "set by the preset"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, says):
    with pytest.raises(ValidationError, match=says):
        NluUrlSettings.model_validate({"url": "http://localhost", **settings})


def test_start_launches_the_server_and_stops_it(folder):
    folder.write("server.py", SERVER)
    with refusing() as port:
        start = [sys.executable, "server.py", str(port)]
        (found,) = outcomes(["hi"], folder.root, url=f"http://127.0.0.1:{port}/p", start=start)
    assert found.status is Status.ANSWERED
    assert not is_running(int(folder.read("pid")))


def test_a_stale_server_is_not_judged(folder):
    with serving(lambda _: GREET) as server, pytest.raises(NoVerdictError, match="already answers"):
        outcomes(["hi"], folder.root, url=server.url, start=[sys.executable, "-c", ""])
    assert [asked.method for asked in server.asked] == ["GET"]


@pytest.mark.parametrize(
    ("start", "startup", "says"),
    [
        (["./no-such-server"], 60, "would not start"),
        (
            [sys.executable, "-c", "exit('no model')"],
            60,
            "status 1 before it was ready\n  no model",
        ),
        ([sys.executable, "-c", "import time; time.sleep(60)"], 0.2, "not ready within 0.2"),
    ],
)
def test_a_server_that_does_not_come_up_gives_no_verdict(folder, start, startup, says):
    with refusing() as port, pytest.raises(NoVerdictError, match=says):
        outcomes(["hi"], folder.root, url=f"http://127.0.0.1:{port}", start=start, startup=startup)


def test_ready_alone_waits_for_a_server_that_is_still_loading():
    with serving(lambda _: Answer(409) if len(server.asked) < 3 else GREET) as server:
        (found,) = outcomes(["hi"], url=server.url, ready=f"{server.url}/status")
    assert found.status is Status.ANSWERED
    assert [asked.path for asked in server.asked] == ["/status"] * 3 + ["/"]


def test_a_revision_cannot_be_tested_on_a_running_server(tmp_path):
    system = NluUrlSystem(NluUrlSettings(url="http://localhost"), NluTask(), tmp_path)
    with pytest.raises(InputError, match="`start`"):
        system.check_isolated(tmp_path)
