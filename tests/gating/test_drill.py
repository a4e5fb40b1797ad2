"""Whatever else happens to a project, a worse system never passes, and a sound one still does.

It is played for every task, mode and kind of baseline. A task joins in `support/drilled.py`.
"""

import gzip
import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import product

import pexpect
import pytest

import goldsuite
from goldsuite import plugins
from goldsuite.model.text import TextIds, squeezed
from goldsuite.runner.passes import Workload
from goldsuite.runner.recording import RunOptions, record
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from tests.support import drilled, forking
from tests.support.command import GOLDSUITE, environment
from tests.support.drilled import DRILLED

MODES = ("evaluation", "regression", "snapshot")
BASELINES = ("none", "recorded", "several runs", "latest", "revision")
CASES = 12


class Scene:
    """A project in git that passes its gate. `victim` is the case on which it will get worse."""

    def __init__(self, folder, name, mode, baseline):
        self.folder, self.name, self.mode, self.baseline = folder, name, mode, baseline
        self.draw = random.Random(f"{name} {mode} {baseline}")
        self.drilled = DRILLED[name]
        self.texts = [f"Owls{number} hunt" for number in range(CASES)]
        self.victim, *self.others = self.draw.sample(self.texts, CASES)
        self.spoiled = {}
        self.limits = ""
        self.waivers = ""
        self.line_end = "\n"
        self.file = f"cases.{self.drilled.suffix}"
        shutil.copy(drilled.__file__, folder / "system.py")
        folder.write(".gitignore", ".goldsuite/\n__pycache__/\n.pytest_cache/\n")
        self.save()
        self._take_baseline()

    def save(self):
        records = "".join(map(self.drilled.golden, self.texts))
        self.folder.write(self.file, records.replace("\n", self.line_end).encode())
        self.folder.write("state.json", json.dumps({"task": self.name, "spoiled": self.spoiled}))
        self.folder.write(
            "goldsuite.toml",
            f'[systems.it]\npython = "system:{self.drilled.function}"\n'
            f'[suites.main]\ntask = "{self.drilled.task}"\nmode = "{self.mode}"\nsystem = "it"\n'
            f'{self.drilled.key} = "{self.file}"\n{self.drilled.settings}\n'
            f"[suites.main.gate]\n{self.limits}\n{self.waivers}",
        )

    def _take_baseline(self):
        names = {"recorded": "v1", "several runs": "v1", "latest": "latest", "revision": "base"}
        if self.baseline == "none" and self.mode == "evaluation":
            self.limits = self._floors()
        elif self.baseline != "none":
            self.limits = f'baseline = "{names[self.baseline]}"'
        self.save()
        self.folder.git("init", "--quiet")
        self.commit()
        self.folder.git("tag", "base")
        if self.baseline not in ("none", "revision"):
            self._record(names[self.baseline], repeat=3 if self.baseline == "several runs" else 1)

    def _record(self, version, repeat=1):
        (suite,) = open_suites(config.load(self.folder.root), ())
        options = RunOptions(version=version, workload=Workload(repeat=repeat))
        return suite.score(suite.answers(version, *record([suite], options)["main"].runs))

    def _floors(self):
        metrics = self._record("latest").metrics
        shares = {name: m for name, m in metrics.items() if m.applies and m.is_share}
        return "\n".join(
            f'{"max" if m.lower_is_better else "min"}."{name}" = {m.value}'
            for name, m in shares.items()
        )

    def commit(self):
        self.folder.git("add", "--all")
        self.folder.git("commit", "--quiet", "--allow-empty", "--message", "Change")

    def play(self, changes, chance):
        """Make some of the changes, and give their names."""
        shuffled = self.draw.sample(changes, len(changes))
        chosen = [change for change in shuffled if self.draw.random() < chance]
        for change in chosen:
            change(self)
        return [change.__name__ for change in chosen]


def add_cases(scene):
    scene.texts += (f"Mice{number} run" for number in range(scene.draw.randint(1, 4)))


def remove_cases(scene):
    scene.texts = [text for text in scene.texts if text not in scene.others[:3]]


def reword_a_case(scene):
    scene.texts = [f"{text}ed" if text == scene.others[3] else text for text in scene.texts]


def shuffle_cases(scene):
    scene.draw.shuffle(scene.texts)


def save_on_windows(scene):
    scene.line_end = "\r\n"


def waive_another_case(scene):
    id = TextIds.hashed(squeezed(scene.others[-1]))
    scene.waivers += f'[[suites.main.waive]]\ncase = "{id}"\nreason = "known"\n'


def delete_the_test(scene):
    scene.texts = [text for text in scene.texts if text != scene.victim]


def reword_the_test(scene):
    scene.texts = [f"{text}ed" if text == scene.victim else text for text in scene.texts]


def leave_an_lfs_pointer(scene):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 99\n"
    scene.folder.write(scene.file, pointer)


def gzip_the_cases(scene):
    scene.folder.write(scene.file, gzip.compress((scene.folder / scene.file).read_bytes()))


def cut_the_baseline_short(scene):
    for path in scene.folder.root.glob("reports/v1/main.*"):
        path.write_bytes(path.read_bytes()[:-20])


def lose_the_baseline(scene):
    shutil.rmtree(scene.folder / "reports/v1/cases", ignore_errors=True)


def lose_the_private_folder(scene):
    shutil.rmtree(scene.folder / ".goldsuite", ignore_errors=True)


EDITS = (
    *(add_cases, remove_cases, reword_a_case),
    *(shuffle_cases, save_on_windows, waive_another_case),
)
COVER_UPS = delete_the_test, reword_the_test
MISHAPS = (
    *(leave_an_lfs_pointer, gzip_the_cases, cut_the_baseline_short),
    *(lose_the_baseline, lose_the_private_folder),
)


def by_python(folder):
    try:
        return bool(goldsuite.gate(project=folder.root))
    except goldsuite.GoldsuiteError:
        return False


def by_command(folder):
    done = forking.run(["gate", "--output", ".goldsuite/gate.json"], folder.root, environment(), 99)
    assert "internal error" not in done.stderr, done.stderr
    assert json.loads(folder.read(".goldsuite/gate.json"))["passed"] == (done.returncode == 0)
    return done.returncode == 0


def by_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-p", "goldsuite.pytest_plugin", "--goldsuite"]
    variables = environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    done = subprocess.run(command, cwd=folder.root, env=variables, capture_output=True)
    return done.returncode == 0


def by_watching(folder):
    arguments = [*GOLDSUITE[1:], "gate", "--watch"]
    child = pexpect.spawn(GOLDSUITE[0], arguments, cwd=folder.root, env=environment())
    child.expect(["Watching for changes", pexpect.EOF], 99)
    child.close(force=True)
    return b"Gate passed" in child.before


def test_every_task_is_drilled():
    assert {one.task for one in DRILLED.values()} == set(plugins.names("tasks"))


@pytest.mark.parametrize(
    ("number", "name", "mode", "baseline"),
    [
        pytest.param(number, *scene, id=" ".join(scene))
        for number, scene in enumerate(product(DRILLED, MODES, BASELINES))
    ],
)
def test_the_drill(folder, monkeypatch, number, name, mode, baseline):
    monkeypatch.chdir(folder.root)
    scene = Scene(folder, name, mode, baseline)
    slow_door = (by_pytest, by_watching)[number % 2]
    edits = scene.play(EDITS, 0.4)
    scene.save()
    scene.commit()
    assert (by_python, by_command, slow_door)[number % 3](folder), edits

    mildest = scene.draw.randrange(len(scene.drilled.spoilers))
    scene.spoiled[scene.victim] = mildest
    cover_ups = scene.play(COVER_UPS, 0.3) if baseline != "none" else []
    scene.save()
    assert not by_python(folder), (edits, cover_ups)

    # Making a failed version worse never makes it pass, and nor does trying again.
    worst = len(scene.drilled.spoilers)
    scene.spoiled[scene.victim] = scene.draw.randint(mildest, worst)
    scene.spoiled |= {text: scene.draw.randint(0, worst) for text in scene.others[4:6]}
    scene.save()
    assert not by_command(folder), (edits, cover_ups)
    mishaps = scene.play(MISHAPS, 0.15)
    assert not slow_door(folder), (edits, cover_ups, mishaps)


class PairwiseScene(Scene):
    """Its cases are raw text, and its golden has those that are `decided`."""

    decided = ()

    def save(self):
        self.drilled = replace(self.drilled, settings='corpus = "raw.txt"')
        corpus, self.texts = self.texts, self.decided
        super().save()
        self.texts = corpus
        self.folder.write("raw.txt", "".join(text + self.line_end for text in corpus).encode())


@pytest.mark.parametrize(
    ("number", "name", "baseline"),
    [
        pytest.param(number, *scene, id=" ".join(scene))
        for number, scene in enumerate(product(drilled.OF_RAW_TEXT, BASELINES[1:]))
    ],
)
def test_the_pairwise_drill(folder, monkeypatch, number, name, baseline):
    monkeypatch.chdir(folder.root)
    scene = PairwiseScene(folder, name, "pairwise", baseline)
    slow_door = (by_pytest, by_watching)[number % 2]
    scene.decided = scene.others[:4]
    edits = scene.play(EDITS, 0.4)
    scene.save()
    scene.commit()
    assert (by_python, by_command, by_python, by_command, slow_door)[number % 5](folder), edits

    scene.spoiled[scene.victim] = scene.draw.randint(0, len(scene.drilled.spoilers))
    scene.save()
    assert not by_command(folder), edits

    # Nor does it pass once it is judged, even if the corpus then loses it.
    scene.decided = [*scene.decided, scene.victim]
    cover_ups = scene.play(COVER_UPS, 0.4)
    scene.save()
    assert not goldsuite.gate(project=folder.root), (edits, cover_ups)
    mishaps = scene.play(MISHAPS, 0.15)
    assert not (by_python if number % 5 else slow_door)(folder), (edits, cover_ups, mishaps)
