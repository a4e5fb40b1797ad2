"""Debian's real `link-parser`, as a grammar's judge and for snapshots of its diagrams.

Its packages hold no test sentences, so the 934 of its own suite come with the public data sets.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

from goldsuite.formats import recognition
from goldsuite.formats.snapshots import Snapshot
from tests.support.command import REPOSITORY
from tests.support.tools import lacking

DICTIONARY = Path("/usr/share/link-grammar/en")
JUDGE, DIAGRAMS = re.findall(
    r"```toml\n(.*?)```", (REPOSITORY / "docs/grammars.md").read_text(), re.DOTALL
)
GATE = 'gate = { baseline = "old", max_broken = 0, max_delta = 100 }\n'
SENTENCES = """\
!batch
% Agreement
The owl hunts at night
*The owl hunt at night
*These owl are hungry
*An owls is hungry
I saw the owl with the telescope
*Telescope the with owl the saw I of
"""


@pytest.fixture(autouse=True)
def link_parser(monkeypatch):
    if not shutil.which("link-parser") or not DICTIONARY.is_dir():
        lacking("link-parser and its English dictionary")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def broken(suite):
    return sorted(case["text"] for case in suite["cases"] if case["new"] > case["old"])


def test_a_slip_in_the_dictionary_fails_the_gate_and_names_the_sentences(folder):
    shutil.copytree(DICTIONARY, folder / "en")
    folder.write("corpus-basic.batch", SENTENCES)
    folder.write("goldsuite.toml", JUDGE.replace('"en"', '"./en"') + GATE)
    assert folder.run("run", "--as", "old", "--format", "json").suite["penalty"] == 0
    folder.run("gate")
    rules = folder.read("en/4.0.dict")
    folder.write("en/4.0.dict", f"{rules}\nhunt.slip: Ss- & WV- & {{MV+}};\n".encode())
    suite = folder.run("gate", "--format", "json", code=1).suite
    assert broken(suite) == ["The owl hunt at night"]
    assert suite["new"]["kinds"] == {"overgenerated": 1}


def test_a_snapshot_of_diagrams_passes_and_fails_after_a_changed_setting(folder):
    folder.write("sentences.txt", "The owl hunts at night\nDogs bark\nI saw the owl\n")
    folder.write("goldsuite.toml", DIAGRAMS)
    folder.run("run")
    folder.run("accept")
    golden = folder.read("golden/diagrams.snap")
    assert golden.startswith("> The owl hunts at night\n|  ") and "Bye" not in golden
    assert "| LEFT-WALL dogs.n bark.v\n\n> I saw the owl\n" in golden
    folder.run("gate")
    folder.write("goldsuite.toml", DIAGRAMS.replace('"-echo=1"', '"-echo=1", "-walls=1"'))
    assert folder.run("gate", "--format", "json", code=1).suite["kinds"] == {"output": 3}


def test_its_own_suite_has_the_counts_of_its_batch_mode(folder, shared):
    expected = json.loads((shared / "expected/grammar.json").read_text())
    shutil.copy(shared / "data" / expected["suite"], folder.root)
    folder.write("goldsuite.toml", JUDGE + GATE)
    with (shared / "data" / expected["states"]["dict-5.5.1"]["file"]).open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    verdicts = ("*" * (row["accepted"] == "no") + row["sentence"] for row in rows)
    folder.write("old.txt", "\n".join(verdicts).encode())
    old = folder.run("run", "--as", "old", "--from", "old.txt", "--format", "json").suite
    new = folder.run("run", "--format", "json").suite
    for suite, state in zip((old, new), expected["states"].values(), strict=True):
        coverage, rejection = suite["metrics"]["Coverage"], suite["metrics"]["Rejection"]
        assert state["coverage"] == {"accepted": coverage["correct"], "of": coverage["gold"]}
        wrongly_accepted = rejection["gold"] - rejection["correct"]
        assert state["over_generation"] == {"accepted": wrongly_accepted, "of": rejection["gold"]}
        cases = zip(rows, suite["cases"], strict=True)
        wrong = [int(row["line"]) for row, case in cases if case["penalty"]]
        assert wrong == sorted(state["good_rejected_lines"] + state["starred_accepted_lines"])
    failed = folder.run("gate", "latest", "--format", "json", code=1).suite
    newly = sorted(case["text"] for case in expected["changed"]["starred_now_accepted"])
    assert broken(failed) == newly and len(newly) == 16


def test_its_diagrams_are_kept_letter_for_letter(folder, shared):
    lines = (shared / "data/grammar/diagrams.dict-5.12.0.jsonl").read_text().splitlines()
    expected = [Snapshot(case["text"], case["output"][:-1]) for case in map(json.loads, lines)]
    folder.write("sentences.txt", "".join(f"{case.input}\n" for case in expected))
    settings = '"-echo=1", "-spell=0", "-limit=1000", "-short=20"'
    folder.write("goldsuite.toml", DIAGRAMS.replace('"-echo=1"', settings))
    folder.run("run")
    folder.run("accept")
    (part,) = recognition.parts(folder / "golden/diagrams.snap")
    assert [Snapshot.of(record.body) for record in part.format.read(part.source)] == expected
