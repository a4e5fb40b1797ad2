"""What treebanks and parsers write in and beside a tree that is no part of it."""

import re
from collections.abc import Sequence

from goldsuite.model.errors import InputError

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_NAMED = r"(?:p|prob|probability|logp|logprob|score) ?[=:] ?"
SCORE = rf"(?:\({_NAMED}{_NUMBER}\)|\[(?:{_NAMED})?{_NUMBER}]|(?:{_NAMED})?{_NUMBER})"
_SGML = r"</?[A-Za-z][^<>\n]*>"
_BEFORE = re.compile(rf"(?:\s*+(?>{_SGML}|{SCORE}(?:\s*\|\|\|)?))++[ \t]*(?=\()", re.IGNORECASE)
_AFTER = re.compile(rf"(?<=\))(?:\s*+(?>{_SGML}|{SCORE}))++(?=\s*\Z)", re.IGNORECASE)
_LONGEST_AFTER = 200

_ESCAPED = re.compile(r"\\[()]")
_BARE = re.compile(
    r"\((?P<tag>[^()\s]+|\$?\(|\)) (?P<word>[()]|[^()\s]+\([^()\s]*\)[^()\s]*)\)|\(\$\((?= )",
    re.ASCII,
)
_ODD_OPENING = re.compile(r"\((?:(?<=[^()\s]\()|(?<= \()\))")
"""One that follows a letter or sign, or ` ()`. A pattern that starts with `(` is searched fast."""
_SPELLED = str.maketrans({"(": "-LRB-", ")": "-RRB-"})

_TRACE = re.compile(r"\*(?:[A-Z]+\*)?-\d+|\*(?:con|pro|exp|arb)\*(?:-\d+)?")
_SILENT = re.compile(r"\*(?:[A-Za-z]+\*)?(?:-\d+)?|0")
_NUMBERED = re.compile(r"([0-9]{1,6})(=.*)?")


def parted(text: str) -> tuple[str, str, str]:
    """What stands before a tree, the tree, and what follows: a probability, or SGML."""
    before = _BEFORE.match(text)
    start = before.end() if before else 0
    after = _AFTER.search(text, max(start, len(text) - _LONGEST_AFTER))
    stop = after.start() if after else len(text)
    return text[:start], text[start:stop], text[stop:]


def imbalance(text: str) -> int:
    """How many more brackets open than close."""
    return text.count("(") - text.count(")")


def spelled_out(text: str) -> str:
    """With `-LRB-` and `-RRB-` for the round brackets that can be nothing but text."""
    if "\\" in text:  # `(SYM \)` is a backslash, as only the balance can show.
        unescaped = _ESCAPED.sub(lambda found: found[0][1].translate(_SPELLED), text)
        if not imbalance(reading := _without_bare(unescaped)):
            return reading
    return text if imbalance(reading := _without_bare(text)) else reading


def opened_by(line: str) -> int:
    """About how many phrases one line of a tree leaves open."""
    if "\\" in line:
        line = re.sub(r"\\\(|\\\)(?=\))", "x", line)
    return imbalance(_without_bare(line))


def _without_bare(text: str) -> str:
    def spelled(found: re.Match[str]) -> str:
        if not found["word"]:
            return "($-LRB-"
        return f"({found['tag'].translate(_SPELLED)} {found['word'].translate(_SPELLED)})"

    return _BARE.sub(spelled, text) if " ))" in text or _ODD_OPENING.search(text) else text


def is_silent(tag: str, word: str, in_corpus_search: bool) -> bool:
    """Whether a leaf is an empty element, though its tag is not `-NONE-`.

    Elsewhere than in CorpusSearch's trees, `0` and `*sigh*` are words.
    """
    if not in_corpus_search:
        return word.startswith("*") and bool(_TRACE.fullmatch(word))
    return tag == "CODE" or (bool(_SILENT.fullmatch(word)) and tag not in ("NUM", "CD"))


def check_continuous(words: Sequence[str], has_sentence: bool = False) -> None:
    """Raise if the words are numbered, as `0=is`, or are numbers that stand for a sentence's."""
    found = [numbered for word in words if (numbered := _NUMBERED.fullmatch(word))]
    if not found or len(found) < len(words):
        return
    numbers = [int(numbered[1]) for numbered in found]
    if sorted(numbers) not in (list(range(len(words))), list(range(1, len(words) + 1))):
        return
    is_shuffled = len(words) > 2 and 0 in numbers and numbers != sorted(numbers)
    if has_sentence or is_shuffled or all(numbered[2] for numbered in found):
        raise InputError(
            "the words are numbered, as in discontinuous trees (discbracket), which are not read",
            "Make the trees continuous, or score them with disco-dop.",
        )
