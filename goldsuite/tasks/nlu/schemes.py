"""The ways to spell a tag, such as `B-city`, `city_B` or a bare `B`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

NO_LABEL = "entity"
"""The label of slots whose tags have none."""

_PLACEHOLDERS = ("-", "_", "*")
_OTHER_MARKS = {"M": "I", "W": "S"}
_CONTINUING = "IEL"


@dataclass(frozen=True)
class Scheme:
    """How one file spells its tags. They are read as `O`, or as a prefix and a label."""

    example: str
    pattern: re.Pattern[str]
    outside: str = "O"
    _read: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False, compare=False)

    def read(self, cell: str) -> tuple[str, ...]:
        """The tags in a cell: several where bars join nested ones, and none if it holds no tag."""
        if cell not in self._read:
            nested = tuple(map(self.tag, cell.split("|")))
            self._read[cell] = nested if all(nested) else tuple(filter(None, [self.tag(cell)]))
        return self._read[cell]

    def tag(self, cell: str) -> str:
        if cell in ("O", self.outside):
            return "O"
        if not (found := self.pattern.fullmatch(cell)):
            return ""
        parts = found.groupdict()
        mark = parts.get("mark", "I")
        return _OTHER_MARKS.get(mark, mark) + parts.get("joint", "-") + parts.get("label", NO_LABEL)

    @property
    def is_usual(self) -> bool:
        """Whether its tags are spelled as they are read."""
        return self == PREFIXED


# A label may hold spaces, but a whole utterance's tags are not one tag.
_LABEL = r"(?P<label>(?!.* (?:O(?: |$)|[BI]-))\S.*)"

PREFIXED = Scheme("B-label", re.compile(rf"(?P<mark>[BIESLUMW])(?P<joint>[-_]){_LABEL}"))
SUFFIXED = Scheme("label_B", re.compile(rf"{_LABEL}(?P<joint>[-_])(?P<mark>[BIESLUM])"))
BARE = Scheme("B, with no label", re.compile(r"(?P<mark>[BIESLUM])"))
PLAIN = Scheme(
    "a label alone, where a run is one slot", re.compile(r"(?P<label>[^\W\d_][\w./-]*\w)")
)


def prefixed(tag: str) -> str:
    """A tag that stands alone, as `O` or as a prefix and a label. Empty if it is none."""
    return PREFIXED.tag(tag) or BARE.tag(tag) or SUFFIXED.tag(tag)


def scheme_of(column: Counter[str], *, plain: bool = False) -> Scheme | None:
    """The scheme of a column's cells, or None if they are not tags.

    Labels with no B or I look like any other words, so they count only with `plain`.
    """

    def marked(scheme: Scheme) -> int:
        return sum(count for cell, count in column.items() if scheme.pattern.fullmatch(cell))

    scheme = max((PREFIXED, SUFFIXED, BARE), key=marked)
    if scheme is BARE and not (column["B"] or column["O"]):
        return None
    if not marked(scheme):
        scheme = PLAIN if plain and marked(PLAIN) and column["O"] > 0.3 * column.total() else scheme
    elif not column["O"] and column[placeholder := max(_PLACEHOLDERS, key=column.__getitem__)]:
        scheme = replace(scheme, outside=placeholder)
    tags = marked(scheme) + column[scheme.outside]
    return replace(scheme) if tags > 0.7 * column.total() else None


def labels(column: Mapping[str, int], scheme: Scheme) -> set[str]:
    """The labels that a column's tags have."""
    return {tag[2:] for cell in column for tag in scheme.read(cell) if tag != "O"}


def opened(tags: Sequence[str]) -> list[str]:
    """Tags that are all `I-` or `O`, with a `B-` where each run begins."""
    before = ["O", *tags]
    return [t if t in ("O", b) else f"B{t[1:]}" for b, t in zip(before, tags, strict=False)]


def layers(cells: Sequence[tuple[str, ...]]) -> list[list[str]]:
    """Tags that bars join, as rows of single tags. A slot stays in the row where it began."""
    if max(map(len, cells)) == 1:
        return [[tags[0] for tags in cells]]
    found = [["O"] * len(cells) for _ in range(max(map(len, cells)))]
    for place, tags in enumerate(cells):
        for tag in sorted(tags, key=lambda tag: tag[0] not in _CONTINUING):
            free = [layer for layer in found if layer[place] == "O"]
            begun = (layer for layer in free if place and _continues(layer[place - 1], tag))
            next(begun, free[0])[place] = tag
    return found


def _continues(before: str, tag: str) -> bool:
    return before[0] in "BI" and tag[0] in _CONTINUING and before[2:] == tag[2:]


def without_blanks(tokens: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The tags of the tokens that are not white space. Slots begin and end where they did."""
    kept: list[str] = []
    is_parted = False
    for before, token, tag in zip(["O", *tags], tokens, tags, strict=False):
        if not token:
            is_parted = is_parted or tag[0] != "I" or not _continues(before, tag)
            continue
        if is_parted and tag[0] in _CONTINUING:
            tag = {"I": "B", "E": "S", "L": "U"}[tag[0]] + tag[1:]
        kept.append(tag)
        is_parted = False
    return kept
