"""What each stored format holds. Its fixture is never recorded again."""

import json
import shutil

import pytest

import goldsuite
from goldsuite.runner import versions
from goldsuite.scoring.suites import open_suites
from goldsuite.store.versions import Store
from goldsuite.suites import config
from tests.support.command import DATA


def copy(folder, name):
    shutil.copytree(DATA / name, folder.root, dirs_exist_ok=True)
    return folder


def runs(folder, suite):
    return [list(run) for run in Store(folder.root).version("v1").runs(suite)]


def penalties(folder, name):
    """Each run's total, scored by itself."""
    (suite,) = open_suites(config.load(folder.root), [name])
    return [suite.score(suite.answers("v1", run)).penalty for run in runs(folder, name)]


def test_format_2_opens_with_every_run_in_order(folder):
    copy(folder, "format2")
    assert penalties(folder, "bot") == [1, 2, 1, 0, 2]
    assert penalties(folder, "ud") == [1, 1]
    assert [outcome.unstable for outcome in runs(folder, "bot")[0]] == [True, False, True]
    (suite,) = open_suites(config.load(folder.root), ["bot"])
    assert len(versions.required(suite, "v1").answers.later) == 4


def test_the_stored_digests_of_inputs_still_match(folder):
    copy(folder, "format2")
    folder.write("golden/ud.conllu", folder.read("golden/ud.conllu").replace("\tX\t", "\tY\t"))
    shutil.copytree(folder / "reports/v1", folder / "reports/v2")
    assert goldsuite.gate("v2", baseline="v1", project=folder.root)


def test_equal_runs_are_stored_once_and_replaced_runs_leave_nothing(folder):
    copy(folder, "format2")
    first, second = "golden/bot.jsonl", "reports/v1/bot.jsonl"
    sources = [word for path in (first, first, second, second) for word in ("--from", path)]
    folder.run("run", "bot", "--as", "v1", "--force", *sources)
    assert penalties(folder, "bot") == [0, 0, 1, 1]
    assert [path.name for path in (folder / "reports/v1/runs").iterdir()] == ["2"]


@pytest.mark.parametrize("name", ["runs/3/bot.jsonl", "runs/1/cases/bot.jsonl"])
def test_damage_to_a_later_run_is_refused(folder, name):
    copy(folder, "format2")
    path = f"reports/v1/{name}"
    folder.write(path, folder.read(path).replace("jazz", "folk"))
    with pytest.raises(goldsuite.InputError, match="damaged"):
        goldsuite.gate("v1", baseline="v1", project=folder.root)


def test_a_suite_added_to_format_1_leaves_the_others_whole(folder):
    copy(folder, "format1")
    before = {name: runs(folder, name) for name in ("bot", "papers", "trees", "ud")}
    assert [len(found) for found in before.values()] == [1, 1, 1, 1]
    more = '\n[suites.more]\ntask = "parse"\ngolden = "golden/ud.conllu"\n'
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + more)
    folder.run("run", "more", "--as", "v1", *["--from", "golden/ud.conllu"] * 2)
    assert json.loads(folder.read("reports/v1/manifest.json"))["format"] == 2
    assert {name: runs(folder, name) for name in before} == before
    assert len(runs(folder, "more")) == 2
