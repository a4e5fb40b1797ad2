"""Words and their readings, from Apertium's stream or from Constraint Grammar's lines."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line, printable

_RULES = (
    "ADD|ADDCOHORT|ADDRELATIONS?|APPEND|COPY|COPYCOHORT|DELIMIT|EXECUTE|EXTERNAL|IFF|JUMP|MAP|MATCH|"
    "MERGECOHORTS|MOVE|PROTECT|REMCOHORT|REMOVE|REMPARENT|REMRELATIONS?|REMVARIABLE|REPLACE|"
    "RESTORE|SELECT|SETCHILD|SETPARENT|SETRELATIONS?|SETVARIABLE|SPLITCOHORT|SUBSTITUTE|SWITCH|"
    "SWITCHPARENT|UNMAP|UNPROTECT|WITH"
)
_TRACE = re.compile(rf"(?:{_RULES})(?:-[A-Z]+)?(?:\(.*\))?:\d+(?::.*)?")
_HAS_COHORTS = re.compile(r'^ *"<|^;?\t+"', re.MULTILINE)
# People who correct a golden by hand swap the last two signs, which leaves no doubt.
_COHORT = re.compile(r'(;?) *"<(.*)(?:>"|">)(?:\s.*)?')
_READING = re.compile(r'(;?)( *\t\s*| +(?="))(\S.*)')
_LEMMA = re.compile(r'"(.*?)"(?=\s|$)(.*)|([^"\s]\S*)(.*)')
_UNINDENTED = re.compile(r'"<|"[^"]+" +\w')
_PIECE = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\^((?:\\.|[^$^\\])*)(\$?)", re.DOTALL)
_ANALYSIS = re.compile(r"(?:\\.|<[^<>]*>|[^/\\])+", re.DOTALL)
_JOINT = re.compile(r"(?<=>)\+")
_TAG = re.compile(r"(?<!\\)<([^<>]*)>")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_REMOVED = "¬"
_KEPT = 1 << 15


class Reading(NamedTuple):
    """A subreading follows its reading's tags, after `+`."""

    lemma: str
    tags: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.lemma, *self.tags])

    @property
    def is_unknown(self) -> bool:
        return self.lemma.startswith("*") and len(self.lemma) > 1


class Cohort(NamedTuple):
    """A word. Readings go by their spelling, so that quotes around a lemma do not matter."""

    form: str
    readings: dict[str, Reading]
    removed: dict[str, str]
    """What a trace shows as removed, each with the last rule that touched it."""

    @property
    def is_unknown(self) -> bool:
        return bool(self.readings) and all(one.is_unknown for one in self.readings.values())


class CohortStream(NamedTuple):
    """What a stage printed for one case."""

    cohorts: list[Cohort]
    rest: str
    """The text between the words, less its white space; all of it, where there are no words."""

    @property
    def gist(self) -> object:
        """All that counts: neither the trace nor the order of readings."""
        return [(one.form, frozenset(one.readings)) for one in self.cohorts], self.rest


_Listed = tuple[Reading, bool, str]
"""A reading, whether it is removed, and its last rule."""


@lru_cache(maxsize=64)
def analysed(text: str, is_strict: bool = True) -> CohortStream:
    """Raises `InputError`, with the line, for a malformed cohort.

    Unless it `is_strict`, a stream that breaks off is plain text, as a translation with a `^` is.
    """
    if _HAS_COHORTS.search(text):
        return _of_lines(composed(text))
    try:
        return _of_stream(composed(text))
    except InputError:
        if is_strict:
            raise
        return CohortStream([], text)


def check(text: str, is_strict: bool) -> None:
    """Raise as `analysed` does."""
    if is_strict or _HAS_COHORTS.search(text):
        analysed(text, is_strict)


def without_tags(analysis: CohortStream, ignored: frozenset[str]) -> CohortStream:
    """As if neither side had those tags."""
    if not ignored:
        return analysis
    cohorts = []
    for cohort in analysis.cohorts:
        readings = [
            Reading(one.lemma, tuple(tag for tag in one.tags if tag not in ignored))
            for one in cohort.readings.values()
        ]
        cohorts.append(cohort._replace(readings={str(one): one for one in readings}))
    return analysis._replace(cohorts=cohorts)


def _cohort(form: str, listed: Iterable[_Listed]) -> Cohort:
    cohort = Cohort(one_line(form), {}, {})
    for reading, is_removed, rule in listed:
        if is_removed:
            cohort.removed[str(reading)] = rule
        else:
            cohort.readings[str(reading)] = reading
    return cohort


def _untraced(tags: Iterable[str]) -> tuple[tuple[str, ...], str]:
    """The tags proper, and the last rule of the trace."""
    kept = []
    rule = ""
    for tag in tags:
        if ":" in tag and _TRACE.fullmatch(tag):
            rule = tag
        else:
            kept.append(tag)
    return tuple(kept), rule


def _of_lines(text: str) -> CohortStream:
    words: list[tuple[str, bool, list[_Listed]]] = []
    rest = []
    indent = 0
    for number, line in enumerate(text.split("\n"), 1):
        if found := _COHORT.fullmatch(line):
            words.append((found[2], bool(found[1]), []))
        elif (found := _READING.fullmatch(line)) and not line.lstrip(" ").startswith('"<'):
            if not words:
                cure = 'Put its word above it, as "<word>".'
                raise _malformed("the reading has no word", line, cure, number)
            listed = words[-1][2]
            reading, rule = _of_line(found[3], number)
            depth = len(found[2].expandtabs())
            if listed and depth > indent and found[2].count("\t") != 1:
                main, is_removed, own_rule = listed.pop()
                listed.append((_joined(main, reading), is_removed, own_rule or rule))
            else:
                indent = depth
                listed.append((reading, bool(found[1]), rule))
        elif _UNINDENTED.match(line.lstrip(" ")):
            cure = 'Write a word as "<word>", and each reading under it after a tab.'
            raise _malformed("the line is neither a word nor a reading", line, cure, number)
        else:
            rest += line.split()
    cohorts = [_cohort(form, listed) for form, is_removed, listed in words if not is_removed]
    return CohortStream(cohorts, "".join(rest))


def _of_line(text: str, number: int) -> tuple[Reading, str]:
    if not (found := _LEMMA.fullmatch(text)):
        cure = 'Write a reading as "lemma" and its tags, with a space after the quote.'
        raise _malformed("the lemma's quote is not closed", text, cure, number)
    lemma, tags = found.group(1, 2) if found[3] is None else found.group(3, 4)
    kept, rule = _untraced(tags.replace('"', "").split())
    return Reading(one_line(lemma), kept), rule


def _joined(main: Reading, sub: Reading) -> Reading:
    return Reading(main.lemma, (*main.tags, f"+{sub.lemma}", *sub.tags))


def _of_stream(text: str) -> CohortStream:
    cohorts = []
    rest = []
    done = 0
    for piece in _PIECE.finditer(text):
        if piece[1] is None:
            continue
        if "{" in piece[1].replace("\\{", ""):  # Chunks, between the stages of transfer.
            return CohortStream([], text)
        if not piece[2]:
            number = text.count("\n", 0, piece.start()) + 1
            cure = "End each word with $, and write a literal ^ as \\^."
            raise _malformed("the word is not closed", piece[0], cure, number)
        cohorts.append(_of_unit(piece[1]))
        rest += text[done : piece.start()].split()
        done = piece.end()
    return CohortStream(cohorts, "".join([*rest, *text[done:].split()]) if cohorts else text)


@lru_cache(maxsize=_KEPT)
def _of_unit(unit: str) -> Cohort:
    """`form/reading/reading`, or after a tagger one reading alone, whose lemma is its form."""
    form, *spelled = _ANALYSIS.findall(unit) or [""]
    if spelled:
        return _cohort(_ESCAPED.sub(r"\1", form), map(_of_analysis, spelled))
    only = _of_analysis(form)
    return _cohort(only[0].lemma.removeprefix("*"), [only])


def _of_analysis(text: str) -> _Listed:
    reading = None
    last_rule = ""
    for part in _JOINT.split(text.removeprefix(_REMOVED)):
        tags, rule = _untraced(_TAG.findall(part))
        own = Reading(one_line(_ESCAPED.sub(r"\1", _TAG.sub("", part))), tags)
        reading = _joined(reading, own) if reading else own
        last_rule = rule or last_rule
    assert reading
    return reading, text.startswith(_REMOVED), last_rule


def _malformed(cause: str, text: str, cure: str, line: int) -> InputError:
    return InputError(f"{cause}: {printable(text.strip()[:40])}", cure, line=line)
