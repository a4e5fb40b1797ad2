"""Finding a dialect's sentences in a file, which is never held whole."""

from collections.abc import Iterator
from typing import NamedTuple

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect, selected
from goldsuite.tasks.parse.xml_trees.parsing import Element, XmlStream, local

_MOST_HELD = 10 * limits.SENTENCE_WORDS
_KEPT = 16
"""How many of an element's first children stay in the tree, since a path may ask for a title."""


class Located(NamedTuple):
    element: Element
    """It leaves the tree when the next is asked for. No tag in it has a namespace."""
    line: int
    number: int
    """How many elements of the file start before it."""


def located(source: Source, dialect: XmlDialect) -> Iterator[Located]:
    """The sentences in order. One that stands inside another is part of that."""
    stream = XmlStream(source, "start")
    root: Element | None = None
    numbers: dict[Element, int] = {}
    count = 0

    def ready(root: Element, unfinished: set[Element]) -> Iterator[Located]:
        matches = selected(dialect.records, root)
        matched = set(matches)
        outermost = [own for own in matches if matched.isdisjoint(own.iterancestors())]
        done = [element for element in outermost if element not in unfinished]
        for element in done:
            yield Located(element, stream.line(element), numbers[element])
        if done and unfinished:
            _drop(done, numbers)
            stream.let_go()

    for started in stream.pieces():
        for element in started:
            if "}" in str(element.tag):
                element.tag = local(element.tag)
            numbers[element] = count
            count += 1
        if len(numbers) > _MOST_HELD:
            cause = f"no sentence ends within the limit of {_MOST_HELD:,} elements"
            raise source.error(cause, "Check that `fields` say where its sentences are.")
        if root is None and started:
            root = started[0]
        if root is not None and dialect.streams and _is_due(len(numbers), len(started)):
            yield from ready(root, _last_descendants(root))
    if root is not None:
        yield from ready(root, set())


def _is_due(held: int, new: int) -> bool:
    """A tree that only grows is searched ever more rarely, so that the time stays linear."""
    return new > 0 and (held < 8 * new or (held - new).bit_length() < held.bit_length())


def _last_descendants(root: Element) -> set[Element]:
    """The elements that the parser may still be adding to."""
    found = [root]
    while (last := next(reversed(found[-1]), None)) is not None:
        found.append(last)
    return set(found)


def _drop(done: list[Element], numbers: dict[Element, int]) -> None:
    """Take sentences out of the tree, with most of what came before the last of them."""
    leaving = list(done)
    for element in (done[-1], *done[-1].iterancestors()):
        leaving += list(element.itersiblings(preceding=True))[:-_KEPT]
    for element in leaving:
        if element in numbers or not isinstance(element.tag, str):
            for inner in element.iter():
                numbers.pop(inner, None)
            if (parent := element.getparent()) is not None:
                parent.remove(element)
