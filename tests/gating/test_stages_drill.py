"""A pipeline that is worse at any one stage never passes, and the gate names that stage."""

import json
import random
import sys

import pytest

TOOL = r"""
import json, sys
name = sys.argv[1]
spoiled = json.load(open("spoiled.json")).get(name, {})
for text in sys.stdin.read().split("\0")[:-1]:
    text = text.strip()
    if name == "morph":
        text = " ".join(f"^{word}/{word}<n>/{word}<v>$" for word in text.split())
    else:
        text = text.replace("/hunt<n>", "/¬hunt<n><REMOVE:1>")
    for word, (old, new) in spoiled.items():
        if word in text:
            text = text.replace(old, new) if old else sys.exit(1)
    print(text, end="\0")
"""
SPOILERS = [("/hunt<v>", "/hunt<adj>"), ("/hunt<v>", "/hunt<v>/hunt<adj>"), ("", "")]
TEXTS = [f"Owls{number} hunt" for number in range(5)]


def settings(task, mode):
    stages = ", ".join(
        f'{{ name = "{name}", command = ["{sys.executable}", "-SXutf8", "tool.py", "{name}"] }}'
        for name in ("morph", "disam")
    )
    return (
        f'[systems.it]\nstages = [{stages}]\nsplit = "nul"\n'
        f'[suites.main]\ntask = "{task}"\nmode = "{mode}"\nsystem = "it"\ngolden = "main.snap"\n'
    )


@pytest.mark.parametrize("task", ["readings", "text"])
@pytest.mark.parametrize(
    ("mode", "baseline"),
    [("snapshot", None), ("regression", "v1"), ("evaluation", "v1"), ("evaluation", "HEAD")],
)
def test_a_worse_stage_fails_the_gate_by_name(folder, task, mode, baseline):
    draw = random.Random(f"{task} {mode} {baseline}")
    folder.write("tool.py", TOOL)
    folder.write("spoiled.json", "{}")
    folder.write("main.snap", "".join(f"> {text}\n\n" for text in TEXTS))
    folder.write("goldsuite.toml", settings(task, "snapshot"))
    folder.run("run", "--as", "v1")
    folder.run("accept")
    folder.write("goldsuite.toml", settings(task, mode))
    folder.git("init", "--quiet")
    folder.git("add", "--all")
    folder.git("commit", "--quiet", "--message", "Begin")
    gate = ["gate", "--format", "json", *(["--baseline", baseline] if baseline else [])]
    folder.run(*gate)
    for stage in ("morph", "disam"):
        victim = draw.choice(TEXTS)
        folder.write("spoiled.json", json.dumps({stage: {victim[:5]: draw.choice(SPOILERS)}}))
        cases = folder.run(*gate, code=1).suite["cases"]
        assert {case["text"]: case["stage"] for case in cases if case["stage"]} == {victim: stage}
