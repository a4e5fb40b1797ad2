"""How many labels a pairwise suite needs, and how often its gate is wrong, on simulated releases.

    python -m benchmarks.pairwise DATA [--releases 500]

DATA holds the public data sets. Their labels are hidden, and answered in the queue's order until
the interval lies on one side of 0. Beside that stands a random sample of the whole corpus, which
is labelled until the same kind of interval does.
"""

import argparse
import csv
import json
import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tabulate import tabulate

from goldsuite.formats import recognition
from goldsuite.model.cases import Case, Outcome, Record
from goldsuite.model.pairwise import AnswerChange
from goldsuite.model.text import one_line
from goldsuite.scoring import changed_answers, differ, estimates
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite, open_suites
from goldsuite.statistics import sequential
from goldsuite.suites import config
from goldsuite.suites.cases import Cases, Corpus
from goldsuite.suites.decided import from_raw_text

SENTENCES = 400
"""Of EWT, in each release."""


@dataclass(frozen=True)
class Release:
    """Each list has a record for each text."""

    texts: Sequence[str]
    labels: Sequence[str]
    old: Sequence[str]
    new: Sequence[str]


@dataclass(frozen=True)
class Played:
    delta: float
    """That of the fully labelled suite."""
    passed: bool
    changed: int
    labels: int
    labels_at_random: int
    is_equal: bool
    """Whether the figures, once all is judged, are those of the fully labelled suite."""


def banking(data: Path, draw: random.Random) -> Iterator[Release]:
    """Two of fifty models, of which twenty were trained on less data."""
    with (data / "nlu-formats/banking77/test.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    intents = (data / "seeded/banking77.intents.txt").read_text().split()
    table = [line.split("\t") for line in (data / "seeded/banking77.runs.tsv").open()][1:]
    texts = [one_line(row["text"]) for row in rows]

    def records(names: Sequence[str]) -> list[str]:
        pairs = zip(texts, names, strict=True)
        return [json.dumps({"text": text, "intent": name}) + "\n" for text, name in pairs]

    labels = records([row["category"] for row in rows])
    models = [records([intents[int(n)] for n in run]) for run in zip(*table, strict=True)]
    while True:
        yield Release(texts, labels, *draw.sample(models, 2))


def ewt(data: Path, draw: random.Random) -> Iterator[Release]:
    """Some sentences, on a share of which a second parser takes over from a first."""

    def read(name: str) -> list[Record]:
        (part,) = recognition.parts(data / name, None, None, "parse")
        return list(part.format.read(part.source))

    gold = read("ud/en_ewt-ud-test.conllu")
    parsers = [read(f"parses/en_ewt.udpipe-{name}.goldtok.conllu") for name in ("v1", "v2", "v2b")]
    distinct = list({"".join(record.text.split()): n for n, record in enumerate(gold)}.values())
    while True:
        first, second = draw.sample(parsers, 2)
        places, share = draw.sample(distinct, SENTENCES), draw.uniform(0.05, 1)
        yield Release(
            [gold[n].text for n in places],
            [gold[n].body for n in places],
            [first[n].body for n in places],
            [(second if draw.random() < share else first)[n].body for n in places],
        )


def empty_suite(task: str) -> OpenSuite:
    with TemporaryDirectory() as folder:
        Path(folder, "raw.txt").write_text("text\n")
        table = f'task = "{task}"\nmode = "pairwise"\ncorpus = "raw.txt"\ngolden = "decided"'
        Path(folder, config.FILE_NAME).write_text(f"[suites.raw]\n{table}\n")
        return open_suites(config.load(Path(folder)), ())[0]


def _with_goldens(suite: OpenSuite, texts: Sequence[str], goldens: dict[int, str]) -> OpenSuite:
    golden = Cases()
    for index, body in goldens.items():
        golden.add(Case(str(index), texts[index], golden=body), str(index), "decided", 1)
    corpus = Corpus([("raw", Record(str(n), text, "")) for n, text in enumerate(texts)])
    cases = from_raw_text(corpus, golden, suite.task)
    return replace(suite, cases=cases, planned=range(len(cases)))


def play(blank: OpenSuite, release: Release, draw: random.Random) -> Played:
    texts, judging = release.texts, blank.task.judging
    suite = _with_goldens(blank, texts, {})

    def answers(name: str, outputs: Sequence[str]) -> Answers:
        pairs = enumerate(zip(texts, outputs, strict=True))
        return suite.answers(name, [Outcome(str(n), text, output=own) for n, (text, own) in pairs])

    def label(change: AnswerChange) -> str:
        asked = judging.asked("", change.old.answer, change.new.answer)
        return judging.decided("", release.labels[change.index], asked)

    old, new = answers("old", release.old), answers("new", release.new)
    queue = changed_answers.find(suite, old, new).queue
    judged = _with_goldens(blank, texts, {change.index: label(change) for change in queue})
    diff = estimates.unlabelled_diff(judged, old, new, judged.score(new), ())
    whole = _with_goldens(blank, texts, dict(enumerate(release.labels)))
    truth = differ.diff(whole.score(old), whole.score(new))
    deltas = estimates.judged_deltas(diff.answers.order, diff)

    def verdict(labels: int) -> bool | None:
        known = {change.index: deltas[change.index] for change in queue[:labels]}
        estimate = estimates.estimated(queue, known)
        return True if estimate.high <= 0 else False if estimate.low > 0 else None

    values = [deltas[change.index] for change in queue]
    labels = _until_settled(values, [change.stake for change in queue])
    while (passed := verdict(labels)) is None:
        labels += 1
    figures = [(d.delta, d.better, d.worse, d.same) for d in (diff, truth)]
    is_equal = figures[0] == figures[1] and diff.interval == (truth.delta, truth.delta)
    at_random = _at_random(blank, texts, {c.new.index: c.delta for c in truth.cases}, draw)
    return Played(truth.delta, passed, len(queue), labels, at_random, is_equal)


def _until_settled(values: Sequence[float], stakes: Sequence[float]) -> int:
    """The first look at which 0 is ruled out, or all that is left could only reach it.

    Evidence is never taken back, so halving finds what looking after each label would.
    """

    def is_settled(labels: int) -> bool:
        cannot_rise = sum(values[:labels]) + sum(stakes[labels:]) <= 0
        return (
            cannot_rise or sequential.Front(values[:labels], stakes).p_value() <= sequential.LEVEL
        )

    return bisect_left(range(len(values)), True, key=is_settled)


def _at_random(
    suite: OpenSuite, texts: Sequence[str], deltas: dict[int, float], draw: random.Random
) -> int:
    """Whoever does not look at the answers knows only that a case has a point a word at stake."""
    stakes = [len(text.split()) if suite.task.name == "parse" else 1 for text in texts]
    order = sequential.order([1 - draw.random() for _ in texts], stakes)
    return _until_settled([deltas.get(n, 0) for n in order], [stakes[n] for n in order])


def row(name: str, played: Sequence[Played]) -> dict[str, object]:
    worse = [one for one in played if one.delta > 0]
    sound = [one for one in played if one.delta <= 0]
    labels = fmean(one.labels for one in played)
    at_random = fmean(one.labels_at_random for one in played)
    return {
        "data": name,
        "releases": len(played),
        "regressions passed": f"{sum(one.passed for one in worse)} of {len(worse)}",
        "sound ones failed": f"{sum(not one.passed for one in sound)} of {len(sound)}",
        "figures equal": sum(one.is_equal for one in played),
        "changed": round(fmean(one.changed for one in played)),
        "labels": round(labels),
        "at random": round(at_random),
        "times fewer": round(at_random / labels, 1),
    }


Releases = Callable[[Path, random.Random], Iterator[Release]]
SETS: dict[str, tuple[str, Releases]] = {"Banking77": ("nlu", banking), "EWT": ("parse", ewt)}


def simulate(data: Path, name: str, releases: int) -> list[Played]:
    task, make = SETS[name]
    draw, blank = random.Random(name), empty_suite(task)
    made = make(data, draw)
    return [play(blank, next(made), draw) for _ in range(releases)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--releases", type=int, default=500)
    given = parser.parse_args()
    rows = [row(name, simulate(given.data, name, given.releases)) for name in SETS]
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()
