"""Deciding between two answers: what reaches the golden, in each task and on the screen."""

import json
import shlex
import shutil
import sys

import pytest

from goldsuite.goldens.pairwise import BOTH, LEFT, RIGHT, PairReview
from goldsuite.model.errors import InputError
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from tests.cli.test_review import review as review
from tests.support import drilled
from tests.support.drilled import DRILLED
from tests.support.pairwise import Release


def opened(folder, version="new", baseline="old"):
    (suite,) = open_suites(config.load(folder.root), ())
    return PairReview(suite, version, baseline)


def choose_new(queue, place, is_right=True):
    queue.choose([place], LEFT if queue.changes[place].is_swapped == is_right else RIGHT)


def diff(folder, new="new"):
    return folder.run("diff", "old", new, "--format", "json").suite


@pytest.mark.parametrize("name", drilled.OF_RAW_TEXT)
def test_each_key_works_in_every_task(folder, monkeypatch, name):
    monkeypatch.chdir(folder.root)
    own, texts = DRILLED[name], [f"Owls{number} hunt" for number in range(6)]
    shutil.copy(drilled.__file__, folder / "system.py")
    folder.write("raw.txt", "".join(f"{text}\n" for text in texts))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\npython = "system:answer"\n[suites.raw]\ntask = "{own.task}"\n'
        f'mode = "pairwise"\nsystem = "it"\ncorpus = "raw.txt"\ngolden = "g.{own.suffix}"\n',
    )
    for version, spoiled in (("old", []), ("new", texts[:4])):
        state = {"task": name, "spoiled": dict.fromkeys(spoiled, 0)}
        folder.write("state.json", json.dumps(state))
        folder.run("run", "--as", version)
    queue = opened(folder)
    assert queue.size == 4
    choose_new(queue, 0)
    choose_new(queue, 1, is_right=False)
    queue.edit(2, queue.draft(2)[0])
    if name == "grammar":  # A sentence is good or it is not.
        choose_new(queue, 3)
    else:
        queue.choose([3], BOTH)
    found = diff(folder)
    assert (found["judged"], found["delta"]) == (4, pytest.approx(queue.estimate.delta))
    deltas = {case["id"]: case["new"] - case["old"] for case in found["cases"]}
    first, second, _, last = (deltas.get(change.id, 0) for change in queue.changes)
    assert first < 0 < second
    assert last == 0 or name == "grammar"
    for _ in range(4):
        queue.undo()
    assert not (folder / f"g.{own.suffix}").exists()
    assert not queue.estimate.front


def tree(*links):
    rows = enumerate(zip(("Owls", "hunt", "small", "mice"), links, strict=True), 1)
    cells = (
        f"{n}\t{w}\t{w}\tX\t_\t_\t{link.replace(' ', chr(9))}\t_\t_\n" for n, (w, link) in rows
    )
    return f"# text = Owls hunt small mice\n{''.join(cells)}\n"


@pytest.fixture
def trees(folder, monkeypatch):
    monkeypatch.chdir(folder.root)
    folder.write("raw.txt", "Owls hunt small mice\n")
    table = 'task = "parse"\nmode = "pairwise"\ncorpus = "raw.txt"\ngolden = "g.conllu"'
    folder.write("goldsuite.toml", f"[suites.raw]\n{table}\n")

    def record(version, *links):
        folder.write("out.conllu", tree(*links))
        folder.run("run", "--as", version, "--from", "out.conllu")

    record("old", "2 nsubj", "0 root", "4 amod", "2 obj")
    record("new", "2 nsubj", "0 root", "4 amod", "2 obl")
    return record


def links(folder):
    rows = (line.split("\t") for line in folder.read("g.conllu").splitlines() if "\t" in line)
    return [f"{cells[6]} {cells[7]}" for cells in rows]


def test_a_tree_is_decided_only_where_it_differs(folder, trees):
    choose_new(opened(folder), 0)
    assert links(folder) == ["_ _", "_ _", "_ _", "2 obl"]
    assert diff(folder)["delta"] == -1

    trees("later", "4 nsubj", "0 root", "4 amod", "2 obl")
    found = diff(folder, "later")
    assert (found["judged"], len(found["queue"]), found["better"]) == (0, 1, 0)
    folder.run("gate", "later", "--baseline", "old", code=3)
    choose_new(opened(folder, "later"), 0, is_right=False)
    assert links(folder) == ["2 nsubj", "_ _", "_ _", "2 obl"]
    assert diff(folder, "later")["interval"] == [0, 0]


def test_a_later_decision_fills_in_each_alternative(folder, trees):
    opened(folder).choose([0], BOTH)
    assert sorted(links(folder)) == ["2 obj", "2 obl", *["_ _"] * 6]
    trees("later", "4 nsubj", "0 root", "4 amod", "2 obl")
    queue = opened(folder, "later")
    before = folder.read("g.conllu")
    choose_new(queue, 0, is_right=False)
    assert diff(folder, "later")["delta"] == 1
    queue.undo()
    assert folder.read("g.conllu") == before
    queue.choose([0], BOTH)
    assert diff(folder, "later")["interval"] == [0, 0]


def test_what_is_no_tree_is_judged_whole(folder, trees):
    choose_new(opened(folder), 0)
    trees("later", "2 nsubj", "0 root", "4 amod", "3 obl")
    choose_new(opened(folder, "later"), 0, is_right=False)
    assert "_ _" not in links(folder)
    assert "not-a-tree" in diff(folder, "later")["new"]["kinds"]


def test_a_missing_answer_cannot_be_chosen(folder, monkeypatch):
    monkeypatch.chdir(folder.root)
    release = Release(folder, size=3)
    release.record("new", {release.texts[0]: None})
    queue = opened(folder)
    with pytest.raises(InputError, match="no output"):
        choose_new(queue, 0)
    choose_new(queue, 0, is_right=False)
    assert [record["intent"] for record in release.golden()] == ["pay"]


def test_the_sides_are_shuffled(folder, monkeypatch):
    monkeypatch.chdir(folder.root)
    Release(folder, losses=60)
    assert 15 < sum(change.is_swapped for change in opened(folder).changes) < 45


def test_a_review_is_blind_and_says_when_it_is_settled(folder, review):
    release = Release(folder, gains=40)
    release.record("new", {}, confidence=0.77)
    edit = "import sys; p = open(sys.argv[1]).read(); open(sys.argv[1], 'w').write(%s)"
    edit %= "p.replace('pay', 'gift').replace('stop', 'gift')"
    terminal = review("raw", "--version", "new", EDITOR=shlex.join([sys.executable, "-c", edit]))
    screen = terminal.sees("l left  r right  b both  n neither")
    assert not any(tell in screen for tell in ("old", "new", "0.77", "Settled"))
    terminal.sees("[2/40]", "n")
    screen = terminal.sees("[3/40]", "s")
    assert [record["intent"] for record in release.golden()] == ["gift"]
    screen = terminal.sees("[2/40]", "u")
    (row,) = (line.split() for line in screen.split("\n") if line.split()[-2:] in SIDES)
    terminal.sees("Settled: it passes max_delta = 0", "L" if row[-2] == "pay" else "R")
    assert "exactly -39" in terminal.ends("\r")
    assert "0.77" not in folder.read("decided.jsonl")
    release.gate(0)


SIDES = (["pay", "stop"], ["stop", "pay"])
