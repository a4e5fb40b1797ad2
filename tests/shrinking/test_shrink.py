"""`shrink` finds a short input with the same mistake, whose golden is still right."""

import json
import shlex

import pytest

from tests.support import shrinkable
from tests.support.repositories import commit


def shrunk(folder, *arguments, **options):
    return folder.run("shrink", *arguments, "--format", "json", **options).json


def under_git(folder):
    folder.git("init", "--quiet", "--initial-branch=main")
    commit(folder, "Start")
    return folder


def test_a_clause_is_lifted_and_pruned_by_one_start_of_the_system(folder, tmp_path_factory):
    shrinkable.project(folder, "wrong small")
    starts = tmp_path_factory.mktemp("log") / "starts"
    before = folder.snapshot()
    result = shrunk(folder, "1", env={"STARTS": str(starts)})
    assert (result["text"], result["words"]) == ("owls hunt small mice .", 5)
    assert result["original"].startswith("Yesterday the old farmer")
    arcs = [row.split("\t")[6:8] for row in result["golden"].splitlines()[1:-1]]
    assert arcs == [["2", "nsubj"], ["0", "root"], ["4", "amod"], ["2", "obj"], ["2", "punct"]]
    assert result["calls"] <= 4
    assert starts.read_text() == "start\n"
    assert {p for p in folder.snapshot() if "__pycache__" not in p.parts} == set(before)


def test_the_words_that_bring_the_mistake_about_stay(folder):
    shrinkable.project(folder, "wrong small often night")
    assert shrunk(folder, "1")["text"] == "owls often hunt small mice at night ."


def test_of_several_faults_the_best_is_taken_unless_a_word_is_named(folder):
    shrinkable.project(folder, "wrong old\nwrong hungry")
    assert shrunk(folder, "1")["fault"]["at"] == "hungry"
    named = shrunk(folder, "1", "--word", "old")
    assert named["text"] == "the old farmer said that owls hunt mice ."
    assert "has no fault at “mice”" in folder.run("shrink", "1", "--word", "mice").out
    assert "has no word 'voles'" in folder.run("shrink", "1", "--word", "voles", code=2).err


def test_a_failure_on_a_candidate_is_not_the_same_mistake(folder):
    shrinkable.project(folder, "wrong small\nneeds often")
    assert shrunk(folder, "1")["text"] == "owls often hunt small mice ."
    assert "the system fails on it" in folder.run("shrink", "2").out


def test_a_case_that_has_no_fault_or_cannot_shrink_says_so(folder):
    shrinkable.project(folder, "wrong cats")
    assert "It has no fault." in folder.run("shrink", "1").out
    result = shrunk(folder, "a")
    assert result["text"] == result["original"]
    assert result["reason"].startswith("cannot shrink")


def test_a_fault_that_the_rules_ignore_is_none(folder):
    shrinkable.project(folder, "wrong small", 'rules = "rules.toml"\n')
    folder.write("rules.toml", '[[rule]]\nname = "labels"\nkind = "relation"\nignore = true\n')
    assert shrunk(folder, "1")["reason"] == "has no fault"


def test_the_baseline_stays_right_and_its_own_faults_are_passed_over(folder):
    under_git(shrinkable.project(folder, "lonely mice night\nwrong owls"))
    folder.write("faults.txt", "wrong small\nwrong owls")
    result = shrunk(folder, "1", "--baseline", "HEAD")
    assert (result["text"], result["checked"]) == ("owls hunt small mice at night .", True)


def test_a_version_whose_commit_has_another_system_checks_nothing(folder):
    shrinkable.project(folder).run("run", "--as", "v1")
    folder.write("faults.txt", "wrong small")
    ran = under_git(folder).run("shrink", "1", "--baseline", "v1", "--format", "json")
    assert "does not answer as it was recorded" in ran.err
    assert (ran.json["words"], ran.json["baseline"], ran.json["checked"]) == (5, None, False)


def test_a_failing_gates_command_runs_and_its_result_can_be_added_once(folder):
    shrinkable.project(folder).run("run", "--as", "v1")
    folder.write("faults.txt", "wrong small")
    failed = folder.run("gate", "--baseline", "v1", "--suite", "main", code=1).out
    (command,) = (line for line in failed.splitlines() if "goldsuite shrink" in line)
    arguments = shlex.split(command.partition("goldsuite ")[2])
    assert "not added" in folder.run(*arguments, "--to", "short", input="n\n").out
    assert "added case" in folder.run(*arguments, "--to", "short", "--yes").out
    assert "has this sentence already" in folder.run(*arguments, "--to", "short", "--yes").out
    added = folder.run("run", "short", "--format", "json").suite["cases"][-1]
    assert (added["text"], added["penalty"]) == ("owls hunt small mice .", 1)
    assert added["tags"] == ["amod-taken-for-dep"]


def test_a_list_drops_results_that_are_alike(folder):
    shrinkable.project(folder, "wrong small\nwrong grey\nwrong owls")
    found = shrunk(folder, "--suite", "main", "--list", "confusion=amod taken for dep")
    assert (found["listed"], [one["fault"]["at"] for one in found["results"]]) == (2, ["grey"])
    folder.write("faults.txt", "wrong hungry\nwrong grey")
    assert len(shrunk(folder, "--suite", "main", "--list", "label=amod")["results"]) == 2
    assert "No case has" in folder.run("shrink", "--suite", "main", "--list", "kind=head").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "a case, or else --list"),
        ("1 --list kind=head", "a case, or else --list"),
        ("--list kind=head", "Pick one with --suite"),
        ("--suite main --list knd=head", "Did you mean 'kind'"),
        ("--suite main --list worse", "needs a baseline"),
        ("1 --to shrt", "short"),
        ("1 --to short --format json", "Give --yes"),
        ("1 --baseline nowhere", "not in a git repository"),
    ],
)
def test_what_cannot_be_done_is_refused(folder, arguments, message):
    shrinkable.project(folder, "wrong small")
    assert message in folder.run("shrink", *arguments.split(), code=2).err


def one_suite(folder, task, golden, content, function):
    folder.write(golden, content)
    folder.write("it.py", function)
    suite = f'[suites.main]\ntask = "{task}"\nsystem = "it"\ngolden = "{golden}"\n'
    folder.write("goldsuite.toml", f'[systems.it]\npython = "it:answer"\n{suite}')
    return folder


BOT = """
def one(text):
    start = text.find("cool jazz")
    slots = [{"label": "genre", "start": start, "end": start + 9}] * (start >= 0)
    return {"intent": "stop" if "not" in text.split() else "play", "slots": slots}

def answer(texts):
    return list(map(one, texts))
"""
TEXT = "why not put on some cool jazz for me"


@pytest.mark.parametrize(
    "slots",
    [
        {"slots": [{"label": "genre", "start": 20, "end": 29}]},
        {"tokens": TEXT.split(), "tags": [*"OOOOO", "B-genre", "I-genre", *"OO"]},
    ],
)
def test_an_utterance_keeps_its_slots(folder, slots):
    record = {"id": "1", "text": TEXT, "intent": "play", **slots}
    one_suite(folder, "nlu", "golden.jsonl", json.dumps(record) + "\n", BOT)
    assert shrunk(folder, "1", "--to", "main", "--yes")["text"] == "not cool jazz"
    added = folder.run("run", "--format", "json").suite["cases"][-1]
    assert [divergence["kind"] for divergence in added["divergences"]] == ["intent"]


def test_the_word_that_speaks_for_the_intent_stays(folder):
    texts = ["why not play something", *(f"play number {n}" for n in range(5))]
    records = [{"id": str(n), "text": t, "intent": "play"} for n, t in enumerate(texts)]
    one_suite(folder, "nlu", "golden.jsonl", "".join(json.dumps(r) + "\n" for r in records), BOT)
    assert shrunk(folder, "0")["text"] == "not play"


def test_a_sentence_of_a_grammar_must_stay_one_for_the_baseline(folder):
    grammar = "def answer(texts):\n    return ['owls' in t and 'hunt' in t{} for t in texts]\n"
    sentence = "the old owls never hunt at noon"
    one_suite(folder, "grammar", "sentences.txt", sentence + "\n", grammar.format(""))
    under_git(folder).write("it.py", grammar.format(" and 'never' not in t"))
    assert shrunk(folder, sentence)["text"] == "owls never hunt"
    commit(folder, "Break")
    assert "Name such a revision with --baseline" in folder.run("shrink", sentence).out
    assert shrunk(folder, sentence, "--baseline", "HEAD~")["golden"] == "owls never hunt\n"


def test_a_text_takes_its_golden_from_the_baseline(folder):
    tool = "def answer(texts):\n    return [t.upper(){} for t in texts]\n"
    one_suite(folder, "text", "golden.snap", "", tool.format(""))
    (folder / "golden.snap").unlink()
    folder.write("inputs.txt", "one two three four five\n")
    settings = folder.read("goldsuite.toml") + 'mode = "snapshot"\ncorpus = "inputs.txt"\n'
    folder.write("goldsuite.toml", settings)
    folder.run("run")
    folder.run("accept", "main")
    under_git(folder).write("it.py", tool.format(".replace('THREE FOUR', '34')"))
    result = shrunk(folder, "one two three four five")
    assert result["text"] == "three four"
    assert "THREE FOUR" in result["golden"]
