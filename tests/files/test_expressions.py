"""Users' regular expressions: Python's syntax, and a time limit wherever they are written."""

import json
import re

import pytest

from goldsuite.files.expressions import Expression
from goldsuite.model import limits
from goldsuite.model.errors import ExpressionTimeout
from goldsuite.tasks.calls import schema_patterns

SLOW = r"^(\w|\w\w)+$"
ALMOST = "a" * 64 + "!"


@pytest.mark.parametrize(
    "pattern",
    ["/u/{id}", "x{d}", "{e<=1}", "x{2}", "x{,2}", "x{}", r"\{d}", r"\\{d}", "[{x]+", r"\N{TILDE}"],
)
def test_braces_mean_what_they_do_in_python(pattern):
    for text in ("", "x", "xx", "~", "{x", "/u/{id}", "x{d}", "{e<=1}", "x{}", "{d}", "\\{d}"):
        assert bool(Expression(pattern, "").fullmatch(text)) == bool(re.fullmatch(pattern, text))


def call(title, text="x"):
    return json.dumps({"text": text, "calls": [{"name": "f", "arguments": {"title": title}}]})


def test_words_and_spaces_that_end_in_a_mark_do_not_match(folder):
    folder.write("g.jsonl", call({"$regex": r"(\w+\s?)+"}))
    folder.write("t.jsonl", call("Please move the quarterly planning meeting to Thursday morning!"))
    suite = folder.run("score", "g.jsonl", "t.jsonl", "--format", "json").suite
    assert suite["kinds"] == {"argument-value": 1}


def test_a_slow_matcher_stops_scoring_at_its_first_case(folder):
    slow = [call({"$regex": SLOW}, f"case {number}") for number in range(1000)]
    folder.write("g.jsonl", "\n".join([call("a"), *slow]))
    answers = [call(ALMOST, f"case {number}") for number in range(1000)]
    folder.write("t.jsonl", "\n".join([call("a"), *answers]))
    said = folder.run("score", "g.jsonl", "t.jsonl", code=2).err
    assert f"g.jsonl:2: the expression '{SLOW}' in the golden's $regex is over the time" in said
    assert "Rewrite it" in said


COMMAND = f"""command = ["python", "-c", "print('{ALMOST}')"]\nsplit = "process\""""


@pytest.mark.parametrize(
    ("task", "system", "setting", "value"),
    [
        ("text", 'python = "tool:answer"', "scrub", f"['{SLOW}']"),
        ("text", COMMAND, "scrub", f"['{SLOW}']"),
        ("grammar", COMMAND, "readings", f"'{SLOW}'"),
        ("grammar", COMMAND, "rejected", f"'{SLOW}'"),
    ],
)
def test_a_slow_setting_is_not_recorded_as_the_system_s_failure(
    folder, task, system, setting, value
):
    golden = {"text": "g.snap", "grammar": "g.batch"}[task]
    folder.write("g.snap", "> Owls hunt\n| yes\n")
    folder.write("g.batch", "Owls hunt\n*Owls hunts\n")
    folder.write("tool.py", f"def answer(texts):\n    return ['{ALMOST}'] * len(texts)\n")
    suite = f'task = "{task}"\nsystem = "it"\ngolden = "{golden}"\n{setting} = {value}\n'
    folder.write("goldsuite.toml", f"[systems.it]\n{system}\n[suites.main]\n{suite}")
    said = folder.run("run", "--as", "v1", code=2).err
    assert f"'{SLOW}' in the suite's setting `{setting}` is over the time limit" in said
    assert not folder.snapshot("reports")


@pytest.mark.parametrize(
    "schema",
    [
        {"additionalProperties": {"pattern": SLOW}},
        {"propertyNames": {"pattern": SLOW, "$schema": "http://json-schema.org/draft-07/schema#"}},
        {"patternProperties": {SLOW: {}}},
        {"additionalProperties": False, "patternProperties": {SLOW: {}}},
        {"unevaluatedProperties": False, "allOf": [{"patternProperties": {SLOW: {}}}]},
    ],
)
def test_a_tool_s_patterns_have_the_limit(monkeypatch, schema):
    monkeypatch.setattr(limits, "EXPRESSION_SECONDS", 0.05)
    with pytest.raises(ExpressionTimeout, match="in the schema of the tool f is over"):
        list(schema_patterns.validator("f", schema).iter_errors({ALMOST: ALMOST}))


@pytest.mark.parametrize(
    ("arguments", "is_valid"),
    [
        ({"zip": "123", "x-a": 1}, True),
        ({"zip": "12a"}, False),
        ({"x-a": "one"}, False),
        ({"other": 1}, False),
    ],
)
def test_a_tool_s_patterns_still_decide(arguments, is_valid):
    schema = {
        "properties": {"zip": {"pattern": "^[0-9]+$"}},
        "patternProperties": {"^x-": {"type": "integer"}},
        "additionalProperties": False,
    }
    assert schema_patterns.validator("f", schema).is_valid(arguments) == is_valid
