"""Tagging the cases that a system has met in its training data."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unicodedata import category

from goldsuite.formats import recognition
from goldsuite.model.errors import InputError
from goldsuite.model.leaks import SEEN
from goldsuite.model.task import Task
from goldsuite.model.text import squeezed
from goldsuite.suites.cases import Cases, read_corpus, records
from goldsuite.suites.config import Project, Suite


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> int | None:
        self[code] = None if category(chr(code)).startswith("P") else code
        return self[code]


_WITHOUT_PUNCTUATION = _WithoutPunctuation()


def tag_seen(cases: Cases, training: Path, task: Task, encoding: str | None) -> None:
    """Letter case, punctuation and white space make no other text."""
    known = set(map(_bare, _texts(training, task, encoding)))
    if not known:
        raise InputError(f"the training data {training.name} has no text", "Check the path.")
    for index, text in enumerate(cases.texts):
        if _bare(text) in known and SEEN not in cases.tags[index]:
            cases.tags[index] += (SEEN,)


def as_trained_today(then: Project, today: Project) -> Project:
    """An earlier checkout, with today's training data where git does not hold its own."""

    def with_data(suite: Suite) -> Suite:
        setting = suite.settings.training
        if setting is None or then.path(setting).exists():
            return suite
        path = str(today.path(setting)) if today.path(setting).exists() else None
        return replace(suite, settings=suite.settings.model_copy(update={"training": path}))

    return replace(then, suites={name: with_data(suite) for name, suite in then.suites.items()})


def _bare(text: str) -> str:
    return squeezed(text.casefold().translate(_WITHOUT_PUNCTUATION)) or squeezed(text)


def _texts(path: Path, task: Task, encoding: str | None) -> Iterable[str]:
    """Some formats are a folder of files. All else is read as a corpus is."""
    with suppress(InputError):
        parts = recognition.parts(path, None, encoding, task.name) if path.is_dir() else []
        if any(part.source.path.is_dir() for part in parts):
            return [record.text for _, record in records(parts, task)]
    return (record.text for _, record in read_corpus(path, task, encoding))
