"""The models and the generated files, each made once and kept in a working folder."""

import json
from dataclasses import dataclass
from pathlib import Path

from goldsuite import files
from goldsuite.cli.terminal import Bars
from goldsuite.dialtest import Models, Plan, pivots
from goldsuite.dialtest.training import Reader
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.tasks.nlu.neural import WEIGHTS, Architecture, Recipe, storage
from goldsuite.tasks.nlu.neural.prediction import Predictor
from goldsuite.workflows.generate import GenerateOptions, generate
from goldsuite.workflows.retrain import Sources, retrain
from goldsuite.workflows.train import train

PAPER = ("synonym", "insert", "back-translate")
BUDGET, TRAINING_BUDGET = 2100, 6000
read = Reader()


@dataclass(frozen=True)
class Laboratory:
    snips: Path
    folder: Path

    def model(self, architecture, seed=0):
        path = self.folder / "models" / f"{architecture}{f'-seed-{seed}' if seed else ''}"
        if not (path / WEIGHTS).exists():
            train([self.snips / "train"], path, Recipe(architecture, seed), read, Bars())
        return path

    def retrained(self, architecture):
        path = self.folder / "models" / f"{architecture}-retrained"
        if not (path / WEIGHTS).exists():
            generated = [self.training_variants(), self.search(architecture, "gini")]
            sources = Sources(self.snips / "train", generated, self.snips / "test", read)
            retrain(sources, self.model(architecture), path, Bars())
        return path

    def once(self, architecture, operator):
        """Test seeds, each rewritten once by one operator, with no guidance."""
        plan = Plan(budget=BUDGET, guided=False, depth=1)
        return self._generated(operator, architecture, "test", operators=[operator], plan=plan)

    def search(self, architecture, guide, guard=True):
        """`guide` is random, gini, or slots for Gini with `--slot-impurity`."""
        return self._generated(
            guide + ("" if guard else "-unguarded"),
            architecture,
            "test",
            operators=PAPER,
            plan=Plan(budget=BUDGET, guided=guide != "random"),
            slot_impurity=guide == "slots",
            guard=guard,
        )

    def training_variants(self):
        """Unguided variants hardly depend on the model, so both are retrained on one set."""
        plan = Plan(budget=TRAINING_BUDGET, guided=False)
        return self._generated("training", Architecture.BILSTM, "train", operators=PAPER, plan=plan)

    def _generated(self, name, architecture, split, **options):
        root = self.folder / f"{architecture}-{split}"
        if not (path := root / f"{name}.jsonl").exists():
            files.write(
                root / config.FILE_NAME,
                f"systems.rnn.model = {json.dumps(str(self.model(architecture)))}\n"
                '[suites.snips]\ntask = "nlu"\nsystem = "rnn"\n'
                f"golden = {json.dumps(str(self.snips / split))}\n",
            )
            (suite,) = open_suites(config.load(root), [])
            Bars().note(f"Generating {path}")
            wanted = GenerateOptions(models=Models(pivot_commands=[pivots.APERTIUM]), **options)
            # An interrupted search keeps its output, which must not pass for a whole one.
            generate(suite, wanted, path.with_suffix(".part"), Bars())
            path.with_suffix(".part").replace(path)
        return path


def predictor(model):
    return Predictor(storage.load(model))


def failures(path):
    return [variant for variant in read(path) if variant.origin["failed"]]
