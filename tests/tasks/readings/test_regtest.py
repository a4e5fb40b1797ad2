"""An apertium-regtest project, on Debian's tools, beside apertium-regtest itself."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from goldsuite.formats import recognition
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.snapshots import Snapshot
from goldsuite.tasks.readings import blocks
from tests.support import apertium
from tests.support.tools import lacking

SAMPLE = Path(__file__).parents[2] / "data/tasks/readings"
INPUTS = "# Nouns\nThe name is on the table.\nCats run.  # short\n\nWe name the dog.\n"
BAD_RULE = "REMOVE:no-noun (n) IF (-1 (n pl)) ;\n"


def regtest(folder):
    done = subprocess.run(["apertium-regtest", "test"], cwd=folder.root, capture_output=True)
    return done.returncode == 0 and b"All tests pass" in done.stdout


def started(folder, modes=("eng-disam",), **settings):
    if not (shutil.which("apertium-regtest") and shutil.which("vislcg3")):
        lacking("apertium-regtest and cg3")
    if not apertium.ANALYSER.exists():
        lacking("apertium-eng-spa")
    apertium.write_project(folder.root, INPUTS, modes)
    if settings:
        index = json.loads(folder.read("test/tests.json"))
        folder.write("test/tests.json", json.dumps({**index, "settings": settings}))
    assert regtest(folder)
    folder.run("init", "--golden", "test/tests.json")


def test_two_commands_lead_to_a_passing_gate(folder):
    started(folder, ("eng-disam", "eng-spa"))
    suites = folder.run("gate", "--format", "json").json["suites"]
    assert [(suite["name"], suite["compared"]) for suite in suites] == [
        ("eng-disam", 3),
        ("eng-spa", 3),
    ]


@pytest.mark.parametrize("structure", ["flat", "nested"])
def test_an_edit_to_a_rule_is_reported_at_its_stage_and_accepted_for_both_tools(folder, structure):
    started(folder, structure=structure)
    folder.run("run", "--as", "v1")
    folder.write("eng.rlx", apertium.GRAMMAR + BAD_RULE)
    said = folder.run("gate", code=1).out
    assert "stage disam" in said
    assert "1 right reading removed, by REMOVE:4:no-noun" in said
    suite = folder.run("diff", "v1", "latest", "--format", "json", "--by", "stage").suite
    assert [(case["text"], case["stage"]) for case in suite["cases"]] == [("Cats run.", "disam")]
    assert suite["removed_by"] == {"REMOVE:4:no-noun": 1}
    rows = {row["name"]: row["new"]["cases"] for row in suite["slices"]["stage"]}
    assert rows == {"disam": 1, "(none)": 2}
    assert not regtest(folder)
    before = folder.snapshot("test")
    folder.run("accept")
    changed = [path for path, content in folder.snapshot("test").items() if content != before[path]]
    assert len(changed) == 1
    folder.run("add", "eng-disam", "Dogs bark.", "--yes")
    assert folder.read("test/input.txt") == INPUTS + "Dogs bark.\n"
    assert regtest(folder)
    folder.run("gate")


def test_a_trace_whose_numbers_move_is_no_change(folder):
    started(folder)
    folder.run("run", "--as", "v1")
    folder.write("eng.rlx", "# A comment\n\n" + apertium.GRAMMAR)
    assert folder.run("gate", "--baseline", "v1", "--format", "json").suite["cases"] == []


def test_a_sentence_that_crashes_a_stage_costs_only_itself(folder):
    started(folder)
    folder.write("test/input.txt", "Cats / dogs\n" + INPUTS)
    cases = folder.run("gate", "--format", "json", code=1).suite["cases"]
    assert [case["stage"] for case in cases] == ["morph", None, None, None]
    assert cases[0]["reason"].startswith("stage morph: the system exited with status 1")


def test_an_edit_to_a_snapshot_shows_against_a_revision(folder):
    started(folder)
    folder.git("init", "--quiet")
    folder.git("add", "--all")
    folder.git("commit", "--quiet", "--message", "Begin")
    folder.write("eng.rlx", apertium.GRAMMAR + BAD_RULE)
    folder.run("run")
    folder.run("accept")
    suite = folder.run("gate", "--baseline", "HEAD", "--format", "json").suite
    assert [edit["text"] for edit in suite["tests"]["edited"]] == ["Cats run."]


def sample(folder, mode, output):
    shutil.copytree(SAMPLE, folder.root, dirs_exist_ok=True)
    settings = f'[suites.a]\ntask = "readings"\nmode = "{mode}"\ngolden = "test/tests.json"\n'
    folder.write("goldsuite.toml", settings)
    answers = folder.read("answers.snap").replace('pres\n| \t"hunt" n sg\n\n', f"{output}\n\n")
    folder.write("answers.snap", answers.encode())
    return folder.run("run", "--from", "answers.snap", "--format", "json").suite["penalty"]


@pytest.mark.parametrize(
    ("mode", "output", "penalty"),
    [
        ("snapshot", "pres", 0),
        ("snapshot", "imp", 0),
        ("snapshot", 'pres\n| \t"hunt" n sg', 0),
        ("snapshot", "inf", 2),
        ("evaluation", "imp", 0),
        ("evaluation", 'pres\n| \t"hunt" n sg', 1),
    ],
)
def test_every_option_is_right_and_so_is_a_snapshot_in_its_mode(folder, mode, output, penalty):
    assert sample(folder, mode, output) == penalty


def test_accepting_into_an_evaluation_keeps_the_other_options(folder):
    sample(folder, "evaluation", "inf")
    before = folder.snapshot("test")
    folder.run("accept", "a", "--case", "Owls hunt")
    changed = [path for path, content in folder.snapshot("test").items() if content != before[path]]
    assert changed == [Path("owls-disam-gold.txt")]
    assert folder.read("test/owls-disam-gold.txt").count("[/option]") == 3


def test_a_case_is_widened_and_removed_in_all_its_files():
    (part,) = recognition.parts(SAMPLE / "test/tests.json")
    file = GoldenFile(part)
    other = Snapshot.staged(None, {"disam": "^The/the<det>$"}).body
    _, records = file.edited(file.editor.widen(1, other).splices)
    assert Snapshot.of(records[1].body).ideals == {"disam": ["^The/the<det>$"]}
    changes, records = file.edited(file.editor.remove([0]))
    assert records == file.editor.records[1:]
    assert not any(blocks.id_of("Owls hunt").encode() in change.after for change in changes)


def test_a_malformed_cohort_is_named_in_its_own_file(folder):
    sample(folder, "snapshot", "pres")
    name = "test/owls-disam-gold.txt"
    folder.write(name, folder.read(name).replace('"hunt" vblex imp', '"hunt vblex imp').encode())
    assert f"{name}:9: the lemma's quote is not closed" in folder.run("check", code=2).err


def test_the_real_folder_is_read_with_its_ids(folder, shared):
    shutil.copytree(shared / "data/apertium/test", folder / "test")
    said = folder.run("init", "--golden", "test/tests.json").out
    assert "25 cases" in said
    assert "convert, disam, morph" in said
    assert "Munroe states" in folder.run("show", "4vP5ycsdMq_R").out
