"""Print the manual's DialTest tables: `python -m benchmarks.dialtest`."""

import argparse
import os
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from benchmarks.dialtest import fairness
from benchmarks.dialtest.laboratory import PAPER, Laboratory, failures, predictor, read
from goldsuite.tasks.nlu.neural import Architecture
from goldsuite.workflows.retrain import accuracy

OPERATORS = (*PAPER, "typo", "case", "punctuation", "filler")
GUIDES = {"random": "random", "gini": "gini", "slots": "gini, `--slot-impurity`"}


def _figures(result):
    return [f"{result.metrics[name].f1:.3f}" for name in ("Intent", "Slots", "Frames")]


def operators(lab):
    """Accuracy by operator"""
    yield "model", "utterances", "count", "intent", "slot F1", "frames"
    for architecture in Architecture:
        predict = predictor(lab.model(architecture))
        paths = {name: lab.once(architecture, name) for name in OPERATORS}
        for name, path in {"original": lab.snips / "test", **paths}.items():
            result = accuracy(predict, read(path))
            yield architecture, name, f"{result.cases:,}", *_figures(result)


def guidance(lab):
    """Gini against random"""
    yield "model", "guide", "failures", "seeds broken", "wrong intents", "against random"
    for architecture in Architecture:
        predict = predictor(lab.model(architecture))
        found = {guide: failures(lab.search(architecture, guide)) for guide in GUIDES}
        for guide, own in found.items():
            seeds = {variant.origin["seed"] for variant in own}
            intents = len(own) - accuracy(predict, own).metrics["Intent"].correct
            ratio = f"{len(own) / len(found['random']):.2f}"
            yield architecture, GUIDES[guide], len(own), len(seeds), intents, ratio


def retraining(lab):
    """Utterances with an error, before and after retraining"""
    yield "model", "test set", "count", "before", "after", "change", "control"
    for architecture in Architecture:
        # The control is a second training with no variants: what mere chance would mend.
        models = lab.model(architecture), lab.retrained(architecture), lab.model(architecture, 1)
        predictors = list(map(predictor, models))
        sets = {
            "original": read(lab.snips / "test"),
            "transformed, gini": read(lab.search(architecture, "gini")),
            "transformed, random": read(lab.search(architecture, "random")),
        }
        for name, cases in sets.items():
            before, after, control = (accuracy(predict, cases).errors for predict in predictors)
            change = f"{after / before - 1:+.0%}"
            yield architecture, name, f"{len(cases):,}", before, after, change, control


def cost(lab):
    """The original test set, before and after retraining"""
    yield "model", "training", "intent", "slot F1", "frames"
    for architecture in Architecture:
        models = {
            "before": lab.model(architecture),
            "after": lab.retrained(architecture),
            "control": lab.model(architecture, 1),
        }
        for name, model in models.items():
            yield (
                architecture,
                name,
                *_figures(accuracy(predictor(model), read(lab.snips / "test"))),
            )


def fair(lab):
    """Fair failures, model-labelled"""
    yield "guard", "drawn", "fair", "unfair", "not judged", "by last operator"
    judged = fairness.judgements()
    for guard in (True, False):
        drawn = fairness.sample(lab, guard)
        verdicts = Counter(judged.get(variant.id) for variant in drawn)
        unfair = len(drawn) - verdicts["fair"] - verdicts[None]
        lasts = Counter(variant.origin["operators"][-1] for variant in drawn)
        mix = ", ".join(f"{name} {count}" for name, count in lasts.most_common())
        yield "on" if guard else "off", len(drawn), verdicts["fair"], unfair, verdicts[None], mix


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dialtest", description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".goldsuite/dialtest"),
        help="keeps each finished step; remove it after a change to goldsuite",
    )
    parser.add_argument("--sample", action="store_true", help="print the failures to be judged")
    arguments = parser.parse_args()
    if not (data := os.environ.get("GOLDSUITE_TEST_DATA")):
        parser.error(
            "set GOLDSUITE_TEST_DATA to a folder with data/snips/train and data/snips/test"
        )
    lab = Laboratory(Path(data).resolve() / "data" / "snips", arguments.work.resolve())
    if arguments.sample:
        for guard in (True, False):
            print(*map(fairness.shown, fairness.sample(lab, guard)), sep="\n")
        return
    for experiment in (operators, guidance, retraining, cost, fair):
        header, *rows = experiment(lab)
        table = tabulate(rows, header, tablefmt="github", disable_numparse=True)
        print(f"{experiment.__doc__}\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
