"""Finding the layout of a file with a token a line, from its columns' names and all its rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import UNREAD, Naming
from goldsuite.tasks.nlu.formats.tokens.blocks import KEYS, row_of
from goldsuite.tasks.nlu.formats.tokens.layouts import TokenLayout, below_header
from goldsuite.tasks.nlu.formats.tokens.runs import runs
from goldsuite.tasks.nlu.formats.tokens.survey import Rows, TokenSurvey
from goldsuite.tasks.nlu.schemes import (
    PLAIN,
    PREFIXED,
    SUFFIXED,
    Scheme,
    labels,
    scheme_of,
)
from goldsuite.tasks.nlu.utterance import chunks

_NAMES = {
    "token": "token word form wordform surface char character tokens words text",
    "tag": "tag tags label labels ner ne nertag nertags netag bio biotag iob iobtag iob2 slot slots"
    " entity namedentity necoarselit outer gold goldtag goldlabel true truetag truelabel truth",
    "inner": "inner nested",
    "predicted": "predicted pred prediction predtag predlabel predictedtag predictedlabel guess",
    "id": "id index idx position tokenid wordid",
    "sentence": "sentence sent sentenceid sentid sentenceidx sentenceno sentencenumber utteranceid"
    " doc docid document documentid",
    "intent": "intent",
}
ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
"""What a column holds, by its name."""

_PHRASES = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP NC VC PC".split())
_ENTITIES = frozenset("PER PERSON LOC LOCATION GPE ORG ORGANIZATION MISC OTH".split())
_AFTER_NUMBERS = ("CD", "NUM", "CARD", "-X-")
"""What follows a token that is a number, where a numbered row has its token."""
_NO_INTENT = ("_", "-", "-X-")
_EMPTY = frozenset(("", "_", "-"))
_NEARLY_ALL = 0.9
_SOURCE_LINE = re.compile(r"^#[\t,;]", re.MULTILINE)
"""GermEval begins each sentence so."""


def is_header(keys: Collection[str]) -> bool:
    """Whether these names are those of a token's column and of a tag's."""
    roles = {ROLES.get(key) for key in keys}
    return "token" in roles and not roles.isdisjoint(("tag", "predicted"))


def layout_of(source: Source, stated: Naming | None, *, answers: bool) -> TokenLayout:
    """As stated, as the file names its columns, or else as its rows show."""
    naming = columns.naming(source, is_header)
    if stated:
        naming = replace(stated, header=naming.header if naming else 0)
    elif naming and "token" not in map(ROLES.get, naming.keys):
        naming = None
    survey = TokenSurvey(runs(below_header(source, naming)), naming)
    if naming and stated and (spare := survey.width() - len(naming.names)) > 0:
        naming = replace(naming, names=(*naming.names, *[""] * spare))
        survey = TokenSurvey(runs(below_header(source, naming)), naming)
    if naming and not stated and len(naming.names) not in survey.by_width:
        naming = None  # A tool that writes other columns may still copy the comments.
    if naming:
        layout = _named(source, survey, naming, answers=answers)
    else:
        layout = _recognised(source, survey, answers=answers)
    if naming and stated and not naming.header:
        layout = _with_unknown_header(source, layout)
    return replace(
        layout,
        unread_columns=tuple(dict.fromkeys(_unread_columns(survey, layout))),
        unread_comments=tuple(sorted(survey.comments.difference(KEYS))),
    )


def _unread_columns(survey: TokenSurvey, layout: TokenLayout) -> Iterator[str]:
    between = "columns between token and tag"
    for column, role in enumerate(layout.names()):
        name = layout.naming.names[column] if layout.naming else ""
        is_filled = not _EMPTY.issuperset(survey.by_width[layout.width].cells[column])
        if role != UNREAD or name == UNREAD or not is_filled:
            continue
        if name:
            yield f"column {name!r}"
        else:
            yield between if layout.token < column < layout.tags[-1] else f"column {column + 1}"
    if not layout.has_spaced_tokens:  # Some utterances have more columns than the others.
        yield between


def _named(source: Source, survey: TokenSurvey, naming: Naming, *, answers: bool) -> TokenLayout:
    width = len(naming.names)
    rows = survey.by_width[width]
    places: defaultdict[str, list[int]] = defaultdict(list)
    for name, role in ROLES.items():  # Of two names for one thing, the first in `ROLES` counts.
        places[role] += [column for column, key in enumerate(naming.keys) if key == name]
    # With no blank lines, a first column under any name may be what tells utterances apart.
    is_unparted = naming.header and rows.blocks == 1 and not places["sentence"]
    repeated = [column for column in places["id"] if rows.is_repetitive(column)]
    if is_unparted and naming.keys[0] not in ROLES and (rows.is_repetitive(0) or rows.cells[0][""]):
        repeated.append(0)
    layout = TokenLayout(
        width=width,
        token=places["token"][0],
        number=next(iter(places["id"]), None),
        sentence=tuple(c for c in (*places["sentence"], *repeated) if any(rows.cells[c])),
        intent=next(iter(places["intent"]), None),
        naming=naming,
    )
    named = sorted(places["tag"] + places["inner"])
    if places["predicted"] and (answers or not named):
        named = places["predicted"]
    schemes = _schemes(rows, named, plain=named)
    if named and (places["inner"] or len({naming.keys[column] for column in named}) == 1):
        together = sum((rows.cells[column] for column in named), Counter[str]())
        scheme = scheme_of(together, plain=True)
        return replace(layout, tags=tuple(named), scheme=scheme or PREFIXED, has_tags=bool(scheme))
    others = [column for column in range(width) if column != layout.token]
    schemes = schemes or _schemes(rows, others, plain=())
    return _with_tags(source, layout, rows, schemes, answers=answers)


def _with_unknown_header(source: Source, layout: TokenLayout) -> TokenLayout:
    """Under stated columns, a first row with no tag is the file's own header."""
    for number, line in columns.lines(source):
        if line.strip() and not line.startswith("#") and layout.naming:
            row = row_of(number, line)
            cells = layout.cells(row)
            if len(cells) == layout.width and not layout.scheme.read(cells[layout.tags[0]]):
                return replace(layout, naming=replace(layout.naming, header=number))
            break
    return layout


def _recognised(source: Source, survey: TokenSurvey, *, answers: bool) -> TokenLayout:
    width = survey.width()
    rows = survey.by_width[width]
    is_numbered = (
        width > 2
        and rows.numbered_blocks >= _NEARLY_ALL * rows.blocks
        and (rows.counts_from_start or rows.total > 10)
        and sum(rows.cells[1][cell] for cell in _AFTER_NUMBERS) <= rows.total / 2
    )
    has_wider = any(own > width for own in survey.own_widths)
    layout = TokenLayout(
        width=width,
        token=int(is_numbered),
        number=0 if is_numbered else None,
        sentence=(0,) if is_numbered and rows.is_repetitive(0) else (),
        has_spaced_tokens=survey.is_ragged or not has_wider,
    )
    if is_numbered and width == 4 and _holds_intents(rows, survey.intents):
        layout = replace(layout, intent=2)
    others = [column for column in range(layout.token + 1, width - 1) if column != layout.intent]
    if is_numbered and width == 5 and "-" in rows.cells[4] and scheme_of(rows.cells[2]):
        others = [2]  # Universal NER: the fourth has an older corpus's tags, the fifth who tagged.
    # In uneven rows, a last word that is no tag may be the end of a label with a space.
    last = scheme_of(survey.last_cells(), plain=not survey.is_ragged)
    schemes = _schemes(rows, others, plain=others if last == PLAIN else ())
    if last:
        schemes[width - 1] = last
    if not schemes and is_numbered and survey.last_cells().keys() == {"-"}:
        schemes[width - 1] = replace(SUFFIXED, outside="-")  # It has no slot at all.
    if not schemes and (first := scheme_of(rows.cells[layout.token])):
        return replace(layout, token=layout.token + 1, tags=(layout.token,), scheme=first)
    return _with_tags(source, layout, rows, schemes, answers=answers)


def _holds_intents(rows: Rows, commented: set[str]) -> bool:
    """The third of four columns may as well be a part of speech or a tag, which vary."""
    values = rows.cells[2].keys() - _NO_INTENT
    if not values or "O" in values - commented:
        return False
    if not rows.long_blocks:
        return not any(value.startswith(("B-", "I-")) for value in values - commented)
    return rows.even_thirds >= _NEARLY_ALL * rows.long_blocks


def _schemes(rows: Rows, among: Sequence[int], plain: Collection[int]) -> dict[int, Scheme]:
    found = {column: scheme_of(rows.cells[column], plain=column in plain) for column in among}
    return {column: scheme for column, scheme in found.items() if scheme}


def _with_tags(
    source: Source, layout: TokenLayout, rows: Rows, schemes: dict[int, Scheme], *, answers: bool
) -> TokenLayout:
    """The last column of tags is read, unless those before it are of the same kind."""
    if not schemes:
        return replace(layout, tags=(layout.width - 1,), has_tags=False)
    *earlier, last = sorted(schemes)
    layout = replace(layout, tags=(last,), scheme=schemes[last])
    used = {column: labels(rows.cells[column], scheme) for column, scheme in schemes.items()}
    # Phrases, as CoNLL-2003 has before its entities, rival only other phrases.
    earlier = [c for c in earlier if used[c] and (used[c] & used[last] or not used[c] & _PHRASES)]
    if not earlier:
        return layout
    together = replace(layout, tags=(*earlier, last), scheme=schemes[earlier[0]])
    spans = _spans(source, together)
    is_numbered = layout.number is not None
    has_inner = any(spans[1:])
    is_nested = (is_numbered or has_inner) and all(_is_nested(*pair) for pair in pairwise(spans))
    # Answers with nothing inside may as well be the right tags beside a model that found none.
    is_germeval = _SOURCE_LINE.search(source.head) or (is_nested and (has_inner or not answers))
    if is_numbered and is_germeval:
        return together
    rivals = [
        column
        for column, own in zip(earlier, spans, strict=False)
        if own != spans[-1] and _are_of_one_kind(used[column], used[last])
    ]
    # Of two such columns the last is the answer, as conlleval has it.
    is_conlleval = answers and len(rivals) == 1 and not is_nested
    return layout if is_conlleval else replace(layout, rivals=tuple(rivals))


def _are_of_one_kind(earlier: set[str], last: set[str]) -> bool:
    """In a short file, a model's labels may all be wrong, or it may have given none."""
    return bool(earlier & last or not last or (earlier & _ENTITIES and last & _ENTITIES))


_Span = tuple[int, int, str]
"""The lines of a slot's first and last token, and its label."""


def _spans(source: Source, layout: TokenLayout) -> list[set[_Span]]:
    """The slots of each column of tags."""
    found: list[set[_Span]] = [set() for _ in layout.tags]
    for block in layout.blocks(source):
        whole = [row for row in block.rows if len(layout.cells(row)) >= layout.width]
        for spans, column in zip(found, layout.tags, strict=True):
            read = (layout.scheme.read(layout.cells(row)[column]) for row in whole)
            for first, stop, label, _ in chunks(tuple(tags[0] if tags else "O" for tags in read)):
                spans.add((whole[first].line, whole[stop - 1].line, label))
    return found


def _is_nested(outer: set[_Span], inner: set[_Span]) -> bool:
    """Whether a column marks parts of the other's slots, and is no second try at those slots."""
    around = {line: span for span in outer for line in range(span[0], span[1] + 1)}
    inside = [(span, around[span[0]]) for span in inner - outer if around.keys() >= set(span[:2])]
    # A model often errs in a slot's extent or in its label, and seldom in both.
    parts = [span for span, whole in inside if span[:2] != whole[:2] and span[2] != whole[2]]
    return len(inside) >= _NEARLY_ALL * len(inner) and len(parts) >= len(inner) / 3
