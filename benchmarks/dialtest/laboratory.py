"""The runs of `generate`. Each is made once, and kept in a working folder."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.dialtest import projects
from goldsuite.cli.terminal import Bars
from goldsuite.dialtest import pivots
from goldsuite.dialtest.held_out import errors
from goldsuite.dialtest.plan import Models, Plan
from goldsuite.dialtest.reviewed import Variants
from goldsuite.dialtest.weaknesses import ESTABLISHED
from goldsuite.files import disk
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.generate import GenerateOptions, generate
from goldsuite.workflows.retrain import Sources, retrain

BUDGET = 1000
OPERATORS = {"usual": None, "models": ("synonym", "insert", "back-translate")}
GUIDES = {"random": {"guided": False}, "plain": {"plain": True}, "own": {}}
_SENT_PER_VARIANT = 1.5
"""Seeds take a third of a budget."""


@dataclass(frozen=True)
class Run:
    """A file of variants, and what it does not show."""

    path: Path
    seeds: int = 0
    variants: int = 0
    risen: int = 0
    """Variants whose impurity rose by the threshold."""
    risen_and_failed: int = 0

    def cases(self):
        """Each case of the file, with its origin."""
        found = Variants(config.load(self.path.parent), self.path)
        return [(case, found.origin(index)) for index, case in enumerate(found.cases)]

    def failures(self):
        return [(case, origin) for case, origin in self.cases() if origin["failed"]]

    def established(self):
        """How many seeds each weakness breaks, of those that break enough."""
        broken = {(origin["weakness"], origin["seed"]) for _, origin in self.failures()}
        counts = Counter(name for name, _ in sorted(broken))
        return {name: seeds for name, seeds in counts.most_common() if seeds >= ESTABLISHED}


@dataclass(frozen=True)
class Laboratory:
    data: Path
    work: Path

    def suite(self, project):
        (suite,) = open_suites(config.load(projects.create(self.data, self.work, project)), [])
        return suite

    def search(self, project, operators, guide="own"):
        plan = Plan(budget=BUDGET, **GUIDES[guide])
        return self._run(project, f"{operators}-{guide}", OPERATORS[operators], plan)

    def alone(self, project, operator):
        return self._run(project, f"{operator}-alone", [operator], Plan(budget=5 * BUDGET))

    def retrained(self, project, share):
        """A row for each test set."""
        root = projects.create_for_retraining(self.data, self.work, project, share)
        summary = root / "retrained.json"
        if not summary.exists():
            (suite,) = open_suites(config.load(root), [])
            plan = Plan(budget=round(_SENT_PER_VARIANT * share * len(suite.cases)), guided=False)
            generate(suite, GenerateOptions(plan=plan), root / "more.jsonl", Bars())
            sources = Sources(
                root / "training.jsonl", [root / "more.jsonl"], root / "test.jsonl", projects.read
            )
            result = retrain(sources, None, root / "model", Bars())
            sizes = len(result.split.original), len(result.split.added)
            rows = [
                (
                    *sizes,
                    own.name,
                    len(own.before.cases),
                    errors(own.before),
                    errors(own.after),
                    own.verdict,
                )
                for own in result.results
            ]
            disk.write(summary, json.dumps(rows))
        return json.loads(summary.read_text(encoding="utf-8"))

    def _run(self, project, name, operators, plan):
        path = self.work / project / f"{name}.out"
        summary = path.with_suffix(".json")
        if not summary.exists():
            Bars().note(f"Generating {path}")
            models = Models(pivot_commands=[pivots.APERTIUM])
            options = GenerateOptions(operators=operators, plan=plan, models=models)
            result = generate(self.suite(project), options, path, Bars())
            risen = [trial for trial in result.trials if trial.rise >= plan.threshold]
            failed = sum(trial.failed and not trial.shrunk for trial in risen)
            run = Run(path, len(result.seeds), len(result.trials), len(risen), failed)
            disk.write(summary, json.dumps(asdict(run) | {"path": path.name}))
        return Run(**json.loads(summary.read_text(encoding="utf-8")) | {"path": path})
