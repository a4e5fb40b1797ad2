"""Reading many trees into one forest, the usual ones straight from their bytes."""

from collections.abc import Sequence

import numpy as np

from goldsuite.model import limits
from goldsuite.model.columns import (
    Coded,
    Mask,
    Numbers,
    Strings,
    bounds_of,
    marked,
    stacked,
)
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets.forest import PhraseForest
from goldsuite.tasks.brackets.tree import DEEPEST, EMPTY, PhraseTree, is_empty

STAND_IN = b"(X _)\n"

_SPACE, _ATOM, _OPEN, _CLOSE = range(4)
_SORTS = dict.fromkeys(b" \t\n\r\f\v", _SPACE) | {ord("("): _OPEN, ord(")"): _CLOSE}
_SORT_OF_BYTE = bytes(_SORTS.get(byte, _ATOM) for byte in range(256))


def read(bodies: Sequence[bytes]) -> tuple[PhraseForest, dict[int, InputError]]:
    """A tree for each body, and the errors of the malformed ones. For those, one word stands in."""
    forest, done = _usual(bodies)
    if len(done) == len(bodies):
        return forest, {}
    others = np.flatnonzero(~marked(done, len(bodies)))
    trees = []
    errors = {}
    for number in others.tolist():
        try:
            trees.append(PhraseTree.read(bodies[number].decode()))
        except InputError as error:
            errors[number] = error
            trees.append(PhraseTree.read(STAND_IN.decode()))
    both = stacked([forest, PhraseForest.of(trees)])
    return both.only(np.argsort(np.append(done, others))), errors


def texts(bodies: Sequence[str]) -> dict[int, str]:
    """The words of each usual body, by its number."""
    forest, done = _usual([body.encode() for body in bodies])
    return dict(zip(done.tolist(), forest.texts.tolist(), strict=True))


def _usual(bodies: Sequence[bytes]) -> tuple[PhraseForest, Numbers]:
    """The trees that need no closer look by `PhraseTree.read`, and the numbers of their bodies."""
    brackets = _Brackets(bodies)
    done = np.flatnonzero(brackets.are_regular())
    if len(done) < len(bodies):
        brackets = _Brackets([bodies[number] for number in done.tolist()])
    forest = brackets.forest()
    usual = np.flatnonzero(_are_usual(forest))
    return (forest, done) if len(usual) == len(done) else (forest.only(usual), done[usual])


def _are_usual(forest: PhraseForest) -> Mask:
    """Not so a tree with an id or an odd space, or whose words are none, too many or numbered."""
    odd_labels = forest.labels.where(lambda label: label == "ID" or any(map(str.isspace, label)))
    initials = np.frombuffer(forest.forms.data, np.uint8)[forest.forms.starts[forest.leaves]]
    usual: Mask = forest.count((initials < ord("0")) | (initials > ord("9"))) > 0
    usual &= np.diff(forest.word_bounds) <= limits.SENTENCE_WORDS
    usual[forest.tree_of[odd_labels]] = False
    return usual


class _Brackets:
    """Each round bracket of some bodies, and the atoms that follow it: labels and words."""

    def __init__(self, bodies: Sequence[bytes]) -> None:
        text = b" ".join([b"", *bodies, b""])
        sorts = np.frombuffer(text.translate(_SORT_OF_BYTE), np.uint8)
        is_atom = sorts == _ATOM
        edges = np.flatnonzero(is_atom[1:] != is_atom[:-1]) + 1
        starts, stops = edges[::2], edges[1::2]
        self._atoms = Strings(text + Strings.PADDING, starts, stops - starts)

        is_token = sorts >= _OPEN
        is_token[starts] = True
        tokens = np.flatnonzero(is_token)
        brackets = np.flatnonzero(sorts.take(tokens) != _ATOM)
        self._places = tokens.take(brackets)
        self._is_open = sorts.take(self._places) == _OPEN
        self._first_atom = brackets - np.arange(len(brackets))
        self._atoms_after = np.diff(brackets, append=len(tokens)) - 1
        self._levels = bounds_of(2 * self._is_open.view(np.int8) - 1)
        """How many are open before each bracket, and after the last."""

        self._bounds = np.searchsorted(self._places, bounds_of([len(body) + 1 for body in bodies]))
        self._opens_at_once = np.array([body.lstrip()[:1] == b"(" for body in bodies], bool)

    def are_regular(self) -> Mask:
        """The bodies that are one tree of `(TAG word)`, `(LABEL (` and `((`, and nothing else."""
        is_open, atoms = self._is_open, self._atoms_after
        holds_bracket = np.append(is_open[1:], False)
        is_sound = np.where(is_open, np.where(holds_bracket, atoms <= 1, atoms == 2), atoms == 0)
        codes = np.frombuffer(self._atoms.data, np.uint8)
        is_sound &= codes.take(self._places - 1) != ord("\\")

        sizes = np.diff(self._bounds)
        inside = self._levels[1:] - np.repeat(self._levels[self._bounds[:-1]], sizes)
        is_last = marked(self._bounds[1:][sizes > 0] - 1, len(inside))
        is_sound &= ((inside == 0) == is_last) & (inside <= DEEPEST)

        faulty = np.searchsorted(self._bounds, np.flatnonzero(~is_sound), "right") - 1
        regular: Mask = self._opens_at_once & ~marked(faulty, len(sizes))
        return regular

    def forest(self) -> PhraseForest:
        """Of bodies that are all regular."""
        opens = np.flatnonzero(self._is_open)
        first_atom, atoms = self._first_atom[opens], self._atoms_after[opens]
        labels = self._atoms_at(first_atom, atoms > 0).coded()
        forms = self._atoms_at(first_atom + 1, atoms > 1)
        is_word = marked(opens[(atoms > 1) & ~_are_empty(labels, forms)], len(self._places))
        words_before = bounds_of(is_word)
        return PhraseForest(
            sizes=np.diff(self._bounds) // 2,
            labels=labels,
            forms=forms,
            depths=self._levels[opens],
            lengths=words_before[self._partners()[opens]] - words_before[opens],
        )

    def _atoms_at(self, numbers: Numbers, is_there: Mask) -> Strings:
        atoms = self._atoms[numbers * is_there]
        return Strings(atoms.data, atoms.starts, atoms.sizes * is_there)

    def _partners(self) -> Numbers:
        """The bracket that closes each that opens. At one depth, they take turns."""
        depths = np.minimum(self._levels[:-1], self._levels[1:])
        by_depth = np.argsort(depths.astype(np.int16), kind="stable")
        partners = np.empty(len(depths), np.int64)
        partners[by_depth[::2]] = by_depth[1::2]
        return partners


def _are_empty(labels: Coded, forms: Strings) -> Mask:
    suspects = labels.where(lambda label: label.startswith(EMPTY)) | forms.startswith("*")
    leaves = Coded.zipped([labels[suspects], forms[suspects].coded()])
    suspects[suspects] = leaves.where(lambda leaf: is_empty(leaf[0], leaf[1], False))
    return suspects
