"""A golden `<S>` made to agree with an output, whose words may be others."""

from collections import deque
from collections.abc import Iterator

from msgspec import Struct

from goldsuite.formats.editing.editor import BY_HAND
from goldsuite.formats.editing.splices import Splice, spliced
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.editors._trees import Match
from goldsuite.tasks.parse.formats.etap import LABELLED_ROOT, ROOT
from goldsuite.tasks.parse.formats.markup import Element, attributes, pieces, with_attributes
from goldsuite.tasks.parse.formats.spelled import Spelled
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET

_ANALYSIS = frozenset({"ID", "DOM", "LINK", "FEAT", "LEMMA", "KSNAME", "NODETYPE"})


class _Piece(Struct, frozen=True):
    """Part of a sentence's content: a character, a comment, an `<LF>` or a word that survives."""

    spelling: str
    characters: str = ""
    word: int | None = None


class Nodes:
    """`output` is one `<S>`, or empty where the system answers in another format."""

    def __init__(self, text: str, match: Match, output: str) -> None:
        self.gold, self.match = Spelled(text), match
        self.answer = Spelled(output) if output else None
        self.follows = match.edit_rules.snapshot and bool(output)
        """Whether the golden is to take all from the output, so that nothing of it is at stake."""
        if len(self.gold.words) != len(match.gold.forms):
            raise InputError("some of its words are written as entities", BY_HAND)
        self.root = LABELLED_ROOT if f'DOM="{LABELLED_ROOT}"' in text else ROOT
        numbers = [str(number) for number in range(1, len(match.test.forms) + 1)]
        self.new_ids = self.gold.ids if match.same_words else numbers
        self.ids = {self.gold.ids[old]: self.new_ids[new] for old, new in match.moved.items()}

    def revised(self) -> str:
        words = enumerate(self.gold.words)
        return spliced(
            self.gold.text, (Splice(w.start, w.stop, self._survivor(i)) for i, w in words)
        )

    def retokenised(self) -> str:
        if not self.follows:
            self._check_leaving()
        gold, test = self.gold, self.match.test
        rest = deque(self._pieces())
        written = [with_attributes(gold.tag(gold.element), self._references(gold.element))]
        for new, form in enumerate(test.forms):
            written += _take(rest, test.gaps[new] if test.gaps else "")
            while rest and not rest[0].characters.strip() and rest[0].word is None:
                written.append(rest.popleft().spelling)
            if (old := self.match.origins.get(new)) is None:
                written.append(self._newcomer(new, "".join(_take(rest, form)), written))
            elif rest and rest.popleft().word == old:
                written.append(self._survivor(old))
            else:
                raise _out_of_step()
        if any(piece.word is not None for piece in rest):
            raise _out_of_step()
        written += (piece.spelling for piece in rest)
        return "".join(written) + gold.text[gold.element.closing :]

    def _renumber(self, id: str) -> str:
        if id not in self.ids and id in self.gold.ids and not self.follows:
            raise self.match.loss(self.gold.ids.index(id), "the LF or COREF that refers to it")
        return self.ids.get(id, id)

    def _references(self, element: Element) -> dict[str, str | None]:
        return self.gold.references(element, self._renumber)

    def _link(self, new: int) -> dict[str, str | None]:
        head = self.match.head(new)
        if head == NO_HEAD:
            return {"DOM": None, "LINK": None}
        relation = self.match.test.stated_relation(new)
        if not head and not self.answer and relation.casefold() == "root":
            relation = UNSET  # CoNLL-U must name a root's relation, and XML need not.
        link = None if relation == UNSET else relation
        return {"DOM": self.new_ids[head - 1] if head else self.root, "LINK": link}

    def _survivor(self, old: int) -> str:
        gold, new, taken = self.match.gold, self.match.moved[old], self.match.taken(old)
        word, link = self.gold.words[old], self._link(new)
        given = attributes(self.gold.tag(word))
        values: dict[str, str | None] = {}
        if self.new_ids[new] != self.gold.ids[old] and "ID" in given:
            values["ID"] = self.new_ids[new]
        if link["DOM"] != (given.get("DOM", "").strip() or None):
            values["DOM"] = link["DOM"]
        if "relations" in taken:
            values["LINK"] = link["LINK"]
        if "pos" in taken or "features" in taken:
            pos = taken.get("pos", gold.pos[old])
            values["FEAT"] = _feat(pos, taken.get("features", gold.features[old]))
        values |= {
            k: taken[c] for k, c in (("LEMMA", "lemmas"), ("KSNAME", "lexemes")) if c in taken
        }
        return self.gold.retagged(word, values)

    def _newcomer(self, new: int, spelling: str, written: list[str]) -> str:
        """A new `<W>`. Where each word has a line, so has this one, if white space allows."""
        test = self.match.test
        values: dict[str, str | None] = {"LEMMA": test.lemmas[new]}
        values["FEAT"] = _feat(test.pos[new], test.features[new])
        if self.answer:
            values = dict(attributes(self.answer.tag(self.answer.words[new])))
        values |= {"ID": self.new_ids[new], **self._link(new)}
        tag = with_attributes("<W>", values)
        lined = "\n" in self.gold.text
        if lined and written[-1] == " " and "\n" not in "".join(written[-40:]).rpartition(">")[2]:
            tag = f"\n{tag}"
        if spelling:
            return f"{tag}{' '.join(spelling.split())}</W>"
        return f"{tag[:-1]}/>" + (" \n" if lined else " ") * written[-1].isspace()

    def _pieces(self) -> Iterator[_Piece]:
        gold, numbers = self.gold, {word.start: i for i, word in enumerate(self.gold.words)}
        done = gold.element.inside
        for child in gold.children:
            between = gold.text[done : child.start]
            yield from _characters(between)
            done = child.stop
            if (old := numbers.get(child.start)) is None:
                yield _Piece(gold.retagged(child, self._references(child)))
            elif old in self.match.moved:
                yield _Piece("", word=old)
            elif self.match.gold.forms[old]:
                yield from _characters(gold.text[child.inside : child.closing])
            elif between[-1:].isspace():  # A phantom takes its line with it.
                done = len(gold.text) - len(gold.text[done:].lstrip())
        yield from _characters(gold.text[done : gold.element.closing])

    def _check_leaving(self) -> None:
        """Refuse to drop, or leave pointing wrongly, what the output has nothing in place of."""
        if unknown := [child.name for child in self.gold.children if child.name not in ("W", "LF")]:
            cause = f"its words are renumbered, and its <{unknown[0]}> may refer to them"
            raise InputError(cause, BY_HAND)
        tags = map(self.answer.tag, self.answer.words) if self.answer else ()
        replaced = _ANALYSIS.union(*map(attributes, tags))
        for old, word in enumerate(self.gold.words):
            own = attributes(self.gold.tag(word)).keys() - replaced
            if own and old not in self.match.moved:
                raise self.match.loss(old, f"its {', '.join(sorted(own))}")


def _feat(pos: str, features: str) -> str:
    return " ".join(name for name in (pos, *features.split("|")) if name != UNSET)


def _characters(text: str) -> Iterator[_Piece]:
    return (_Piece(spelling, characters) for spelling, characters in pieces(text))


def _take(rest: deque[_Piece], text: str) -> Iterator[str]:
    """The spellings of the first pieces, as many as spell the text."""
    wanted, found = squeezed(text), ""
    while len(found) < len(wanted) or squeezed(found) != wanted:
        if not rest or rest[0].word is not None:
            raise _out_of_step()
        piece = rest.popleft()
        found += piece.characters.strip()
        yield piece.spelling


def _out_of_step() -> InputError:
    return InputError("the output's words cannot be laid over the golden's markup", BY_HAND)
