import pytest

from tests.support.repositories import LOGGING_PARSER, commit, state
from tests.support.trees import TEXTS

WILL_NOT_RUN = {"parser.py": "def ("}
RUNS = {"parser.py": LOGGING_PARSER}


def commits(folder, count, planted):
    """The hashes by number, from 1 for the commit that the repository starts with."""
    later = range(2, count + 1)
    return {n: commit(folder, f"Step {n}", planted.get(n)) for n in later}


def found(folder, good="start", bad="HEAD"):
    return folder.run("bisect", good, bad, "--case", "1", "--format", "json")


def test_it_names_the_regression_among_20_commits_and_touches_nothing(repository, asked, temporary):
    planted = {
        5: {"faults.txt": "wrong salt"},
        11: WILL_NOT_RUN,
        12: RUNS,
        14: {"faults.txt": "wrong salt\nwrong mice"},
    }
    hashes = commits(repository, 20, planted)
    repository.write("faults.txt", "wrong west")
    repository.git("add", "faults.txt")
    repository.write("parser.py", "# Half done\n")
    repository.write("notes.txt", "Not yet tracked\n")
    before = state(repository)

    result = found(repository).json
    assert (result["commit"], result["subject"]) == (hashes[14], "Step 14")
    assert (result["old"], result["new"]) == (0, 1)
    assert (result["skipped"], result["suspects"]) == ([hashes[11]], [])
    inputs = asked()
    assert set(inputs) == {TEXTS[0]}
    assert len(inputs) <= 7
    assert state(repository) == before
    assert not list(temporary.iterdir())

    text = repository.run("bisect", "start", "HEAD", "--case", "1").out
    assert f"{hashes[14]} Step 14" in text
    assert ["mice", "dep", "✓", "wrong"] in [line.split() for line in text.splitlines()]
    page = repository.run("bisect", "start", "HEAD", "--case", "1", "--format", "html").out
    assert f"Case 1 got worse at {hashes[14][:10]}" in page


def test_any_case_of_the_suite_can_be_followed(repository):
    hashes = commits(repository, 3, {3: {"faults.txt": "wrong salt"}})
    case = str(next(n for n, text in enumerate(TEXTS, 1) if "salt" in text))
    ran = repository.run("bisect", "start", "HEAD", "--case", case, "--format", "json")
    assert ran.json["commit"] == hashes[3]


def test_commits_that_will_not_run_just_before_it_stay_suspects(repository):
    hashes = commits(repository, 4, {3: WILL_NOT_RUN, 4: {**RUNS, "faults.txt": "wrong mice"}})
    ran = found(repository)
    assert (ran.json["commit"], ran.json["suspects"]) == (hashes[4], [hashes[3]])
    assert f"will not run: {hashes[3][:10]}" in ran.err


def test_a_case_that_lost_its_answer_is_told_from_a_commit_that_will_not_run(repository):
    planted = {3: WILL_NOT_RUN, 4: RUNS, 5: {"faults.txt": "drop mice"}}
    hashes = commits(repository, 5, planted)
    result = found(repository).json
    assert (result["commit"], result["new"], result["skipped"]) == (hashes[5], 6, [hashes[3]])


def test_it_follows_a_merge_into_the_branch(repository):
    repository.git("switch", "--quiet", "--create", "side")
    hashes = commits(repository, 4, {3: {"faults.txt": "wrong mice"}})
    repository.git("switch", "--quiet", "main")
    good = commit(repository, "Meanwhile", {"notes.txt": "other work"})
    repository.git("merge", "--quiet", "--no-edit", "side")
    assert found(repository, good).json["commit"] == hashes[3]


def test_a_branch_that_only_lacks_an_earlier_fix_is_not_blamed(repository):
    commit(repository, "An old fault", {"faults.txt": "wrong mice"})
    repository.git("branch", "side")
    good = commit(repository, "Mend it", {"faults.txt": ""})
    repository.git("switch", "--quiet", "side")
    commit(repository, "Innocent", {"notes.txt": "other work"})
    repository.git("switch", "--quiet", "main")
    repository.git("merge", "--quiet", "--no-commit", "side")
    merge = commit(repository, "Merge badly", {"faults.txt": "wrong mice"})
    assert found(repository, good).json["commit"] == merge


def test_a_version_stands_for_the_clean_commit_that_it_was_recorded_at(repository):
    repository.run("run", "--as", "v1")
    culprit = commit(repository, "Break", {"faults.txt": "wrong mice"})
    assert found(repository, "v1").json["commit"] == culprit
    repository.write("faults.txt", "wrong hunt")
    repository.run("run", "--as", "v2")
    assert "clean commit" in repository.run("bisect", "v1", "v2", "--case", "1", code=2).err


def test_a_version_recorded_before_its_commit_stands_for_the_commit_that_added_it(repository):
    repository.write("faults.txt", "wrong salt")
    repository.run("run", "--as", "v1")
    commit(repository, "Record v1")
    culprit = commit(repository, "Break", {"faults.txt": "wrong mice"})
    repository.write("notes.txt", "other work")
    repository.run("run", "--as", "v2")
    commit(repository, "Record v2")
    commit(repository, "Mend", {"faults.txt": ""})
    assert found(repository, "v1", "v2").json["commit"] == culprit


def test_changed_finds_a_change_that_was_accepted_since(repository):
    hashes = commits(repository, 5, {3: {"faults.txt": "wrong mice"}})
    repository.run("run")
    repository.run("accept", "main", "--case", "1")
    asked = "bisect", "start", "HEAD", "--format", "json", "--case"
    assert "--changed finds where" in repository.run(*asked, "1", code=2).err
    assert repository.run(*asked, "1", "--changed").json["commit"] == hashes[3]
    assert "has the same output" in repository.run(*asked, "2", "--changed", code=2).err


def test_changed_sees_what_is_not_scored(repository):
    tagging = LOGGING_PARSER.replace('"X", "_"', '"X", "NN"')
    hashes = commits(repository, 4, {3: {"parser.py": tagging}})
    ran = repository.run("bisect", "start", "HEAD", "--case", "1", "--changed", "--format", "json")
    assert ran.json["commit"] == hashes[3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("start HEAD --case 2", "case 2 is no worse at HEAD than at start"),
        ("HEAD start --case 1", "HEAD is not an ancestor of start"),
        ("stort HEAD --case 1", "Did you mean 'start'?"),
        ("start HEAD --case 1 --format junit", "Choose from: text, json, markdown, html"),
    ],
)
def test_a_search_that_cannot_succeed_is_refused(repository, arguments, message):
    commit(repository, "Break", {"faults.txt": "wrong mice"})
    assert message in repository.run("bisect", *arguments.split(), code=2).err


def test_an_end_that_will_not_run_gives_no_verdict(repository):
    broken = commit(repository, "Typo", WILL_NOT_RUN)
    ran = repository.run("bisect", "start", "HEAD", "--case", "1", code=3)
    assert f"at {broken[:10]}" in ran.err
    assert not ran.out


@pytest.mark.parametrize("name", ["found.md", "found.json"])
def test_its_report_can_be_replaced_by_the_next(repository, name):
    commits(repository, 2, {2: {"faults.txt": "wrong mice"}})
    repository.run("bisect", "start", "HEAD", "--case", "1", "--output", name)
    repository.run("history", "--output", name)
    assert "Step 2" not in repository.read(name)
