"""Generating the cases that break a suite's system."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from math import ceil
from pathlib import Path
from random import Random

from goldsuite.dialtest import english, languages, pairs, weaknesses
from goldsuite.dialtest.chat import Assistant
from goldsuite.dialtest.examiner import Examiner
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.plan import Models, Plan
from goldsuite.dialtest.reviewed import generated_part
from goldsuite.dialtest.search import SEED_SHARE, VariantSearch
from goldsuite.dialtest.seeds import Origin, Seed
from goldsuite.dialtest.stopping import Stopped
from goldsuite.dialtest.tasks import SEEDS
from goldsuite.dialtest.training import check_output
from goldsuite.dialtest.variants import Variant, VariantTrial
from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError, counted, suggest
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.task import Task
from goldsuite.runner.build import build
from goldsuite.scoring.rules import Pricing
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.config import Project, read_system
from goldsuite.systems.web.chat import ChatSettings, chatting


@dataclass(frozen=True, kw_only=True)
class GenerateOptions:
    operators: Sequence[str] | None = None
    """None stands for the task's usual ones."""
    plan: Plan
    guard: bool = True
    slot_impurity: bool = False
    models: Models = field(default_factory=Models)
    chat: str | None = None
    """The name of the system that is to paraphrase and to translate."""


@dataclass(frozen=True)
class Generated:
    output: Path
    task: Task
    noun: str
    """What a case is called."""
    seeds: Mapping[str, VariantTrial]
    """Those that were rewritten, by id."""
    sent: int
    trials: Sequence[VariantTrial]
    operators: Sequence[str]
    stopped: Stopped
    has_labels: bool
    """If not, a variant failed by differing from its seed's answer."""


def generate(
    suite: OpenSuite, options: GenerateOptions, output: Path, progress: Progress = SILENT
) -> Generated:
    """The output is saved after every batch, and once more however the search ends."""
    root = suite.project.root
    task = suite.task
    if (kind := SEEDS.get(task.name)) is None:
        cause = f"{suite.name} is a {task.name} suite"
        raise InputError(cause, "Name an nlu or a parse suite: only their cases can be generated.")
    if (spec := suite.declared.system) is None:
        raise suite.error("system", f"the suite {suite.name} has no system", "Set `system`.")
    language = languages.code(suite.settings.language)
    named = {name: kind.operator(name) for name in options.operators or kind.usual_operators}
    fitting = _fitting(suite, language, named, progress)
    _check_output(output, suite)
    plan = replace(options.plan, guided=options.plan.guided and kind.has_impurity)
    decisions = pairs.read(root)
    known = _seeds(suite, kind)
    seeds = [known[index] for index in suite.planned if index in known]
    with _with_chat(suite.project, options, progress) as models, ExitStack() as held:

        @cache
        def examiner() -> Examiner:
            """The system starts as late as it can, so that a missing model is found first."""
            build(spec, root, progress)
            system = held.enter_context(closing(spec.create(task, root)))
            system.may_use_cache = True
            step = held.enter_context(progress.counting("generating", plan.budget))
            return Examiner(system, Pricing(suite.rules, task), options.slot_impurity, step)

        unlabelled = [] if seeds else _drawn(suite, plan)
        if unlabelled:
            seeds = _as_answered(examiner().answered(unlabelled), task, kind)
        lexicon = Lexicon(seed.wording for seed in (seeds if unlabelled else known.values()))
        if unlabelled:
            lexicon.words.update(word for text in suite.cases.texts for word in english.words(text))
        guard = Guard(lexicon, decisions, options.guard, language)
        loaded = {name: own(guard, models, progress) for name, own in fitting.items()}
        if unread := sum(not all(own.reads(s.wording) for own in loaded.values()) for s in seeds):
            progress.note(kind.unread(unread, language))
        search = VariantSearch(plan, loaded, guard, examiner(), progress)
        rounds = search.rounds(list(map(Variant.of, seeds)), len(unlabelled))
        shared = _shared_origin(language, has_labels=not unlabelled)
        _run(rounds, search, _VariantFile(output, task, shared), progress)
    return Generated(
        output=output,
        task=task,
        noun=kind.noun,
        seeds=search.seeds,
        sent=search.sent,
        trials=search.trials,
        operators=list(fitting),
        stopped=search.stopped,
        has_labels=not unlabelled,
    )


def _drawn(suite: OpenSuite, plan: Plan) -> list[Case]:
    """As many different cases of a corpus as the budget has room for as seeds."""
    identity, cases = suite.task.inputs.identity, suite.cases
    distinct = {identity(cases.texts[i], cases.contexts.get(i, "")): i for i in suite.planned}
    chosen = shuffled(distinct.values(), Random(plan.seed))[: ceil(plan.budget / SEED_SHARE)]
    return [cases[index] for index in chosen]


def _as_answered(answers: Sequence[tuple[Case, str]], task: Task, kind: type[Seed]) -> list[Seed]:
    """Seeds that are labelled with the system's own answers, less those that could be no golden."""
    seeds = []
    for case, output in answers:
        with suppress(InputError):
            seeds.append(kind.of_answer(case, task.outputs.as_golden(case, output)))
    return seeds


def _shared_origin(language: str, has_labels: bool) -> Origin:
    """What every record says of the run, where that is not the usual."""
    shared: dict[str, object] = {}
    if language != "en":
        shared["language"] = language
    if not has_labels:
        shared["self_labelled"] = True
    return shared


class _VariantFile:
    def __init__(self, path: Path, task: Task, shared: Origin) -> None:
        self.path = path
        self._task = task
        self._shared = shared
        self._records: dict[tuple[str, str | None], str] = {}
        """By id and weakness, which later evidence may rename."""

    def save(self, trials: Sequence[VariantTrial]) -> int:
        """How many variants it now holds. With none, the file is left as it is."""
        found = weaknesses.found(trials)
        names = {trial.variant.id: own.name for own in found for trial in own.failures}
        records = [self._record(own, names.get(own.variant.id)) for own in trials if own.kept]
        if records:
            container = self._task.outputs.container(records[0])
            disk.write(self.path, container.head + "".join(records) + container.tail)
        return len(records)

    def _record(self, trial: VariantTrial, weakness: str | None) -> str:
        key = trial.variant.id, weakness
        if key not in self._records:
            self._records[key] = trial.record(weakness, self._shared)
        return self._records[key]


def _run(
    rounds: Iterator[None], search: VariantSearch, file: _VariantFile, progress: Progress
) -> None:
    kept = 0
    try:
        for _ in rounds:
            kept = file.save(search.trials)
    except BaseException:
        if kept := file.save(search.trials):
            progress.note(f"Kept the {counted(kept, 'variant')} so far in {disk.shown(file.path)}.")
        raise
    if not kept:
        disk.write(file.path, "")


def _seeds(suite: OpenSuite, kind: type[Seed]) -> dict[int, Seed]:
    """The cases that have a golden, selected or not, by their place."""
    seeds = {}
    for index, case in enumerate(suite.cases):
        if index not in suite.cases.without_golden:
            try:
                seeds[index] = kind(case)
            except InputError as error:
                raise error.at(*suite.cases.place(index)) from None
    if len({suite.task.outputs.container(seed.case.golden) for seed in seeds.values()}) > 1:
        cause = f"the golden of {suite.name} has several formats, and the output can have one"
        raise suite.error("golden", cause, "Give it one format with `goldsuite convert`.")
    return seeds


@contextmanager
def _with_chat(project: Project, options: GenerateOptions, progress: Progress) -> Iterator[Models]:
    """The models, and the chat server among them for as long as this lasts."""
    if options.chat is None:
        yield options.models
        return
    settings = _chat_settings(project, options.chat)
    with chatting(settings, project.root) as chat:
        assistant = Assistant(chat, settings.concurrency)
        yield replace(options.models, chat=assistant.answers)
    if not assistant.asked:
        progress.note(f"Nothing was asked of {options.chat}: add paraphrase or back-translate.")
    if assistant.unanswered:
        progress.note(
            f"{options.chat} left {assistant.unanswered:,} of "
            f"{counted(assistant.asked, 'question')} unanswered. The last time, {assistant.reason}"
        )


def _chat_settings(project: Project, name: str) -> ChatSettings:
    """Its answers are cached unless it says otherwise, so that a seed gives the same bytes."""
    tables = project.file.data.get("systems", {})
    servers = [own for own, table in tables.items() if "chat" in table]
    if name not in servers:
        example = 'Add [systems.NAME] with chat = "http://localhost:8080/v1" and model = "MODEL".'
        cure = suggest(name, servers) if servers else example
        raise InputError(f"there is no system {name!r} that has `chat`", cure)
    settings = read_system(project.file, name, {"cache": True} | tables[name]).settings
    assert isinstance(settings, ChatSettings)
    return settings


def _fitting(
    suite: OpenSuite, language: str, named: Mapping[str, type[Operator]], progress: Progress
) -> dict[str, type[Operator]]:
    """The operators that know the suite's language. A note names each of the others."""
    if not re.fullmatch("[a-z]{2,3}", language):
        cause = f"{suite.settings.language!r} is not a language code"
        raise suite.error("language", cause, 'Write one such as "en", "ru" or "zh-CN".')
    kinds = dict(named)
    for name, kind in named.items():
        if kind.languages is not None and language not in kind.languages:
            progress.note(f"Left out {name}, which does not know the language {language!r}.")
            del kinds[name]
    if not kinds:
        cause = f"none of the chosen operators knows the language {language!r}"
        raise suite.error("language", cause, "Choose others with --operators.")
    return kinds


def _check_output(output: Path, suite: OpenSuite) -> None:
    """A file that no suite names may be a golden still, so only its own output is replaced."""
    check_output(output, [*suite.project.inputs(), suite.project.root / pairs.FILE_NAME])
    if output.exists() and not (output.is_file() and _is_disposable(output)):
        raise InputError(
            "this exists, and holds cases or decisions that generate did not write",
            "Choose another file for the output.",
            disk.shown(output),
        )


def _is_disposable(path: Path) -> bool:
    """Whether every case was generated, and none has been reviewed."""
    try:
        if not Source(path).text().strip():
            return True
        part = generated_part(path)
        records = list(part.format.read(part.source))
        if not records or any(record.error for record in records):
            return False
        origins = [SEEDS[part.format.task].origin(record.body) for record in records]
    except InputError:
        return False
    return all(origin and "review" not in origin for origin in origins)
