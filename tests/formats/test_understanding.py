"""`check` and `init` show how a golden was understood."""

import re

import pytest

from goldsuite import plugins
from goldsuite.formats.lookup import every_format
from tests.support.command import DATA, REPOSITORY


@pytest.mark.parametrize(
    ("golden", "shown"),
    [
        ("germeval.tsv", ["2 cases", "id token tag tag", "scored  Slots,", "[Passau](LOC)](ORG)"]),
        ("conll2009.txt", ["CoNLL-2009", "Otters  otter", "nsubj ← 2", "LAS"]),
        ("rasa-data", ["rasa (nlu.yml)", "scored  Intent, Slots", "[goats](animal) → feed"]),
    ],
)
def test_both_show_the_format_the_cases_what_is_scored_and_the_first_case(folder, golden, shown):
    for ran in (folder.run("init", "--golden", DATA / "wild" / golden), folder.run("check")):
        assert [text for text in shown if text not in ran.out] == []


def test_a_golden_with_no_trees_gets_no_limit_on_them(folder):
    assert "LAS" not in folder.run("init", "--golden", DATA / "wild/tags-only.conllu").out
    assert "max_drop = { UPOS" in (folder / "goldsuite.toml").read_text()


@pytest.mark.parametrize("task", plugins.names("tasks"))
def test_init_starts_a_project_that_checks_for_any_task(folder, task):
    (golden,) = (DATA / "tasks" / task).glob("*.cg" if task == "readings" else "golden.*")
    folder.run("init", "--golden", golden)
    assert f"({task}, evaluation)" in folder.run("check").out


def test_the_manual_s_table_lists_every_format():
    page = (REPOSITORY / "docs/formats.md").read_text(encoding="utf-8")
    rows = [line.split(" | ") for line in page.split("\n\n")[2].split("\n")[2:]]
    listed = {(name, row[1]) for row in rows for name in re.findall(r"`(.+?)`", row[0])}
    assert listed == {(format.name, format.task) for format in every_format()}
