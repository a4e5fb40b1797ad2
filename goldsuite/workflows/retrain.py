"""Training on the original data and generated variants, or exporting both for another trainer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from goldsuite.dialtest import english, pairs
from goldsuite.dialtest.fresh import fresh_variants
from goldsuite.dialtest.held_out import Effect, HeldOut, Side
from goldsuite.dialtest.plan import REPEAT
from goldsuite.dialtest.reviewed import REJECTED, Variants
from goldsuite.dialtest.training import Reader, check_output, train_into
from goldsuite.files import disk
from goldsuite.formats.lookup import format_named
from goldsuite.model.errors import InputError, counted
from goldsuite.model.progress import SILENT, Progress
from goldsuite.suites import config
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, TrainingRecipe, require
from goldsuite.tasks.nlu.utterance import Utterance

if TYPE_CHECKING:
    from goldsuite.tasks.nlu.neural.network import Network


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


@dataclass(frozen=True)
class Retrained:
    split: Split
    results: list[Effect]
    """On each test set that has cases."""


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
    if any((variant.origin or {}).get("self_labelled") for variant in found):
        raise InputError(
            "these variants are labelled with a system's own answers, and would teach its errors",
            "Generate from a suite that has a golden.",
            disk.shown(path),
        )
    rejected = _rejected(path)
    return [v for v in found if v.id not in rejected and (v.origin or {}).get("review") != REJECTED]


def _project() -> config.Project | None:
    try:
        return config.find()
    except InputError:
        return None


def _decisions() -> pairs.Decisions:
    return pairs.read(project.root) if (project := _project()) else {}


def _rejected(path: Path) -> set[str]:
    """The ids that the word pairs of the project, if there is one, rule out."""
    if (project := _project()) is None:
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


def retrain(
    sources: Sources,
    model: Path | None,
    output: Path,
    progress: Progress = SILENT,
    repeat: int = REPEAT,
) -> Retrained:
    """Train so many seeds without the variants and with them, as `model` was trained if given.

    The model that is saved has the first seed. The best would owe its place to the test set.
    """
    require("torch", "retraining")
    from goldsuite.tasks.nlu.neural import prediction, training

    before_weights = [model / WEIGHTS] if model else []
    check_output(output / WEIGHTS, [*sources.paths, *before_weights])
    if sources.test is None:
        raise InputError("there is nothing to measure the new model on", "Add --test GOLDEN.")
    data = split(sources, progress)
    original = HeldOut("original", data.test)
    transformed = HeldOut("transformed", data.transformed)
    fresh = HeldOut("fresh", fresh_variants(data.test, data.original, data.added, _decisions()))

    def try_out(network: "Network", side: Side) -> None:
        predict = prediction.Predictor(network)
        for held_out in (original, transformed, fresh):
            held_out.record(side, predict)

    first, is_reproducible = _first_before(model, data.original, progress)
    known = first.description
    seeds = range(known.seed, known.seed + repeat)
    recipes = [TrainingRecipe(known.architecture, seed, known.epochs) for seed in seeds]
    augmented = data.original + data.added
    try_out(first, "before")
    try_out(train_into(output, augmented, recipes[0], progress), "after")
    for recipe in recipes[1:]:
        try_out(training.train(augmented, recipe, progress), "after")
        if is_reproducible:
            try_out(training.train(data.original, recipe, progress), "before")
    # A variant of a case that is wrong already would only count that error again.
    effects = [original.effect(), transformed.effect(), fresh.effect(original.always_right())]
    return Retrained(data, [effect for effect in effects if effect])


def _first_before(
    model: Path | None, original: Sequence[Utterance], progress: Progress
) -> tuple["Network", bool]:
    """The model before, and whether training on the golden gives others like it."""
    from goldsuite.tasks.nlu.neural import storage, training

    if model is None:
        return training.train(original, TrainingRecipe(), progress), True
    network = storage.load(model)
    if training.vocabulary(original) == network.description.words:
        return network, True
    progress.note(f"{disk.shown(model)} was trained on other data, so it is the only run before.")
    return network, False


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
