"""`show` on any text, and on a sentence that several suites have."""

from tests.support import shrinkable
from tests.support.repositories import commit, state
from tests.support.trees import toy_project


def repository(folder):
    toy_project(folder).git("init", "--quiet")
    commit(folder, "Start")
    folder.git("tag", "start")
    return folder


def test_any_text_is_run_today_and_at_revisions_and_nothing_is_written(folder):
    repository(folder).write("faults.txt", "wrong voles")
    before = state(folder), set(folder.snapshot())
    shown = folder.run("show", "--run", "Owls eat voles", "start", "--format", "json").json
    outputs = {one["version"]: one["output"] for one in shown["versions"]}
    assert {name: "wrong" in output for name, output in outputs.items()} == {
        "today": True,
        "start": False,
    }
    drawn = folder.run("show", "--run", "Owls eat voles", "start").out
    (line,) = (line for line in drawn.splitlines() if "wrong" in line)
    assert line.count("voles") == 2
    assert (state(folder), set(folder.snapshot())) == before


def test_a_failure_is_shown_and_bad_requests_are_refused(folder):
    repository(folder).write("faults.txt", "drop voles")
    assert "no output" in folder.run("show", "--run", "Owls eat voles", "start").out
    assert "is empty" in folder.run("show", "--run", " ", code=2).err
    assert "Did you mean 'start'" in folder.run("show", "--run", "Owls", "stort", code=2).err
    assert "show needs a case" in folder.run("show", code=2).err


def test_white_space_parts_the_tokens_of_a_system_that_takes_them(folder):
    shrinkable.project(folder)
    folder.write("echo.py", "def parse(blocks):\n    return blocks\n")
    settings = folder.read("goldsuite.toml").replace(
        'trees:parse"', 'echo:parse"\ninput = "conllu"'
    )
    folder.write("goldsuite.toml", settings)
    (today,) = folder.run("show", "--run", "Owls,  fly .", "--format", "json").json["versions"]
    rows = [line.split("\t") for line in today["output"].splitlines() if "\t" in line]
    assert [row[1] for row in rows] == ["Owls,", "fly", "."]


def test_a_sentence_that_several_suites_have_is_shown_from_one_that_was_run(folder):
    shrinkable.project(folder).write("short.conllu", shrinkable.block(shrinkable.OTHER, "b"))
    folder.run("run", "main")
    ran = folder.run("show", "Tired cats chase grey rats slowly !", "--format", "json")
    assert (ran.json["suite"], ran.json["id"]) == ("main", "2")
    assert "also in short" in ran.err
