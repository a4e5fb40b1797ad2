"""How often findings name a planted fault, how often they cry wolf, and what they cost.

Run `python -m benchmarks.findings PART`, with GOLDSUITE_TEST_DATA set.
"""

import csv
import json
import os
import random
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import goldsuite
from benchmarks import plants
from benchmarks.cost import costs
from goldsuite.analysis.findings import findings
from goldsuite.model.cases import Outcome
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring import differ, runs
from goldsuite.scoring.files import FileOptions, scores
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config

_SEEDS = 10
_SWAPS = 200
_SPLITS = 50
_ROUNDS = 3
_STAGES = ("before", "parser", "after")
_WITHOUT_FINDINGS = """
import runpy
from goldsuite.reports.document import outline
outline._findings = lambda style, suite: iter(())
runpy.run_module("goldsuite", run_name="__main__")
"""


class Data:
    """The public files, and a folder for those that are made of them."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.folder = folder
        self.golden = plants.with_genres(_blocks(data / "ud/en_ewt-ud-test.conllu"))
        self.old = _blocks(data / "parses/en_ewt.udpipe-v2.goldtok.conllu")
        self.weaker = _blocks(data / "parses/en_ewt.udpipe-v1.goldtok.conllu")
        self.new = _blocks(data / "parses/en_ewt.udpipe-v2b.goldtok.conllu")
        with (data / "nlu-formats/banking77/test.csv").open(newline="", encoding="utf-8") as file:
            self.utterances = list(csv.DictReader(file))
        self.intents = (data / "seeded/banking77.intents.txt").read_text().split()
        with (data / "seeded/banking77.runs.tsv").open() as file:
            self.runs = list(csv.DictReader(file, delimiter="\t"))

    def write(self, suffix: str, ending: str, *sides: list[str]) -> list[Path]:
        """The golden, the old output and the new one, as files."""
        paths = [self.folder / f"{name}{suffix}" for name in ("gold", "old", "new")]
        for path, records in zip(paths, sides, strict=True):
            path.write_text("".join(record + ending for record in records), encoding="utf-8")
        return paths

    def of_trees(self, new: list[str], old: list[str] | None = None) -> SuiteDiff:
        """The diff from the first parser to some output."""
        return _diff(*self.write(".conllu", "\n\n", self.golden, old or self.old, new))

    def of_stages(self, *sides: list[list[str]]) -> SuiteDiff:
        """The diff between two pipelines, each given as the outputs of its three stages."""
        self.write(".conllu", "\n\n", self.golden, [], [])
        settings = '[suites.ewt]\ntask = "parse"\ngolden = "gold.conllu"\n'
        (self.folder / config.FILE_NAME).write_text(settings)
        (suite,) = open_suites(config.find(self.folder), ())
        scored = []
        for side in sides:
            outcomes = [
                Outcome(
                    id, text, output=own[-1] + "\n\n", stages=dict(zip(_STAGES, own, strict=True))
                )
                for id, text, *own in zip(suite.cases.ids, suite.cases.texts, *side, strict=True)
            ]
            scored.append(suite.score(suite.answers("run", outcomes)))
        return differ.diff(*scored)

    def of_intents(self, old: list[str], new: list[str]) -> SuiteDiff:
        """The diff between two outputs on Banking77."""
        return _diff(*self.write(".jsonl", "\n", self._golden_intents(), old, new))

    def scores_of_runs(self) -> dict[str, SuiteScore]:
        """Those of every training of the intent classifier, by its name."""
        paths = {name: self.folder / f"{name}.jsonl" for name in ("gold", *self.runs[0])}
        for name, path in paths.items():
            records = self._golden_intents() if name == "gold" else self.answers(name)
            path.write_text("\n".join(records) + "\n", encoding="utf-8")
        gold = paths.pop("gold")
        return dict(zip(paths, scores(gold, list(paths.values()), FileOptions()), strict=True))

    def answers(self, run: str) -> list[str]:
        """Those of one training of an intent classifier."""
        return self._lines([self.intents[int(row[run])] for row in self.runs])

    def _golden_intents(self) -> list[str]:
        return self._lines([row["category"] for row in self.utterances])

    def _lines(self, intents: list[str]) -> list[str]:
        pairs = zip(self.utterances, intents, strict=True)
        return [json.dumps({"text": row["text"], "intent": intent}) for row, intent in pairs]


def _blocks(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip("\n").split("\n\n")


def _diff(gold: Path, old: Path, new: Path) -> SuiteDiff:
    return goldsuite.diff(old, new, gold=gold).suites[0]


def planted(data: Data, seed: int) -> Iterator[tuple[str, str, bool]]:
    """Each kind of plant, the name of the first finding, and whether that names it."""
    for plant in plants.IN_TREES:
        diff = data.of_trees(plants.in_trees(plant, data.golden, data.new, seed))
        yield plant.title, *_first(diff, plant.names)
    intent = random.Random(seed).choice(data.intents)
    spoiled = plants.in_intents(intent, 0.4, data.answers(f"same-{seed % 29 + 1:02}"), seed)
    yield (
        "one intent lost",
        *_first(data.of_intents(data.answers("same-00"), spoiled), re.escape(intent)),
    )


def planted_causes(data: Data, seed: int) -> Iterator[tuple[str, str, bool]]:
    """The same for a word, a tag, a rule, a direction and a stage."""
    old, new = plants.with_rules(data.old), plants.with_rules(data.new)
    for plant in plants.causes(seed):
        diff = data.of_trees(plants.in_trees(plant, data.golden, new, seed), old)
        yield plant.title, *_first(diff, plant.names)
    # The parser is retrained, and the stage before or after it breaks, or the parser itself.
    culprit = seed % len(_STAGES)
    spoiled = plants.in_trees(plants.ANY_WORD, data.golden, data.new, seed)
    inputs = [str(number) for number in range(len(spoiled))]
    touched = [n + "*" * (a != b) for n, a, b in zip(inputs, data.new, spoiled, strict=True)]
    stages = [inputs if culprit else touched, data.new if culprit == 2 else spoiled, spoiled]
    diff = data.of_stages([inputs, data.old, data.old], stages)
    yield "a stage broken", *_first(diff, f"stage {_STAGES[culprit]}")


def _first(diff: SuiteDiff, names: str) -> tuple[str, bool]:
    for finding in findings.of(diff):
        return finding.name, finding.direction == "worse" and bool(re.search(names, finding.name))
    return "(none)", False


def false_alarms(diff: SuiteDiff, swaps: int) -> int:
    """Of diffs whose two outputs were swapped at random case by case, how many have a finding."""
    alarms = 0
    for seed in range(swaps):
        chance = random.Random(seed)
        pairs = zip(diff.old.cases, diff.new.cases, strict=True)
        old, new = zip(*(chance.sample(pair, 2) for pair in pairs), strict=True)
        alarms += bool(findings.of(differ.diff(diff.old.only(old), diff.new.only(new))))
    return alarms


def among_runs(scored: dict[str, SuiteScore], group: str, count: int, splits: int) -> int:
    """Of diffs from `count` ordinary trainings to as many of a group, how many have a finding."""
    alarms = 0
    for seed in range(splits):
        chance = random.Random(seed)
        old = chance.sample([name for name in scored if name.startswith("same")], count)
        new = chance.sample([n for n in scored if n.startswith(group) and n not in old], count)
        sides = (runs.merged([scored[name] for name in names]) for names in (old, new))
        alarms += bool(findings.of(differ.diff(*sides)))
    return alarms


def shares_of_cpu(data: Data, rounds: int) -> Iterator[tuple[str, float, float]]:
    """What the whole `diff` command takes without findings, and with them."""
    long_arcs = plants.in_trees(plants.LONG_ARCS, data.golden, data.old, seed=0)
    changes = {
        "noise": (1, data.new),
        "a far worse model": (1, data.weaker),
        "a far worse model, a million words": (40, data.weaker * 40),
        "long arcs in 1 case in 40, a million words": (40, long_arcs + data.old * 39),
    }
    for title, (copies, new) in changes.items():
        sides = (_renamed(blocks) for blocks in (data.golden * copies, data.old * copies, new))
        arguments = ["diff", "--gold", *data.write(".conllu", "\n\n", *sides)]
        commands = {
            "without": [sys.executable, "-c", _WITHOUT_FINDINGS, *arguments],
            "with": [sys.executable, "-m", "goldsuite", *arguments],
        }
        found = costs(commands, rounds)
        yield title, found["without"].cpu, found["with"].cpu


def _renamed(blocks: list[str]) -> list[str]:
    return [block.replace("sent_id = ", f"sent_id = {n}-") for n, block in enumerate(blocks)]


def _print_plants(data: Data, results: Callable[..., Any] = planted) -> None:
    for seed in range(_SEEDS):
        for title, name, is_named in results(data, seed):
            print(f"seed {seed}  {'named ' if is_named else 'MISSED'}  {title}: {name}")


def _print_luck(data: Data) -> None:
    alarms = false_alarms(data.of_trees(data.new), _SWAPS)
    print(f"{alarms} of {_SWAPS} swapped diffs have a finding")
    scored = data.scores_of_runs()
    for count, group in product((1, 3), ("same", "starved")):
        alarms = among_runs(scored, group, count, _SPLITS)
        print(f"{alarms} of {_SPLITS} diffs to {count} of the runs `{group}` have a finding")


def _print_cpu(data: Data) -> None:
    for title, without, whole in shares_of_cpu(data, _ROUNDS):
        print(f"{title}: {without:.2f} CPU s, and findings add {whole / without - 1:.0%}")


def main() -> None:
    """Print the figures that docs/findings.md gives."""
    parts = {"plants": _print_plants, "luck": _print_luck, "cpu": _print_cpu}
    parts["causes"] = partial(_print_plants, results=planted_causes)
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parts[parser.parse_args().part]
    with TemporaryDirectory() as folder:
        part(Data(Path(os.environ["GOLDSUITE_TEST_DATA"]) / "data", Path(folder)))


if __name__ == "__main__":
    main()
