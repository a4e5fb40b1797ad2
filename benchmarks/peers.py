"""goldsuite beside the tools that do the same work, and beside itself, on the same files.

make bench ARGS="--copies 8 conllu xml"
"""

import argparse
import compileall
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory

import goldsuite
from benchmarks import corpora, wide
from benchmarks.cost import GOLDSUITE, Command, Cost, costs, prepare
from benchmarks.rows import Row, table
from goldsuite import plugins
from tests.support import apertium

_COPIES = 40
_VERSIONS = 20
_SENTENCES = 1000
_GROWING = ("conllu", "mixed", "brackets", "trec", "bio", "html", "accept")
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
_SEQEVAL_BIO = """
import sys
from seqeval.metrics import classification_report
def tags(path):
    blocks = open(path, encoding="utf-8").read().strip().split("\\n\\n")
    return [[row.split()[-1] for row in block.split("\\n")] for block in blocks]
print(classification_report(*map(tags, sys.argv[1:]), zero_division=0))
"""
_PYTREC_EVAL = """
import sys, pytrec_eval
judgements = pytrec_eval.parse_qrel(open(sys.argv[1]))
measures = {"ndcg_cut.10", "map", "recip_rank", "P.10", "recall.100"}
evaluator = pytrec_eval.RelevanceEvaluator(judgements, measures)
print(len(evaluator.evaluate(pytrec_eval.parse_run(open(sys.argv[2])))))
"""
_NLTK = """
import sys
from nltk.tree import Tree
for path in sys.argv[1:]:
    for line in open(path, encoding="utf-8"):
        Tree.fromstring(line)
"""
_PRINTER = 'system = "printer"\n[systems.printer]\ncommand = ["cat", "new.conllu"]\n'
_PROJECT = '[suites.ewt]\ntask = "parse"\nmode = "{mode}"\ngolden = "gold.conllu"\n'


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
    has_peers: bool = True

    @property
    def _words(self) -> str:
        return f"{self.copies * corpora.EWT_WORDS:,} words"

    def _treebanks(self, *names: str) -> list[Path]:
        return [corpora.treebank(self.data, self.folder, self.copies, name) for name in names]

    def _costs(self, *commands: Command) -> list[Cost]:
        wanted = [own for own in commands if self.has_peers or own[: len(GOLDSUITE)] == GOLDSUITE]
        found = costs({str(command): command for command in wanted}, self.rounds, self.folder)
        return [found.get(str(command), Cost(nan, nan)) for command in commands]

    def _record(self, output: Path, version: str) -> None:
        prepare([*GOLDSUITE, "run", "--from", output, "--as", version], self.folder)

    def _write_project(self, mode: str, system: str = "") -> None:
        (self.folder / "goldsuite.toml").write_text(_PROJECT.format(mode=mode) + system, "utf-8")

    def _scaled(self, usual: int, in_one_copy: int) -> int:
        """How many copies of a data set give its usual size, or that share of it that is asked."""
        return max(1, round(usual / in_one_copy * self.copies / _COPIES))

    def small(self) -> Iterator[Row]:
        """Start-up is most of it."""
        files = [self.data / corpora.PARSES[name] for name in ("gold", "new")]
        first = [corpora.first_sentences(path, self.folder, 20) for path in files]
        imports = [sys.executable, "-c", "import numpy, msgspec"]
        often = replace(self, rounds=3 * self.rounds)
        few, least, ours, theirs = often._costs(
            _score(*first), imports, _score(*files), _udapi(*files)
        )
        yield Row("`score`, 20 sentences", few, "importing numpy and msgspec", least, 2.2)
        yield Row("`score`, EWT's test set", ours, "udapi", theirs, 1 / 2)

    def conllu(self) -> Iterator[Row]:
        gold, new = self._treebanks("gold", "new")
        self._write_project("evaluation", _PRINTER)
        score, udapi, by, convert, run, show = self._costs(
            _score(gold, new),
            _udapi(gold, new),
            [*_score(gold, new), "--by", "feature"],
            [*GOLDSUITE, "convert", gold, "gold.tgt", "--force"],
            [*GOLDSUITE, "run"],
            [*GOLDSUITE, "show", corpora.first_id(gold)],
        )
        yield Row(f"`score`, {self._words} of CoNLL-U", score, "udapi", udapi, 1 / 10, 150)
        yield Row(f"`score --by feature`, {self._words}", by, "`score`", score, 1.3, 150)
        yield Row(f"`convert` to XML, {self._words}", convert, "`score`", score, 2, 150)
        yield Row(f"`run` of `cat`, {self._words}", run, "`score`", score, 1.6, 150)
        yield Row(f"`show` of one case in {self._words}", show, "`score`", score)

    def mixed(self) -> Iterator[Row]:
        files = [
            corpora.mixed_treebank(self.data, self.folder, self.copies, name)
            for name in ("gold", "new")
        ]
        ours, theirs = self._costs(_score(*files), _udapi(*files))
        yield Row(f"`score`, {self._words} in mixed spelling", ours, "udapi", theirs, 1 / 10, 150)

    def brackets(self) -> Iterator[Row]:
        """evalb is not packaged. nltk only reads the trees."""
        copies = self._scaled(8450, corpora.CRAFT_TREES)
        names = ("gold.ptb", "berkeley-sm3.ptb")
        files = [corpora.phrase_trees(self.data, self.folder, copies, name) for name in names]
        ours, theirs = self._costs(_score(*files), [sys.executable, "-c", _NLTK, *files])
        work = f"`score`, {copies * corpora.CRAFT_TREES:,} constituency trees"
        yield Row(work, ours, "nltk's reader", theirs)

    def trec(self) -> Iterator[Row]:
        copies = self._scaled(2_000_000, corpora.CRANFIELD_HITS)
        files = corpora.trec_files(self.data, self.folder, copies)
        ours, theirs = self._costs(_score(*files), [sys.executable, "-c", _PYTREC_EVAL, *files])
        work = f"`score`, a TREC run of {copies * corpora.CRANFIELD_HITS:,} lines"
        yield Row(work, ours, "pytrec_eval", theirs, 1 / 2)

    def bio(self) -> Iterator[Row]:
        copies = self._scaled(40_000, corpora.SNIPS_UTTERANCES)
        files = corpora.bio_files(self.data, self.folder, copies)
        ours, theirs = self._costs(_score(*files), [sys.executable, "-c", _SEQEVAL_BIO, *files])
        work = f"`score`, {copies * corpora.SNIPS_UTTERANCES:,} utterances as BIO"
        yield Row(work, ours, "seqeval", theirs, 1 / 4)

    def html(self) -> Iterator[Row]:
        fifth = replace(self, copies=self._scaled(200_000, corpora.EWT_WORDS))
        gold, old, new = fifth._treebanks("gold", "old", "new")
        diff = [*GOLDSUITE, "diff", old, new, "--gold", gold]
        page, text = self._costs([*diff, "--format", "html"], diff)
        yield Row(f"`diff --format html`, {fifth._words}", page, "`diff`", text, 1.5)

    def raw(self) -> Iterator[Row]:
        files = self._treebanks("gold", "raw")
        ours, theirs = self._costs(_score(*files), _udapi(*files, "util.ResegmentGold"))
        yield Row(f"`score`, {self._words} in the parser's tokens", ours, "udapi", theirs, 1 / 5)

    def xml(self) -> Iterator[Row]:
        files = [
            corpora.xml_treebank(self.data, self.folder, self.copies, n) for n in ("gold", "new")
        ]
        bare = [sys.executable, "-c", _LXML, *files]
        ours, theirs = self._costs(_score(*files), bare)
        yield Row(f"`score`, {self._words} of XML", ours, "`iterparse`", theirs, 1.5)

    def versions(self) -> Iterator[Row]:
        gold, old, new = self._treebanks("gold", "old", "new")
        self._write_project("evaluation")
        for number, output in enumerate(corpora.versions(old, new, _VERSIONS), 1):
            self._record(output, f"v{number}")
        diff = [*GOLDSUITE, "diff", "v1", "v2"]
        history = [*GOLDSUITE, "history"]
        one, two, every = self._costs(_score(gold, new), diff, history)
        yield Row("`diff` of versions that differ in 1% of cases", two, "`score`", one, 1.3)
        yield Row(f"`history` of {_VERSIONS} such versions", every, "`score`", one, 5)

    def nlu(self) -> Iterator[Row]:
        copies = self._scaled(100_000, corpora.SNIPS_UTTERANCES)
        files = corpora.utterances(self.data, self.folder, copies)
        seqeval = [sys.executable, "-c", _SEQEVAL, *files]
        ours, theirs = self._costs(_score(*files), seqeval)
        work = f"`score`, {copies * corpora.SNIPS_UTTERANCES:,} utterances"
        yield Row(work, ours, "seqeval", theirs, 1 / 6)

    def accept(self) -> Iterator[Row]:
        old, new = self._treebanks("old", "new")
        gold = old.replace(self.folder / "gold.conllu")
        self._write_project("snapshot")
        self._record(new, "v1")
        accept = [*GOLDSUITE, "accept", "ewt", "--version", "v1"]
        score, ours = replace(self, rounds=1)._costs(_score(gold, new), accept)
        yield Row(f"`accept`, {self._words}", ours, "`score`", score, 4, 150)

    def regtest(self) -> Iterator[Row]:
        """Each mode is run and held against its snapshots, which the peer's first run makes."""
        treebank = (self.data / corpora.PARSES["gold"]).read_text("utf-8")
        # Apertium's stream reserves some signs, and apertium-regtest stops at the first of them.
        plain = re.findall(r"^# text = ([\w ,.'?!-]{20,})$", treebank, re.MULTILINE)
        sentences = list(dict.fromkeys(plain))[:_SENTENCES]
        modes = {"eng-disam": "3 stages with `vislcg3`", "eng-spa": "10 stages of translation"}
        apertium.write_project(self.folder, "".join(f"{text}\n" for text in sentences), modes)
        for command in (["apertium-regtest", "test"], [*GOLDSUITE, "init", "--golden", "test"]):
            prepare(command, self.folder)
        for mode, stages in modes.items():
            peer = ["apertium-regtest", "test", "--corpus", mode]
            ours, theirs = self._costs([*GOLDSUITE, "gate", "--suite", mode], peer)
            work = f"`gate`, {len(sentences):,} sentences, {stages}"
            yield Row(work, ours, "apertium-regtest", theirs, 1)

    def wide(self) -> Iterator[Row]:
        large = self._scaled(10_000, 1)
        for task in plugins.names("tasks"):
            for cases in (20, large):
                folder = self.folder / f"{task}-{cases}"
                folder.mkdir(exist_ok=True)
                yield from wide.rows(task, cases, folder, self.rounds)


def _measured(part: str, bench: Bench) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from getattr(replace(bench, folder=Path(folder)), part)()


def _announced(rows: Iterator[Row]) -> Iterator[Row]:
    """The whole run is long, so each row is shown as soon as it is measured."""
    for row in rows:
        print(*row.cells(), sep=" | ", file=sys.stderr)
        yield row


def _growth(part: str, bench: Bench, usual: Sequence[Row]) -> Iterator[Row]:
    """goldsuite alone, once: at ten million words udapi would need some 20 GB."""
    tenfold = replace(bench, copies=10 * bench.copies, rounds=1, has_peers=False)
    for small, large in zip(usual, _measured(part, tenfold), strict=True):
        megabytes = small.megabytes and 10 * small.megabytes
        yield Row(large.work, large.ours, "a tenth of it", small.ours, 12, megabytes)


def main() -> None:
    parts = [name for name, own in vars(Bench).items() if callable(own) and name[0] != "_"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument(
        "--copies", type=int, default=_COPIES, help="of EWT; 40 make a million words"
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--growth", action="store_true", help="also at ten times the size")
    given = parser.parse_args()
    if not (data := os.environ.get("GOLDSUITE_TEST_DATA")):
        print("Skipped: GOLDSUITE_TEST_DATA must name the folder of the public data sets.")
        return
    # pip compiled the peers when it installed them, but leaves a checkout as it is.
    compileall.compile_dir(Path(goldsuite.__file__).parent, quiet=1)
    bench = Bench(Path(data).resolve() / "data", Path(), given.copies, given.rounds)
    found = {part: list(_announced(_measured(part, bench))) for part in given.parts}
    wide_rows = found.pop("wide", [])
    growing = [part for part in found if given.growth and part in _GROWING]
    grown = [row for part in growing for row in _announced(_growth(part, bench, found[part]))]
    tables = [*chain(*found.values())], grown, wide_rows
    print(*(table(rows) for rows in tables if rows), sep="\n\n")


if __name__ == "__main__":
    main()
