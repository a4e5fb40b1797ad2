"""A case's context and exact text tell it from others, and reach every kind of system."""

import json

import pytest
from msgspec.structs import replace

from goldsuite.model.cases import Case, Record
from goldsuite.model.task import Task
from goldsuite.runner.passes import Workload, run_cases
from goldsuite.runner.workers import SystemRecipe
from goldsuite.suites.cases import from_corpus
from goldsuite.suites.config import load

CASE = Case("1", "yes", context=json.dumps({"turns": ["Book it?"]}))
SCRIPT = """
import json, sys

def with_turns(texts, turns):
    return [{"intent": own[0]} for own in turns]

def without(texts):
    return [{"intent": "Book it?"} for _ in texts]

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"intent": json.loads(line)["turns"][0]}))
"""


@pytest.mark.parametrize(
    "system",
    [
        'python = "bot:with_turns"',
        'python = "bot:without"',
        'command = ["python3", "bot.py"]\ninput = "jsonl"',
    ],
)
def test_a_system_gets_the_context_that_it_asks_for(folder, system):
    folder.write("bot.py", SCRIPT)
    suite = '[suites.main]\ntask = "nlu"\nsystem = "bot"\ngolden = "golden.jsonl"'
    folder.write("goldsuite.toml", f"[systems.bot]\n{system}\n{suite}")
    suite = load(folder.root).suites["main"]
    (outcome,) = run_cases(SystemRecipe(suite.system, suite.task, folder.root), [CASE], Workload())
    assert json.loads(outcome.output)["intent"] == "Book it?"


@pytest.mark.parametrize("exact", [False, True])
def test_an_id_comes_from_the_text_and_the_context(exact):
    plain = Record(None, "a b", "")
    records = [plain, replace(plain, context=CASE.context), replace(plain, text="a  b")]
    task = type("Own", (Task,), {"exact_text": exact, "metrics": dict})()
    first, with_context, spaced = from_corpus((("", r) for r in records), None, task).ids
    assert not with_context.startswith(first)
    assert spaced.startswith(first) != exact
