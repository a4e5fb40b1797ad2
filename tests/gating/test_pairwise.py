"""Judging a version on raw text: the list of changes, the estimate, and the verdict."""

import pytest

import goldsuite
from benchmarks import pairwise as simulation
from tests.support.pairwise import Release


def test_a_change_with_no_golden_is_neither_better_nor_worse(folder):
    release = Release(folder, gains=3, losses=14)
    diff = release.diff("--by", "length")
    assert (diff["changed"], diff["judged"], len(diff["queue"])) == (17, 0, 17)
    assert (diff["better"], diff["worse"], diff["same"]) == (0, 0, 83)
    assert (diff["delta"], diff["interval"]) == (0, [-17, 17])
    transition = {"old": "pay", "new": "balance", "kind": "intent", "count": 14}
    assert diff["changes"]["transitions"][0] == transition
    assert diff["changes"]["slices"] == {"length": [{"name": "1-10", "cases": 100, "changed": 17}]}
    for format in ("text", "markdown", "html"):
        assert "pay → balance" in folder.run("diff", "old", "new", "--format", format).out
    assert "worse" not in folder.run("diff", "old", "new").out
    assert "17 cases wait for review" in release.gate(3)
    assert not (folder / "decided.jsonl").exists()
    assert "with no golden" in folder.run("history", "--case", diff["queue"][0], code=2).err


def test_the_api_has_the_queue_and_raises_while_there_is_no_verdict(folder):
    Release(folder, losses=2)
    (diff,) = goldsuite.diff("old", "new", project=folder.root).suites
    assert (diff.changed, diff.judged, diff.queue) == (2, 0, diff.to_dict()["queue"])
    with pytest.raises(goldsuite.NoVerdictError, match="2 cases wait"):
        goldsuite.gate("new", project=folder.root)


def test_findings_say_where_the_changes_gather(folder):
    release = Release(folder, size=400)
    intents = {text: f"intent{number % 20}" for number, text in enumerate(release.texts)}
    moved = dict.fromkeys([*release.texts[::20], *release.texts[1:20]], "other")
    release.record("old", intents)
    release.record("new", intents | moved)
    assert any("intent0" in one["name"] for one in release.diff()["changes"]["findings"])


def test_answers_that_differ_only_in_confidence_pass_with_no_label(folder):
    release = Release(folder)
    release.record("new", {}, confidence=0.7)
    folder.write("decided.jsonl", "")
    assert "0 of 100 answers changed" in release.gate(0)
    assert "100 cases, 0 decided" in folder.run("check").out


def test_the_order_is_fixed_by_the_two_versions_alone(folder):
    release = Release(folder, gains=15, losses=15)
    queue = release.queue()
    assert queue != sorted(queue, key=release.texts.index)
    release.label(queue[5:10])
    release.write_corpus(release.texts[::-1])
    release.record("new", dict.fromkeys(release.losses, "balance"), confidence=0.5)
    assert release.queue() == queue[:5] + queue[10:]


def test_mending_the_front_of_the_queue_draws_a_new_order(folder):
    release = Release(folder, gains=60, losses=120, size=200)
    front = release.queue()[:60]
    release.label(front)
    release.record("new", {text: "balance" for text in release.losses if text not in front})
    assert release.diff()["front"] < 5
    release.gate(3)


@pytest.mark.parametrize(("gains", "losses", "code"), [(180, 20, 0), (20, 180, 1)])
def test_a_sample_settles_a_clear_case(folder, gains, losses, code):
    release = Release(folder, gains, losses, size=300)
    release.label(release.queue()[:35])
    diff = release.diff()
    assert diff["interval"][0] < losses - gains < diff["interval"][1]
    assert abs(diff["delta"]) > 100
    release.gate(code)


def test_labelling_only_the_gains_passes_nothing(folder):
    release = Release(folder, gains=40, losses=45)
    release.label(release.gains)
    diff = release.diff()
    assert (diff["judged"], diff["better"], diff["delta"]) == (40, 40, 0)
    release.gate(3)
    release.label(release.losses)
    diff = release.diff()
    assert (diff["delta"], diff["interval"], diff["queue"]) == (5, [5, 5], [])
    assert "changed by +5, over max_delta = 0" in release.gate(1)


def test_waiving_the_losses_in_the_sample_forgives_only_those(folder):
    release = Release(folder, gains=80, losses=170, size=300)
    front = release.diff()["changes"]["cases"][:60]
    release.label(case["text"] for case in front)
    waivers = (f'[[suites.raw.waive]]\ncase = "{case["id"]}"\nreason = "known"\n' for case in front)
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + "".join(waivers))
    release.gate(3)


def test_a_lost_answer_fails_with_no_label(folder):
    release = Release(folder, gains=30)
    release.record("new", {release.texts[-1]: None})
    assert "1 case answered in old and not now" in release.gate(1)


def test_an_outage_of_the_baseline_earns_no_credit(folder):
    release = Release(folder, losses=1)
    release.record("old", dict.fromkeys(release.texts[50:80]))
    release.label([*release.losses, *release.texts[50:80]])
    release.gate(1)


def test_max_broken_waits_until_it_cannot_be_exceeded(folder):
    release = Release(folder, gains=60, losses=2, limits="max_broken = 2")
    queue = release.queue()
    release.label(queue[:40])
    assert "max_broken = 2" in release.gate(3)
    release.label(queue)
    release.gate(0)


def test_a_tag_has_an_estimate_of_its_own(folder):
    folder.write("training.txt", "".join(f"Send {number} euros!\n" for number in range(60, 70)))
    limits = "[suites.raw.gate.tags.seen]\nmax_delta = 0"
    release = Release(folder, 60, 2, limits=limits, settings='training = "training.txt"')
    release.label(release.gains)
    assert "tag seen: 2 cases wait" in release.gate(3)
    release.label(release.losses)
    assert "tag seen: the penalty changed by +2" in release.gate(1)


def test_a_limit_on_a_metric_is_refused(folder):
    release = Release(folder, limits="min = { IntentAccuracy = 0.5 }")
    assert "`min` needs a golden for every case" in release.gate(2)


def test_a_version_that_lacks_cases_gets_no_verdict(folder):
    release = Release(folder)
    release.write_corpus([*release.texts, "one more"])
    assert "lacks 1 case of today's" in release.gate(3)


def test_a_decision_holds_for_each_repeat_of_its_text(folder):
    release = Release(folder, losses=1)
    release.write_corpus(release.texts + release.losses * 2)
    release.record("old", {})
    release.record("new", dict.fromkeys(release.losses, "balance"))
    release.label(release.losses)
    assert (release.diff()["judged"], release.diff()["delta"]) == (3, 3)


def test_decided_cases_outlast_their_corpus(folder):
    release = Release(folder, gains=3)
    release.label(release.gains)
    before = folder.read("decided.jsonl")
    release.write_corpus(["other words", "and more"])
    release.record("old", {})
    release.record("new", {})
    assert folder.run("check").err == ""
    release.gate(0)
    folder.run("accept", "raw", "--prune", code=2)
    assert folder.read("decided.jsonl") == before


def test_a_snapshot_with_no_golden_gets_the_list(folder):
    release = Release(folder, losses=2)
    folder.write("goldsuite.toml", folder.read("goldsuite.toml").replace("pairwise", "snapshot"))
    diff = release.diff()
    assert (diff["changed"], diff["judged"], diff["worse"], diff["delta"]) == (2, 0, 0, 0)


def test_promote_takes_only_the_decided_cases_that_are_selected(folder):
    release = Release(folder, gains=3)
    release.label(release.gains[:2])
    kept = '[suites.kept]\ntask = "nlu"\nmode = "regression"\ngolden = "kept.jsonl"\n'
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + kept)
    promote = ("promote", "raw", "kept", "--version", "new")
    assert "promoted 1 case" in folder.run(*promote, "--case", release.gains[1]).out
    assert release.gains[1] in folder.read("kept.jsonl")
    assert "promoted 1 case" in folder.run(*promote).out
    assert "no case has the tag" in folder.run(*promote, "--tag", "none", code=2).err


@pytest.mark.parametrize("name", simulation.SETS)
def test_once_all_is_judged_the_figures_are_a_fully_labelled_suite_s(shared, name):
    for played in simulation.simulate(shared / "data", name, 3):
        assert played.is_equal
        assert played.passed == (played.delta <= 0)
