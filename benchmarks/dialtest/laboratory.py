"""The runs of `generate`. Each is made once, and kept in a working folder."""

import json
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.dialtest import projects
from goldsuite.cli.terminal import Bars
from goldsuite.dialtest import pivots
from goldsuite.dialtest.plan import USUAL_OPERATORS, Models, Plan
from goldsuite.dialtest.reviewed import Variants
from goldsuite.files import disk
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.generate import GenerateOptions, generate

BUDGET = 2000
OPERATORS = {"all": (*USUAL_OPERATORS, "synonym", "insert", "back-translate"), "usual": None}
GUIDES = {"random": {"guided": False}, "plain": {"plain": True}, "own": {}}
_ENDLESS = 10**6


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


@dataclass(frozen=True)
class Laboratory:
    data: Path
    work: Path
    release: str | None = None
    """The command that runs release 1.0."""

    def suite(self, project):
        (suite,) = open_suites(config.load(projects.create(self.data, self.work, project)), [])
        return suite

    def search(self, project, operators="all", guide="own"):
        plan = Plan(budget=BUDGET, **GUIDES[guide])
        return self._run(project, f"{operators}-{guide}", OPERATORS[operators], plan)

    def alone(self, project, operator):
        """Every rewrite that one operator has, of every seed that the system gets right."""
        plan = Plan(budget=_ENDLESS, guided=False, depth=1)
        return self._run(project, operator, [operator], plan)

    def released(self, project, operators):
        """The same search by release 1.0."""
        root = projects.create(self.data, self.work, project)
        path = root / f"{operators}-released.out"
        if not path.exists():
            names = ",".join(OPERATORS[operators] or USUAL_OPERATORS)
            flags = ["--operators", names, "--pivot-command", pivots.APERTIUM]
            flags += ["--budget", str(BUDGET), "--output", path.with_suffix(".part").name]
            subprocess.run(
                [self.release, "generate", "seeds", *flags],
                cwd=root,
                check=True,
                stdout=subprocess.PIPE,
            )
            path.with_suffix(".part").replace(path)
        return Run(path)

    def _run(self, project, name, operators, plan):
        path = self.work / project / f"{name}.out"
        summary = path.with_suffix(".json")
        if not summary.exists():
            Bars().note(f"Generating {path}")
            models = Models(pivot_commands=[pivots.APERTIUM])
            options = GenerateOptions(operators=operators, plan=plan, models=models)
            result = generate(self.suite(project), options, path, Bars())
            risen = [trial for trial in result.trials if trial.rise >= plan.threshold]
            failed = sum(trial.weakness is not None for trial in risen)
            run = Run(path, len(result.seeds), len(result.trials), len(risen), failed)
            disk.write(summary, json.dumps(asdict(run) | {"path": path.name}))
        return Run(**json.loads(summary.read_text(encoding="utf-8")) | {"path": path})
