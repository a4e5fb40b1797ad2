"""Training on the original data and generated variants, or exporting both for another trainer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from goldsuite.dialtest import english
from goldsuite.dialtest.reviewed import REJECTED, Variants
from goldsuite.dialtest.training import Reader, check_output, train_into
from goldsuite.files import disk
from goldsuite.formats.lookup import format_named
from goldsuite.model.errors import InputError, counted
from goldsuite.model.metrics import Metric
from goldsuite.model.progress import SILENT, Progress
from goldsuite.suites import config
from goldsuite.tasks.nlu import compare
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, TrainingRecipe, require
from goldsuite.tasks.nlu.utterance import Utterance


@dataclass(frozen=True)
class Sources:
    golden: Path
    generated: Sequence[Path]
    test: Path | None
    read: Reader

    @property
    def paths(self) -> list[Path]:
        return [self.golden, *self.generated, *filter(None, [self.test])]


@dataclass(frozen=True)
class Split:
    original: list[Utterance]
    added: list[Utterance]
    """Variants of training seeds."""
    test: list[Utterance]
    transformed: list[Utterance]
    """Variants of test seeds."""


class Accuracies(NamedTuple):
    cases: int
    errors: int
    """Cases with a wrong intent or slot."""
    metrics: dict[str, Metric]


@dataclass(frozen=True)
class Retrained:
    split: Split
    results: dict[str, tuple[Accuracies, Accuracies]]
    """Before and after, for each test set that has cases."""


def _key(text: str) -> str:
    return " ".join(english.words(text))


def _seeded_by(cases: Sequence[Utterance]) -> Callable[[Utterance], bool]:
    """By the seed's text where the variant has it, since two files may use the same ids."""
    ids, texts = {case.id for case in cases}, {_key(case.text) for case in cases}

    def holds(variant: Utterance) -> bool:
        origin = variant.origin or {}
        if "seed_text" in origin:
            return _key(str(origin["seed_text"])) in texts
        return str(origin["seed"]) in ids

    return holds


def _variants(path: Path) -> list[Utterance]:
    found = Reader()(path)
    if stray := next((v for v in found if "seed" not in (v.origin or {})), None):
        raise InputError(
            f"the case {stray.id} has no origin, so it may be a variant of a test case",
            "Give files that `goldsuite generate` wrote, and put other cases in the golden.",
            disk.shown(path),
        )
    rejected = _rejected(path)
    return [v for v in found if v.id not in rejected and (v.origin or {}).get("review") != REJECTED]


def _rejected(path: Path) -> set[str]:
    """The ids that the word pairs of the project, if there is one, rule out."""
    try:
        project = config.find()
    except InputError:
        return set()
    variants = Variants(project, path)
    return {
        id for index, id in enumerate(variants.cases.ids) if variants.verdict(index) == REJECTED
    }


def _distinct(variants: Sequence[Utterance]) -> list[Utterance]:
    return list({variant.text: variant for variant in variants}.values())


def split(sources: Sources, progress: Progress = SILENT) -> Split:
    """A variant is trained on only if its seed is in the golden, and it has no tie to a test."""
    original = sources.read(sources.golden)
    test = sources.read(sources.test) if sources.test else []
    variants = [variant for path in sources.generated for variant in _variants(path)]
    of_training, of_test = _seeded_by(original), _seeded_by(test)
    transformed = [variant for variant in variants if of_test(variant)]
    held_out = {_key(case.text) for case in (*test, *transformed)}
    added = [
        v for v in variants if of_training(v) and not of_test(v) and _key(v.text) not in held_out
    ]
    if not added:
        raise InputError(
            f"no variant has a seed that is in {disk.shown(sources.golden)} and is no test case",
            "Run `goldsuite generate` on a suite whose golden is the training data.",
        )
    if rest := len(variants) - len(transformed) - len(added):
        progress.note(
            f"Leaving out {counted(rest, 'variant')} with an unknown seed or a test case's words."
        )
    return Split(original, _distinct(added), test, _distinct(transformed))


def accuracy(
    predict: Callable[[Sequence[str]], list[Utterance]], cases: Sequence[Utterance]
) -> Accuracies:
    found = compare.compared(cases, predict([case.text for case in cases]))
    counts = {name: int(column.sum()) for name, column in found.counts.items()}
    errors = len(cases) - counts["frames"]
    return Accuracies(len(cases), errors, compare.metrics(counts))


def retrain(
    sources: Sources, model: Path | None, output: Path, progress: Progress = SILENT
) -> Retrained:
    """The new model is trained afresh, as `model` was. Without one, so is the model before."""
    require("torch", "retraining")
    from goldsuite.tasks.nlu.neural import prediction, storage, training

    before_weights = [model / WEIGHTS] if model else []
    check_output(output / WEIGHTS, [*sources.paths, *before_weights])
    if sources.test is None:
        raise InputError("there is nothing to measure the new model on", "Add --test GOLDEN.")
    data = split(sources, progress)
    before = (
        storage.load(model) if model else training.train(data.original, TrainingRecipe(), progress)
    )
    known = before.description
    recipe = TrainingRecipe(known.architecture, known.seed, known.epochs)
    after = train_into(output, data.original + data.added, recipe, progress)
    old, new = prediction.Predictor(before), prediction.Predictor(after)
    sets = {"original": data.test, "transformed": data.transformed}
    return Retrained(
        data, {name: (accuracy(old, own), accuracy(new, own)) for name, own in sets.items() if own}
    )


def export(sources: Sources, format_name: str, output: Path, progress: Progress = SILENT) -> int:
    """How many utterances were written."""
    format = format_named(format_name, "nlu")
    if format.task != "nlu":
        raise InputError(f"{format.name} is not a format for utterances", "Use one such as jsonl.")
    check_output(output, sources.paths)
    if output.exists():
        raise InputError("this exists, and may be a golden", "Remove it first.", disk.shown(output))
    data = split(sources, progress)
    added = data.added
    # In the other formats, a variant that lost its slots would teach that it has none.
    if format.name != "jsonl" and any(case.has_slots for case in data.original):
        added = [variant for variant in added if variant.has_slots]
    if lost := len(data.added) - len(added):
        progress.note(f"Leaving out {counted(lost, 'variant')} whose slots are not known.")
    written = format.write([jsonl.record(case) for case in data.original + added])
    written.save(output)
    for warning in written.warnings(format.name):
        progress.note(f"{warning}.")
    return len(data.original) + len(added)
