"""Every count that leads to cases is the number of those cases."""

import json
import random

import pytest

from tests.support.command import Folder

# Presses each count in turn, and gives its name, what it says and how many rows it lists.
PRESS_ALL = """buttons => buttons.map((button) => {
    button.click();
    const more = document.querySelector(".more");
    while (!more.hidden) more.click();
    const listed = document.querySelectorAll(".case").length;
    button.click();
    const says = (button.querySelector("small, span") ?? button).textContent;
    return [button.dataset.filter, Number(says.replaceAll(",", "")), listed];
})"""
COUNTS = ":is(.number, .matrix, .histogram, .states) [data-filter]"


def utterances(seed):
    """Seed 0 is the golden. The others have faults of every kind, some of them the same."""
    chance = random.Random(seed)
    for number in range(40):
        own = random.Random(number * bool(seed)) if number % 3 == 0 or not seed else chance
        slots = [{"label": own.choice("ab"), "start": 0, "end": own.choice((2, 4))}]
        record = {"id": str(number), "text": f"call {number}", "intent": own.choice("xyz")}
        if not (seed and number == seed):
            yield json.dumps({**record, "slots": slots * own.choice((0, 1, 1))}) + "\n"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("counts"))
    for seed, name in enumerate(("gold", "old", "new")):
        folder.write(f"{name}.jsonl", "".join(utterances(seed)))
    rule = 'name = "near"\nkind = "intent"\ntest = { intent = "z" }\nignore = true\n'
    folder.write("rules.toml", "[[rule]]\n" + rule)
    return folder


@pytest.mark.parametrize(
    ("command", "sorts"),
    [
        ("score gold.jsonl new.jsonl", "state bar square kind label rule"),
        ("diff --gold gold.jsonl old.jsonl new.jsonl", "state bar square kind label pair"),
    ],
)
def test_a_count_and_its_list_agree(files, visit, command, sorts):
    files.run(*command.split(), "--rules", "rules.toml", "--output", "counts.html")
    pressed = visit(files / "counts.html").locator(COUNTS).evaluate_all(PRESS_ALL)
    assert {key.split("|")[0] for key, _, _ in pressed} == set(sorts.split())
    assert [row for row in pressed if row[1] != row[2]] == []
