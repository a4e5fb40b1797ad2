"""goldsuite beside udapi, the official UD scorer and seqeval, on the same files in one run.

make bench ARGS="parse nlu growth"
"""

import argparse
import compileall
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

import goldsuite
from benchmarks import corpora
from benchmarks.cost import Cost, costs

GOLDSUITE = [sys.executable, "-m", "goldsuite"]
_ROUNDS = 4
_OFFICIAL = """
import sys
from udtools import udeval
udeval.evaluate(*(udeval.load_conllu(open(p, encoding="utf-8"), p, {}) for p in sys.argv[1:]))
"""
_SEQEVAL = """
import json, sys
from seqeval.metrics import classification_report
gold = [line.split() for line in open(sys.argv[1] + "/seq.out", encoding="utf-8")]
test = [json.loads(line)["tags"] for line in open(sys.argv[2], encoding="utf-8")]
print(classification_report(gold, test, zero_division=0))
"""


def _report(title: str, measured: Mapping[str, Cost]) -> None:
    """Ratios are to the first row."""
    ours = next(iter(measured.values()))
    rows = [
        (
            name,
            c.cpu,
            c.wall,
            round(c.megabytes),
            c.cpu / ours.cpu,
            c.wall / ours.wall,
            c.megabytes / ours.megabytes,
        )
        for name, c in measured.items()
    ]
    headers = (title, "CPU s", "wall s", "peak MB", "CPU ×", "wall ×", "memory ×")
    print(tabulate(rows, headers, tablefmt="pipe", floatfmt=".1f"), end="\n\n", flush=True)


def parse(data: Path) -> None:
    for copies in (4, 40):
        with TemporaryDirectory() as folder:
            gold, old, new = corpora.treebanks(data, Path(folder), copies, "gold", "old", "new")
            udapy = [Path(sys.executable).with_name("udapy"), "-q"]
            udapy += ["read.Conllu", "zone=gold", f"files={gold}"]
            udapy += [
                "read.Conllu",
                "zone=pred",
                f"files={new}",
                "ignore_sent_id=1",
                "eval.Conll18",
            ]
            score = [*GOLDSUITE, "score", gold, new]
            commands = {
                "goldsuite score": score,
                "goldsuite score, JSON": [*score, "--format", "json"],
                "goldsuite score, the older parser": [*GOLDSUITE, "score", gold, old],
                "goldsuite diff": [*GOLDSUITE, "diff", "--gold", gold, old, new],
                "udapi Conll18": udapy,
            }
            official = {"official scorer": [sys.executable, "-c", _OFFICIAL, gold, new]}
            measured = costs(commands, _ROUNDS) | costs(official, 1)
        _report(f"{copies * corpora.EWT_WORDS:,} words", measured)


def nlu(data: Path) -> None:
    for copies in (15, 143):
        with TemporaryDirectory() as folder:
            files = corpora.utterances(data, Path(folder), copies)
            commands = {
                "goldsuite score": [*GOLDSUITE, "score", *files],
                "seqeval report": [sys.executable, "-c", _SEQEVAL, *files],
            }
            measured = costs(commands, _ROUNDS)
        _report(f"{copies * corpora.SNIPS_UTTERANCES:,} utterances", measured)


def growth(data: Path) -> None:
    """goldsuite alone: at ten million words the peers would need some 20 GB."""
    for title, make in (("CoNLL-U", corpora.treebanks), ("ETAP XML", corpora.xml_treebanks)):
        measured = {}
        for copies in (40, 400):
            with TemporaryDirectory() as folder:
                files = make(data, Path(folder), copies, "gold", "new")
                size = f"{copies * corpora.EWT_WORDS:,} words"
                measured |= costs({size: [*GOLDSUITE, "score", *files]}, 1)
        _report(title, measured)


def main() -> None:
    parts = {part.__name__: part for part in (parse, nlu, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    names = parser.parse_args().parts
    if not (data := os.environ.get("GOLDSUITE_TEST_DATA")):
        print("Skipped: GOLDSUITE_TEST_DATA must name the folder of the public data sets.")
        return
    # pip compiled the peers when it installed them, but leaves a checkout as it is.
    compileall.compile_dir(Path(goldsuite.__file__).parent, quiet=1)
    for name in names:
        parts[name](Path(data) / "data")


if __name__ == "__main__":
    main()
