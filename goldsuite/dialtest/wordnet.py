"""WordNet, from nltk's data or from Debian's package: senses, how common each is, and synonyms."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from goldsuite.model.errors import InputError

NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"

_DEBIAN = Path("/usr/share/wordnet")
_LEXICOGRAPHER_FILES = 45


class WordNetSynonym(NamedTuple):
    lemma: str
    share: float
    """How usual the shared sense is: its share of the use of whichever word has it less."""


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    """Debian leaves out two files that nltk reads at the start, and that nothing here needs."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def _root() -> Any:
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError):
            return nltk.data.find(name)
    if not (_DEBIAN / "data.noun").is_file():
        raise InputError(
            "WordNet is not installed",
            "Run `python -m nltk.downloader wordnet`, or `sudo apt-get install wordnet-base`.",
        )
    nltk.data.path.append(str(_DEBIAN))  # nltk reads only from the folders on this list.
    return str(_DEBIAN)


@cache
def reader() -> Any:
    with warnings.catch_warnings(action="ignore"):  # It warns that it has no other languages.
        return _Reader(_root(), None)


@lru_cache(maxsize=1 << 14)
def _uses(lemma: str, part: str) -> dict[Any, float]:
    """Each sense's count in SemCor. Senses are listed by frequency, which settles the zeros."""
    senses = [own for own in reader().lemmas(lemma, part) if own.name() == lemma]
    return {own.synset(): own.count() + 1 / rank for rank, own in enumerate(senses, 1)}


def parts_of_speech(word: str) -> list[str]:
    """Those that the word can have, the most usual first."""
    uses: Counter[str] = Counter()
    for part in (NOUN, VERB, ADJECTIVE, ADVERB):
        if lemma := reader().morphy(word, part):
            uses[part] = round(10 * sum(_uses(lemma, part).values()))
    return [part for part, count in uses.most_common() if count]


def synonyms(lemma: str, part: str) -> Iterator[WordNetSynonym]:
    """Single common words, once for each sense that they share with the lemma."""
    for sense in _uses(lemma, part):
        for other in sense.lemma_names():
            if other != lemma and other.isalpha() and other.islower():
                yield WordNetSynonym(
                    other, min(_share(word, part, sense) for word in (lemma, other))
                )


def _share(lemma: str, part: str, sense: Any) -> float:
    uses = _uses(lemma, part)
    return uses[sense] / sum(uses.values()) if sense in uses else 0
