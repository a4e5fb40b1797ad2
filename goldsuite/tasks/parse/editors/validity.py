"""What makes a CoNLL-U sentence invalid, though it can be read and scored."""

import re
from collections.abc import Iterator

from goldsuite.formats.editing.editor import BY_HAND
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.parse.formats import conllu
from goldsuite.tasks.parse.sentence import NO_HEAD, Sentence

_ID, _FORM, _DEPS = 0, 1, 8
_EDGE = re.compile(r"(\d+)(?:\.(\d+))?:(.+)")


def check_valid(before: str, after: str) -> None:
    """Raise if a sentence gains a fault. Those that it had are its author's affair."""
    faults = list(_faults(after))
    known = set(_faults(before)) if faults and before else set()
    if gained := [fault for fault in faults if fault not in known]:
        raise InputError(f"it would not be valid CoNLL-U: {some(gained)}", BY_HAND)


def _faults(body: str) -> Iterator[str]:
    for sentence in conllu.sentences(body):
        yield from _tree_faults(sentence)
    # The rows, since a `Sentence` leaves out the empty nodes.
    for line in body.split("\n"):
        cells = line.split("\t")
        if not line.startswith("#") and len(cells) > _DEPS:
            yield from _deps_faults(cells)


def _tree_faults(sentence: Sentence) -> list[str]:
    if sentence.is_tree():
        return []
    if NO_HEAD in sentence.heads:
        return [] if set(sentence.heads) == {NO_HEAD} else ["only some of its words have a head"]
    words = enumerate(zip(sentence.forms, sentence.heads, strict=True), 1)
    faults = [f"{form!r} is its own head" for id, (form, head) in words if head == id]
    roots = sentence.heads.count(0)
    if roots > 1:
        faults.append(f"it has {roots} roots")
    return faults or ["its heads form a cycle, so it is not a tree"]


def _deps_faults(cells: list[str]) -> Iterator[str]:
    found = [edge for edge in map(_EDGE.fullmatch, cells[_DEPS].split("|")) if edge]
    edges = [(int(edge[1]), int(edge[2] or 0), edge[3]) for edge in found]
    if edges != sorted(edges):
        yield f"the DEPS of {cells[_FORM]!r} are not sorted"
    if any(edge[0].startswith(f"{cells[_ID]}:") for edge in found):
        yield f"{cells[_FORM]!r} is its own head in DEPS"
