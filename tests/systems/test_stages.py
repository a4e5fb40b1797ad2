"""Pipelines of commands, for any task, and commands that flush on NUL."""

import json
import sys

import pytest

from goldsuite.model.errors import NoVerdictError
from goldsuite.systems.process.children import Child

TOOL = r"""
import json, sys, time
name, end = sys.argv[1], {"nul": "\0", "line": "\n"}[sys.argv[2]]
print(name, file=open("starts", "a"))
edits = json.load(open("edits.json")).get(name, {})
held = ""
while character := sys.stdin.read(1):
    if character != end:
        held += character
        continue
    text, held = held.strip(), ""
    edit = next((edit for word, edit in edits.items() if word in text), "")
    if edit == "crash":
        sys.exit("out of order")
    if edit == "hang":
        time.sleep(60)
    if edit != "drop":
        print(f"{text} {name}{edit}", end=end, flush=True)
print(end="\0" * (end == "\0"))
"""
PYTHON = f'"{sys.executable}", "-S"'
TEXTS = ["Owls hunt", "Mice run", "Cats nap", "Dogs bark"]


def project(folder, split="nul", mode="snapshot", settings=""):
    stages = ", ".join(
        f'{{ name = "{name}", command = [{PYTHON}, "tool.py", "{name}", "{split}"] }}'
        for name in ("morph", "disam", "gen")
    )
    folder.write("tool.py", TOOL)
    folder.write("main.snap", "".join(f"> {text}\n\n" for text in TEXTS))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\nstages = [{stages}]\nsplit = "{split}"\n{settings}\n'
        f'[suites.main]\ntask = "text"\nmode = "{mode}"\nsystem = "it"\ngolden = "main.snap"\n',
    )
    edit(folder)


def edit(folder, **edits):
    folder.write("edits.json", json.dumps(edits))


def stages(suite):
    return {case["text"]: case["stage"] for case in suite["cases"] if case["stage"]}


def test_a_snapshot_holds_every_stage_and_a_change_is_one_row_at_the_first(folder):
    project(folder)
    folder.run("run")
    assert folder.read("starts").split() == ["morph", "disam", "gen"]
    folder.run("accept")
    assert folder.read("main.snap").startswith(
        "> Owls hunt\n@ morph\n| Owls hunt morph\n@ disam\n| Owls hunt morph disam\n@ gen\n"
    )
    edit(folder, morph={"Owls": "!"}, gen={"Cats": "?"})
    suite = folder.run("gate", "--format", "json", "--by", "stage", code=1).suite
    assert stages(suite) == {"Owls hunt": "morph", "Cats nap": "gen"}
    assert suite["penalty"] == 2
    rows = [(row["name"], row["cases"]) for row in suite["slices"]["stage"]]
    assert rows == [("morph", 1), ("gen", 1), ("(none)", 2)]
    assert "accepted 2 cases" in folder.run("accept").out
    folder.run("gate")


def test_an_evaluation_scores_the_stages_that_its_golden_has_and_gains_none(folder):
    project(folder, mode="evaluation")
    golden = (
        "> Owls hunt\n@ disam\n| Owls hunt morph disam\n\n> Mice run\n| Mice run morph disam gen\n"
    )
    folder.write("main.snap", golden)
    folder.run("run", "--as", "v1")
    edit(folder, gen={"Owls": "!"}, morph={"Mice": "!"})
    suite = folder.run("gate", "--baseline", "v1", "--format", "json", code=1).suite
    assert stages(suite) == {"Mice run": "morph"}
    folder.run("accept", "main", "--case", "Mice run", "--case", "Owls hunt")
    assert folder.read("main.snap") == golden.replace("run morph", "run morph!")


def test_a_stage_that_has_gone_is_not_cheaper_than_one_that_is_wrong(folder):
    project(folder, mode="evaluation")
    folder.write("main.snap", "> Owls hunt\n@ disam\n| quite another text\n")
    folder.run("run", "--as", "v1")
    folder.write("main.snap", "> Owls hunt\n@ tagger\n| quite another text\n")
    assert folder.run("run", "--format", "json").suite["penalty"] == 4


@pytest.mark.parametrize(
    ("fault", "split", "reason"),
    [
        ("crash", "line", "exited with status 1; stderr: out of order"),
        ("hang", "nul", "timed out"),
    ],
)
def test_a_stage_that_fails_costs_only_its_case_and_is_named(folder, fault, split, reason):
    project(folder, split, settings="timeout = 1\nstartup = 1")
    edit(folder, disam={"Mice": fault})
    cases = folder.run("run", "--format", "json").suite["cases"]
    (failed,) = (case for case in cases if case["status"] == "failed")
    assert (failed["text"], failed["stage"]) == ("Mice run", "disam")
    assert failed["reason"].startswith("stage disam: ")
    assert reason in failed["reason"]


def test_a_dropped_answer_shifts_no_other_though_the_nuls_add_up(folder):
    project(folder)
    edit(folder, gen={"Mice": "drop"})
    folder.run("run")
    folder.run("accept")
    assert "@ gen\n| Cats nap morph disam gen\n\n> Dogs" in folder.read("main.snap")


TAGGER = r"""
import sys
for line in sys.stdin:
    print("# text =", line.strip())
    for n, word in enumerate(line.split(), 1):
        tag = "VERB" if n == 2 and word not in open("nouns").read() else "NOUN"
        print(n, word, word, tag, *"______", sep="\t")
    print()
"""
PARSER = r"""
import sys
for block in filter(str.strip, sys.stdin.read().split("\n\n")):
    comment, *rows = [line.split("\t") for line in block.strip().split("\n")]
    links = [("2", "nsubj" if rows[1][3] == "VERB" else "compound"), ("0", "root")]
    print(*comment)
    for row, link in zip(rows, links):
        print(*row[:6], *link, "_", "_", sep="\t")
    print()
"""


def test_a_tagger_before_a_parser_is_named_by_a_diff(folder):
    stages_ = ", ".join(
        f'{{ name = "{name}", command = ["{sys.executable}", "-S", "{name}.py"] }}'
        for name in ("tagger", "parser")
    )
    folder.write("tagger.py", TAGGER)
    folder.write("parser.py", PARSER)
    folder.write("nouns", "")
    folder.write("inputs.txt", "".join(f"{text}\n" for text in TEXTS))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\nstages = [{stages_}]\n[suites.main]\ntask = "parse"\nmode = "snapshot"\n'
        'system = "it"\ngolden = "main.conllu"\ncorpus = "inputs.txt"\n',
    )
    folder.run("run", "--as", "v1")
    folder.run("accept")
    folder.write("nouns", "nap")
    assert stages(folder.run("gate", "--baseline", "v1", "--format", "json", code=1).suite) == {
        "Cats nap": "tagger"
    }
    assert "stage tagger" in folder.run("diff", "v1", "latest").out


def test_answers_that_depend_on_their_order_are_named(folder):
    script = "import sys\nlast = ''\nfor line in sys.stdin:\n    print(line.strip(), 'Owls' in last)\n    last = line\n"  # noqa: E501
    folder.write("tool.py", script)
    folder.write("main.snap", "".join(f"# id: {t[:4]}\n> {t}\n| {t} False\n\n" for t in TEXTS))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\ncommand = ["{sys.executable}", "-S", "tool.py"]\n'
        '[suites.main]\ntask = "text"\nsystem = "it"\ngolden = "main.snap"\n',
    )
    assert "depend on the order of the cases, in 1 case: Mice" in folder.run("run").err


def test_a_plain_command_that_flushes_on_nul_starts_once(folder):
    project(folder)
    settings = folder.read("goldsuite.toml").split("\n")
    settings[1] = f'command = ["{sys.executable}", "-S", "tool.py", "all", "nul"]'
    folder.write("goldsuite.toml", "\n".join(settings))
    folder.run("run")
    folder.run("accept")
    assert folder.read("starts") == "all\n"
    assert "> Mice run\n| Mice run all\n" in folder.read("main.snap")


def test_a_platform_without_process_groups_is_told_to_use_wsl(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    with pytest.raises(NoVerdictError, match="WSL"):
        Child(["true"], tmp_path)


def test_init_marks_reports_as_generated_and_keeps_other_attributes(folder):
    folder.write(".gitattributes", "*.bin binary")
    folder.run("init")
    folder.git("init", "--quiet")
    assert folder.git("check-attr", "linguist-generated", "reports/v1/a.snap").endswith("true")
    assert folder.git("check-attr", "binary", "a.bin").endswith("set")
