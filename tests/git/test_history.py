import json

from tests.support.repositories import commit
from tests.support.trees import TEXTS, chain, toy_project, treebank

GOLDEN = "golden/main.conllu"


def record(folder, **faults):
    for version, text in faults.items():
        folder.write("faults.txt", text)
        folder.run("run", "--as", version)


def history(folder, *arguments):
    return folder.run("history", "--format", "json", *arguments).suite


def edits(folder, case="1"):
    return [(edit["subject"], edit["edit"]) for edit in history(folder, "--case", case)["golden"]]


def corrected(golden, relation="obj"):
    return golden.replace("mice\tX\t_\t_\t2\tdep", f"mice\tX\t_\t_\t2\t{relation}")


def test_versions_come_in_the_order_of_recording_scored_on_todays_golden(folder):
    record(toy_project(folder), zebra="wrong mice\nwrong salt", apple="wrong mice")
    versions = history(folder)["versions"]
    assert [(v["version"], v["penalty"]) for v in versions] == [("zebra", 2), ("apple", 1)]
    assert [v["metrics"]["LAS"]["correct"] for v in versions] == [11, 12]
    assert [v["penalty"] for v in history(folder, "--case", "4")["versions"]] == [1, 0]
    rows = [line.split() for line in folder.run("history").out.splitlines()]
    assert ["LAS", "84.62", "92.31"] in rows
    assert next(row for row in rows if row[:1] == ["apple"])[-5:-2] == ["4", "1", "-1"]

    folder.write(GOLDEN, corrected(treebank(*TEXTS), "wrong") + chain("Cats nap", 5))
    ran = folder.run("history", "--format", "markdown")
    assert "| **apple** " in ran.out
    assert "only some of today's cases in zebra, apple" in ran.err
    assert [(v["cases"], v["penalty"]) for v in history(folder)["versions"]] == [(4, 1), (4, 0)]
    assert [v["penalty"] for v in history(folder, "--case", "5")["versions"]] == [None, None]


def test_only_the_commits_that_changed_this_golden_are_named(repository):
    golden = treebank(*TEXTS)
    commit(repository, "Another case", {GOLDEN: (golden := golden.replace("salt\tX", "salt\tN"))})
    fix = commit(repository, "An object", {GOLDEN: (golden := corrected(golden))})
    commit(repository, "Line ends", {GOLDEN: golden.replace("\n", "\r\n").encode()})
    commit(repository, "Insert above", {GOLDEN: (golden := chain("Cats nap", "new") + golden)})
    repository.write(GOLDEN, golden.replace("\towls\t", "\towl\t"))

    assert edits(repository) == [("Start", "added"), ("An object", "changed"), (None, "changed")]
    assert edits(repository, "new") == [("Insert above", "added")]
    edit = history(repository, "--case", "1")["golden"][1]
    assert edit["commit"] == fix
    assert edit["changes"] == [{"kind": "relation", "at": "mice", "old": "dep", "new": "obj"}]
    text = repository.run("history", "--case", "1").out
    assert all(part in text for part in (fix[:10], "mice: dep → obj", "not committed"))


def test_a_golden_is_followed_through_a_rename_a_merge_and_a_corrected_text(repository):
    repository.git("switch", "--quiet", "--create", "side")
    commit(repository, "An object", {GOLDEN: corrected(treebank(*TEXTS))})
    repository.git("switch", "--quiet", "main")
    commit(repository, "Another case", {GOLDEN: treebank(*TEXTS).replace("salt\tX", "salt\tN")})
    repository.git("merge", "--quiet", "--no-edit", "side")
    renamed = "golden/совы [1].conllu"
    repository.git("mv", GOLDEN, renamed)
    settings = repository.read("goldsuite.toml").replace(GOLDEN, renamed)
    commit(repository, "Rename", {"goldsuite.toml": settings})
    commit(repository, "A typo", {renamed: repository.read(renamed).replace("Owls", "Owlets")})
    assert edits(repository) == [
        ("Start", "added"),
        ("An object", "changed"),
        ("A typo", "changed"),
    ]


def test_a_commit_whose_golden_cannot_be_read_does_not_stop_it(repository):
    commit(repository, "Conflict", {GOLDEN: "<<<<<<< HEAD\n" + treebank(*TEXTS)})
    commit(repository, "Resolve", {GOLDEN: corrected(treebank(*TEXTS))})
    assert edits(repository) == [("Start", "added"), ("Resolve", "changed")]


def test_a_case_with_no_id_in_a_folder_is_followed_by_its_text(folder):
    def lines(*records):
        return {"golden/a.jsonl": "".join(json.dumps(record) + "\n" for record in records)}

    folder.git("init", "--quiet")
    folder.write("goldsuite.toml", '[suites.main]\ntask = "nlu"\ngolden = "golden"\n')
    other = {"text": "bye", "intent": "leave"}
    commit(folder, "Start", lines({"text": "hello", "intent": "greet"}))
    commit(folder, "Insert above", lines(other, {"text": "hello", "intent": "greet"}))
    commit(folder, "Relabel", lines(other, {"text": "hello", "intent": "wake"}))
    scored = folder.run("score", "golden", "golden", "--format", "json").suite
    assert edits(folder, scored["cases"][1]["id"]) == [("Start", "added"), ("Relabel", "changed")]


def test_it_says_what_git_cannot_tell(repository, shallow, temporary):
    commit(repository, "Second")
    assert "shallow clone" in shallow().run("history", "--case", "1").err
    ran = repository.run("history", "--case", "1", "--format=json", env={"PATH": str(temporary)})
    assert ran.suite["golden"] is None
    assert "git is not installed" in ran.err


def test_a_damaged_version_is_named(folder):
    record(toy_project(folder), v1="")
    folder.write("reports/v1/main.conllu", "")
    assert "damaged" in folder.run("history", code=2).err
