"""Which parts of a tree can go, and which clauses can stand alone.

It knows the relations of UD, ClearNLP, ETAP, Prague and PROIEL. Any other holds its words fast.
"""

from collections.abc import Iterator
from functools import cached_property

from goldsuite.model.shrinking import Kept
from goldsuite.tasks.parse.sentence import UNSET, Sentence

_OPTIONAL = frozenset(
    """
    acl advcl advmod amod appos compound conj discourse dislocated list nmod nummod obl
    parataxis reparandum vocative
    intj nn npadvmod prep quantmod rcmod relcl tmod
    adverb attrib compos coordin modif parenth quantit relat restr sent-coord
    аппоз атриб вводн дистанц длительн изъясн кратно-длительн ном-аппоз нум-аппоз об-аппоз обст
    огранич оп-опред опред примыкат разъяснит релят сент-соч сочин уточн
    adv apos atr
    """.split()
)
_FIXED = ("compound:prt", "compound:lvc", "nmod:poss", "obl:arg", "acl:cleft", "advcl:relcl")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl", "predic", "предик", "sb", "sbj", "sub")
_CLAUSES = ("advcl", "acl", "ccomp", "conj", "csubj", "parataxis", "relcl", "rcmod")
_LIFTED = (*_CLAUSES, "coord-conj", "sent-coord", "sub-conj", "подч-союзн", "сент-соч", "соч-союзн")
_COMPLEMENTS = ("obj", "dobj", "ccomp", "xcomp")
_MARKERS = ("mark", "cc")
_BARE_PHRASES = ("tmod", "npmod", "unmarked")
_DEGREES = ("as", "so", "too", "more", "less")


class TreeGrammar:
    """One golden tree. Words are known by their places, from 0."""

    def __init__(self, tree: Sentence) -> None:
        self.tree = tree
        self.words = [form.lower() for form in tree.forms]
        self.parents = [head - 1 for head in tree.heads]
        self.bases = [relation.partition(":")[0].casefold() for relation in tree.relations]
        self._children: list[list[int]] = [[] for _ in tree.forms]
        for word, parent in enumerate(self.parents):
            if parent >= 0:
                self._children[parent].append(word)

    def children(self, word: int, kept: Kept, *bases: str) -> list[int]:
        """Those that are kept and, if any relations are given, have one of them."""
        own = (child for child in self._children[word] if child in kept)
        return [child for child in own if not bases or self.bases[child] in bases]

    def subtree(self, word: int, kept: Kept) -> Kept:
        found = [word]
        for member in found:
            found += self.children(member, kept)
        return frozenset(found)

    def is_punctuation(self, word: int) -> bool:
        return self.bases[word] == "punct" or self.tree.pos[word] == "PUNCT"

    def root(self, kept: Kept) -> int:
        """A sentence's last marks may have lost their head too."""
        tops = [word for word in sorted(kept) if self.parents[word] not in kept]
        return min(tops, key=self.is_punctuation)

    def optional_parts(self, kept: Kept) -> Iterator[Kept]:
        """Each set of words that the sentence can do without."""
        root = self.root(kept)
        for word in sorted(kept - {root}):
            if self._is_optional(word, kept, root):
                yield self.subtree(word, kept)
        for word in sorted(kept):
            conjuncts = self.children(word, kept, "conj")
            if len(conjuncts) > 1 and self._can_be_single(word, kept):
                yield frozenset().union(*(self.subtree(other, kept) for other in conjuncts))

    def clauses(self, kept: Kept) -> Iterator[Kept]:
        """The words of each clause that is a sentence by itself, less what sets it off."""
        for word in sorted(kept - {self.root(kept)}):
            if self.bases[word] in _LIFTED and self._stands_alone(word, kept):
                markers = (self.subtree(m, kept) for m in self.children(word, kept, *_MARKERS))
                clause = self.subtree(word, kept).difference(*markers)
                first, last = (
                    end(w for w in clause if not self.is_punctuation(w)) for end in (min, max)
                )
                marks = self.children(word, kept, "punct")
                yield clause.difference(mark for mark in marks if not first < mark < last)

    def _has(self, word: int, feature: str) -> bool:
        return feature in self.tree.features[word].split("|")

    def _is_wh(self, word: int) -> bool:
        return self._has(word, "PronType=Rel") or self._has(word, "PronType=Int")

    @cached_property
    def _wh_phrases(self) -> set[int]:
        """The words from each `who` or `when` up to its clause, which depends on them."""
        found = set()
        for word in filter(self._is_wh, range(len(self.parents))):
            found.add(word)
            while (word := self.parents[word]) >= 0 and self.bases[word] not in _CLAUSES:
                found.add(word)
        return found

    def _stands_alone(self, word: int, kept: Kept) -> bool:
        if self.tree.relations[word].endswith(("relcl", "rcmod", "cleft")):
            return False
        if any(own in self._wh_phrases for own in (word, *self.children(word, kept))):
            return False
        subjects = self.children(word, kept, *_SUBJECTS)
        auxiliaries = self.children(word, kept, "aux", "auxpass", "cop")
        if not subjects or any(auxiliary < subjects[0] for auxiliary in auxiliaries):
            return False
        first = min(auxiliaries, default=word)
        if "VerbForm=" in self.tree.features[first]:
            return self._has(first, "VerbForm=Fin") and not self._has(first, "Mood=Sub")
        return bool(auxiliaries) or self.tree.pos[word] in ("VERB", "AUX", "V", UNSET)

    def _is_optional(self, word: int, kept: Kept, root: int) -> bool:
        base, head = self.bases[word], self.parents[word]
        if base == "cc":
            return head == root
        if base not in _OPTIONAL or self.tree.relations[word] in _FIXED:
            return False
        if word in self._wh_phrases or head not in kept:
            return False
        if self.words[head] in _DEGREES and word > head:  # "more than happy"
            return False
        if base == "conj":
            return self._is_spare_conjunct(word, kept)
        if base == "obl":
            return not self._may_be_complement(word, kept)
        if base == "advmod":
            return not self._opens_comparison(word, kept)
        if base == "nmod" and word > head and self.tree.pos[head] == "PROPN":  # "House of Lords"
            return False
        if base in ("acl", "nmod"):  # "those who", "one of"
            return self.tree.pos[head] not in ("PRON", "DET", "NUM", "ADJ", "SYM")
        return base not in ("amod", "compound", "nummod") or self._is_spare_modifier(word, kept)

    def _is_spare_modifier(self, word: int, kept: Kept) -> bool:
        """Not in "last week", "one dog", "a few days" or "the Red Sea"."""
        head = self.parents[word]
        if self.tree.relations[head].endswith(_BARE_PHRASES) or self.bases[head] == "compound":
            return self.bases[word] == "compound" and self.bases[head] == "compound"
        if self.bases[word] == "nummod":
            is_counted = self._has(head, "Number=Plur") or self.tree.features[head] == UNSET
            if not (is_counted and word < head) or self.tree.pos[head] != "NOUN":
                return False
        articles = self.children(head, kept, "det")
        if articles and self.tree.pos[head] == self.tree.pos[word] == "PROPN":
            return False
        is_indefinite = any(self._has(article, "Definite=Ind") for article in articles)
        return not (is_indefinite and self._has(head, "Number=Plur"))

    def _is_spare_conjunct(self, word: int, kept: Kept) -> bool:
        """Of "A, B and C", B can go, but C only with B."""
        head = self.parents[word]
        conjuncts = self.children(head, kept, "conj")
        if len(conjuncts) == 1:
            return self._can_be_single(head, kept)
        is_closing = word == conjuncts[-1] and self.children(word, kept, "cc")
        return not is_closing or bool(self.children(conjuncts[-2], kept, "cc"))

    def _can_be_single(self, first: int, kept: Kept) -> bool:
        """Not if a verb agrees with the conjuncts, nor after "both" or "between"."""
        if self.bases[first] == "nsubj" and self._has(first, "Number=Sing"):
            return False
        needs_two = (
            self.tree.relations[child] == "cc:preconj" or self.tree.lemmas[child] == "between"
            for child in self.children(first, kept)
        )
        return not any(needs_two)

    def _may_be_complement(self, word: int, kept: Kept) -> bool:
        """UD gives "depends on it" the relation of "sleeps on it"."""
        head = self.parents[word]
        if word < head or not self.children(word, kept, "case"):
            return False
        if self.tree.pos[head] != "VERB" or self.children(head, kept, *_COMPLEMENTS):
            return False
        return word == min(own for own in self.children(head, kept, "obl") if own > head)

    def _opens_comparison(self, word: int, kept: Kept) -> bool:
        """As the first word of "more useful than" does."""
        if self.words[word] not in _DEGREES:
            return False
        return any(own > word for own in self.children(self.parents[word], kept, "obl", "advcl"))
