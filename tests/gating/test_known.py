"""Known failures: `promote` records them, and the gate excuses them and nothing else."""

import json

import pytest

from goldsuite.gating.gate import gate
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.suites import config, known
from goldsuite.workflows.promote import promote

BOT = """
import json, sys
faults = json.load(open("faults.json"))
for line in sys.stdin:
    text = line.strip()
    fault = faults.get(text.split()[0], "")
    slots = [{"label": "x", "start": 0, "end": 1}] * (fault == "worse")
    answer = {"text": text, "intent": "other" if fault else "play", "slots": slots}
    print(json.dumps({"text": text} if fault == "mute" else answer), flush=True)
"""
SETTINGS = """
[systems.bot]
command = ["python", "bot.py"]
[suites.kept]
task = "nlu"
mode = "regression"
system = "bot"
golden = "{}"
"""


class Ratchet:
    def __init__(self, folder, golden="kept.jsonl"):
        self.folder = folder
        folder.write("bot.py", BOT)
        folder.write("goldsuite.toml", SETTINGS.format(golden))
        origin = {"seed": "1", "edits": [], "review": "accepted", "weakness": "a misspelt word"}
        records = (
            {"text": f"{word} jazz", "intent": "play", "slots": [], "origin": origin}
            for word in ("paly", "plya", "plaay")
        )
        self.file = folder.write("variants.jsonl", "".join(json.dumps(r) + "\n" for r in records))

    def faults(self, **faults):
        self.folder.write("faults.json", json.dumps(faults))

    def promote(self):
        return promote(config.load(self.folder.root), str(self.file), "kept").known

    def gate(self, baseline=None):
        return gate(config.load(self.folder.root), baseline=baseline).suites[0]

    def listed(self):
        return {own.text.split()[0]: own.penalty for own in known.read(self.folder.root)}

    def commit(self):
        self.folder.git("init", "--initial-branch", "main")
        self.folder.git("add", ".")
        self.folder.git("commit", "-m", "Start")


@pytest.fixture
def ratchet(folder):
    own = Ratchet(folder)
    own.faults(paly="wrong", plya="wrong")
    own.promote()
    return own


@pytest.mark.parametrize("golden", ["kept.jsonl", "kept.yml", "kept"])
def test_the_gate_is_green_at_once_and_fails_when_what_worked_breaks(folder, golden):
    ratchet = Ratchet(folder, golden)
    ratchet.faults(paly="wrong", plya="mute")
    assert len(ratchet.promote().recorded) == 2
    verdict = ratchet.gate()
    assert verdict.passed
    assert any("Excused 2 known failures" in note for note in verdict.notes)
    ratchet.faults(paly="wrong", plya="mute", plaay="wrong")
    assert len(ratchet.gate().blamed) == 1


def test_a_mended_case_is_held_to_passing_once_it_is_promoted_again(ratchet):
    ratchet.faults(paly="wrong")
    assert any("1 known failure mended" in warning for warning in ratchet.gate().warnings)
    assert len(ratchet.promote().mended) == 1
    ratchet.faults(paly="wrong", plya="wrong")
    assert not ratchet.gate().passed
    assert len(ratchet.promote().unexcused) == 1
    assert list(ratchet.listed()) == ["paly"]
    ratchet.faults()
    ratchet.promote()
    assert not (ratchet.folder / known.FILE_NAME).exists()


@pytest.mark.parametrize("fault", ["worse", "mute"])
def test_a_known_failure_may_not_get_worse_and_promoting_does_not_let_it(ratchet, fault):
    before = ratchet.folder.read(known.FILE_NAME)
    ratchet.faults(paly=fault, plya="wrong")
    ratchet.promote()
    assert ratchet.folder.read(known.FILE_NAME) == before
    assert not ratchet.gate().passed


@pytest.mark.parametrize("faults", [{"paly": "wrong", "plaay": "wrong"}, {"paly": "worse"}])
def test_a_line_added_by_hand_is_shown_and_hides_no_loss_since_the_baseline(ratchet, faults):
    ratchet.commit()
    ratchet.faults(**faults)
    forged = [known.KnownFailure("kept", f"{word} jazz", 99) for word in faults]
    ratchet.folder.write(known.FILE_NAME, known.written(forged))
    verdict = ratchet.gate("main")
    assert not verdict.passed
    said = "\n".join(verdict.diff.tests.settings)
    assert "1 case marked as known to fail in another way" in said
    assert ("1 case marked as known to fail:" in said) == ("plaay" in faults)


def test_a_system_that_answers_nothing_leaves_no_known_failure(folder):
    ratchet = Ratchet(folder)
    ratchet.faults(paly="mute", plya="mute", plaay="mute")
    with pytest.raises(NoVerdictError):
        ratchet.promote()
    assert not (folder / "kept.jsonl").exists()


def test_a_damaged_line_is_named(ratchet):
    lines = ratchet.folder.read(known.FILE_NAME)
    ratchet.folder.write(known.FILE_NAME, lines + '{"suite": "kept", "text": "plaay jazz"}\n')
    with pytest.raises(InputError, match="penalty") as raised:
        ratchet.gate()
    assert raised.value.line == 3


def test_the_command_says_what_it_records_and_tags_each_failure_with_its_weakness(folder):
    Ratchet(folder).faults(paly="wrong")
    assert known.FILE_NAME in folder.run("promote", "variants.jsonl", "kept", "--dry-run").out
    assert not (folder / known.FILE_NAME).exists()
    assert "recorded 1 known failure" in folder.run("promote", "variants.jsonl", "kept").out
    report = folder.run("gate", "--tag", "misspelt-word", "--format", "junit").out
    assert (report.count("<skipped"), report.count("<failure")) == (1, 0)
