"""`goldsuite merge`, on what real git leaves of two branches."""

import json
import random
from contextlib import suppress
from subprocess import CalledProcessError

import pytest

from goldsuite import plugins
from goldsuite.suites import config
from goldsuite.suites.cases import read_golden
from goldsuite.workflows.merge import merge
from tests.support.command import Folder
from tests.support.goldens import lines
from tests.support.merged import FORMATS, Entry

SEEDS = 3
KEYS = ("id", "text", "intent", "alternative_of")


def settings(task="nlu", golden="golden.jsonl", more=""):
    return f'[suites.main]\ntask = "{task}"\ngolden = "{golden}"\n{more}'


def diverge(folder, base, ours, theirs, how="merge"):
    """Commit three versions of some files, and let git try. Gives the files in conflict."""

    def commit(files):
        for name, text in files.items():
            if text is None:
                (folder / name).unlink()
            else:
                folder.write(name, text if isinstance(text, bytes) else text.encode())
        folder.git("add", "--all")
        folder.git("commit", "--quiet", "--allow-empty", "--message", "Change")

    folder.git("init", "--quiet", "--initial-branch=ours")
    commit({".gitignore": ".goldsuite/\n", "goldsuite.toml": settings(), **base})
    folder.git("switch", "--quiet", "--create", "theirs")
    commit(theirs)
    folder.git("switch", "--quiet", "ours")
    commit(ours)
    with suppress(CalledProcessError):
        folder.git(how, "theirs")
    return unmerged(folder)


def unmerged(folder):
    return folder.git("diff", "--name-only", "--diff-filter=U").split()


def said(*cases):
    """A golden from cases such as `1 owl hunt`: an id, a text and an intent."""
    return {"golden.jsonl": lines(*(dict(zip(KEYS, c.split(), strict=False)) for c in cases))}


def branch(draw, base, own, name):
    """The base with some of a side's own cases edited or removed, and new ones anywhere."""
    cases = []
    for entry in base:
        fate = draw.choice(["edit", "edit", "remove", "keep"]) if entry in own else "keep"
        if fate != "remove":
            cases.append(Entry(entry.word, 1 - entry.answer) if fate == "edit" else entry)
    for number in range(draw.randint(0, 2)):
        cases.insert(draw.randint(0, len(cases)), Entry(f"{name}{number}", draw.randint(0, 1)))
    return [*cases, Entry(f"{name}last", draw.randint(0, 1))]


def read(folder, files, task, name):
    """What is read of each case of a golden, in any order."""
    for path, text in files.items():
        folder.write(path, text.encode())
    folder.write("goldsuite.toml", settings(task, name))
    suite = config.load(folder.root).suites["main"]
    cases = read_golden(suite.golden_parts(folder / name), suite.task)
    return sorted((c.id, c.text, c.tags, c.golden, c.metadata) for c in cases)


def test_every_format_that_accept_writes_is_merged_here():
    tasks = plugins.names("tasks")
    editors = {f"{task}/{name}" for task in tasks for name in plugins.names("editors", task)}
    assert editors <= {name.partition(" ")[0] for name in FORMATS}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_edits_additions_and_removals_on_two_branches_are_all_kept(tmp_path, name, seed):
    draw, folder = random.Random(f"{name} {seed}"), Folder(tmp_path / "project")
    task, (golden, write) = name.partition("/")[0], FORMATS[name]
    base = [Entry(f"owl{number}", number % 2) for number in range(8)]
    shuffled = draw.sample(base, len(base))
    ours = branch(draw, base, shuffled[:4], "ours")
    theirs = branch(draw, base, shuffled[4:], "theirs")
    kept = [e for e in dict.fromkeys(ours + theirs) if e not in base or (e in ours and e in theirs)]

    def files(cases):
        written = write(cases)
        return written if isinstance(written, dict) else {golden: written}

    folder.root.mkdir()
    start = {"goldsuite.toml": settings(task, golden), **files(base)}
    start[".gitattributes"] = "* -merge\n"  # Git gives up on every file that both sides changed.
    assert diverge(folder, start, files(ours), files(theirs))
    result = merge(config.load(folder.root))
    assert (list(map(str, result.left)), unmerged(folder)) == ([], [])
    expected = Folder(tmp_path / "expected")
    assert read(folder, {}, task, golden) == read(expected, files(kept), task, golden)
    for path, text in files(kept).items():  # With all that no reader looks at.
        assert filled(folder.read(path)) == filled(text)


def filled(text):
    return sorted(line.strip(" ,") for line in text.split("\n") if line.strip())


@pytest.mark.parametrize("name", FORMATS)
def test_a_case_that_both_sides_changed_is_left_with_both_versions(tmp_path, name):
    folder = Folder(tmp_path)
    task, (golden, write) = name.partition("/")[0], FORMATS[name]
    first, second, third = (Entry(f"owl{number}", 0) for number in range(3))

    def files(*cases):
        written = write(cases)
        return written if isinstance(written, dict) else {golden: written}

    start = {"goldsuite.toml": settings(task, golden), **files(first, second, third)}
    ours = files(first, third, Entry("ournew", 0))
    theirs = files(first, Entry("owl1", 1), third, Entry("theirnew", 0))
    before = diverge(folder, start, ours, theirs)
    (left,) = merge(config.load(folder.root)).left
    assert not any(word in left.cause for word in ("owl0", "owl2"))
    assert "owl1" in left.cause
    assert unmerged(folder) == before
    text = "".join(map(folder.read, ours))
    assert all(word in text for word in ("<<<<<<< ours", "owl1", "ournew", "theirnew"))


def test_a_folder_of_parallel_files_is_merged_whole_where_git_merged_some_of_them(folder):
    def files(*cases):
        return FORMATS["nlu/seq"][1]([Entry(word, int(answer)) for word, answer in cases])

    start = {"goldsuite.toml": settings(golden="g"), **files("a0", "b0")}
    assert diverge(folder, start, files("a0", "b0", "c0"), files("a0", "b0", "d0")) == ["g/seq.in"]
    folder.run("merge")
    expected = files("a0", "b0", "c0", "d0")
    assert {name: folder.read(name) for name in expected} == expected
    assert folder.git("diff", "--name-only") == ""


def test_the_command_merges_golden_and_corpus_and_renumbers_their_case(folder):
    start = {"goldsuite.toml": settings(more='corpus = "corpus.txt"'), "corpus.txt": "a\nb\n"}
    diverge(
        folder,
        said("1 a x", "2 b x") | start,
        said("1 a y", "2 b x", "3 c x") | {"corpus.txt": "a\nb\nc\n", "rules": "1"},
        said("1 a x", "2 b y", "3 d x", "4 d y 3") | {"corpus.txt": "a\nb\nd\n", "rules": "2"},
    )
    ran = folder.run("merge")
    assert "golden.jsonl: took 3 changes of theirs: 2 added, 1 edited, 0 removed" in ran.out
    assert "both sides added a case 3, so theirs is now 5" in ran.out
    assert "rules" in ran.err
    merged = said("1 a y", "2 b y", "3 c x", "5 d x", "4 d y 5")
    assert folder.read("golden.jsonl") == merged["golden.jsonl"]
    assert folder.read("corpus.txt") == "a\nb\nc\nd\n"
    assert unmerged(folder) == ["rules"]
    assert "No golden or corpus is in conflict" in folder.run("merge").out


def test_markers_stand_round_the_contested_case_alone_and_a_hand_edit_is_spared(folder):
    diverge(folder, said("1 a x", "2 b x"), said("1 a y", "2 b x"), said("1 a z", "2 b z"))
    for _ in range(2):
        assert "1 case differently:\n  1: a\n" in folder.run("merge", code=2).err
    ours, theirs, rest = (said(case)["golden.jsonl"] for case in ("1 a y", "1 a z", "2 b z"))
    marked = f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n{rest}"
    assert folder.read("golden.jsonl") == marked
    for edited in (marked.replace('"y"', '"better"'), theirs + rest):
        folder.write("golden.jsonl", edited)
        assert "has been edited since" in folder.run("merge", code=2).err
        assert folder.read("golden.jsonl") == edited


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["1 a x", "2 c x"], ["1 a x", "2 d x"]),
        (["1 a x", "2 b y"], ["1 a x", "2 d x"]),
        (["1 a x"], ["1 a x", "2 b x", "3 b y 2"]),
        (["1 a x", "2 b x", "3 b y 2"], ["1 a x"]),
        (["1 a x", "2 b x", "3 c x"], ["1 a x", "2 b x", "3 c y"]),
    ],
    ids=["reworded", "edited and reworded", "lost its case", "would lose its case", "both added"],
)
def test_changes_that_do_not_go_together_are_left(folder, ours, theirs):
    diverge(folder, said("1 a x", "2 b x"), said(*ours), said(*theirs))
    assert "1 case differently" in folder.run("merge", code=2).err
    assert "<<<<<<<" in folder.read("golden.jsonl")


def test_alternatives_and_comments_of_both_sides_stand(folder):
    base = "# Birds\n\n# id: 1\n> owl\n| a\n"
    ours = base + "\n# alternative_of: 1\n> owl\n| b\n"
    theirs = base.replace("Birds", "Owls") + "\n# Rare\n# alternative_of: 1\n> owl\n| c\n"
    start = {"goldsuite.toml": settings("text", "g.snap"), "g.snap": base}
    diverge(folder, start, {"g.snap": ours}, {"g.snap": theirs})
    folder.run("merge")
    assert filled(folder.read("g.snap")) == filled(theirs + ours.removeprefix(base))


def test_a_line_of_theirs_that_has_no_place_is_named(folder):
    def rasa(version, *examples):
        listed = "".join(f"    - {example}\n" for example in examples)
        return {"g.yml": f"version: '{version}'\nnlu:\n- intent: x\n  examples: |\n{listed}"}

    start = {"goldsuite.toml": settings("nlu", "g.yml")} | rasa("1", "a")
    diverge(folder, start, rasa("2", "a", "b"), rasa("3", "a", "c"))
    ran = merge(config.load(folder.root))
    assert "- c" in folder.read("g.yml")
    assert "version: '3'" in folder.read("g.yml") + "".join(map(str, ran.left))


@pytest.mark.parametrize(("encoding", "how"), [("utf-16", "rebase"), ("utf-8-sig", "cherry-pick")])
def test_the_encoding_and_line_ends_stay(folder, encoding, how):
    def saved(*cases):
        return {"golden.jsonl": said(*cases)["golden.jsonl"].replace("\n", "\r\n").encode(encoding)}

    diverge(
        folder, saved("1 ёж x", "2 b x"), saved("1 ёж y", "2 b x"), saved("1 ёж x", "2 b y"), how
    )
    folder.run("merge")
    assert (folder / "golden.jsonl").read_bytes() == saved("1 ёж y", "2 b y")["golden.jsonl"]


def test_a_file_that_both_sides_made_in_a_folder_has_the_cases_of_both(folder):
    def made(name, *cases):
        return {f"g/{name}.jsonl": said(*cases)["golden.jsonl"]}

    start = {"goldsuite.toml": settings(golden="g")} | made("old", "1 a x") | made("gone", "1 e x")
    ours = made("added", "b b x") | {"g/gone.jsonl": None}
    diverge(folder, start, ours, made("added", "c c x") | made("gone", "1 e y"))
    assert "g/gone.jsonl: one side removed or moved the file" in folder.run("merge", code=2).err
    assert [json.loads(line)["id"] for line in folder.read("g/added.jsonl").splitlines()] == [
        "b",
        "c",
    ]
    assert unmerged(folder) == ["g/gone.jsonl"]


def test_a_malformed_side_is_named_and_nothing_is_written(folder):
    broken = {"golden.jsonl": said("1 a x")["golden.jsonl"] + '{"text": \n'}
    diverge(folder, said("1 a x"), said("1 a x", "2 b x"), broken)
    before = folder.read("golden.jsonl")
    assert (
        "golden.jsonl: it cannot be merged: in their version, on line 2"
        in folder.run("merge", code=2).err
    )
    assert folder.read("golden.jsonl") == before


def test_a_version_that_both_sides_recorded_gets_its_cure(folder):
    name = "reports/v2/manifest.json"
    diverge(folder, said("1 a x"), {name: "1"}, {name: "2"})
    err = folder.run("merge", code=2).err
    assert "both sides recorded the version v2" in err
    assert "`git rm -rf reports/v2`, then `goldsuite run --as v2`" in err
    folder.git("rm", "-rf", "reports/v2")
    assert unmerged(folder) == []
