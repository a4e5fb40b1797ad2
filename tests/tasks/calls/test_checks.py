"""Malformed goldens and tools get file, line and cure, and `check` heeds the schemas."""

import json

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from tests.support.calls import WEATHER, call, lines, project

FINE = {"text": "Hi", "calls": []}


def expecting(pattern):
    return {"text": "a", "calls": [call("f", x=[{"y": pattern}])]}


def offering(**function):
    return FINE | {"tools": [{"type": "function", "function": function}]}


@pytest.mark.parametrize(
    ("record", "said"),
    [
        (expecting({"$anyy": [1]}), "Did you mean '$any'?"),
        (expecting({"$any": []}), "$any in f.x[0].y is not a list"),
        (expecting({"$any": [1], "z": 2}), "another key"),
        (expecting({"$optional": {"$regex": "("}}), "not a regular expression"),
        (expecting({"$near": [1, -1]}), "tolerance"),
        (expecting({"$near": [True, 1]}), "tolerance"),
        (expecting([{"$optional": 1}]), "an item of a list"),
        ({"text": "a", "calls": [{"name": "f", "argz": {}}]}, "'argz' and no `arguments`"),
        ({"text": "a", "calls": [{"arguments": {}}]}, "has no name"),
        ({"text": "a", "calls": None}, "not a list"),
        ({"text": "a"}, "no `calls`"),
        ({"calls": []}, "no text"),
        (FINE | {"messages": [{"role": "user", "content": "Bye"}]}, "last message"),
        (FINE | {"messages": ["Hi"]}, "no role"),
        (FINE | {"tools": [WEATHER, WEATHER]}, "two tools"),
        (offering(description="?"), "not a function with a name"),
        (offering(name="f", paramters={}), "Did you mean 'parameters'?"),
        (offering(name="f", parameters={"properties": {"x": {"type": "str"}}}), 'x.type is "str"'),
        (offering(name="f", parameters={"type": "object", "required": "x"}), "required"),
        (offering(name="f", parameters={"x": {"type": "string"}}), "not the schema of an object"),
    ],
)
def test_a_malformed_golden_gets_file_line_and_cure(folder, record, said):
    gold = folder.write("gold.jsonl", lines(FINE, record))
    with pytest.raises(InputError) as raised:
        goldsuite.score(gold, folder.write("test.jsonl", lines(FINE, FINE)))
    assert "gold.jsonl:2: " in str(raised.value)
    assert said in str(raised.value)
    assert raised.value.cure


def test_a_malformed_tool_in_the_suites_file_gets_its_line(folder):
    project(folder, [FINE], 'tools = "tools.json"')
    broken = {"name": "f", "parameters": {"type": "dict"}}
    folder.write("tools.json", f"[\n{json.dumps(WEATHER)},\n{json.dumps(broken)}\n]")
    assert "tools.json:3: the schema of the tool f" in folder.run("check", code=2).err


def test_check_warns_of_each_value_that_the_schema_forbids(folder):
    calls = [
        call("weather", city={"$regex": "L.*"}, unit={"$optional": "C"}, days={"$near": [3, 1]}),
        call("weather", city="LA", unit={"$regex": "[CF]"}),
        call("wether", city="LA"),
        call("weather", city={"$optional": "LA"}),
        call("weather", city="LA", unit={"$any": ["C", "K"]}),
        call("weather", city="LA", days=9),
        call("weather", city="LA", days={"$regex": "1"}),
        call("weather", city="LA", hour=9),
    ]
    golden = [{"text": str(n), "calls": [one]} for n, one in enumerate(calls)]
    remote = {"name": "f", "parameters": {"properties": {"x": {"$ref": "elsewhere.json"}}}}
    golden.append({"text": "own", "calls": [call("f", x=1)], "tools": [remote]})
    project(folder, golden, 'tools = "tools.json"')
    folder.write("tools.json", json.dumps([WEATHER]))
    warnings = folder.run("check").err.strip().split("\n")
    expected = ["'weather'?", "required", "'K'", "maximum", "integer", "'hour'", "leads nowhere"]
    for line, (warning, words) in enumerate(zip(warnings, expected, strict=True), 3):
        assert f"g.jsonl:{line}:" in warning
        assert words in warning
