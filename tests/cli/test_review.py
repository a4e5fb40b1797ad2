"""`goldsuite review`, in a real pseudo-terminal whose screen is read as a person would read it."""

import json
import shlex
import signal
import sys
import time
from datetime import date, timedelta

import pexpect
import pyte
import pytest

from goldsuite.runner.recording import RunOptions
from goldsuite.suites import config
from goldsuite.workflows.review import SuiteReview, VariantReview
from goldsuite.workflows.run import run
from tests.support.command import GOLDSUITE, environment
from tests.support.goldens import Bench, lines
from tests.support.trees import TEXTS, chain, treebank


class Terminal:
    def __init__(self, folder, arguments, variables):
        self.screen = pyte.Screen(90, 24)
        self._stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            GOLDSUITE[0],
            [*GOLDSUITE[1:], "review", *arguments],
            cwd=folder.root,
            env=environment(TERM="xterm", VISUAL="", **variables),
            dimensions=(24, 90),
            timeout=120,
        )

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def sees(self, words, keys=""):
        """Press the keys, wait for the words, and give the whole screen."""
        self.child.send(keys)
        deadline = time.monotonic() + 120
        while True:
            try:
                self._stream.feed(self.child.read_nonblocking(1 << 16, 0.1))
            except pexpect.TIMEOUT:
                if words in self.text:
                    return self.text
            except pexpect.EOF:
                pytest.fail(self.text)
            assert time.monotonic() < deadline, self.text

    def ends(self, keys="q", code=0):
        self.child.send(keys)
        rest = self.child.read().decode()
        self.child.close()
        assert self.child.exitstatus == code, rest
        assert "\x1b[?25h\x1b[?1049l" in rest, "the terminal is given back"
        return rest


@pytest.fixture
def review(folder):
    opened = []

    def start(*arguments, **variables):
        opened.append(Terminal(folder, arguments, variables))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.child.close(force=True)


def changed(folder, relations=("obj", "iobj", "obl", "nmod")):
    output = "".join(chain(text, relation=r) for text, r in zip(TEXTS, relations, strict=True))
    return Bench(folder, "g.conllu", treebank(*TEXTS), output, "snapshot")


def test_each_decision_does_what_it_says(folder, review):
    bench, terminal = changed(folder), review()
    screen = terminal.sees("q quit")
    assert "[1/4] main (snapshot): case 1" in screen
    assert any("mice  dep *" in line and "mice  obj *" in line for line in screen.split("\n"))
    terminal.sees("+3      mice", "p")
    terminal.sees("[2/4]", "a")
    terminal.sees("[3/4]", "r")
    terminal.sees("[4/4]", "s")
    terminal.sees("is not a day to come", "wновое правилоо\x7f\rsoon\r")
    terminal.sees("Nothing is left", "30\r")
    summary = "1 accepted, 1 rejected, 1 skipped, 1 waived; changed g.conllu, goldsuite.toml"
    assert summary in terminal.ends("\r")

    assert bench.penalties() == [0, 3, 2, 2]
    project = config.load(folder.root)
    (waiver,) = project.suites["main"].settings.waive
    assert (waiver.case, waiver.reason, waiver.max_penalty) == ("4", "новое правило", 2)
    assert date.today() + timedelta(29) <= waiver.until <= date.today() + timedelta(30)
    for again, ids in ((False, ["3"]), (True, ["2", "3"])):
        assert [c.case.id for c in SuiteReview(project, None, "latest", again=again).cases] == ids


def test_identical_changes_are_settled_together_and_all_can_be_undone(folder, review):
    bench = changed(folder, ("obj", "obl", "obj", "obj"))
    before = bench.text, folder.read("goldsuite.toml")
    terminal = review()
    terminal.sees("all 3 cases with this change")
    terminal.sees("case 2", "A")
    assert bench.penalties() == [0, 3, 0, 0]
    terminal.sees("Not waived", "wno\x1b")
    terminal.sees("Nothing is left", "wlater\r\r")
    terminal.sees("nothing to undo", "uuu")
    assert "4 left" in terminal.ends()
    assert (bench.text, folder.read("goldsuite.toml")) == before


@pytest.mark.parametrize("way", ["ctrl-c", "kill"])
def test_decisions_so_far_are_kept_however_it_ends(folder, review, way):
    bench, terminal = changed(folder), review()
    terminal.sees("q quit")
    terminal.sees("[2/4]", "a")
    if way == "kill":
        terminal.child.kill(signal.SIGKILL)
        terminal.child.wait()
    else:
        assert "1 accepted, 3 left" in terminal.ends("\x03", 130)
    assert bench.penalties() == [0, 3, 2, 2]


def test_undo_never_overwrites_what_someone_else_has_saved(folder, review):
    bench, terminal = changed(folder), review()
    terminal.sees("q quit")
    terminal.sees("[2/4]", "a")
    folder.write("g.conllu", theirs := bench.text.replace("rain", "drizzle"))
    terminal.sees("Not done: the file has changed", "u")
    terminal.sees("[3/4]", "s")
    terminal.sees("[4/4]", "a")
    assert bench.text == theirs.replace(chain(TEXTS[2], 3), chain(TEXTS[2], 3, relation="obl"))


EDITOR = """
import pathlib, sys
draft, script = pathlib.Path(sys.argv[1]), pathlib.Path("edits.txt")
edit, _, rest = script.read_text().partition("\\n")
old, new = edit.split(" => ")
assert old in draft.read_text()
draft.write_text(draft.read_text().replace(old, new))
script.write_text(rest)
"""


def editor(folder, *edits):
    folder.write("edits.txt", "\n".join(edits))
    return shlex.join([sys.executable, str(folder.write("my editor.py", EDITOR))])


def test_an_edit_is_checked_and_a_faulty_one_is_not_lost(folder, review):
    bench = changed(folder)
    terminal = review(EDITOR=editor(folder, "2\tobj\t_\t_ => 9\tobj\t_\tMine=Yes", "\t9 => \t1"))
    terminal.sees("q quit")
    terminal.sees("the head '9' is out of range", "e")
    assert bench.text == treebank(*TEXTS)
    terminal.sees("Saved your edit", "e")
    edited = chain(TEXTS[0], 1, relation="obj").replace("2\tobj\t_\t_", "1\tobj\t_\tMine=Yes")
    assert bench.text == treebank(*TEXTS).replace(chain(TEXTS[0], 1), edited)


def test_slots_are_edited_as_marks_in_the_text(folder, review):
    slot = {"label": "genre", "start": 5, "end": 9}
    output = lines({"text": "play cool jazz", "intent": "play", "slots": [slot]})
    bench = Bench(folder, "g.csv", "text,intent,slots\nplay cool jazz,stop,\n", output)
    terminal = review(EDITOR=editor(folder, "[cool](genre) jazz => [cool jazz](genre)"))
    terminal.sees("play [cool](genre) jazz → play")
    terminal.sees("Saved your edit", "e")
    slots = json.dumps([slot | {"end": 14}]).replace('"', '""')
    assert bench.text == f'text,intent,slots\nplay cool jazz,play,"{slots}"\n'


def test_a_tall_case_scrolls_and_its_text_cannot_steer_the_terminal(folder, review):
    text = " ".join(["\x1b[2J[bold]", *(f"w{n}" for n in range(40))])
    output = chain(text).replace("\t1\tdep", "\t1\tobj")
    Bench(folder, "g.conllu", chain(text), output)
    terminal = review()
    screen = terminal.sees("more: j k scroll")
    assert "\\x1b[2J[bold] w0" in screen
    assert "q quit" in screen
    bottom = terminal.sees("─" * 90 + "\na accept", " " * 9 + "\x1b[B")
    assert "w39" in bottom
    assert "more:" not in bottom
    terminal.child.setwinsize(100, 90)
    terminal.screen.resize(100, 90)
    terminal.sees("\\x1b[2J[bold] w0")


def test_generated_variants_are_settled_one_by_one_or_by_word_pair(folder, review):
    def variant(text, *edits):
        origin = {"seed": "1", "seed_text": "book a table", "edits": edits, "failed": True}
        return {"text": text, "intent": "book", "origin": origin}

    changed(folder)
    hold, grab, kindly = ["Book", "hold"], ["book", "grab"], ["", "kindly"]
    records = [
        variant("hold a table", hold),
        variant("kindly hold a table", hold, kindly),
        variant("kindly grab a table", grab, kindly),
        variant("kindly book a table", kindly),
    ]
    folder.write("variants.jsonl", lines(*records))
    terminal = review("variants.jsonl")
    assert "book a table" in terminal.sees("book → hold")
    terminal.sees("Banned book → hold, which settles 2 variants", "b")
    terminal.sees("Allowed (nothing) → kindly, which settles 1 variant", "l2\r")
    terminal.sees("Nothing is left", "a")
    assert folder.read("word-pairs.txt") == "ban book -> hold\nallow -> kindly\n"
    records[2]["origin"]["review"] = "accepted"
    assert folder.read("variants.jsonl") == lines(*records)
    terminal.sees("nothing to undo", "uuuu")
    assert not (folder / "word-pairs.txt").exists()


def test_generated_failures_are_offered_first(folder):
    changed(folder)
    origins = [{"seed": "1", "edits": [], "failed": failed} for failed in (False, True) * 2]
    records = [{"text": str(n), "intent": "a", "origin": own} for n, own in enumerate(origins)]
    path = folder.write("variants.jsonl", lines(*records))
    assert VariantReview(config.load(folder.root), path).indices == [1, 3, 0, 2]


def test_without_a_terminal_it_names_accept(folder):
    changed(folder)
    assert "goldsuite accept --case" in folder.run("review", code=2).err


def test_an_evaluation_suite_offers_only_what_changed_since_its_baseline(folder):
    def output(*relations):
        return "".join(chain(text, relation=r) for text, r in zip(TEXTS, relations, strict=True))

    old, gate = output("obj", "obj", "dep", "obj"), '[suites.main.gate]\nbaseline = "v1"'
    bench = Bench(folder, "g.conllu", treebank(*TEXTS), old, settings=gate)
    run([bench.suite], RunOptions(version="v1", from_file=folder / "output"))
    new = folder.write("output", output("obj", "dep", "obj", "obl"))
    run([bench.suite], RunOptions(from_file=new))
    assert [c.case.id for c in SuiteReview(bench.project, None, "latest").cases] == ["3", "4"]


def test_a_digit_grades_an_unjudged_hit(folder, review):
    folder.write("records.jsonl", '{"id": "a", "title": "Owls hunt"}\n{"id": "b", "title": "Owls"}')
    folder.write("queries.tsv", "1\towls\n2\thunt\n")
    folder.write("qrels.txt", "1 0 z 1\n")
    suite = 'task = "search"\nsystem = "own"\ngolden = "qrels.txt"\ncorpus = "queries.tsv"'
    folder.write("goldsuite.toml", f'systems.own.sqlite = "records.jsonl"\n[suites.s]\n{suite}')
    folder.run("run")
    terminal = review()
    assert "Hit 1, b, is unjudged" in terminal.sees("0 1 2 3 4 grade")
    assert "title: Owls hunt" in terminal.sees("Hit 2, a", "2")
    terminal.sees("[2/2]", "0")
    terminal.sees("Nothing is left", "3")
    assert "2 graded; changed qrels.txt" in terminal.ends()
    assert folder.read("qrels.txt") == "1 0 z 1\n1 0 b 2\n1 0 a 0\n2 0 a 3\n"
