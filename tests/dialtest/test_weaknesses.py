import re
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
    assert len(counts) == 4
    for cause in ("a change of punctuation", "an idle word", "a change of case", "a misspelt word"):
        assert any(name.startswith(cause) and 3 <= n < 90 for name, n in counts.items())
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


def trials(count, failing, *sorts, first=0, guided=False):
    """Each has an edit for each pair of a cause and an aspect, and the first few fail."""
    made = []
    for number in range(first, first + count):
        own = wording(f"play {number} {sorts}")
        edits = tuple(SeedEdit("op", f"word{number % 4}", own, *sort) for sort in sorts)
        variant = Variant(seed(own.text, own).seed, own, ("op",), edits, None if guided else number)
        mistake = ("intent", "slot-span")[number % 2] if number < first + failing else None
        made.append(VariantTrial(variant, (), None, mistake))
    return made


TYPO, START, END = ("a typo", ""), ("a word", "at the start"), ("a word", "at the end")


def test_a_rate_leaves_out_what_guidance_chose():
    chosen = trials(1, 1, TYPO, first=17) + trials(1, 1, TYPO, first=20, guided=True)
    (weakness,) = weaknesses.found(trials(10, 2, TYPO) + chosen)
    assert (weakness.seeds, weakness.rate) == (4, (2, 10))
    assert weakness.rate.interval == pytest.approx((0.0567, 0.5098), abs=1e-4)


@pytest.mark.parametrize("sample", [trials(20, 0, TYPO), trials(3, 3, TYPO), []])
def test_a_rate_is_given_only_where_it_was_measured(sample):
    (weakness,) = weaknesses.found(sample + trials(5, 5, TYPO, first=50, guided=True))
    assert weakness.rate is None


def test_the_words_and_mistakes_of_one_cause_are_one_weakness():
    (weakness,) = weaknesses.found(trials(40, 12, TYPO))
    assert weakness.words == {f"word{number}": 3 for number in range(4)}
    assert weakness.mistakes == {"intent": 6, "slot-span": 6}


@pytest.mark.parametrize(
    ("at_the_start", "expected"),
    [
        (12, {"a word": (32, 60)}),
        (3, {"a word at the end": (20, 30), "a word at the start": (3, 30)}),
        (0, {"a word at the end": (20, 30)}),
    ],
)
def test_a_cause_is_split_only_where_its_parts_clearly_differ(at_the_start, expected):
    found = weaknesses.found(trials(30, 20, END) + trials(30, at_the_start, START, first=30))
    assert {weakness.name: weakness.rate for weakness in found} == expected


def test_a_failure_of_two_edits_is_no_new_weakness_if_either_is_one():
    both = trials(4, 4, TYPO, END, guided=True)
    assert [own.name for own in weaknesses.found(both)] == ["a typo with a word"]
    (weakness,) = weaknesses.found(both + trials(3, 3, TYPO))
    assert (weakness.name, weakness.seeds) == ("a typo", 7)


def test_an_operator_that_yields_nothing_is_stopped(folder):
    fussy(folder, "'music' not in text.lower() or 'play' not in text.lower()")
    ran, _ = generate(folder, "--depth", 1, "--budget", 600)
    stopped = dict(re.findall(r"Stopped (\w+), where 0 of (\d+) variants", ran.out))
    assert set(stopped) == {"case", "punctuation", "filler"}
    assert all(int(sent) <= 65 for sent in stopped.values())


def test_a_rare_kind_of_edit_is_tried_before_its_operator_is_given_up(folder):
    fussy(folder, "'mu' not in text or 'pl' not in text.lower() or 'alright' in text")
    _, origins = generate(folder, "--operators", "typo,filler", "--depth", 1, "--budget", 400)
    assert sum(origin["edits"] == [["", "alright"]] for origin in origins if origin["failed"]) >= 3


def test_seeds_that_raise_doubt_and_never_fail_are_stopped(folder):
    seeds = [wording(f"play some good music {number}") for number in range(50)]
    seeds += [wording(f"{number} strange thoughts wander", "oos") for number in range(50)]
    project(folder, 'python = "wary:predict"', wordings=seeds)
    folder.write(
        "wary.py",
        """
        def predict(texts):
            known = [text.startswith("play some good music") for text in texts]
            return [
                dict(intent="PlayMusic", intent_probs=dict(PlayMusic=1), slots=[]) if own
                else dict(intent="oos", intent_probs=dict(oos=0.1, PlayMusic=0.1), slots=[])
                for own in known
            ]
        """,
    )
    ran, _ = generate(folder, "--operators", "typo,filler", "--depth", 1, "--budget", 500)
    (sent,) = re.findall(r"Stopped the seeds of oos, where 0 of (\d+) variants", ran.out)
    assert int(sent) <= 65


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


def test_a_failure_of_several_edits_is_shrunk_to_the_one_to_blame(folder):
    fussy(folder, "'tunes' in text")
    pivot = "sed -e s/some/any/ -e s/music/tunes/"
    flags = "--operators", "back-translate", "--no-guard", "--pivot-command", pivot
    ran, origins = generate(folder, *flags, "--budget", 200)
    failed = [origin for origin in origins if origin["failed"]]
    assert [origin["edits"] for origin in failed] == [[["music", "tunes"]]] * 40
    assert "Shrank 40 other failures" in ran.out
