"""Adding one case to a golden, from a sentence and the system's answer to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from goldsuite.files import disk
from goldsuite.goldens import corpus
from goldsuite.goldens.golden import GoldenFiles, commit
from goldsuite.goldens.outputs import refuse
from goldsuite.goldens.patching import CaseChange, Patch, starred_answer
from goldsuite.model.cases import Case, Outcome, Record
from goldsuite.model.errors import InputError
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.model.text import TextIds
from goldsuite.runner.answering import execute
from goldsuite.scoring.suites import OpenSuite, rules_of
from goldsuite.suites.cases import Cases
from goldsuite.suites.config import Project

_DEFAULT_FILE = "added"
"""In a folder, the file for a case none of whose tags names one."""


class KnownSentence(InputError):
    """The golden has it already."""


class NewCase:
    """A case on its way into a golden. Making one runs the system; only `save` writes."""

    def __init__(
        self,
        project: Project,
        name: str,
        given: str | Record,
        tags: Sequence[str] = (),
        progress: Progress = SILENT,
        outcome: Outcome | None = None,
    ) -> None:
        """`given` is a typed line or a whole record. An `outcome` that is known spares the run."""
        self._project = project
        self._suite = suite = project.one(name)
        if suite.settings.golden is None:
            raise InputError(f"{name} has no golden to add to", "Add a line to its corpus instead.")
        self._rules = rules_of(project, suite)
        self._golden = GoldenFiles(project, suite, self._rules)
        self._draft: str | None = None
        """A person's last edit, so that one with a slip in it need not be typed again."""
        typed = suite.task.inputs.typed(given) if isinstance(given, str) else given
        _check_new(typed, tags, self._golden)
        stems = {Path(part.name).stem for part in self._golden.parts}
        self._file = next((tag for tag in tags if tag in stems), _DEFAULT_FILE)
        self._own_id = _next_id(typed, self._golden)
        id = self._own_id or TextIds().next(suite.task.inputs.identity(typed.text, typed.context))
        all_tags = tuple(dict.fromkeys([*typed.tags, *tags]))
        self.case = Case(id, typed.text, all_tags, typed.body, typed.context)
        if outcome:
            self._outcomes: Sequence[Outcome] = [structs.replace(outcome, id=id)]
        else:
            (self._outcomes,) = execute(self._alone(), project.root, progress).runs
        if not typed.body:
            if self._outcomes[0].starred:
                raise starred_answer()
            answer = suite.task.outputs.as_golden(self.case, self._outcomes[0].output)
            self.case = Case(id, typed.text, all_tags, answer, typed.context)

    def score(self) -> SuiteScore:
        """The system's answer, against the golden that the case is to have."""
        alone = self._alone()
        return replace(alone.score(alone.answers("answer", self._outcomes)), waivers=())

    def edit(self, editor: Callable[[str, str], str | None]) -> None:
        """Let a person change the case in the golden's format. `editor` takes text and suffix."""
        with TemporaryDirectory(prefix="goldsuite-") as folder:
            path = Path(folder, self._golden.path.name)
            self._write(self._scratch(path), self._addition())
            scratch = self._scratch(path)
            case = scratch.cases[0]
            draft, suffix = scratch.draft(case, "")
            self._draft = editor(self._draft or draft, suffix)
            if self._draft is not None:
                self._write(scratch, CaseChange(case, draft=self._draft))
                edited = self._scratch(path).cases[0]
                self.case = Case(
                    self.case.id, edited.text, edited.tags, edited.golden, edited.context
                )

    def save(self) -> tuple[str, Patch]:
        """Append the case. Gives the id that it has in the golden, and what was written."""
        change = self._addition()
        patch = self._golden.patch([change])
        refuse(patch, "added")
        patch.files += corpus.with_texts(self._project, self._suite, [change])
        commit(self._project, patch.files)
        saved = GoldenFiles(self._project, self._suite, self._rules)
        return _id_of(self.case, saved) or self.case.id, patch

    def _alone(self) -> OpenSuite:
        cases = Cases()
        cases.add(self.case, self._own_id, "", 1)
        return OpenSuite(self._project, self._suite, cases, self._rules, [0])

    def _addition(self) -> CaseChange:
        case = self.case
        record = Record(self._own_id, case.text, case.golden, tags=case.tags, context=case.context)
        return CaseChange(case, added=record, file=self._file)

    def _scratch(self, path: Path) -> GoldenFiles:
        """A golden at `path` for this case alone, in the real one's format."""
        format = self._golden.format_for(self._addition())
        own = {"golden": str(path.with_suffix(format.suffixes[0])), "format": format.name}
        settings = self._suite.settings.model_copy(update=own)
        return GoldenFiles(self._project, replace(self._suite, settings=settings), self._rules)

    def _write(self, scratch: GoldenFiles, change: CaseChange) -> None:
        patch = scratch.patch([change])
        refuse(patch, "added")
        for file in patch.files:
            disk.write(file.path, file.after or b"")


def _check_new(typed: Record, tags: Sequence[str], golden: GoldenFiles) -> None:
    if not typed.text.strip():
        raise InputError("the sentence is empty", 'Give it in quotes: add SUITE "A sentence."')
    if golden.suite.settings.corpus and golden.suite.task.exact_text and "\n" in typed.text:
        cure = "Give one line, or remove `corpus` so that the golden's own inputs are run."
        raise InputError("the corpus holds one input a line, and this has several", cure)
    if not all(tag.strip() for tag in tags):
        raise InputError("a tag is empty", "Give each --tag a name.")
    if id := _id_of(typed, golden):
        name = golden.suite.name
        raise KnownSentence(
            f"{name} has this sentence already, as case {id}",
            f"To change it, use `goldsuite review` or `goldsuite accept {name} --case ID`.",
        )


def _id_of(asked: Case | Record, golden: GoldenFiles) -> str | None:
    identity = golden.suite.task.inputs.identity
    cases = golden.cases
    wanted = identity(asked.text, asked.context)
    known = (identity(own, cases.contexts.get(i, "")) for i, own in enumerate(cases.texts))
    return next((id for id, own in zip(cases.ids, known, strict=True) if own == wanted), None)


def _next_id(typed: Record, golden: GoldenFiles) -> str | None:
    """An id like the golden's others: none, the next number, or else one made from the text."""
    own = [id.rpartition(":")[2] for id in golden.cases.own_ids if id]
    if not own:
        return None
    if all(id.isdecimal() for id in own):
        return str(max(map(int, own)) + 1)
    return TextIds().next(golden.suite.task.inputs.identity(typed.text, typed.context))
