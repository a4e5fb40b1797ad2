"""A goldsuite project for each pair of a data set and a system, with one suite, `seeds`."""

import json
import shutil
from pathlib import Path

from goldsuite.cli.terminal import Bars
from goldsuite.dialtest.training import Reader, train_into
from goldsuite.files import disk
from goldsuite.suites import config
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, TrainingRecipe
from goldsuite.tasks.parse.formats import conllu

NLU = ("snips", "banking77", "banking77-linear", "xsid")
PARSE = "ewt"
TUNING = ("snips-tuning", "ewt-tuning")
"""The only ones to look at while changing the operators or the guard."""
RETRAINED = {"snips": (0.25, 2), "banking77": (2,), "xsid": (2,)}
"""About how many variants are added for each training case. Ten models are trained each time."""

read = Reader()


def utterances(data, name):
    """The training cases and the seeds."""
    if name.startswith("snips"):
        split = "valid" if name in TUNING else "test"
        return read(data / "snips/train"), read(data / "snips" / split)
    if name.startswith("banking77"):
        cases = read(data / "nlu-formats/banking77/test.csv")
        return [case for index, case in enumerate(cases) if index % 4], cases[::4]
    # Too few to hold seeds out: a model trained on the rest would get hardly any right.
    cases = read(data / "nlu-formats/xsid/en.valid.conll")
    return [case for index, case in enumerate(cases) if index % 3], cases


def create(data, work, name):
    """The project's folder. Its model is trained once, and shared with others on the same data."""
    root = work / name
    if not (root / config.FILE_NAME).exists():
        fill = _parser if name.startswith(PARSE) else _assistant
        _write_settings(root, *fill(data, root))
    return root


def create_for_retraining(data, work, name, share):
    """A project whose suite is of training cases. Its system is that of the project `name`."""
    tested = model(create(data, work, name))
    training, seeds = utterances(data, name)
    trained_on = {case.text for case in training}
    root = work / f"{name}-retraining-{share}"
    disk.write(root / "training.jsonl", "".join(map(jsonl.body, training)))
    held_out = (case for case in seeds if case.text not in trained_on)
    disk.write(root / "test.jsonl", "".join(map(jsonl.body, held_out)))
    _write_settings(root, "nlu", "training.jsonl", f"model = {json.dumps(str(tested))}")
    return root


def _write_settings(root, task, golden, system):
    disk.write(
        root / config.FILE_NAME,
        f"[systems.tested]\n{system}\n"
        f'[suites.seeds]\ntask = "{task}"\nsystem = "tested"\ngolden = "{golden}"\n',
    )


def model(root):
    """The folder of a project's built-in model."""
    return root.parent / "models" / root.name.partition("-")[0]


def _assistant(data, root):
    training, seeds = utterances(data, root.name)
    disk.write(root / "training.jsonl", "".join(map(jsonl.body, training)))
    disk.write(root / "seeds.jsonl", "".join(map(jsonl.body, seeds)))
    if root.name.endswith("linear"):
        shutil.copy(Path(__file__).with_name("linear.py"), root)
        return "nlu", "seeds.jsonl", 'python = "linear:predict"'
    if not (model(root) / WEIGHTS).exists():
        train_into(model(root), training, TrainingRecipe(), Bars())
    return "nlu", "seeds.jsonl", f"model = {json.dumps(str(model(root)))}"


def _parser(data, root):
    text = (data / "ud/en_ewt-ud-test.conllu").read_text(encoding="utf-8")
    bodies = [record.body for record in conllu.PLUGIN.read_printed(text)]
    chosen = (body for i, body in enumerate(bodies) if (i % 10 == 0) == (root.name in TUNING))
    disk.write(root / "seeds.conllu", "".join(chosen))
    return "parse", "seeds.conllu", f"udpipe = {json.dumps(str(data / 'udpipe/en_v2.udpipe'))}"
