"""A golden's or an output's text in either format: its sentences, and its readings."""

from collections.abc import Sequence

from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.align import Characters
from goldsuite.tasks.parse.formats import conllu, etap, markup, rows, spelled
from goldsuite.tasks.parse.sentence import Sentence


def is_xml(body: str) -> bool:
    """Whether it is ETAP XML, and not CoNLL-U."""
    return body.startswith("<")


def sentences(body: str) -> list[Sentence]:
    """Its trees, of which there must be one at least."""
    found = etap.sentences(body) if is_xml(body) else conllu.sentences(body)
    if not found:
        raise InputError("there is no sentence", "Give one tree for each input.")
    return found


def as_one(body: str) -> str:
    """The sentences into which a system split one case, as one with a root for each."""
    return spelled.as_one(body) if is_xml(body) else rows.as_one(body)


def wording(cases: Sequence[Case]) -> str:
    """The characters that the cases' goldens spell."""
    return Characters([sentences(case.golden)[0] for case in cases]).characters


def readings(output: str, text: str) -> tuple[str, list[str]]:
    """The output's first reading of a text, and each sentence that is a further one.

    A further reading repeats the sentence before it, where the text does not repeat itself.
    """
    if is_xml(output):
        found = markup.elements(output, 0, len(output))
        bodies = [output[element.start : element.stop] + "\n" for element in found]
    else:
        bodies = [block.strip("\n") + "\n\n" for block in output.split("\n\n") if block.strip()]
    if len(bodies) < 2:
        return output, []
    whole = squeezed(text).casefold()
    first: list[str] = []
    further: list[str] = []
    previous = None
    for body in bodies:
        characters = Characters(sentences(body)).characters.casefold()
        repeats = characters == previous and characters * 2 not in whole
        (further if repeats else first).append(body)
        previous = characters
    return "".join(first), further
