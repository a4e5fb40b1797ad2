"""Runaway input is refused, and unrelated texts are aligned, within a cap on memory and CPU."""

import io
import json
import resource
import sys
import zipfile
from itertools import repeat
from random import Random

import pytest

from goldsuite.model import limits
from tests.support.command import DATA
from tests.support.http import Answer, serving
from tests.support.nlu import lines
from tests.support.trees import chain, toy_project

ROW = "1\tw\tw\tX\t_\t_\t0\troot\t_\t_\n"
WORD = '<W DOM="_root">w</W>'


def capped():
    """Several times what any of these needs, and far less than a blow-up would."""
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    return f'<!DOCTYPE t [<!ENTITY e0 "ha">{entities}]><t><S><W DOM="_root">&e12;</W></S></t>'


def aliases():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12))
    return f"a0: &a0 ha\n{levels}nlu:\n- intent: x\n  examples: *a12\n"


def archive():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("xl/workbook.xml", "<workbook/>")
        with book.open("xl/sharedStrings.xml", "w") as member:
            for _ in range(limits.ARCHIVE_BYTES // limits.MEGABYTE + 1):
                member.write(b" " * limits.MEGABYTE)
    return packed.getvalue()


RUNAWAYS = {
    "line.jsonl": (lambda: f'{{"text": "{"a" * limits.LINE_CHARACTERS}", "intent": "x"}}', "limit"),
    "record.conllu": (
        lambda: ROW + f"# {'a' * 999}\n" * (limits.RECORD_CHARACTERS // 990),
        "limit",
    ),
    "record.tgt": (
        lambda: "<t>" + f"<a b='{'c' * 999}'/>\n" * (limits.RECORD_CHARACTERS // 990),
        "limit",
    ),
    "words.conllu": (lambda: chain("w " * (limits.SENTENCE_WORDS + 1)), "limit"),
    "words.tgt": (lambda: f"<t><S>{WORD * (limits.SENTENCE_WORDS + 1)}</S></t>", "limit"),
    "nesting.jsonl": (
        lambda: '{"text": "a", "intent": "x", "origin": ' + '{"a":' * 100_000,
        "nest",
    ),
    "nesting.yml": (lambda: "nlu:\n- intent: x\n  examples: " + "[" * 100_000, "nest"),
    "nesting.tgt": (lambda: "<t>" * 100_000, "depth"),
    "entities.tgt": (laughs, "amplification"),
    "aliases.yml": (aliases, "aliases.yml"),
    "archive.xlsx": (archive, "limit"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_golden_is_refused(folder, name):
    make, says = RUNAWAYS[name]
    content = make()
    folder.write(name, content if isinstance(content, bytes) else content.encode())
    ran = folder.run("score", name, name, code=2, preexec_fn=capped)
    assert name in ran.err
    assert says in ran.err


def test_a_document_that_is_read_whole_has_a_limit(folder):
    with (folder / "rules.toml").open("w") as file:
        file.writelines(
            [f"# {'a' * 1021}\n" * 1024] * (limits.DOCUMENT_CHARACTERS // limits.MEGABYTE + 1)
        )
    gold = DATA / "inputs/gold.conllu"
    ran = folder.run("score", gold, gold, "--rules", "rules.toml", code=2, preexec_fn=capped)
    (folder / "rules.toml").unlink()
    assert "limit" in ran.err


ENDLESS = """
def predict(texts):
    return [{"intent": "x" * (64 << 20 if text == "flood" else 1)} for text in texts]

if __name__ == "__main__":
    for line in open(0):
        while line == "flood\\n":
            print("x" * 100_000, end="")
        print('{"text": "calm", "intent": "x"}', flush=True)
"""


@pytest.mark.parametrize("kind", ["url", "command", "python"])
def test_an_endless_reply_costs_its_own_case(folder, kind):
    def respond(asked):
        return Answer(body=repeat(b" " * 100_000) if asked.body["text"] == "flood" else calm)

    calm = {"intent": "x"}
    folder.write("golden.jsonl", lines(*({"text": text, **calm} for text in ("calm", "flood"))))
    folder.write("bot.py", ENDLESS)
    with serving(respond) as server:
        system = {"url": server.url, "command": [sys.executable, "bot.py"], "python": "bot:predict"}
        folder.write(
            "goldsuite.toml",
            f"systems.bot.{kind} = {json.dumps(system[kind])}\n"
            '[suites.bot]\ntask = "nlu"\nsystem = "bot"\ngolden = "golden.jsonl"\n',
        )
        ran = folder.run("run", "--format", "json", preexec_fn=capped)
    assert ran.suite["kinds"] == {"no-output": 1}
    assert "over the limit" in ran.out


def test_nested_settings_are_refused(folder):
    toy_project(folder, "rules = " + "[" * 100_000)
    assert "nested" in folder.run("check", code=2, preexec_fn=capped).err


@pytest.mark.parametrize(("sentences", "words"), [(1, 50_000), (10_000, 5), (120, 400)])
def test_texts_that_do_not_match_at_all_are_aligned_in_near_linear_time(folder, sentences, words):
    for name, letters, more in (("gold", "abcdef", 0), ("test", "uvwxyz", sentences > 1)):
        random = Random(0)
        texts = (
            " ".join("".join(random.choices(letters, k=5)) for _ in range(words))
            for _ in range(sentences + more)
        )
        folder.write(name, "".join(map(chain, texts)).encode())
    ran = folder.run("score", "gold", "test", "--format", "json", preexec_fn=capped)
    assert ran.suite["metrics"]["Words"]["correct"] == 0


def test_an_utterance_with_thousands_of_wrong_slots_is_scored(folder):
    for name, label in (("gold", "a"), ("test", "b")):
        slots = ", ".join(
            f'{{"label": "{label}", "start": {n}, "end": {n + 1 + (label == "b")}}}'
            for n in range(0, 60_000, 3)
        )
        folder.write(
            name, f'{{"text": "{"ée " * 20_000}", "slots": [{slots}]}}'.replace("é", "e\u0301")
        )
    ran = folder.run("score", "gold", "test", "--format", "json", preexec_fn=capped)
    assert ran.json["penalty"] >= 20_000
