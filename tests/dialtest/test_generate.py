import json
import re
import signal
import subprocess
from collections import Counter

import pytest

from tests.support.command import GOLDSUITE, Folder, environment
from tests.support.dialtest import BOT, project, records, requests, wording
from tests.support.processes import eventually


def generate(folder, *flags, **options):
    return folder.run("generate", "bot", "--output", "out.jsonl", *flags, **options)


@pytest.fixture(scope="module")
def guided(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("guided"))
    project(folder)
    return folder, generate(folder, "--budget", 400, "--seed", 7)


def test_the_budget_counts_every_utterance_sent_and_none_is_sent_twice(guided):
    sent = records(guided[0], "sent.jsonl")
    assert len(sent) == len(set(sent)) == 400


def test_the_output_is_a_golden_whose_failures_the_system_fails(guided, folder):
    made = records(guided[0], "out.jsonl")
    project(folder)
    folder.write("golden.jsonl", guided[0].read("out.jsonl").encode())
    cases = folder.run("run", "--format", "json").suite["cases"]
    failed = [record["id"] for record in made if record["origin"]["failed"]]
    assert [case["id"] for case in cases if case["penalty"]] == failed
    assert 0 < len(failed) < len(made)
    assert f"{len(failed)} variants failed" in guided[1].out


def test_a_record_has_its_seeds_slots_and_says_where_it_came_from(guided):
    seeds = {seed.text: seed for seed in requests()}
    for record in records(guided[0], "out.jsonl"):
        origin, (slot,) = record["origin"], record["slots"]
        seed = seeds[origin["seed_text"]]
        (own,) = seed.slots
        assert record["text"][slot["start"] : slot["end"]] == seed.text[own.start : own.end]
        assert (record["intent"], slot["label"]) == (seed.intent, own.label)
        assert record["id"].startswith(origin["seed"])
        assert 1 <= len(origin["operators"]) == len(origin["edits"]) <= 3


def test_a_passing_variant_is_kept_and_rewritten_only_if_its_impurity_rose(guided):
    bot = {}
    exec(BOT, bot)

    def impurity(text):
        return 1 - sum(p * p for p in bot["answer"](text)["intent_probs"].values())

    made = records(guided[0], "out.jsonl")
    for record in made:
        origin = record["origin"]
        assert origin["gini"] == pytest.approx(impurity(record["text"]), abs=1e-5)
        rise = origin["gini"] - impurity(origin["seed_text"])
        assert origin["failed"] or rise >= 0.01 * len(origin["operators"]) - 1e-5
    assert any(len(record["origin"]["operators"]) > 1 for record in made)


def test_the_report_groups_failures(guided):
    report = guided[1].out
    for heading in ("Failures by operator", "Failures by intent", "Failures by edit", "from: "):
        assert heading in report
    assert "play → " in report
    assert re.search(r"a misspelt word +\d+ seeds, rate \d+% \(\d+ of \d+; \d+%–\d+%", report)
    assert re.search(r"typo: .*play \(\d+\)", report)
    assert "rate 0%" not in report


def test_the_same_seed_gives_the_same_bytes(guided, folder):
    project(folder)
    generate(folder, "--budget", 400, "--seed", 7, env={"PYTHONHASHSEED": "5"})
    assert folder.read("out.jsonl") == guided[0].read("out.jsonl")
    generate(folder, "--budget", 400, "--seed", 8)
    assert folder.read("out.jsonl") != guided[0].read("out.jsonl")


def test_guidance_breaks_more_seeds_than_chance_would(folder):
    # With two keywords the bot is sure, and survives the loss of one.
    sturdy = [wording(f"book table {n}", "BookTable") for n in range(85)]
    project(folder, wordings=sturdy + [wording(f"play {n}") for n in range(15)])
    generate(folder, "--operators", "typo", "--depth", 1, "--budget", 300)
    failed = [r["origin"] for r in records(folder, "out.jsonl") if r["origin"]["failed"]]
    assert {origin["weakness"] for origin in failed} == {"a misspelt word"}
    assert len({origin["seed"] for origin in failed}) >= 10
    assert max(Counter(text.split()[-1] for text in records(folder, "sent.jsonl")).values()) <= 11


def test_without_probabilities_the_guide_is_random_and_says_so(folder):
    project(folder, 'python = "bot:certain"')
    ran = generate(folder, "--budget", 60)
    assert "no probabilities, so the guide is random" in ran.err
    assert [record["origin"]["gini"] for record in records(folder, "out.jsonl")] == [None] * 40


def test_a_command_is_searched_under_the_suites_rules_and_bans(folder):
    project(folder, 'command = ["python", "serve.py"]', 'rules = "rules.toml"')
    folder.write(
        "serve.py",
        "import bot, json, sys\nfor line in sys.stdin:\n"
        "    print(json.dumps({'text': line.strip(), **bot.answer(line.strip())}), flush=True)\n",
    )
    folder.write("rules.toml", '[[rule]]\nname = "lenient"\nkind = "intent"\nignore = true\n')
    folder.write("word-pairs.txt", "ban play -> plaay\n")
    ran = generate(folder, "--operators", "typo", "--guide", "random", "--budget", 150)
    edits = [edit for r in records(folder, "out.jsonl") for edit in r["origin"]["edits"]]
    assert "0 variants failed" in ran.out
    assert any(old == "play" for old, _ in edits)
    assert ["play", "plaay"] not in edits


def test_a_seed_that_already_fails_is_left_out_and_the_search_ends_when_dry(folder):
    project(folder, wordings=[wording("play [jazz](genre)"), wording("spin [jazz](genre)")])
    ran = generate(folder, "--operators", "case", "--depth", 1, "--guide", "random")
    assert "Left out 1 seed" in ran.out
    assert sorted(r["text"] for r in records(folder, "out.jsonl")) == ["PLAY jazz", "Play jazz"]


def test_more_seeds_are_taken_when_the_first_run_dry(folder):
    dry = [wording(f"[{'play ' * n}jazz](genre)") for n in range(40)]
    project(folder, wordings=[wording("play [jazz](genre)"), *dry])
    generate(folder, "--operators", "typo", "--budget", 60)
    assert len(records(folder, "sent.jsonl")) > 40


@pytest.mark.parametrize("output", ["golden.jsonl", "other.jsonl", "goldsuite.toml", "."])
def test_it_never_writes_over_a_golden(folder, output):
    project(folder)
    folder.write("other.jsonl", folder.read("golden.jsonl"))
    before = folder.snapshot()
    folder.run("generate", "bot", "--output", output, code=2)
    assert folder.snapshot() == before


def test_it_never_writes_over_reviewed_variants(guided, folder):
    project(folder)
    reviewed = guided[0].read("out.jsonl").replace('"origin":{', '"origin":{"review":"fair",', 1)
    folder.write("out.jsonl", reviewed.encode())
    assert "decisions" in generate(folder, code=2).err
    assert folder.read("out.jsonl") == reviewed


def test_an_unknown_operator_suggests_the_nearest(folder):
    project(folder)
    assert "'synonym'" in generate(folder, "--operators", "typo,synonim", code=2).err


def test_a_system_that_answers_nothing_is_no_verdict(folder):
    project(folder, 'python = "broken:predict"')
    folder.write("broken.py", "def predict(texts):\n    raise ValueError('no model')\n")
    assert "no model" in generate(folder, "--budget", 6, code=3).err
    assert not (folder / "out.jsonl").exists()


def test_an_interrupted_run_keeps_what_it_found(folder):
    project(folder, 'python = "stalling:predict"')
    folder.write(
        "stalling.py",
        """
        import bot, pathlib, time
        def predict(texts):
            if pathlib.Path("out.jsonl").exists():
                pathlib.Path("stalled").touch()
                time.sleep(600)
            return bot.predict(texts)
        """,
    )
    command = [*GOLDSUITE, "generate", "bot", "--output", "out.jsonl"]
    with subprocess.Popen(
        command, cwd=folder.root, env=environment(), stderr=subprocess.PIPE, text=True
    ) as running:
        try:
            eventually((folder / "stalled").exists)
        finally:
            running.send_signal(signal.SIGTERM)
        said = running.communicate()[1]
    assert running.returncode == 130
    assert f"Kept the {len(records(folder, 'out.jsonl'))} variants" in said


def test_a_variant_has_its_seeds_context_and_no_slot_that_lacks_a_span(folder):
    project(folder, 'python = "aware:predict"')
    folder.write(
        "aware.py",
        """
        def predict(texts, context):
            slots = [{"label": "size", "value": 2}]
            return [{"intent": turns[0], "slots": slots} for turns in context]
        """,
    )
    slots = [{"label": "size", "value": 2}]
    seeds = [{"text": "yes", "context": [own], "intent": own, "slots": slots} for own in "ab"]
    folder.write("golden.jsonl", "".join(json.dumps(seed) + "\n" for seed in seeds))
    assert "0 variants failed" in generate(folder, "--operators", "case").out
    made = records(folder, "out.jsonl")
    assert sorted((r["text"], *r["context"]) for r in made) == [
        (text, own) for text in ("YES", "Yes") for own in "ab"
    ]
    assert not any("slots" in record for record in made)


@pytest.mark.parametrize("settings", ["", 'mode = "snapshot"\ngolden = "unborn.jsonl"'])
def test_with_no_golden_a_variant_fails_if_its_answer_differs_from_its_seeds(folder, settings):
    project(folder)
    texts = [own.text for own in requests()]
    folder.write("traffic.txt", "".join(f"{text}\n" for text in [*texts, "spin jazz", *texts]))
    table = folder.read("goldsuite.toml").replace('golden = "golden.jsonl"', settings)
    folder.write("goldsuite.toml", table + 'corpus = "traffic.txt"\n')
    assert "There is no golden" in generate(folder, "--budget", 240).out
    bot = {}
    exec(BOT, bot)

    def said(text):
        answer = bot["answer"](text)
        return answer["intent"], [text[s["start"] : s["end"]] for s in answer["slots"]]

    made = records(folder, "out.jsonl")
    differs = [said(r["text"]) != said(r["origin"]["seed_text"]) for r in made]
    assert [r["origin"]["failed"] for r in made] == differs
    assert set(differs) == {True, False}
    assert all(r["intent"] == said(r["origin"]["seed_text"])[0] for r in made)
    sent = records(folder, "sent.jsonl")
    assert len(sent) == len(set(sent)) == 240
    assert "no golden" in folder.run("gate", code=2).err
    refused = folder.run(
        "retrain", "golden.jsonl", "out.jsonl", "--to", "jsonl", "--output", "x", code=2
    )
    assert "own answers" in refused.err
