"""The chat system, against a server on loopback that speaks OpenAI's protocol."""

import json

import pytest

from goldsuite.model.system import CACHED_ANSWERS
from goldsuite.systems.web.routing import fingerprint
from tests.support.calls import WEATHER, call, openai, project
from tests.support.http import Answer, serving

KEY = "sk-test-0123456789abcdef"
OSLO = call("weather", city="Oslo")
TURNS = [
    {"role": "system", "content": "Logged prompt."},
    {"role": "user", "content": "Weather?"},
    {"role": "assistant", "content": "Where?"},
    {"role": "user", "content": "Oslo"},
]
GOLD = [{"id": "a", "messages": TURNS, "calls": [OSLO]}, {"id": "b", "text": "Thanks", "calls": []}]


def model(asked):
    """It calls the first tool, unless it is thanked or its prompt forbids that."""
    system, *_, last = (message["content"] for message in asked.body["messages"])
    if last == "Thanks" or "Never" in system:
        return openai(content="You are welcome.")
    return openai(OSLO | {"name": asked.body["tools"][0]["function"]["name"]})


@pytest.fixture
def server():
    with serving(model) as served:
        yield served


def set_up(folder, server, settings=""):
    system = f'chat = "{server.url}/v1"\nmodel = "small"\nprompt = "prompt.txt"\n{settings}'
    project(folder, GOLD, 'tools = "tools.json"', system)
    folder.write("prompt.txt", "Use the tools.\n")
    folder.write("tools.json", json.dumps([WEATHER]))


def test_the_request_has_the_prompt_the_turns_and_the_tools(folder, server):
    set_up(folder, server, "body = { temperature = 0 }")
    suite = folder.run("run", "--format", "json").suite
    assert suite["penalty"] == 0
    assert suite["usage"] == {"input tokens": 100, "output tokens": 14}
    assert server.asked[0].path == "/v1/chat/completions"
    assert server.asked[0].body == {
        "model": "small",
        "messages": [{"role": "system", "content": "Use the tools."}, *TURNS[1:]],
        "tools": [WEATHER],
        "temperature": 0,
    }


def from_cache(folder, **options):
    """How many answers a plain run takes from the cache."""
    return folder.run("run", "--format", "json", **options).suite["usage"][CACHED_ANSWERS]


def test_a_changed_prompt_fails_the_gate_which_counts_the_tokens(folder, server):
    set_up(folder, server)
    folder.run("run", "--as", "v1")
    folder.write("prompt.txt", "Never call a tool.")
    assert "call-missing" in folder.run("gate", "--baseline", "v1", code=1).out
    assert "Input tokens: 100 → 100" in folder.run("diff", "v1", "latest").out


def test_a_gate_and_a_named_run_ask_afresh_and_renew_the_cache(folder, server):
    set_up(folder, server, "cache = true")
    folder.run("run")
    folder.run("run", "--as", "v1")
    assert len(server.asked) == 4
    server.respond = lambda _: openai(content="Other weights.")
    assert from_cache(folder) == 2
    folder.run("gate", "--baseline", "v1", code=1)
    suite = folder.run("run", "--format", "json").suite
    assert (suite["kinds"], suite["usage"][CACHED_ANSWERS]) == ({"call-missing": 1}, 2)


def test_a_revision_takes_nothing_from_the_cache(folder, server):
    set_up(folder, server, "cache = true")
    folder.git("init", "--initial-branch", "main")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    folder.run("run")
    folder.run("run", "--at", "main", "--as", "old")
    assert len(server.asked) == 4


def test_a_routing_header_has_its_own_answers_and_a_new_key_keeps_them(folder, server):
    headers = 'headers = { Authorization = "Bearer ${KEY}", X-Deployment = "${SLOT}" }'
    set_up(folder, server, f"cache = true\n{headers}")
    runs = [(KEY, "blue"), (KEY[::-1], "blue"), (KEY, "green")]
    found = [from_cache(folder, env={"KEY": key, "SLOT": slot}) for key, slot in runs]
    assert found == [0, 2, 0]


@pytest.mark.parametrize(
    ("part", "template", "routes"),
    [
        ("url", "http://localhost/{}/v1", True),
        ("url", "http://localhost/v1?deployment={}", True),
        ("url", "http://localhost/v1?deployment=blue&api-key={}", False),
        ("url", "http://localhost/v1?key={}", False),
        ("url", "http://me:{}@localhost/v1", False),
        ("headers", "X-Routing-Key", True),
        ("headers", "Cookie", True),
        ("headers", "X-Api-Key", False),
        ("body", "max_tokens", True),
        ("body", "eos_token", True),
        ("body", "api_key", False),
        ("start", "serve --model {}", True),
        ("start", "serve --no-auth {}", True),
        ("start", "serve --api-key {}", False),
        ("start", "env HF_TOKEN={} serve", False),
    ],
)
def test_the_key_of_the_cache_covers_all_but_credentials(part, template, routes):
    def key(value):
        filled = template.format(value)
        changed = {"url": filled, "start": filled.split()}.get(part, {template: value})
        request = {"url": "http://localhost/v1", "headers": {}, "body": {}, "start": [], "run": 0}
        return fingerprint(**request | {part: changed})

    assert (key("one") != key("two")) == routes


def test_each_repeated_run_has_its_own_entry_in_the_cache(folder, server):
    set_up(folder, server, "cache = true")
    for repeat, requests in ((2, 4), (2, 4), (3, 6)):
        assert f"over {repeat} runs" in folder.run("run", "--repeat", repeat).out
        assert len(server.asked) == requests


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (openai(content="You are", finish="length"), "truncated"),
        (openai(refusal="I cannot help."), "refused: I cannot help."),
        (openai(finish="content_filter"), "refused"),
        (openai({"name": "weather", "arguments": '{"city": '}), "not valid JSON"),
        (Answer(400, {"error": {"message": "context too long"}}), "context too long"),
        ({"error": {"message": "upstream failed"}}, "upstream failed"),
        ({"object": "chat.completion", "choices": []}, "malformed"),
        (b"<html>Welcome</html>", "Welcome"),
    ],
)
def test_what_is_no_whole_answer_is_no_output(folder, server, reply, reason):
    set_up(folder, server)
    server.respond = lambda asked: reply if "Thanks" in str(asked.body) else model(asked)
    ran = folder.run("run", "--format", "json")
    assert ran.suite["kinds"] == {"no-output": 1}
    assert reason in ran.out


@pytest.mark.parametrize(
    "reply",
    [
        openai(OSLO, finish="length"),
        openai(refusal="I cannot help."),
        openai({"name": "weather", "arguments": '{"city": '}),
        Answer(400, {"error": {"message": "context too long"}}),
    ],
)
def test_a_failure_is_not_cached_and_ends_the_answer_that_was(folder, server, reply):
    set_up(folder, server, "cache = true")
    folder.run("run")
    server.respond = lambda asked: reply if "Thanks" in str(asked.body) else model(asked)
    folder.run("run", "--as", "v1")
    server.respond = model
    suite = folder.run("run", "--format", "json").suite
    assert (suite["penalty"], suite["usage"][CACHED_ANSWERS]) == (0, 1)


def test_a_failure_that_is_in_the_cache_is_not_served(folder, server):
    set_up(folder, server, "cache = true")
    folder.run("run")
    for entry in (folder / ".goldsuite/cache/chat").iterdir():
        entry.write_text('{"refusal": "I cannot help."}')
    assert from_cache(folder) == 0


@pytest.mark.parametrize("status", [401, 404, 429])
def test_a_fault_of_the_account_or_the_server_is_no_verdict(folder, server, status):
    set_up(folder, server, "retries = 0")
    folder.run("run", "--as", "v1")
    server.respond = lambda _: Answer(status, {"error": {"message": "not for you"}})
    assert "not for you" in folder.run("gate", "--baseline", "v1", code=3).err


def test_a_key_reaches_the_server_and_nothing_else(folder, server):
    set_up(folder, server, 'cache = true\nheaders = { Authorization = "Bearer ${KEY}" }')

    def echo(asked):
        if "Thanks" in str(asked.body):
            return Answer(400, {"error": {"message": asked.headers["Authorization"]}})
        return openai(call("weather", city=KEY), content=asked.headers["Authorization"])

    server.respond = echo
    ran = folder.run("run", "--as", "v1", env={"KEY": KEY})
    assert server.asked[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in ran.out + ran.err
    files = folder.snapshot()
    assert any("cache" in path.parts for path in files)
    assert [path for path, content in files.items() if KEY.encode() in content] == []


def test_a_revision_has_its_own_prompt_and_tools(folder, server):
    set_up(folder, server)
    folder.git("init", "--initial-branch", "main")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    folder.write("tools.json", folder.read("tools.json").replace("weather", "forecast"))
    folder.write("prompt.txt", "Use the new tools.")
    assert "call-name" in folder.run("gate", "--baseline", "main", code=1).out
    prompts = {asked.body["messages"][0]["content"] for asked in server.asked}
    assert prompts == {"Use the tools.", "Use the new tools."}


def test_it_serves_the_text_task_and_a_prompt_may_frame_the_text(folder, server):
    settings = f"""
        [systems.mine]
        chat = "{server.url}/v1"
        model = "small"
        prompt = "prompt.txt"

        [suites.main]
        task = "text"
        mode = "snapshot"
        system = "mine"
        corpus = "inputs.txt"
        golden = "golden.snap"
    """
    folder.write("goldsuite.toml", settings)
    folder.write("inputs.txt", "${HOME} {text}\n")
    folder.write("prompt.txt", "Repeat: {text}")
    server.respond = lambda asked: openai(content=f"{asked.body['messages'][0]['content']}\nDone")
    folder.run("run")
    folder.run("accept")
    assert "Repeat: ${HOME} {text}" in folder.read("golden.snap")
    folder.run("gate")
    folder.write("prompt.txt", "Say: {text}")
    folder.run("gate", code=1)


def test_a_report_shows_the_turns_that_a_call_depends_on(folder, server):
    set_up(folder, server)
    shown = folder.run("show", "a").out
    assert "assistant: Where?" in shown and "Logged prompt" not in shown


def test_a_first_snapshot_that_an_outage_cut_short_is_incomplete(folder):
    folder.write("prompt.txt", "Be brief.")
    folder.write("corpus.txt", "Rain?\nThanks\n")
    snapshot = 'task = "text"\nmode = "snapshot"\ncorpus = "corpus.txt"\ngolden = "g.snap"\n'
    with serving(lambda a: Answer(status=503) if "Rain" in str(a.body) else model(a)) as busy:
        system = f'chat = "{busy.url}/v1"\nmodel = "m"\nprompt = "prompt.txt"\nretries = 0'
        folder.write(
            "goldsuite.toml", f'[systems.m]\n{system}\n[suites.s]\nsystem = "m"\n{snapshot}'
        )
        assert "1 case not run" in folder.run("run", code=3).err


@pytest.mark.parametrize("baseline", ["v1", "latest"])
def test_a_baseline_that_ran_out_of_credit_excuses_nothing(folder, server, baseline):
    set_up(folder, server)
    named = ["--as", baseline] * (baseline != "latest")
    spent = Answer(400, {"error": {"message": "Your credit balance is too low."}})
    server.respond = lambda asked: spent if "Thanks" in str(asked.body) else model(asked)
    folder.run("run", *named, code=3)
    server.respond = lambda _: openai(OSLO)
    assert "incomplete" in folder.run("gate", "--baseline", baseline, code=3).err
    server.respond = model
    folder.run("run", *named, "--resume")
    server.respond = lambda _: openai(OSLO)
    folder.run("gate", "--baseline", baseline, code=1)


def test_a_revision_reports_its_tokens_and_is_paid_for_once(folder, server):
    set_up(folder, server)
    folder.git("init", "--quiet")
    folder.git("add", ".")
    folder.git("commit", "--quiet", "--message", "Start")
    for requests in (4, 6):
        assert "Input tokens: 100 → 100" in folder.run("gate", "--baseline", "HEAD").out
        assert len(server.asked) == requests
