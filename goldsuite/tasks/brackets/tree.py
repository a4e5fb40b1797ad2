"""A constituency tree, read from its brackets and written to them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets import notation

EMPTY = "-NONE-"
"""The tag of a trace, or of any other element that is not pronounced."""
WRAPPERS = frozenset({"", "TOP", "ROOT", "VROOT", "S1"})
DEEPEST = 1000

# Only ASCII white space divides: treebanks have words with a no-break space in them.
ATOM = re.compile(r"[^()\s]+", re.ASCII)
_TOKEN = re.compile(
    rf"\(\s*(?P<tag>{ATOM.pattern})\s+(?P<word>{ATOM.pattern})\s*\)"
    rf"|\(\s*(?P<label>[^()\s]*)|(?P<close>\))|(?P<bare>{ATOM.pattern})",
    re.ASCII,
)
_UNUSUAL_SPACE = re.compile(r"[^\S \t\n\r\f\v]")
_ID = re.compile(r"\(ID\s+([^()\s]+)\s*\)(?=\s*\)\s*\Z)", re.ASCII)
"""CorpusSearch's, which is the last in the outer bracket."""
_MARKUP = re.compile(r"\s*\((?:\s*\((?:CODE|ID) [^()]*\))+\s*\)\s*")
_FEATURES = re.compile(r"(?<=.)##.*##\Z")
"""SPMRL's, after a label."""
_ESCAPE = "Write a round bracket in the text as -LRB- or -RRB-."


@lru_cache(maxsize=4096)
def featureless(label: str) -> str:
    return _FEATURES.sub("", label)


@lru_cache(maxsize=4096)
def category(label: str, is_tag: bool) -> str:
    """The label without function tags and indices: `NP` for `NP-SBJ-1`. A tag keeps those."""
    plain = featureless(label)
    return plain if is_tag else plain.partition("-")[0].partition("=")[0]


def functions(label: str, is_tag: bool) -> frozenset[str]:
    """The function tags: `SBJ` for `NP-SBJ-1`."""
    parts = re.split("[-=]", featureless(label).removeprefix(category(label, is_tag)))
    return frozenset(part for part in parts if part and not part.isdigit())


class Constituent(Struct, gc=False):
    """A phrase, or a word with its tag. A word that stands bare, as nltk allows, has no tag."""

    label: str
    word: str | None
    depth: int
    parent: int
    """Its place among the tree's nodes; -1 for the root."""
    start: int
    """How many words come before it, empty elements aside."""
    stop: int

    @property
    def is_empty(self) -> bool:
        """Whether it is a trace, or any other leaf that is not pronounced."""
        return self.word is not None and self.start == self.stop

    @property
    def category(self) -> str:
        return category(self.label, self.word is not None)

    @property
    def is_wrapper(self) -> bool:
        """Whether it is the outer bracket that tools put around a sentence."""
        return self.word is None and self.depth == 0 and self.label in WRAPPERS


class PhraseTree:
    """Nodes in the order in which they are written, so that no step needs recursion."""

    def __init__(self, nodes: Sequence[Constituent], id: str | None = None) -> None:
        self.nodes = nodes
        self.id = id
        """That of CorpusSearch's `(ID ...)`, which is not among the nodes."""

    @classmethod
    def read(cls, text: str) -> Self:
        """The one tree in a text. An `InputError` has a line that counts from the text's start."""
        text, id = _bare_tree(text)
        nodes = _nodes(text, in_corpus_search=id is not None)
        tree = cls(nodes, id)
        if tree.words[0][0].isdigit():
            notation.check_continuous(tree.words)
        return tree

    @cached_property
    def leaves(self) -> list[int]:
        """The place of each word among the nodes, empty elements aside."""
        return [i for i, node in enumerate(self.nodes) if node.word and node.start < node.stop]

    @cached_property
    def words(self) -> list[str]:
        """What a parser is given."""
        return [self.nodes[place].word or "" for place in self.leaves]

    @cached_property
    def tags(self) -> list[str]:
        """One for each of `words`."""
        return [featureless(self.nodes[place].label) for place in self.leaves]

    def written(self, indented: bool = False) -> str:
        """Its brackets, with the `(ID ...)` that also tells how its empty elements are written."""
        return written(with_id(self.nodes, self.id), indented)

    def end_of(self, place: int) -> int:
        """The place after a node and all that is under it."""
        later = range(place + 1, len(self.nodes))
        depth = self.nodes[place].depth
        return next((i for i in later if self.nodes[i].depth <= depth), len(self.nodes))

    def productions(self) -> Iterator[str]:
        """Each phrase as a rule, such as `NP -> DT NN`."""
        children: dict[int, list[str]] = {}
        for node in self.nodes[1:]:
            if node.start < node.stop:
                children.setdefault(node.parent, []).append(node.category or repr(node.word))
        for place, names in children.items():
            if not self.nodes[place].is_wrapper:
                yield f"{self.nodes[place].category} -> {' '.join(names)}"


def with_id(nodes: Sequence[Constituent], id: str | None) -> Sequence[Constituent]:
    """The nodes to write, with any id last in an outer bracket that has no label."""
    if id is None:
        return nodes
    inner = nodes[1:] if nodes[0].is_wrapper else [replace(n, depth=n.depth + 1) for n in nodes]
    return [replace(nodes[0], label="", word=None), *inner, Constituent("ID", id, 1, 0, 0, 0)]


def written(nodes: Sequence[Constituent], indented: bool = False) -> str:
    """Brackets, ending in a line feed. Of each node it needs only the label, word and depth.

    Indented, a phrase that holds only words keeps them on its line.
    """
    pieces: list[str] = []
    for place, node in enumerate(nodes):
        if place:
            before = nodes[place - 1]
            is_own_line = indented and before.label + (before.word or "") != ""
            is_own_line = is_own_line and not _among_words(nodes, place)
            pieces.append("\n" + "  " * node.depth if is_own_line else " ")
        if node.word is None:
            pieces.append(f"({node.label}")
        else:
            pieces.append(f"({node.label} {node.word})" if node.label else node.word)
        next_depth = nodes[place + 1].depth if place + 1 < len(nodes) else 0
        pieces.append(")" * (node.depth + (node.word is None) - next_depth))
    text = "".join(pieces)
    return f"{text}\n" if nodes[0].label else f"{text[:-1]} )\n"


def _among_words(nodes: Sequence[Constituent], place: int) -> bool:
    """Whether the node and all its sisters are words."""
    depth = nodes[place].depth
    for side in (range(place, len(nodes)), range(place, 0, -1)):
        for other in side:
            if nodes[other].depth < depth:
                break
            if nodes[other].word is None or nodes[other].depth > depth:
                return False
    return True


def words_in(text: str) -> list[str]:
    """The words of a tree that may be malformed, by which it can still find its case."""
    text, id = _bare_tree(text)
    leaves = ((token["tag"], token["word"]) for token in _TOKEN.finditer(text) if token["word"])
    return [word for tag, word in leaves if not is_empty(tag, word, id is not None)]


def is_only_markup(text: str) -> bool:
    """Whether it is CorpusSearch's note of a page or a heading, which holds no sentence."""
    return "(CODE" in text and bool(_MARKUP.fullmatch(text))


def _bare_tree(text: str) -> tuple[str, str | None]:
    """The brackets of the tree alone, on the same lines, and its id."""
    _, tree, _ = notation.parted(text)
    tree = notation.spelled_out(tree)
    if "(ID" in tree and re.match(r"\s*\(\s*\(", tree) and (found := _ID.search(tree)):
        return tree[: found.start()] + tree[found.end() :], found[1]
    return tree, None


def is_empty(tag: str, word: str, in_corpus_search: bool) -> bool:
    return tag.startswith(EMPTY) or notation.is_silent(tag, word, in_corpus_search)


def _nodes(text: str, in_corpus_search: bool) -> list[Constituent]:
    nodes: list[Constituent] = []
    unclosed: list[int] = []
    words = 0
    has_unusual_space = not text.rstrip("\n").isprintable() and _UNUSUAL_SPACE.search(text)
    may_have_empty = in_corpus_search or "*" in text or EMPTY in text
    for number, (tag, word, label, close, bare) in enumerate(_TOKEN.findall(text)):
        if close and unclosed:
            nodes[unclosed.pop()].stop = words
            continue
        if bare and bare.isspace():
            continue
        if not unclosed and (nodes or close or bare):
            raise _outside(text, _token(text, number), is_after=bool(nodes))
        label = tag or label
        if has_unusual_space:
            label = _without_spaces(label, text, number)
        depth = len(unclosed)
        if depth > DEEPEST:
            raise InputError(f"the tree is over {DEEPEST:,} levels deep", "Check its brackets.")
        parent = unclosed[-1] if unclosed else -1
        node = Constituent(label, word or bare or None, depth, parent, words, words)
        if node.word is None:
            unclosed.append(len(nodes))
        elif not (may_have_empty and is_empty(label, node.word, in_corpus_search)):
            node.stop = words = words + 1
            if words > limits.SENTENCE_WORDS:
                cause = f"the sentence is over the limit of {limits.SENTENCE_WORDS:,} words"
                raise InputError(cause, "Split it.")
        nodes.append(node)
    if unclosed:
        cure = f"Add the missing `)`, and indent a tree's lines after its first. {_ESCAPE}"
        raise InputError(f"the tree is unbalanced: it lacks {len(unclosed)} `)`", cure)
    if not words:
        raise InputError("the tree has no words", "Write a tree such as (S (NNS Owls) (VBP hunt)).")
    return nodes


def _token(text: str, number: int) -> re.Match[str]:
    return next(islice(_TOKEN.finditer(text), number, None))


def _without_spaces(label: str, text: str, number: int) -> str:
    """The label of a text's token, less the unusual spaces around it."""
    if len(label.split()) > 1:
        cause = f"the label {label[:40]!r} has an unusual space in it"
        raise InputError(cause, "Put a plain space there.", line=_line(text, _token(text, number)))
    return label.strip()


def _outside(text: str, token: re.Match[str], is_after: bool) -> InputError:
    line = _line(text, token)
    if (surplus := text.count(")") - text.count("(")) > 0:
        cure = f"Remove the extra `)`, or add the `(` that is missing. {_ESCAPE}"
        return InputError(f"the tree is unbalanced: it has {surplus} `)` too many", cure, line=line)
    found = text[token.start() :].partition("\n")[0][:30]
    if is_after:
        notation.check_continuous(words_in(text[: token.start()]), has_sentence=True)
        cure = "Start each tree on a line of its own, and check that no `)` ends it early."
        return InputError(f"{found!r} follows the end of the tree", cure, line=line)
    return InputError(f"{found!r} is no tree", "Start a tree with `(`, or a comment with `#`.")


def _line(text: str, token: re.Match[str]) -> int:
    return text.count("\n", 0, token.start()) + 1
