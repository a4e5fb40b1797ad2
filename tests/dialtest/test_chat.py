import pytest

from goldsuite.dialtest import replies
from tests.support.dialtest import project, records, wording
from tests.support.http import Answer, refusing, serving


def completion(text, reason="stop"):
    message = {"role": "assistant", "content": text}
    return {"choices": [{"message": message, "finish_reason": reason}]}


def model(answer):
    """A server's side: `answer` gets the instruction and the message."""

    def respond(asked):
        instruction, _, text = asked.body["messages"][0]["content"].partition("\n\n")
        reply = answer(instruction, text)
        return completion(reply) if isinstance(reply, str) else reply

    return respond


def prepare(folder, url, wordings=None, settings=""):
    llm = f'[systems.llm]\nchat = "{url}/v1"\nmodel = "small"\nretries = 0\n{settings}'
    project(folder, suite=llm, wordings=wordings or [wording("play some [jazz](genre)")])


def generate(folder, *flags, **options):
    usual = "--output", "out.jsonl", "--guide", "random", "--depth", 1
    return folder.run("generate", "bot", *usual, *flags, **options)


def texts(folder):
    return sorted(record["text"] for record in records(folder, "out.jsonl"))


def test_a_paraphrase_keeps_its_slots_and_a_second_run_asks_nothing(folder):
    reply = 'Sure, here you are:\n\n1. "Put on some jazz."\n2. Jazz is what I want to hear\n'
    with serving(model(lambda *_: reply)) as server:
        prepare(folder, server.url)
        for _ in range(2):
            generate(folder, "--operators", "paraphrase", "--chat", "llm", "--no-guard")
    (asked,) = server.asked
    assert asked.path == "/v1/chat/completions"
    assert '"jazz"' in asked.body["messages"][0]["content"]
    made = {r["text"]: r["slots"][0]["start"] for r in records(folder, "out.jsonl")}
    assert made == {"put on some jazz": 12, "jazz is what i want to hear": 0}


def test_the_guard_judges_a_paraphrase(folder):
    reply = "put on some jazz\ndo not play jazz\nplay some music\nplay some jazz tomorrow"
    with serving(model(lambda *_: reply)) as server:
        prepare(folder, server.url)
        generate(folder, "--operators", "paraphrase", "--chat", "llm")
    assert texts(folder) == ["put on some jazz"]


@pytest.mark.parametrize(
    ("pivots", "expected"),
    [(["--pivot", "zh"], ["hear"]), ([], ["hear", "spin", "start"])],
    ids=["one", "the paper's three"],
)
def test_a_pivot_goes_there_and_back_with_its_slots_hidden(folder, pivots, expected):
    there = {"Chinese": "播放", "French": "Joue", "Spanish": "Pon"}
    back = {"播放": "Hear", "Joue": "Spin", "Pon": "Start"}

    def translate(instruction, text):
        language = instruction.split()[4].rstrip(".")
        first, *_, name = text.split()
        return (
            f"{back[first]} some {name}" if language == "English" else f"{there[language]} {name}"
        )

    with serving(model(translate)) as server:
        prepare(folder, server.url)
        generate(folder, "--operators", "back-translate", "--chat", "llm", "--no-guard", *pivots)
    assert texts(folder) == [f"{verb} some jazz" for verb in expected]
    assert not any("jazz" in str(asked.body) for asked in server.asked)


def test_a_reply_that_is_cut_short_is_not_used_and_is_said(folder):
    def answer(_, text):
        return completion("play so", "length") if "soul" in text else "spin some jazz"

    seeds = [wording(f"play some [{genre}](genre)") for genre in ("jazz", "soul")]
    with serving(model(answer)) as server:
        prepare(folder, server.url, seeds)
        ran = generate(folder, "--operators", "paraphrase", "--chat", "llm", "--no-guard")
    assert texts(folder) == ["spin some jazz"]
    assert "left 1 of 2 questions unanswered" in ran.err


@pytest.mark.parametrize(("status", "cause"), [(401, "valid key"), (400, "answered no question")])
def test_a_server_that_refuses_everything_is_no_verdict(folder, status, cause):
    with serving(lambda _: Answer(status)) as server:
        prepare(folder, server.url, [wording(f"play {number}") for number in range(20)])
        ran = generate(folder, "--operators", "paraphrase", "--chat", "llm", "--no-guard", code=3)
    assert cause in ran.err


def test_a_server_that_is_down_unnamed_or_misnamed_is_said(folder):
    flags = "--operators", "paraphrase", "--no-guard"
    with refusing() as port:
        prepare(folder, f"http://127.0.0.1:{port}")
        assert "server is up" in generate(folder, *flags, "--chat", "llm", code=3).err
    assert "--chat" in generate(folder, *flags, code=2).err
    assert "'llm'" in generate(folder, *flags, "--chat", "lmm", code=2).err


@pytest.mark.parametrize(
    "reply",
    [
        "book it",
        "<think>\nhm\n</think>\n- book it",
        "Translation:\n```\n“book it”\n```",
        "**book it**",
    ],
)
def test_a_text_is_found_however_the_reply_dresses_it(reply):
    assert list(replies.lines(reply)) == ["book it"]
