"""How a file's content picks its format, and a folder its files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats import folders, nearest, unread
from goldsuite.formats.format import Format, Lack, Layout, Part
from goldsuite.formats.lookup import every_format, format_named, formats_of, in_order
from goldsuite.model.errors import InputError, some

_ANYONES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".tab", ".txt", ".yml", ".yaml", ".md")
"""Suffixes that say nothing of a task."""


def recognise(source: Source, task: str | None = None, name: str = "") -> Format | None:
    """The format that the content shows, or None. `task` says which to prefer."""
    suffix = source.path.suffix.lower()
    for format in _candidates(task, suffix, name):
        if format.recognises(source) or (format.task == task and format.is_plausible(source)):
            return format
    return None


def _candidates(task: str | None, suffix: str, name: str) -> Iterator[Format]:
    if task:
        yield from in_order(task, suffix, name)
    yield from (format for format in in_order(None, suffix, name) if format.task != task)


def parts(
    path: Path,
    format: str | None = None,
    encoding: str | None = None,
    task: str | None = None,
    layout: Layout | None = None,
) -> list[Part]:
    """The files behind a path, each with its format, in a stable order."""
    source = Source(path, encoding)
    forced = format_named(format, task) if format else None
    if format and not task:
        forced = recognise(source, name=format) or forced
    if layout:
        forced = _stated(layout, _family(forced, task))
    if not path.is_dir():
        if forced:
            return [Part(source, _variant(forced, source))]
        return [_understood(Part(source, _format_of(source, task)), task)]
    skipped: list[Path] = []
    claimed = list(_folder(source, path, forced, task, skipped))
    found = _without_strays(claimed)
    kept = {part.source.path for part in found}
    skipped += (part.source.path for part in claimed if part.source.path not in kept)
    for present in dict.fromkeys(part.format for part in found):
        found = present.in_folder(found)
    if not found:
        raise source.error("the folder holds no file in a known format", _known())
    if not forced:
        found = [_understood(part, task) for part in found]
    if len(tasks := {part.format.task for part in found}) > 1:
        raise source.error(
            f"the folder mixes files for the tasks {some(sorted(tasks))}",
            "Give each task a folder of its own.",
        )
    return [replace(found[0], skipped=skipped), *found[1:]]


def _variant(format: Format, source: Source) -> Format:
    """The format, or a variant of it that the file shows. A stated layout has no variants."""
    _, *variants = _family(format, format.task)
    if format not in formats_of(format.task):
        return format
    return next((variant for variant in variants if variant.recognises(source)), format)


def _family(format: Format | None, task: str | None) -> list[Format]:
    """A format and its variants, or with none all of the task's."""
    if format is None:
        return sorted(formats_of(task), key=lambda other: other.name) if task else []
    return [format, *(f for f in formats_of(format.task) if f.variant_of == format.name)]


def _stated(layout: Layout, candidates: Sequence[Format]) -> Format:
    if not layout.columns and candidates and candidates[0].takes_fields:
        candidates = formats_of(candidates[0].task)
    for candidate in candidates:
        if format := candidate.with_layout(layout):
            return format
    setting = "columns" if layout.columns else "fields"
    raise InputError(f"the golden's format takes no `{setting}`", "Remove it, or `format`.")


def plainly_other(path: Path, format: str, encoding: str | None) -> bool:
    """Whether both the content and the suffix show another format than the one named."""
    source = Source(path, encoding)
    if not (path.is_file() or path.is_dir()) or format_named(format).recognises(source):
        return False
    own = recognise(source)
    return own is not None and (path.is_dir() or path.suffix.lower() in own.suffixes)


def _folder(
    source: Source, top: Path, forced: Format | None, task: str | None, skipped: list[Path]
) -> Iterator[Part]:
    path, encoding = source.path, source.encoding
    name = "" if path == top else path.relative_to(top).as_posix()
    own = recognise(source, task)
    if not path.is_dir():
        if not own:
            source.check_unpacked()
        # A damaged file must stop the run, or its cases would vanish from the suite.
        if own or any(_claims(format, path, task) for format in every_format()):
            format = _variant(forced, source) if forced else own or _format_of(source, task)
            yield Part(source, format, name)
        else:
            skipped.append(path)
        return
    children = folders.children(path, folders.is_not_data, skipped)
    if not own:
        for child in children:
            yield from _folder(Source(child, encoding), top, forced, task, skipped)
        return
    for child in sorted(set(children).difference(own.members(source))):
        other = Source(child, encoding)
        if not recognise(other):
            other.check_unpacked()
        skipped.append(child)
    yield Part(source, own, name)


def _claims(format: Format, path: Path, task: str | None) -> bool:
    """Whether the suffix speaks for the format. Any folder has notes in `.txt`."""
    suffix = path.suffix.lower()
    return suffix in format.suffixes and (suffix != ".txt" or format.task == task)


def _without_strays(found: list[Part]) -> list[Part]:
    """Drop what only its suffix claims for another task, such as a `meta.json` among treebanks."""
    if len({part.format.task for part in found}) < 2:
        return found
    tasks = {part.format.task for part in found if part.format.recognises(part.source)}
    suffixes = {suffix for f in every_format() if f.task in tasks for suffix in f.suffixes}
    return [p for p in found if p.format.task in tasks or p.source.path.suffix.lower() in suffixes]


def _format_of(source: Source, task: str | None) -> Format:
    if format := recognise(source, task):
        return format
    # Reading it as text finds a wrong encoding or a merge conflict, which are the better message.
    if not any(line.strip() for _, line in source.lines()):
        raise source.error("the file is empty", "Check that it was saved, or written, in full.")
    for _ in source.chunks():
        pass
    suffix = source.path.suffix.lower()
    plainest_first = reversed(list(_candidates(task, "", "")))
    if claims := [format for format in plainest_first if _claims(format, source.path, task)]:
        # Its reader can name the line that is wrong. A first suffix is the format's own.
        return min(claims, key=lambda format: (format.task != task, format.suffixes[0] != suffix))
    unread.check(source)
    raise nearest.unrecognised(source, task)


def _understood(part: Part, task: str | None) -> Part:
    """The part, unless its format is a guess whose errors would speak of the wrong task."""
    source, format = part.source, part.format
    unread.check(source)
    if format.task == task:
        return part
    lack = format.lacks(source)
    if lack is Lack.EVERYTHING or (task and lack is Lack.REFERENCE) or _is_wrong_guess(part):
        raise nearest.unrecognised(source, task)
    return part


def _is_wrong_guess(part: Part) -> bool:
    """Whether only a suffix that any file may have speaks for the format, and reading fails."""
    if part.source.path.suffix.lower() not in _ANYONES or part.format.recognises(part.source):
        return False
    try:
        first = next(part.format.read(part.source), None)
    except InputError:
        return True
    return first is None or first.error is not None


def check_scorable(found: Sequence[Part], task: str | None = None) -> None:
    """Raise for a file that would be scored as bare texts, though it holds more."""
    for part in found:
        if part.format.lacks(part.source) is not Lack.NOTHING:
            raise nearest.unrecognised(part.source, task)


def _known() -> str:
    names = ", ".join(dict.fromkeys(format.name for format in every_format()))
    return (
        f"Use one of {names}, or name it with --input-format. "
        "For a golden in another shape, state its `columns` or `fields` in the suite."
    )


def wrong_task(part: Part, task: str) -> InputError:
    return part.source.error(
        f"this is {part.format.name}, a format of the {part.format.task} task, not of {task}",
        "Check the path and the task, or name the format with --input-format.",
    )
