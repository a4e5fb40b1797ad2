"""goldsuite beside udapi, lxml, seqeval, apertium-regtest and itself, on the same files.

make bench ARGS="--copies 8 conllu xml"
"""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

import goldsuite
from benchmarks import corpora
from benchmarks.cost import Command, Cost, costs
from tests.support import apertium

GOLDSUITE = [sys.executable, "-m", "goldsuite"]
_VERSIONS = 20
_SENTENCES = 1000
_LXML = """
import sys
from lxml import etree
for path in sys.argv[1:]:
    for _, sentence in etree.iterparse(path, tag="S"):
        for word in sentence:
            word.items(), word.text
        sentence.clear()
"""
_SEQEVAL = """
import json, sys
from seqeval.metrics import classification_report
gold = [line.split() for line in open(sys.argv[1] + "/seq.out", encoding="utf-8")]
test = [json.loads(line)["tags"] for line in open(sys.argv[2], encoding="utf-8")]
print(classification_report(gold, test, zero_division=0))
"""
_PROJECT = '[suites.ewt]\ntask = "parse"\nmode = "{mode}"\ngolden = "gold.conllu"\n'


@dataclass(frozen=True)
class Row:
    """One piece of work, what it is set against, and the targets."""

    work: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    most: float | None = None
    """The highest ratio of our CPU time to the peer's that meets the target."""
    megabytes: int | None = None

    def cells(self) -> tuple[object, ...]:
        """A line of the table."""
        ratio = self.ours.cpu / self.theirs.cpu if self.theirs else None
        targets, met = [], True
        if ratio and self.most:
            targets.append(_times(self.most))
            met = ratio <= self.most
        if self.megabytes:
            targets.append(f"{self.megabytes} MB")
            met = met and self.ours.megabytes <= self.megabytes
        return (
            *(self.work, self.ours.cpu, round(self.ours.megabytes)),
            *(self.peer, self.theirs and self.theirs.cpu, ratio and _times(ratio)),
            *("; ".join(targets), "met" if met else "MISSED"),
        )


def _times(ratio: float) -> str:
    return f"{1 / ratio:.3g} times less" if ratio < 1 else f"{ratio:.3g} times"


def _udapi(gold: Path, test: Path, *steps: str) -> Command:
    return [
        *(Path(sys.executable).with_name("udapy"), "-q"),
        *("read.Conllu", "zone=gold", f"files={gold}"),
        *("read.Conllu", "zone=pred", f"files={test}", "ignore_sent_id=1"),
        *(*steps, "eval.Conll18"),
    ]


def _score(*files: Path) -> Command:
    return [*GOLDSUITE, "score", *files]


@dataclass(frozen=True)
class Bench:
    """Each public method measures some rows. `copies` of EWT's test set make one corpus."""

    data: Path
    folder: Path
    copies: int
    rounds: int

    @property
    def _words(self) -> str:
        return f"{self.copies * corpora.EWT_WORDS:,} words"

    def _treebanks(self, *names: str) -> list[Path]:
        return [corpora.treebank(self.data, self.folder, self.copies, name) for name in names]

    def _costs(self, *commands: Command) -> list[Cost]:
        named = {str(command): command for command in commands}
        return list(costs(named, self.rounds, self.folder).values())

    def _record(self, output: Path, version: str) -> None:
        command = [*GOLDSUITE, "run", "--from", str(output), "--as", version]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def conllu(self) -> Iterator[Row]:
        files = self._treebanks("gold", "new")
        ours, theirs = self._costs(_score(*files), _udapi(*files))
        yield Row(f"`score`, {self._words} of CoNLL-U", ours, "udapi", theirs, 1 / 10, 150)

    def raw(self) -> Iterator[Row]:
        files = self._treebanks("gold", "raw")
        ours, theirs = self._costs(_score(*files), _udapi(*files, "util.ResegmentGold"))
        yield Row("the same with the parser's own tokens", ours, "udapi", theirs, 1 / 5)

    def ewt(self) -> Iterator[Row]:
        files = [self.data / corpora.PARSES[name] for name in ("gold", "new")]
        ours, theirs = replace(self, rounds=3 * self.rounds)._costs(_score(*files), _udapi(*files))
        yield Row("`score`, EWT's test set", ours, "udapi", theirs, 1 / 2)

    def xml(self) -> Iterator[Row]:
        files = [
            corpora.xml_treebank(self.data, self.folder, self.copies, n) for n in ("gold", "new")
        ]
        bare = [sys.executable, "-c", _LXML, *files]
        ours, theirs = self._costs(_score(*files), bare)
        yield Row(f"`score`, {self._words} of XML", ours, "`iterparse`", theirs, 1.5)

    def versions(self) -> Iterator[Row]:
        gold, old, new = self._treebanks("gold", "old", "new")
        (self.folder / "goldsuite.toml").write_text(_PROJECT.format(mode="evaluation"), "utf-8")
        for number, output in enumerate(corpora.versions(old, new, _VERSIONS), 1):
            self._record(output, f"v{number}")
        diff = [*GOLDSUITE, "diff", "v1", "v2"]
        history = [*GOLDSUITE, "history"]
        one, two, every = self._costs(_score(gold, new), diff, history)
        yield Row("`diff` of versions that differ in 1% of cases", two, "`score`", one, 1.3)
        yield Row(f"`history` of {_VERSIONS} such versions", every, "`score`", one, 5)

    def nlu(self) -> Iterator[Row]:
        copies = round(self.copies * corpora.EWT_WORDS / 10 / corpora.SNIPS_UTTERANCES)
        files = corpora.utterances(self.data, self.folder, copies)
        seqeval = [sys.executable, "-c", _SEQEVAL, *files]
        ours, theirs = self._costs(_score(*files), seqeval)
        work = f"`score`, {copies * corpora.SNIPS_UTTERANCES:,} utterances"
        yield Row(work, ours, "seqeval", theirs, 1 / 6)

    def accept(self) -> Iterator[Row]:
        old, new = self._treebanks("old", "new")
        shutil.move(old, self.folder / "gold.conllu")
        (self.folder / "goldsuite.toml").write_text(_PROJECT.format(mode="snapshot"), "utf-8")
        self._record(new, "v1")
        accept = [*GOLDSUITE, "accept", "ewt", "--version", "v1"]
        (ours,) = replace(self, rounds=1)._costs(accept)
        yield Row(f"`accept`, {self._words}", ours, megabytes=300)

    def regtest(self) -> Iterator[Row]:
        """Each mode is run and held against its snapshots, which the peer's first run makes."""
        treebank = (self.data / corpora.PARSES["gold"]).read_text("utf-8")
        # Apertium's stream reserves some signs, and apertium-regtest stops at the first of them.
        plain = re.findall(r"^# text = ([\w ,.'?!-]{20,})$", treebank, re.MULTILINE)
        sentences = list(dict.fromkeys(plain))[:_SENTENCES]
        modes = {"eng-disam": "3 stages with `vislcg3`", "eng-spa": "10 stages of translation"}
        apertium.write_project(self.folder, "".join(f"{text}\n" for text in sentences), modes)
        for command in (["apertium-regtest", "test"], [*GOLDSUITE, "init", "--golden", "test"]):
            subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        for mode, stages in modes.items():
            peer = ["apertium-regtest", "test", "--corpus", mode]
            ours, theirs = self._costs([*GOLDSUITE, "gate", "--suite", mode], peer)
            work = f"`gate`, {len(sentences):,} sentences, {stages}"
            yield Row(work, ours, "apertium-regtest", theirs, 1)

    def growth(self) -> Iterator[Row]:
        """goldsuite alone: at ten million words udapi would need some 20 GB."""
        (small,) = self._costs(_score(*self._treebanks("gold", "new")))
        tenfold = replace(self, copies=10 * self.copies, rounds=1)
        (large,) = tenfold._costs(_score(*tenfold._treebanks("gold", "new")))
        yield Row(f"`score`, {tenfold._words}", large, "a tenth of them", small, 11, 600)


def main() -> None:
    parts = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--copies", type=int, default=40, help="of EWT; 40 make a million words")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    if not (data := os.environ.get("GOLDSUITE_TEST_DATA")):
        print("Skipped: GOLDSUITE_TEST_DATA must name the folder of the public data sets.")
        return
    # pip compiled the peers when it installed them, but leaves a checkout as it is.
    compileall.compile_dir(Path(goldsuite.__file__).parent, quiet=1)
    rows: list[Row] = []
    for name in given.parts:
        print(f"Measuring {name}", file=sys.stderr)
        with TemporaryDirectory() as folder:
            bench = Bench(Path(data).resolve() / "data", Path(folder), given.copies, given.rounds)
            rows += getattr(bench, name)()
    headers = ("work", "CPU s", "MB", "beside", "CPU s", "ratio", "target", "")
    print(tabulate([row.cells() for row in rows], headers, tablefmt="pipe", floatfmt=".2f"))


if __name__ == "__main__":
    main()
