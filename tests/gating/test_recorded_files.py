"""The drill for versions recorded from files, with a folder golden, no git and no system."""

import gzip
import random
import shutil
from contextlib import suppress

import pytest

import goldsuite
from tests.support.nlu import lines
from tests.support.recording import record_files

CASES = 12
SETTINGS = (
    '[suites.main]\ntask = "nlu"\ngolden = "golden"\n{}\n[suites.main.gate]\nbaseline = "v1"\n'
    "max_removed = 1\n"
)


class Scene:
    """A golden of three files, and two versions of which the second is wrong on `victim`."""

    def __init__(self, folder, draw):
        self.folder, self.draw = folder, draw
        self.golden = {f"case {n}": f"intent{n % 3}" for n in range(CASES)}
        self.victim, *self.others = draw.sample(list(self.golden), CASES)
        self.old = dict(self.golden)
        self.runs = draw.choice([(1, 1), (1, 1), (3, 1), (1, 3), (2, 2)])
        self.mode = draw.choice(["evaluation", "evaluation", "regression", "snapshot"])
        self.waivers = ""
        self.line_end = "\n"

    def save(self):
        shutil.rmtree(self.folder / "golden", ignore_errors=True)
        for intent in set(self.golden.values()):
            own = {text: intent for text in self.golden if self.golden[text] == intent}
            content = answers(own).replace("\n", self.line_end)
            self.folder.write(f"golden/{intent}.jsonl", content.encode())
        self.folder.write("goldsuite.toml", SETTINGS.format(f'mode = "{self.mode}"') + self.waivers)

    def victim_file(self):
        return self.folder / "golden" / f"{self.golden[self.victim]}.jsonl"


def answers(intents):
    return lines(*({"id": t[5:], "text": t, "intent": intent} for t, intent in intents.items()))


def outage_in_the_baseline(scene):
    for text in scene.draw.sample(scene.others, scene.draw.randint(1, CASES - 1)):
        scene.old.pop(text, None)


def add_cases(scene):
    scene.golden |= {f"case {CASES + n}": "intent0" for n in range(scene.draw.randint(1, 30))}


def remove_cases(scene):
    for text in scene.draw.sample(scene.others, 3):
        scene.golden.pop(text, None)


def reword_cases(scene):
    for text in scene.draw.sample(scene.others, scene.draw.randint(1, CASES - 1)):
        if text in scene.golden:
            scene.golden[f"{text}x"] = scene.golden.pop(text)


def shuffle_cases(scene):
    scene.golden = dict(scene.draw.sample(list(scene.golden.items()), len(scene.golden)))


def save_on_windows(scene):
    scene.line_end = "\r\n"


def waive_another_case(scene):
    scene.waivers += f'[[suites.main.waive]]\ncase = "{scene.others[0][5:]}"\nreason = "known"\n'


def leave_an_lfs_pointer(scene):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 99\n"
    for path in scene.folder.root.glob(f"golden/*{scene.victim_file().stem}*"):
        path.write_text(pointer)


def gzip_a_file(scene):
    if (path := scene.victim_file()).exists():
        path.with_suffix(".jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()


def rename_a_file(scene):
    if (path := scene.victim_file()).exists():
        path.rename(path.with_name(f"notice_{path.stem}.txt"))


def cut_a_version_short(scene):
    path = scene.folder / "reports" / scene.draw.choice(["v1", "v2"]) / "main.jsonl"
    path.write_bytes(path.read_bytes()[:-20])


def lose_the_baseline(scene):
    shutil.rmtree(scene.folder / "reports/v1" / "cases", ignore_errors=True)


EDITS = add_cases, remove_cases, reword_cases, shuffle_cases, save_on_windows, waive_another_case
MISHAPS = leave_an_lfs_pointer, gzip_a_file, rename_a_file, cut_a_version_short, lose_the_baseline


def some_of(draw, changes, chance):
    return [change for change in draw.sample(changes, len(changes)) if draw.random() < chance]


def play(folder, seed, worse, mishaps):
    """Record both versions, with edits in between and mishaps after. True if the gate passes."""
    scene = Scene(folder, draw := random.Random(seed))
    scene.save()
    for change in some_of(draw, [outage_in_the_baseline], 0.5):
        change(scene)
    record_files(folder, "v1", *[answers(scene.old)] * scene.runs[0])
    for edit in some_of(draw, EDITS, 0.4):
        edit(scene)
    scene.save()
    new = scene.golden | ({scene.victim: "wrong"} if worse else {})
    record_files(folder, "v2", *[answers(new)] * scene.runs[1])
    for mishap in some_of(draw, mishaps, 0.15):
        mishap(scene)
    with suppress(goldsuite.GoldsuiteError):
        return goldsuite.gate("v2", project=folder.root).passed
    return None


@pytest.mark.parametrize("seed", range(60))
def test_a_worse_system_never_passes(folder, seed):
    assert not play(folder, seed, worse=True, mishaps=MISHAPS)


def test_the_same_edits_never_fail_a_system_that_is_no_worse(folder):
    verdicts = [play(type(folder)(folder / str(s)), s, worse=False, mishaps=()) for s in range(30)]
    assert False not in verdicts
    assert verdicts.count(True) > 15
