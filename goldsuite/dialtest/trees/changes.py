"""The operators of a parse suite. All that they put into a sentence is the golden's own."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from random import Random

from goldsuite.dialtest import causes
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.trees.analysis import NO_MARK, AnalysedSentence, Analysis, Mark, Word
from goldsuite.dialtest.trees.roles import role

_MOST_MARKS = 4
_ACRONYM = 3
"""Up to this length, one word in capitals reads as an acronym: `WHO`, `US`."""
_PLAIN_MARKS = (Mark("."), Mark("!"))
"""ETAP XML does not annotate punctuation, so it needs no example of these."""


class TreeOperator(Operator):
    """An operator whose sources and rewrites are analyses."""

    def golden(self) -> list[Analysis]:
        """The suite's sentences that can be changed."""
        wordings = self.guard.lexicon.wordings
        return [own for own in wordings if isinstance(own, Analysis)]

    def reads(self, source: Wording) -> bool:
        return isinstance(source, Analysis)

    def kind(self, rewrite: Wording) -> str:
        assert isinstance(rewrite, Analysis)
        return rewrite.kind

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        assert isinstance(source, Analysis)
        return self.changes(source, random)

    @abstractmethod
    def changes(self, source: Analysis, random: Random) -> Iterator[Analysis]:
        """The rewrites of a sentence, in random order."""


def _is_name(tree: AnalysedSentence, index: int) -> bool:
    """Whether its capital is its own. Treebanks differ on the lemma of a name in another case."""
    word = tree.word(index)
    is_first = index == min(tree.spans)
    is_proper = tree.sentence.pos[index] == "PROPN" or (
        word.lemma.istitle() and len(word.lemma) > 1
    )
    return is_proper or not (word.form.islower() or (is_first and word.form.istitle()))


def _stands_alone(tree: AnalysedSentence, index: int) -> bool:
    """Whether it is no mere part of a name or a title, as `New` and `York` are."""
    if not _is_name(tree, index):
        return True
    sentence = tree.sentence
    beside = sentence.forms[max(index - 1, 1) : index] + sentence.forms[index + 1 : index + 2]
    is_whole = sentence.relations[index] != "compound" and not any(w[0].isupper() for w in beside)
    return is_whole and sentence.pos[index] in ("PROPN", "S")


class Swap(TreeOperator):
    """A word gives way to another that has the same role elsewhere in the golden."""

    cause = causes.OTHER_WORD

    def load(self) -> None:
        self._words: defaultdict[Hashable, dict[Word, None]] = defaultdict(dict)
        for analysis in self.golden():
            for index, own_role in self._roles(analysis).items():
                word = analysis.tree.word(index)
                if not _is_name(analysis.tree, index):
                    word = word._replace(form=word.form.lower())
                self._words[own_role][word] = None

    def _roles(self, source: Analysis) -> dict[int, Hashable]:
        tree = source.tree
        roles = {
            index: role(tree, index) for index in source.plain_words() if _stands_alone(tree, index)
        }
        return {index: (own, _is_name(tree, index)) for index, own in roles.items() if own}

    def changes(self, source: Analysis, random: Random) -> Iterator[Analysis]:
        streams = [self._at(source, *entry, random) for entry in self._roles(source).items()]
        # A place is drawn first, or the commonest role would take nearly every turn.
        while streams:
            stream = random.choice(streams)
            if rewrite := next(stream, None):
                yield rewrite
            else:
                streams.remove(stream)

    def _at(
        self, source: Analysis, index: int, own_role: Hashable, random: Random
    ) -> Iterator[Analysis]:
        sentence = source.tree.sentence
        old = sentence.forms[index]
        kind = f"{sentence.pos[index]} as {sentence.relations[index]}"
        present = {form.lower() for form in sentence.forms}
        for word in shuffled(self._words[own_role], random):
            if word.form.lower() in present:
                continue
            form = word.form[0].upper() + word.form[1:] if old[0].isupper() else word.form
            yield source.changed({index: word._replace(form=form)}, None, [(old, form)], kind)


class TreeLetterCase(TreeOperator):
    """The first capital put on or taken off, or words in capitals. Names stay as they are."""

    cause = causes.CAPITALS

    def changes(self, source: Analysis, random: Random) -> Iterator[Analysis]:
        tree = source.tree
        words = {i: tree.word(i) for i in source.plain_words() if not _is_name(tree, i)}
        shouted = {i: word._replace(form=word.form.upper()) for i, word in words.items()}
        found = []
        if shouted:
            found.append(source.changed(shouted, None, [("", "(UPPER CASE)")], "upper case"))
        if long := [i for i, word in words.items() if len(word.form) > _ACRONYM]:
            index = random.choice(long)
            edit = words[index].form, shouted[index].form
            found.append(source.changed({index: shouted[index]}, None, [edit], "word in capitals"))
        if first := words.get(0):
            form = first.form[0].swapcase() + first.form[1:]
            kind = "first capital" if first.form.islower() else "no first capital"
            found.append(
                source.changed({0: first._replace(form=form)}, None, [(first.form, form)], kind)
            )
        return iter(shuffled(found, random))


class TreePunctuation(TreeOperator):
    """Another of the closing marks that the golden has most often, or none."""

    cause = causes.PUNCTUATION

    def load(self) -> None:
        trees = [analysis.tree for analysis in self.golden()]
        counts = Counter(tree.mark for tree in trees if tree.mark and tree.mark.form)
        if any(tree.sentence.gaps is not None for tree in trees):
            counts.update(_PLAIN_MARKS)
        usual: dict[str, Mark] = {}
        for mark, _ in counts.most_common():
            usual.setdefault(mark.form, mark)
        self._marks = [NO_MARK, *list(usual.values())[:_MOST_MARKS]]

    def changes(self, source: Analysis, random: Random) -> Iterator[Analysis]:
        tree = source.tree
        old = tree.mark
        # A mark would run into the end of an address.
        if old is None or any(end == len(source.text) for _, end in source.literals):
            return
        for mark in shuffled(self._marks, random):
            is_annotated = mark.relation != NO_MARK.relation or tree.sentence.gaps is not None
            if mark.form != old.form and (is_annotated or not mark.form):
                kind = f"closing {mark.form}" if mark.form else "no closing mark"
                yield source.changed({}, mark, [(old.form, mark.form)], kind)


OPERATORS: dict[str, type[Operator]] = {
    "swap": Swap,
    "case": TreeLetterCase,
    "punctuation": TreePunctuation,
}
