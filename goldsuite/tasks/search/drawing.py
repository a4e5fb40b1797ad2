"""Seeded draws of keywords and of known records.

Everything is ordered by a hash of the seed and its own name. So a draw is the same on every
machine and in any order of the file, and a catalogue that grows changes little of it.
"""

import heapq
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import groupby
from pathlib import Path

import msgspec

from goldsuite.files import disk
from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.search import catalogue
from goldsuite.tasks.search.queries import Hit, has_words, values

SAMPLE = 50_000
"""Draws are made from this many records at most, which bounds the memory that a dump takes."""
_WORTH_CACHING = 4 * limits.MEGABYTE
_STOP_WORDS = frozenset(
    "about across after against all and any are based between beyond but can does for from has "
    "have how into its more new non not one our over than that the their this through toward "
    "towards two under using versus via was what when where which who why with within without "
    "you your".split()
)


def lot(seed: int, name: str) -> bytes:
    return blake2b(f"{seed}\0{name}".encode(), digest_size=8).digest()


def sample(
    path: Path, encoding: str | None, keys: Sequence[str], seed: int, cache: Path
) -> list[Hit]:
    """Records that have a value under `keys[0]`, in the order of their lots.

    A large file's sample is cached, since every command needs the suite's cases.
    """
    if not path.is_file() or (stat := path.stat()).st_size < _WORTH_CACHING:
        return _sample(path, encoding, keys, seed)
    state = str(path.resolve()), stat.st_size, stat.st_mtime_ns, encoding, keys, SAMPLE
    kept = cache / f"sample-{lot(seed, repr(state)).hex()}.json"
    with suppress(OSError, ValueError):
        return msgspec.json.decode(kept.read_bytes(), type=list[Hit])
    drawn = _sample(path, encoding, keys, seed)
    with suppress(InputError):  # A read-only project is only slower.
        disk.write(kept, msgspec.json.encode(drawn))
        disk.write(cache / ".gitignore", "*\n")
    return drawn


def _sample(path: Path, encoding: str | None, keys: Sequence[str], seed: int) -> list[Hit]:
    usable = (
        {key: record[key] for key in ("id", *keys) if key in record}
        for _, record in catalogue.records(path, encoding)
        if any(has_words(str(value)) for value in values(record, keys[0])[:1])
    )
    if drawn := heapq.nsmallest(SAMPLE, usable, key=lambda record: lot(seed, record["id"])):
        return drawn
    raise InputError(
        f"no record has a {keys[0]!r}",
        'Check the file, or name the key: keys = { title = "name" }.',
        disk.shown(path),
    )


def keywords(titles: Iterable[str], words: int, count: int, seed: int) -> list[str]:
    """Up to `count` distinct phrases: one from each title in turn, and then a second."""
    drawn: dict[str, None] = {}
    left: Iterable[Iterator[str]] = (_phrases(composed(one_line(t)), words, seed) for t in titles)
    while left:
        current, left = left, (unspent := [])
        for phrases in current:
            if (phrase := next((p for p in phrases if p not in drawn), None)) is not None:
                drawn[phrase] = None
                unspent.append(phrases)
            if len(drawn) == count:
                return list(drawn)
    return list(drawn)


def _phrases(title: str, words: int, seed: int) -> Iterator[str]:
    """The title's runs of so many content words, or of as many as it has in a row."""
    tokens = map(_content_word, title.lower().split())
    runs = [list(run) for useful, run in groupby(tokens, bool) if useful]
    size = min(words, max(map(len, runs), default=0))
    found = {" ".join(run[i : i + size]) for run in runs for i in range(len(run) - size + 1)}
    return iter(sorted(found, key=lambda phrase: lot(seed, f"{title}\0{phrase}")))


def _content_word(token: str) -> str:
    marks = "".join(c for c in token if unicodedata.category(c)[0] not in "LMN")
    word = token.strip(marks)
    plain = all(c == "-" or unicodedata.category(c)[0] in "LM" for c in word)
    long_enough = len(word) > (2 if word.isascii() else 1)
    return word if plain and long_enough and word not in _STOP_WORDS else ""


def items(queries: Iterable[str], records: Sequence[Hit], seed: int) -> Iterator[Hit]:
    """A record for each query: the next free one after its own place among them.

    None comes twice until all have come, and a new query moves few of the others' records.
    """
    ring = sorted(((lot(seed, f"item {r['id']}"), r) for r in records), key=lambda pair: pair[0])
    free: list[tuple[bytes, Hit]] = []
    for query in queries:
        free = free or list(ring)
        place = bisect_left(free, lot(seed, query), key=lambda pair: pair[0])
        yield free.pop(place % len(free))[1]
