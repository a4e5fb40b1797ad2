"""`run --from FOLDER`, which records each suite from the file that has its name."""

import pytest

from tests.support.goldens import lines


@pytest.fixture
def group(folder):
    settings = '[suites.all]\ntask = "nlu"\neach = "gold/*.jsonl"\ngolden = "gold/{name}.jsonl"\n'
    folder.write("goldsuite.toml", settings)
    for name, intent in (("de", "x"), ("en", "y")):
        folder.write(f"gold/{name}.jsonl", lines({"text": name, "intent": "x"}))
        folder.write(f"out/{name}.json", lines({"text": name, "intent": intent}))
    return folder


def penalties(folder, *arguments):
    suites = folder.run("run", *arguments, "--format", "json").json["suites"]
    return {suite["name"]: suite["penalty"] for suite in suites}


def test_a_whole_group_is_recorded_at_once_and_one_suite_takes_its_own_file(group):
    assert penalties(group, "all", "--as", "v1", "--from", "out") == {"de": 0, "en": 1}
    assert penalties(group, "en", "--from", "out") == {"en": 1}
    assert penalties(group, "--from", "out", "--from", "gold") == {"de": 0, "en": 0.5}


def test_a_missing_or_a_second_file_records_nothing(group):
    (group / "out/en.json").rename(group / "out/de.jsonl")
    err = group.run("run", "--as", "v1", "--from", "out", code=2).err
    assert "de.json, de.jsonl could each be the outputs of de" in err
    (group / "out/de.jsonl").unlink()
    assert "no outputs for en" in group.run("run", "--as", "v1", "--from", "out", code=2).err
    assert not (group / "reports/v1").exists()
