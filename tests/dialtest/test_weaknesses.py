from collections import Counter

import pytest

from goldsuite.dialtest import chains, weaknesses
from goldsuite.dialtest.plan import Plan
from goldsuite.dialtest.variants import SeedEdit, Variant, VariantTrial
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.generate import GenerateOptions
from goldsuite.workflows.generate import generate as workflow
from tests.support.dialtest import project, records, seed, values, wording


def generate(folder, *flags):
    ran = folder.run("generate", "bot", "--output", "out.jsonl", *flags)
    return ran, [record["origin"] for record in records(folder, "out.jsonl")]


def fussy(folder, fails):
    """A project whose bot is right, unless `fails` holds of `text`."""
    seeds = [wording(f"play some good music {number}") for number in range(40)]
    project(folder, 'python = "fussy:predict"', wordings=seeds)
    folder.write(
        "fussy.py",
        f"""
        import bot
        def predict(texts):
            bot.predict(texts)
            return [
                dict(
                    intent="Other" if {fails} else "PlayMusic",
                    intent_probs=dict(PlayMusic=1 - len(text) / 200, Other=len(text) / 200),
                    slots=[],
                )
                for text in texts
            ]
        """,
    )


def test_one_weakness_does_not_take_the_budget_from_others(folder):
    fussy(folder, "text[-1] in '.!?' or 'thanks' in text or 'MUSIC' in text or 'mu' not in text")
    _, origins = generate(folder, "--budget", 400)
    counts = Counter(origin["weakness"] for origin in origins if origin["failed"])
    for cause in ("punctuation: closing mark", "filler: thanks", "case: word in capitals"):
        assert 3 <= counts[f"{cause}: intent"] < 90
    assert counts["typo: music: intent"] >= 3
    assert not any(origin["weakness"] for origin in origins if not origin["failed"])


def test_no_operator_takes_over_half_while_another_has_rewrites(folder):
    fussy(folder, "'play some good music' not in text")
    generate(folder, "--operators", "typo,filler", "--depth", 1, "--budget", 200)
    typos = [text for text in records(folder, "sent.jsonl") if len(text.split()) == 5]
    assert len(typos) == 40 + 80


@pytest.mark.parametrize("guide", ["gini", "random"])
def test_a_failure_keeps_only_the_edits_that_it_needs(folder, guide):
    fussy(folder, "text[-1] in '.!?' and not text.lower().startswith('play')")
    flags = "--operators", "filler,punctuation", "--threshold", 0, "--guide", guide
    _, origins = generate(folder, *flags, "--budget", 900)
    failed = [origin for origin in origins if origin["failed"]]
    assert failed
    assert {tuple(sorted(origin["operators"])) for origin in failed} == {("filler", "punctuation")}
    sent = records(folder, "sent.jsonl")
    assert len(sent) == len(set(sent)) <= 900


def test_edits_merge_unless_they_touch():
    source = wording("play [soul](genre) for me")
    hesitant = source.inserted(5, "so")
    merged = chains.merged(source, [source.inserted(source.end, "please"), hesitant])
    assert (merged.text, values(merged)) == ("play so soul for me please", [("soul", "genre")])
    assert chains.merged(source, [hesitant, source.inserted(5, "um")]) is None
    assert (
        chains.merged(source, [source.replaced(0, 4, "paly"), source.replaced(0, 4, "PLAY")])
        is None
    )


def test_a_rate_leaves_out_what_guidance_chose():
    def trial(draw, mistake):
        own = wording(f"play {draw}")
        edits = (SeedEdit("typo", "play", own),)
        variant = Variant(seed(str(draw), own).seed, own, ("typo",), edits, draw)
        return VariantTrial(variant, (), None, mistake)

    drawn = [trial(draw, "intent" if draw < 2 else None) for draw in range(10)]
    (weakness,) = weaknesses.found([*drawn, trial(17, "intent"), trial(None, "intent")])
    assert (weakness.seeds, weakness.struck, len(weakness.sample)) == (4, 2, 10)
    assert weakness.interval == pytest.approx((0.0567, 0.5098), abs=1e-4)


def test_the_plain_rule_chooses_as_chance_does_and_keeps_what_raises_the_impurity(folder):
    project(folder)
    (suite,) = open_suites(config.load(folder.root), [])

    def search(**plan):
        options = GenerateOptions(plan=Plan(budget=200, depth=1, **plan))
        return workflow(suite, options, folder / "out.jsonl").trials

    by_chance, plain, steered = search(guided=False), search(plain=True), search()
    sent = [[trial.variant.id for trial in own] for own in (by_chance, plain, steered)]
    assert sent[0] == sent[1] != sent[2]
    assert all(trial.kept for trial in by_chance)
    assert all(trial.kept == (trial.failed or trial.rise >= 0.01) for trial in plain)
    assert {trial.kept for trial in plain if not trial.failed} == {True, False}


def test_reviewed_failures_become_a_suite_that_is_tagged_by_weakness(folder):
    fussy(folder, "'thanks' in text or 'um' in text.split()")
    folder.write(
        "goldsuite.toml",
        folder.read("goldsuite.toml") + '[suites.mended]\ntask = "nlu"\nmode = "regression"\n'
        'system = "bot"\ngolden = "mended.jsonl"\n',
    )
    generate(folder, "--operators", "filler", "--depth", 1, "--budget", 200)
    folder.write("word-pairs.txt", "allow -> thanks\nallow -> um\nallow -> hey\n")
    folder.run("promote", "out.jsonl", "mended")
    tags = {
        (r["origin"]["edits"][0][1], *r.get("case_tags", ()))
        for r in records(folder, "mended.jsonl")
    }
    assert tags == {
        ("thanks", "filler-thanks-intent"),
        ("um", "filler-hesitation-intent"),
        ("hey",),
    }
    folder.run("gate", "--suite", "mended", "--tag", "filler-thanks-intent", code=1)
    folder.write("fussy.py", folder.read("fussy.py").replace("'thanks' in text or ", ""))
    folder.run("gate", "--suite", "mended", "--tag", "filler-thanks-intent")
    folder.run("gate", "--suite", "mended", code=1)


def test_a_failure_of_several_edits_is_shrunk_to_the_one_to_blame(folder):
    fussy(folder, "'tunes' in text")
    pivot = "sed -e s/some/any/ -e s/music/tunes/"
    flags = "--operators", "back-translate", "--no-guard", "--pivot-command", pivot
    ran, origins = generate(folder, *flags, "--budget", 200)
    failed = [origin for origin in origins if origin["failed"]]
    assert [origin["edits"] for origin in failed] == [[["music", "tunes"]]] * 40
    assert "Shrank 40 other failures" in ran.out
