"""Keeping a suite's corpus in step with cases that its golden gains."""

from collections.abc import Sequence

from goldsuite.formats import recognition
from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.goldens.patching import CaseChange
from goldsuite.model.text import one_line
from goldsuite.suites.cases import read_corpus
from goldsuite.suites.config import Project, Suite


def with_texts(project: Project, suite: Suite, changes: Sequence[CaseChange]) -> list[FileChange]:
    """A corpus decides what is run, so it needs the new texts too."""
    settings, task = suite.settings, suite.task
    if settings.corpus is None or settings.corpus == settings.golden:
        return []
    path = project.path(settings.corpus)
    listed = read_corpus(path, task, settings.encoding) if path.exists() else ()
    known = {task.inputs.identity(record.text) for _, record in listed}
    texts = {task.inputs.identity(change.case.text): change.case.text for change in changes}
    new = (text for key, text in texts.items() if key not in known)
    lines = [f"{text if task.exact_text else one_line(text)}\n" for text in new]
    if not lines:
        return []
    text = Text(path / f"{changes[0].file}.txt" if path.is_dir() else path, settings.encoding)
    format = (
        None if text.source.path.suffix.lower() == ".txt" else recognition.recognise(text.source)
    )
    if format and format.task == task.name:
        raise text.source.error(
            f"the corpus lacks the new texts, and is {format.name}, not one text a line",
            "Add them to it first, or remove `corpus` so that the golden's own texts are run.",
        )
    return [text.change([Splice(len(text.plain), len(text.plain), "".join(lines))])]
