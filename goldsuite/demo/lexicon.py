"""The demo parser's morphology: a word list, regular endings, and one look to the left."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class WordReading:
    lexeme: str
    features: tuple[str, ...]
    """The part of speech first."""


UNKNOWN = WordReading("ФИКТ-ЛЕКС", ("NID",))

_BEFORE_NOUNS = {"ART", "A", "NUM", "PR"}


def _with_s(stem: str) -> str:
    if stem.endswith("y") and stem[-2] not in "aeou":
        return stem[:-1] + "ies"
    return stem + ("es" if stem.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _with_ed(stem: str) -> str:
    if stem.endswith("y") and stem[-2] not in "aeou":
        return stem[:-1] + "ied"
    return stem.removesuffix("e") + "ed"


def _paradigm(pos: str, entry: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """An entry lists its irregular forms: `child/children`, `write/wrote/written`."""
    stem, *irregular = entry.split("/")
    if pos == "S":
        yield stem, ("S", "SG")
        yield irregular[0] if irregular else _with_s(stem), ("S", "PL")
    elif pos == "V":
        past = irregular[0] if irregular else _with_ed(stem)
        yield stem, ("V", "PRES")
        yield _with_s(stem), ("V", "PRES")
        yield past, ("V", "PAST")
        yield irregular[-1] if irregular else past, ("V", "PP")
        yield stem, ("V", "INF")
        yield stem.removesuffix("e") + "ing", ("V", "ING")
    else:
        yield stem, tuple(pos.split())


class DemoLexicon:
    def __init__(self, words: Mapping[str, str], forms: Mapping[str, str]) -> None:
        self._readings: defaultdict[str, list[WordReading]] = defaultdict(list)
        for form, description in forms.items():
            lexeme, *features = description.split()
            self._readings[form].append(WordReading(lexeme, tuple(features)))
        for pos, entries in words.items():
            for entry in entries.split():
                for form, inflection in _paradigm(pos, entry):
                    self._readings[form].append(
                        WordReading(entry.split("/")[0].upper(), inflection)
                    )

    def read(self, forms: Sequence[str]) -> list[WordReading]:
        """One reading a word, chosen by the last word before it that is not an adverb."""
        chosen: list[WordReading] = []
        for form in forms:
            candidates = self._readings.get(form.lower()) or [UNKNOWN]
            if form.isdigit():
                candidates = [WordReading(form, ("NUM",))]
            before = next(
                (r for r in reversed(chosen) if r.features[0] not in ("ADV", "PART")), None
            )
            chosen.append(max(candidates, key=lambda reading: _fit(reading, before)))
        return chosen


def _fit(reading: WordReading, before: WordReading | None) -> int:
    lexeme, features = (before.lexeme, before.features) if before else ("", ("",))
    if "INF" in reading.features:
        return 3 if lexeme in ("TO", "DO") or "MODAL" in features else -1
    if "PP" in reading.features:
        return 3 if lexeme in ("BE", "HAVE") else -1
    if features[0] in _BEFORE_NOUNS or features[0] == "V" or not before:
        return 2 if reading.features[0] in ("S", "A") else 0
    return 1 if reading.features[0] == "V" else 0
