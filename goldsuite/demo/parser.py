"""A small rule-based English parser that writes ETAP XML. Its grammar is `grammar.toml`.

It keeps a row of the words that have no head yet. The first rule that matches somewhere in the row
attaches one word to its neighbour, and the rules start over. What is left at the end hangs on the
root by the fictitious link, as in ETAP.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from goldsuite.demo.lexicon import DemoLexicon, WordReading

_WORD = re.compile(r"('s\b|\w+(?:-\w+)*)")


@dataclass
class ParsedWord:
    number: int
    reading: WordReading
    head: int = 0
    link: str = ""
    marks: set[str] = field(default_factory=set)
    """What a pattern can ask for: the lexeme, the features, and its dependents' links."""


@dataclass(frozen=True)
class Syntagm:
    """A pattern over neighbours, in which `X>` depends on the next word and `<X` on the last."""

    terms: Sequence[str]
    link: str

    def apply(self, row: list[ParsedWord]) -> bool:
        """Attach at the rightmost match, if there is one."""
        for start in reversed(range(len(row) - len(self.terms) + 1)):
            if all(map(_matches, self.terms, row[start:])):
                offset = next(i for i, term in enumerate(self.terms) if term.strip("<>") != term)
                step = 1 if self.terms[offset].endswith(">") else -1
                head, dependent = row[start + offset + step], row.pop(start + offset)
                dependent.head, dependent.link = head.number, self.link
                head.marks.add(self.link)
                return True
        return False


def _matches(term: str, node: ParsedWord) -> bool:
    """`+` joins conditions, `|` joins alternatives within one, and `!` negates one."""
    return all(
        node.marks.isdisjoint(condition.lstrip("!").split("|")) == condition.startswith("!")
        for condition in term.strip("<>").split("+")
    )


def parse(texts: list[str]) -> list[str]:
    grammar = tomllib.loads(Path("grammar.toml").read_text(encoding="utf-8"))
    lexicon = DemoLexicon(grammar["words"], grammar["forms"])
    syntagms = [Syntagm(rule["match"].split(), rule["link"]) for rule in grammar["syntagms"]]
    return [_sentence(text, lexicon, syntagms) for text in texts]


def _sentence(text: str, lexicon: DemoLexicon, syntagms: Sequence[Syntagm]) -> str:
    pieces = _WORD.split(text)
    forms, gaps = pieces[1::2], pieces[::2]
    nodes = [
        ParsedWord(number, reading, marks={reading.lexeme.lower(), *reading.features})
        for number, reading in enumerate(lexicon.read(forms), 1)
    ]
    row = nodes.copy()
    while any(syntagm.apply(row) for syntagm in syntagms):
        pass
    for root in sorted(row, key=lambda node: node.marks.isdisjoint({"PRES", "PAST"}))[:1]:
        for node in row:
            if node is not root:
                node.head, node.link = root.number, "fictit"
    words = (
        f"<W {_attributes(_described(node, form))}>{escape(form)}</W>{escape(gap)}"
        for node, form, gap in zip(nodes, forms, gaps[1:], strict=True)
    )
    return f"<S>\n{escape(gaps[0])}{''.join(words)}\n</S>".replace(" <W ", " \n<W ")


def _described(node: ParsedWord, form: str) -> dict[str, str]:
    reading = node.reading
    return {
        "DOM": str(node.head or "_root"),
        "FEAT": " ".join(reading.features),
        "ID": str(node.number),
        "KSNAME": reading.lexeme,
        "LEMMA": form.upper() if "NID" in reading.features else reading.lexeme,
        "LINK": node.link,
    }


def _attributes(values: Mapping[str, str]) -> str:
    return " ".join(f"{name}={quoteattr(value)}" for name, value in values.items() if value)
