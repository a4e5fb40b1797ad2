"""A diff names what really changed, and stays quiet about luck."""

import random
import shlex

import pytest

import goldsuite
from benchmarks import findings as benchmark
from goldsuite.analysis.findings import findings
from goldsuite.reports.document.findings import summary
from tests.support import planted
from tests.support.recording import intent_project, record_intents


def diff_of(folder):
    old, new, gold = (folder / f"{name}.conllu" for name in ("old", "new", "gold"))
    return goldsuite.diff(old, new, gold=gold).suites[0]


def found(folder, *faults):
    planted.write(folder, *faults)
    return [(one.name, one.direction) for one in findings.of(diff_of(folder))]


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        (planted.lose_passives, "nsubj:pass taken for nsubj"),
        (planted.lose_accusatives, "feature Case=Acc taken for Nom"),
        (planted.shorten_long_arcs, "head errors in distance 7+"),
        (planted.flatten_emails, "head errors in genre email"),
    ],
)
def test_one_fault_is_one_finding(folder, fault, name):
    assert found(folder, fault) == [(name, "worse")]


def test_two_faults_are_two_findings_the_larger_first(folder):
    names = [name for name, _ in found(folder, planted.lose_passives, planted.lose_accusatives)]
    assert names == ["feature Case=Acc taken for Nom", "nsubj:pass taken for nsubj"]


def test_gains_do_not_crowd_out_the_one_loss(folder, monkeypatch):
    planted.write(folder, planted.flatten_emails)
    folder.write(
        "old.conllu", planted.conllu(planted.lose_passives, planted.lose_accusatives, noise=1)
    )
    monkeypatch.setattr(findings, "MOST", 2)
    assert [one.direction for one in findings.of(diff_of(folder))] == ["better", "worse"]


def test_a_mended_fault_is_a_finding_for_the_better(folder):
    _, _, gold, old, new = planted.write(folder, planted.lose_passives)
    (finding,) = folder.run("diff", "--gold", gold, new, old, "--format", "json").suite["findings"]
    assert (finding["name"], finding["direction"]) == ("nsubj:pass taken for nsubj", "better")
    assert finding["p_value"] == 0.001


def test_a_fault_that_is_spread_evenly_is_named_by_its_kind_alone(folder):
    def flatten(word):
        if word.id > 2 and random.Random(f"{word.case} {word.id}").random() < 0.2:
            word.head = 1

    assert found(folder, flatten) == [("head errors", "worse")]


def test_cycles_that_a_fault_brings_with_it_are_not_a_finding_of_their_own(folder):
    def loop(word):
        if word.relation == "det":
            word.head = word.id

    assert found(folder, loop) == [("head errors in relation det", "worse")]


def test_faults_that_vanish_with_a_lost_sentence_are_not_a_gain(folder):
    planted.write(folder)
    folder.write("new.conllu", "\n\n".join(folder.read("old.conllu").split("\n\n")[1::3]) + "\n\n")
    assert [one.name for one in findings.of(diff_of(folder))] == ["no-output errors"]


def test_noise_alone_is_called_diffuse(folder):
    command = planted.write(folder)
    assert "the change is diffuse" in folder.run(*command).out
    assert folder.run(*command, "--format", "json").suite["findings"] == []


def test_random_swaps_hardly_ever_have_a_finding(folder):
    planted.write(folder, planted.lose_passives, planted.shorten_long_arcs)
    assert benchmark.false_alarms(diff_of(folder), swaps=40) <= 4


def test_figures_are_of_all_cases_though_only_some_are_searched(folder, monkeypatch):
    planted.write(folder, planted.lose_passives)
    diff = diff_of(folder)
    monkeypatch.setattr(findings, "MOST_SEARCHED", 60)
    (finding,) = findings.of(diff)
    for side, count in ((diff.old, finding.old), (diff.new, finding.new)):
        arcs = [d for case in side.cases for d in case.divergences if d.kind != "features"]
        assert count == sum((d.gold_label, d.test_label) == ("nsubj:pass", "nsubj") for d in arcs)
    assert len(finding.cases) > 60


def test_a_large_suites_counts_say_if_they_leave_out_unchanged_cases(folder, monkeypatch):
    planted.write(folder)
    folder.write("new.conllu", planted.conllu(planted.flatten_emails, noise=1))
    diff = diff_of(folder)
    (whole,) = findings.of(diff)
    monkeypatch.setattr(findings, "MOST_UNCHANGED", 10)
    (part,) = findings.of(diff)
    assert part.old < whole.old
    assert part.new - part.old == whole.new - whole.old
    assert "words in the cases that changed" in "".join(t for t, _ in summary(diff, part))


def test_the_printed_command_lists_the_findings_cases(folder):
    command = (*planted.write(folder, planted.shorten_long_arcs), "--rules", "ud")
    (finding,) = folder.run(*command, "--format", "json").suite["findings"]
    (line,) = (line for line in folder.run(*command).out.split("\n") if "cases: goldsuite" in line)
    count, _, printed = line.partition(" cases: goldsuite ")
    listed = folder.run(*shlex.split(printed), "--format", "json").suite["cases"]
    assert [case["id"] for case in listed] == finding["cases"]
    assert int(count) == len(listed) == folder.run(*shlex.split(printed)).out.count(" penalty ")


INTENTS = [intent for intent in "abcdefgh" for _ in range(25)]


def losing(intent, count):
    """A run that gets the first few of one intent wrong."""
    first = INTENTS.index(intent)
    return [*INTENTS[:first], *"b" * count, *INTENTS[first + count :]]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [((0, 1, 2), (20, 21, 22), ["a taken for b"]), ((0, 1, 22), (2, 20, 25), [])],
)
def test_with_several_runs_a_change_must_stand_out_from_them(folder, old, new, names):
    intent_project(folder, INTENTS)
    record_intents(folder, "v1", *(losing("a", count) for count in old))
    record_intents(folder, "v2", *(losing("a", count) for count in new))
    suite = folder.run("diff", "v1", "v2", "--format", "json").suite
    assert [finding["name"] for finding in suite["findings"]] == names


def test_a_gate_shows_findings_when_it_fails(folder):
    intent_project(folder, INTENTS)
    record_intents(folder, "v1", INTENTS)
    record_intents(folder, "v2", losing("a", 20))
    failed = folder.run("gate", "v2", code=1).out
    assert "a taken for b: 0 → 20 utterances, 100% of the rise" in failed
    assert "20 cases: goldsuite diff v1 v2 --suite main --list" in failed
    assert "Findings" not in folder.run("gate", "v1", "--baseline", "v2").out


@pytest.mark.slow
def test_faults_planted_in_real_outputs_are_named_and_swaps_are_not(shared, tmp_path):
    data = benchmark.Data(shared / "data", tmp_path)
    assert sum(is_named for _, _, is_named in benchmark.planted(data, seed=0)) >= 9
    assert benchmark.false_alarms(data.of_trees(data.new), swaps=30) <= 3
