"""Generating the utterances that break a suite's system."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from goldsuite import files
from goldsuite.dialtest import Models, Plan, languages, operators, pairs
from goldsuite.dialtest.examiner import Examiner
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.search import Search
from goldsuite.dialtest.training import check_output, utterances
from goldsuite.dialtest.variants import Trial, Variant
from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, counted
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner.build import build
from goldsuite.scoring.rules import Pricing
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.config import SystemSpec
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.task import NluTask


@dataclass(frozen=True, kw_only=True)
class GenerateOptions:
    operators: Sequence[str]
    plan: Plan
    guard: bool = True
    slot_impurity: bool = False
    models: Models = field(default_factory=Models)


@dataclass(frozen=True)
class Generated:
    output: Path
    seeds: int
    sent: int
    trials: Sequence[Trial]
    operators: Sequence[str]


def generate(
    suite: OpenSuite, options: GenerateOptions, output: Path, progress: Progress = SILENT
) -> Generated:
    """The output is saved after every batch, and once more however the search ends."""
    spec, root, task = _system(suite), suite.project.root, suite.suite.task
    language = languages.code(suite.suite.settings.language)
    kinds = _fitting(suite, language, options.operators, progress)
    _check_output(output, suite)
    labelled = [i for i in range(len(suite.cases)) if i not in suite.cases.without_golden]
    known = dict(zip(labelled, map(Variant.of, utterances(suite.cases, labelled)), strict=True))
    if not (seeds := [known[index] for index in suite.planned if index in known]):
        raise suite.error("golden", f"no case of {suite.name} has a golden", "Add some.")
    lexicon = Lexicon(seed.wording for seed in known.values())
    guard = Guard(lexicon, pairs.read(root), options.guard, language)
    loaded = {name: kind(guard, options.models, progress) for name, kind in kinds.items()}
    if unread := sum(not all(own.reads(s.wording) for own in loaded.values()) for s in seeds):
        progress.note(
            f"Operators that know the language leave out {counted(unread, 'seed')} in another "
            f"script than that of {language!r}. If that is not the suite's, set its `language`."
        )
    build(spec, root, progress)
    with (
        closing(spec.create(task, root)) as system,
        progress.counting("generating", options.plan.budget) as step,
    ):
        examiner = Examiner(system, Pricing(suite.rules, task), options.slot_impurity, step)
        search = Search(options.plan, loaded, guard, examiner, progress)
        try:
            for _ in search.rounds(seeds):
                _save(search.trials, output)
        except BaseException:
            if kept := sum(trial.kept for trial in search.trials):
                _save(search.trials, output)
                progress.note(
                    f"Kept the {counted(kept, 'variant')} so far in {files.shown(output)}."
                )
            raise
    if not any(trial.kept for trial in search.trials):
        files.write(output, "")
    return Generated(output, len(search.seeds), search.sent, search.trials, list(kinds))


def _fitting(
    suite: OpenSuite, language: str, names: Sequence[str], progress: Progress
) -> dict[str, type[operators.Operator]]:
    """The operators that know the suite's language. A note names each of the others."""
    if not re.fullmatch("[a-z]{2,3}", language):
        cause = f"{suite.suite.settings.language!r} is not a language code"
        raise suite.error("language", cause, 'Write one such as "en", "ru" or "zh-CN".')
    kinds = {name: operators.named(name) for name in names}
    for name, kind in list(kinds.items()):
        if kind.languages is not None and language not in kind.languages:
            progress.note(f"Left out {name}, which does not know the language {language!r}.")
            del kinds[name]
    if not kinds:
        cause = f"none of the chosen operators knows the language {language!r}"
        raise suite.error("language", cause, "Choose others with --operators.")
    return kinds


def _system(suite: OpenSuite) -> SystemSpec:
    if not isinstance(suite.suite.task, NluTask):
        cause = f"{suite.name} is a {suite.suite.task.name} suite"
        raise InputError(cause, "Name an nlu suite: only utterances can be generated.")
    if suite.suite.system is None:
        raise suite.error("system", f"the suite {suite.name} has no system", "Set `system`.")
    return suite.suite.system


def _check_output(output: Path, suite: OpenSuite) -> None:
    """A file that no suite names may be a golden still, so only its own output is replaced."""
    check_output(output, [*suite.project.inputs(), suite.project.root / pairs.FILE_NAME])
    if output.exists() and not (output.is_file() and _is_disposable(output)):
        raise InputError(
            "this exists, and holds cases or decisions that generate did not write",
            "Choose another file for the output.",
            files.shown(output),
        )


def _is_disposable(path: Path) -> bool:
    """Whether every case was generated, and none has been reviewed."""
    try:
        origins = [jsonl.utterance(line).origin for _, line in Source(path).lines() if line.strip()]
    except InputError:
        return False
    return all(origin and "review" not in origin for origin in origins)


def _save(trials: Sequence[Trial], output: Path) -> None:
    if kept := [trial for trial in trials if trial.kept]:
        files.write(output, "".join(jsonl.body(trial.record()) for trial in kept))
