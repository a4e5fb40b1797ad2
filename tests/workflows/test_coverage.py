"""`goldsuite coverage`, and the gate's `min_coverage`."""

import pytest

SETTINGS = """
    [suites.rules]
    task = "parse"
    mode = "regression"
    golden = "golden.tgt"
    inventory = "rules.txt"
"""
INVENTORY = (
    "# Syntagms\nпредик\nпредик.01\tthe subject\n\nпассив  # by a tag\nобст\nэллипсис\nобст\n"
)


def sentence(id, link, more="", tags=""):
    return (
        f'<S ID="{id}" TAGS="{tags}"><W ID="1" DOM="2" FEAT="S" LEMMA="А" LINK="{link}" {more}>'
        f'а{id}</W> <W ID="2" DOM="_root" FEAT="V" LEMMA="Б">б</W></S>'
    )


def trees(*links):
    marks = [('HYPOT="предик.01"', ""), ("", "пассив"), ("", "")]
    sentences = [sentence(n, link, *marks[n]) for n, link in enumerate(links)]
    return f"<text><body>{''.join(sentences)}</body></text>"


@pytest.fixture
def project(folder):
    folder.write("goldsuite.toml", SETTINGS)
    folder.write("rules.txt", INVENTORY)
    folder.write("golden.tgt", trees("предик", "предик", "обст"))
    return folder


def test_a_rule_is_illustrated_by_a_tag_a_relation_or_hypot(project):
    found = project.run("coverage", "--format", "json").suite
    assert {rule["name"]: rule["cases"] for rule in found["rules"]} == {
        "предик": ["0", "1"],
        "предик.01": ["0"],
        "пассив": ["1"],
        "обст": ["2"],
        "эллипсис": [],
    }
    assert (found["coverage"], found["uncovered"], found["version"]) == (0.8, ["эллипсис"], None)


def test_a_rule_fails_only_if_all_its_cases_do(project):
    project.write("out.tgt", trees("предик", "опред", "обст"))
    project.run("run", "--from", "out.tgt", "--as", "v1")
    project.run("run", "--from", "golden.tgt")
    assert project.run("coverage", "--format", "json").suite["failing"] == []
    assert project.run("coverage", "--version", "v1", "--format", "json").suite["failing"] == [
        "пассив"
    ]
    report = project.run("coverage", "--version", "v1").out
    assert "4 of 5 rules illustrated (80.0%)\n1 rule whose cases all fail in v1" in report


def test_an_inventory_from_windows_reads_the_same(project):
    project.write("rules.txt", INVENTORY.replace("\n", " \r\n").encode("utf-16"))
    assert project.run("coverage", "--format", "json").suite["coverage"] == 0.8


@pytest.mark.parametrize(("floor", "code"), [(0.8, 0), (0.81, 1)])
def test_the_gate_holds_the_whole_suite_to_min_coverage(project, floor, code):
    project.write("goldsuite.toml", f"{SETTINGS}\ngate.min_coverage = {floor}")
    project.run("run", "--from", "golden.tgt")
    for selection in ([], ["--case", "2"]):
        ran = project.run("gate", "latest", *selection, code=code)
        assert ("no case illustrates эллипсис" in ran.out) == bool(code)


def test_a_floor_with_no_rules_to_count_is_an_error(project):
    project.write("goldsuite.toml", f"{SETTINGS}\ngate.min_coverage = 1")
    project.run("run", "--from", "golden.tgt")
    project.write("rules.txt", "# none yet\n")
    assert "names no rule" in project.run("gate", "latest", code=2).err
    settings = SETTINGS.replace('inventory = "rules.txt"', "gate.min_coverage = 1")
    project.write("goldsuite.toml", settings)
    assert "goldsuite.toml:6: suites.rules has `min_coverage`" in project.run("check", code=2).err


def test_a_report_replaces_an_earlier_one_but_never_the_inventory(project):
    for name in ("c.md", "c.md", "c.json", "c.json", "c.txt", "c.txt"):
        project.run("coverage", "--output", name)
    project.run("coverage", "--output", "rules.txt", code=2)
    assert project.read("rules.txt") == INVENTORY
