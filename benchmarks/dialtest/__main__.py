"""Print the manual's tables on generated tests: `python -m benchmarks.dialtest`."""

import argparse
import os
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from benchmarks.dialtest import fairness, projects
from benchmarks.dialtest.laboratory import GUIDES, OPERATORS, Laboratory


def weaknesses(lab, names):
    """Weaknesses that break three seeds"""
    yield "project", "operators", "weakness", "seeds"
    for project in _nlu(names):
        for operators in OPERATORS:
            for name, seeds in lab.search(project, operators).established().items():
                yield project, operators, name, seeds


def fair(lab, names):
    """Fair failures, model-labelled"""
    yield "project", "operator", "drawn", "fair", "not judged"
    judged = fairness.judgements()
    for project in names:
        for operator, drawn in fairness.samples(lab, project).items():
            verdicts = Counter(judged.get(fairness.key(case)) for case, _ in drawn)
            yield project, operator, len(drawn), verdicts["fair"], verdicts[None]


def guidance(lab, names):
    """Gini against random"""
    yield "project", "guide", "failures", "seeds broken", "weaknesses", "failing", "of the risen"
    for project in _nlu(names):
        for guide in GUIDES:
            run = lab.search(project, "usual", guide)
            failures = run.failures()
            seeds = {origin["seed"] for _, origin in failures}
            found = run.established()
            rate = f"{len(failures) / run.variants:.0%}"
            risen = f"{run.risen_and_failed} of {run.risen}"
            yield project, guide, len(failures), len(seeds), len(found), rate, risen


def retraining(lab, names):
    """Retraining: errors as the mean of five seeds"""
    yield "project", "trained on", "variants", "test set", "cases", "before", "after", "verdict"
    for project in names:
        for share in projects.RETRAINED.get(project, ()):
            yield from ((project, *row) for row in lab.retrained(project, share))


def _nlu(names):
    return [name for name in names if not name.startswith(projects.PARSE)]


def _print_unjudged(lab, names):
    judged = fairness.judgements()
    for project in names:
        for operator, drawn in fairness.samples(lab, project).items():
            print(f"# {project}, {operator}")
            for case, origin in drawn:
                if fairness.key(case) not in judged:
                    print(fairness.shown(case, origin))


TABLES = {table.__name__: table for table in (weaknesses, fair, guidance, retraining)}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dialtest", description=__doc__)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".goldsuite/dialtest"),
        help="keeps each finished step; remove it after a change to goldsuite",
    )
    measured = [*projects.NLU, projects.PARSE]
    parser.add_argument("--project", action="append", choices=[*measured, *projects.TUNING])
    parser.add_argument("--table", action="append", choices=TABLES)
    parser.add_argument("--sample", action="store_true", help="print the failures to be judged")
    arguments = parser.parse_args()
    if not (data := os.environ.get("GOLDSUITE_TEST_DATA")):
        parser.error("set GOLDSUITE_TEST_DATA to the folder that has data/snips")
    lab = Laboratory(Path(data).resolve() / "data", arguments.work.resolve())
    names = arguments.project or measured
    if arguments.sample:
        _print_unjudged(lab, names)
        return
    for name in arguments.table or TABLES:
        header, *rows = TABLES[name](lab, names)
        table = tabulate(rows, header, tablefmt="github", disable_numparse=True)
        print(f"{TABLES[name].__doc__}\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
