"""Copying a record as its file spells it, so that nothing is lost which no reader looks at."""

import re
from collections import defaultdict

from goldsuite.formats.editing.cutting import Span
from goldsuite.formats.editing.editor import Editor
from goldsuite.formats.editing.splices import Splice
from goldsuite.model.errors import InputError

_OBJECT = re.compile(r"[\s,]*(\{.*\})[\s,]*", re.DOTALL)
_LINES = re.compile(r"(?:[^\S\n]*\n(?=.))*(.*?)(?:\n\s*)?", re.DOTALL)
_BETWEEN_OBJECTS = re.compile(r"\s*[,\]]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*(?:\n|\Z)")


def together(editor: Editor, index: int) -> list[int]:
    """The records that are spelled as one with this, as the turns of a transcript are."""
    try:
        editor.remove([index])
    except InputError:
        line = editor.records[index].line
        return [place for place, record in enumerate(editor.records) if record.line == line]
    return [index]


def extent(editor: Editor, index: int) -> dict[str, Span]:
    """Where a record stands in each file: what removing it would cut, less the separators."""
    cuts: defaultdict[str, list[int]] = defaultdict(list)
    for splice in editor.remove(together(editor, index)):
        cuts[splice.file] += splice.start, splice.stop
    spans = {}
    for name, ends in cuts.items():
        cut = editor.texts[name], min(ends), max(ends)
        found = _OBJECT.fullmatch(*cut) or _LINES.fullmatch(*cut)
        assert found
        spans[name] = found.span(1)
    return spans


def spelling(editor: Editor, index: int) -> dict[str, str]:
    """A record's text in each file."""
    spans = extent(editor, index).items()
    return {name: editor.texts[name][start:stop] for name, (start, stop) in spans}


def after(text: str, span: Span, spelled: str, file: str = "") -> Splice:
    """A record put after the one that stands at `span`."""
    return Splice(span[1], span[1], _separator(text, span, file) + spelled, file)


def before(text: str, span: Span, spelled: str, file: str = "") -> Splice:
    """A record put before the one that stands at `span`."""
    return Splice(span[0], span[0], spelled + _separator(text, span, file), file)


def _separator(text: str, span: Span, file: str) -> str:
    """What parts the record at `span` from a neighbour."""
    start, stop = span
    margin = text[text.rfind("\n", 0, start) + 1 : start]
    if text.startswith("{", start) and _BETWEEN_OBJECTS.match(text, stop):
        return ", " if margin.strip() else f",\n{margin}"
    is_block = "\n" in text[start:stop] and not file
    is_spaced = text.startswith("\n\n", stop) or (is_block and _BLANK_LINE.match(text, stop))
    return "\n\n" if is_spaced else "\n"


def renamed(spelled: str, old: str, new: str, key: str = r"(?:sent_)?id") -> str:
    """A record's text with another id under a key, or else in a cell of its row."""
    stated = rf"""(?im)(\b{key}["']?[ \t]*[:=][ \t]*["']?){re.escape(old)}(?=["',}}]|[ \t]*$)"""
    in_a_cell = rf"""((?:\A|[,;\t])"?){re.escape(old)}(?="?(?:[,;\t]|\Z))"""
    pattern = stated if re.search(stated, spelled) or "\n" in spelled else in_a_cell
    return re.sub(pattern, lambda found: found[1] + new, spelled, count=1)
