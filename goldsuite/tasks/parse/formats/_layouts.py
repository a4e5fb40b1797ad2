"""Trees in other columns than CoNLL-U's ten: finding their layout, and making them CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from goldsuite.files.source import Source
from goldsuite.formats import columns
from goldsuite.formats.columns import DECLARATION, UNREAD, Naming
from goldsuite.model.errors import InputError, counted
from goldsuite.tasks.parse.formats._conllu_blocks import ID
from goldsuite.tasks.parse.sentence import UNSET

CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

_OTHER_NAMES = {
    "ID": "index idx",
    "FORM": "word token wordform",
    "UPOS": "upostag cpostag cpos",
    "XPOS": "xpostag postag",
    "POS": "pos gpos tag",
    "FEATS": "feat features morph",
    "HEAD": "headidx governor parent",
    "DEPREL": "dep rel relation deplabel",
    "PLEMMA": "plemma",
    "PPOS": "ppos",
    "PFEATS": "pfeat pfeats",
    "PHEAD": "phead",
    "PDEPREL": "pdeprel",
}
ROLES = {name.lower(): name for name in CONLLU}
"""What a column holds, by its name. `POS` is UPOS or XPOS, and a P in front marks a prediction."""
ROLES |= {name: role for role, names in _OTHER_NAMES.items() for name in names.split()}

_PREDICTED = {f"P{role}": role for role in ("LEMMA", "POS", "FEATS", "HEAD", "DEPREL")}
_UNIVERSAL = frozenset(
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X _".split()
)
_CORENLP = "CoreNLP"
_WIDER = "CoNLL-U with further columns"
# A last `_` stands for any number of columns.
_KNOWN = {
    _WIDER: f"{' '.join(CONLLU)} _",
    "CoNLL-2009": "ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL _",
    "CoNLL-2008": "ID FORM LEMMA POS PPOS _ _ _ HEAD DEPREL _",
    _CORENLP: "ID FORM LEMMA POS NER HEAD DEPREL",
    "Malt-TAB with lemmas": "ID FORM LEMMA POS HEAD DEPREL",
    "numbered Malt-TAB": "ID FORM POS HEAD DEPREL",
    "Malt-TAB": "FORM POS HEAD DEPREL",
}
_USUAL = (CONLLU, CONLLU[:8], (*CONLLU[:8], "PHEAD", "PDEPREL"))
_DECLARED = re.compile(rb"global\.columns[ \t]*=([^\r\n]*)")
_WIDE_SENTENCE = re.compile(rb"\n1\t(?:[^\t\n]*+\t){9}\S.*+\n2\t(?:[^\t\n]*+\t){9}\S")
_WIDE_SEARCH = 4 << 20
"""How many bytes are searched for one: all would slow large treebanks. A later one is refused."""
_BLANK = ("", UNSET, "-1")  # mate-tools writes -1 for a head that it was not given.
_EDGES = re.compile(r"_|\d+(?:\.\d+)?:.+")
_SLOT_TAG = re.compile(r"[BI]-\w")

Cells = list[str]


@dataclass(frozen=True)
class TreeLayout:
    """Where each of CoNLL-U's columns is. Columns count from 0."""

    naming: Naming
    places: dict[str, int]
    unread: tuple[str, ...] = ()
    """The columns that are not read and hold something, in a few words each."""
    is_in_doubt: bool = False
    """Whether it has two trees for a sentence: the right one and a predicted one."""

    def names(self) -> list[str]:
        """Its columns, as the suite's `columns` would name them."""
        roles = {place: role for role, place in self.places.items()}
        return [roles.get(column, UNREAD) for column in range(len(self.naming.names))]


def is_header(keys: Collection[str]) -> bool:
    """Whether these names are those of a word's column and of some analysis of it."""
    roles = {ROLES.get(key) for key in keys}
    return "FORM" in roles and not roles.isdisjoint(("HEAD", "PHEAD", "UPOS", "XPOS", "LEMMA"))


def naming_of(source: Source) -> Naming | None:
    """What a file shows its columns to be. None for CoNLL-U, and for no trees."""
    sample = columns.sample(source)
    naming = columns.naming(sample, is_header)
    rows = [cells for _, cells in _word_rows(sample, naming)]
    is_conllu = _fits(CONLLU, rows) or _fits(CONLLU[:8], rows)
    # A parser that writes CoNLL-U may copy the comments of its input.
    is_stale = naming and is_conllu and not naming.header and not _has_width(naming.names, rows)
    if naming and not is_stale and "FORM" in _roles(naming):
        is_usual = _roles(naming) in _USUAL
        if naming.header or not is_usual or columns.separator_of(sample) not in "\t":
            return naming
    elif not is_conllu:
        known = (Naming(tuple(names.split()), name) for name, names in _KNOWN.items())
        fitting = (one for one in known if _fits(one.names, rows))
        return next((one for one in fitting if not _is_table(sample, one, rows)), None)
    return _later_naming(source) if is_conllu else None


def _is_table(source: Source, naming: Naming, rows: Sequence[Cells]) -> bool:
    """A table of utterances may have numbers where trees do, but it has a header and phrases."""
    form = naming.names.index("FORM")
    phrases = sum(" " in cell for cells in rows for cell in cells[form : form + 1])
    return phrases > len(rows) / 2 or unknown_header(source, naming) > 0


def _later_naming(source: Source) -> Naming | None:
    """What the rest shows of a file that starts as CoNLL-U: further columns, or another order."""
    found = None
    with source.open() as file:
        while block := file.read(1 << 20) + file.readline(1 << 20):
            for declared in _DECLARED.findall(block) if b"global.columns" in block else ():
                roles = _roles(Naming(tuple(declared.decode(errors="replace").split()), ""))
                if len(roles) == len(CONLLU) and roles not in _USUAL:
                    return Naming(CONLLU, "# global.columns")  # Its reader refuses the change.
            if not found and file.tell() < _WIDE_SEARCH and _WIDE_SENTENCE.search(block):
                found = Naming((*CONLLU, UNREAD), _WIDER)
    return found


def unknown_header(source: Source, stated: Naming) -> int:
    """The line of a first row that has words where the stated columns have numbers, or 0."""
    number, cells = next(_word_rows(source, stated), (0, []))
    pairs = zip(_roles(stated), cells, strict=False)
    numbers = [cell for role, cell in pairs if role in ("ID", "HEAD")]
    return number if numbers and all(cell[:1].isalpha() for cell in numbers) else 0


def _roles(naming: Naming) -> tuple[str, ...]:
    return tuple(ROLES.get(key, "") for key in naming.keys)


def _has_width(names: Sequence[str], rows: Sequence[Cells]) -> bool:
    if names[-1] != UNREAD:
        return sum(len(cells) == len(names) for cells in rows) > len(rows) / 2
    # Only the sentences that have a predicate have columns for its roles.
    is_wide = [len(cells) >= len(names) for cells in rows]
    has_wide_sentence = any(
        cells[0] == "1" and all(is_wide[place : place + 2]) for place, cells in enumerate(rows)
    )
    return has_wide_sentence or (len(names) > 11 and _mostly([len(c) >= 12 for c in rows]))


def _mostly(facts: Sequence[bool]) -> bool:
    return sum(facts) > 0.8 * len(facts)


def _fits(names: Sequence[str], rows: Sequence[Cells]) -> bool:
    """Whether the rows have these columns, to judge by where the numbers are."""

    def column(name: str) -> list[str]:
        place = names.index(name)
        return [cells[place] or UNSET for cells in rows if place < len(cells)]

    if not _has_width(names, rows):
        return False
    if names[-1] != UNREAD and _has_width([*CONLLU, UNREAD], rows):
        return False
    if "ID" in names and not _mostly([bool(ID.fullmatch(cell)) for cell in column("ID")]):
        return False
    heads = [cell for name in ("HEAD", "PHEAD") if name in names for cell in column(name)]
    if not _mostly([cell.isdecimal() or cell in _BLANK for cell in heads]):
        return False
    relations = column("DEPREL")
    if any(map(_SLOT_TAG.match, relations)) or _mostly(
        [r == "O" or r.isdecimal() for r in relations]
    ):
        return False
    if "0" in heads or len(names) in (8, 10):
        return True
    # With no trees, only CoreNLP's columns and CoNLL-U's are still told from any others.
    ninth = [cell for cells in rows for cell in cells[8:10] if cell.isdecimal()]
    has_slots = any(_SLOT_TAG.match(cell) for cells in rows for cell in cells[2:7])
    return len(names) >= 7 and set(heads + relations) == {UNSET} and not ninth and not has_slots


def _is_comment(line: str, naming: Naming | None) -> bool:
    text = line.lstrip()
    if not text.startswith("#"):
        return False
    if naming is None or _roles(naming)[0] == "ID":
        return naming is not None or "\t" not in text.rstrip() or text.startswith("# ")
    cells = columns.cells(text)  # A word may be #, too.
    return len(cells) != len(naming.names) or "=" in cells[1:3] or cells[0].startswith("# ")


def _word_rows(source: Source, naming: Naming | None) -> Iterator[tuple[int, Cells]]:
    header = naming.header if naming else 0
    for number, line in columns.lines(source):
        if number > header and line.strip() and not _is_comment(line, naming):
            yield number, columns.cells(line)


def layout_of(source: Source, naming: Naming, *, answers: bool) -> TreeLayout:
    """The layout that the names give, once the whole file has shown what its columns hold."""
    roles = _roles(naming)
    places = {role: roles.index(role) for role in roles if role}
    watched = [places[role] for role in ("POS", "PPOS", "DEPS") if role in places]
    pairs = [(places[r], places[f"P{r}"]) for r in ("HEAD", "DEPREL") if {r, f"P{r}"} <= {*places}]
    values: defaultdict[int, set[str]] = defaultdict(set)
    filled: set[int] = set()
    differs = False
    wider = rows = 0
    for _, cells in _word_rows(source, naming):
        rows += 1
        wider += len(cells) > len(roles)
        own = {column for column, cell in enumerate(cells) if cell not in _BLANK}
        filled |= own
        differs = differs or any({a, b} <= own and cells[a] != cells[b] for a, b in pairs)
        for column in own.intersection(watched):
            values[column].add(cells[column])
    if wider > rows / 2 and naming.names[-1] != UNREAD:
        naming = replace(naming, names=(*naming.names, UNREAD))
    # A golden that has only predicted trees is read for those.
    takes_predicted = answers or places.get("HEAD") not in filled
    for predicted, role in _PREDICTED.items():
        place = places.pop(predicted, None)
        if place is not None and place in filled and (takes_predicted or role not in places):
            places[role] = place
    if (place := places.pop("POS", None)) is not None:
        is_universal = values[place] <= _UNIVERSAL and "UPOS" not in places
        places.setdefault("UPOS" if is_universal else "XPOS", place)
    # Some proposition banks have their predicates in the ninth and tenth columns.
    if naming.origin in _KNOWN and not all(map(_EDGES.fullmatch, values[places.get("DEPS", -1)])):
        del places["DEPS"], places["MISC"]
    unread = _in_words(sorted(filled.difference(places.values())), naming)
    return TreeLayout(naming, places, unread, differs)


def _in_words(unread: Sequence[int], naming: Naming) -> tuple[str, ...]:
    names = naming.names
    last = len(names) - (names[-1] == UNREAD)
    named = [names[column] for column in unread if column < last]
    # A prediction is no reference, so nobody expects it to be scored.
    kept = (n for n in named if n != UNREAD and ROLES.get(columns.key(n)) not in _PREDICTED)
    found = [f"column {name!r}" for name in kept]
    if naming.origin in _KNOWN and any(column >= last for column in unread):
        found.append(f"columns after the first {last}")
    return tuple(found)


def as_conllu(source: Source, layout: TreeLayout, problems: dict[int, InputError]) -> Iterator[str]:
    """The file as CoNLL-U, line for line. `problems` gets the rows that do not fit, by line."""
    naming = layout.naming
    header = None
    words = 0
    for number, line in columns.lines(source):
        if number == naming.header:
            header = line
        if declared := DECLARATION.match(line.strip()):
            _check_same(source, naming, declared[1].split(), number)
            # It would be untrue of the rows below it.
            yield "\n"
        elif _is_comment(line, naming):
            yield line.strip() + "\n"
        elif number < naming.header or line == header or not line.strip():
            words = 0
            yield "\n"
        else:
            words += 1
            cells = columns.cells(line)
            if problem := _problem(cells, layout, is_tabbed="\t" in line):
                problems[number] = problem
            yield _row(cells, layout, words)


def _check_same(source: Source, naming: Naming, names: Sequence[str], line: int) -> None:
    if naming.origin == "# global.columns" and tuple(names) != naming.names[: len(names)]:
        cure = "Give the sentences from here on a file of their own, in a folder with this one."
        raise source.error("`# global.columns` names other columns than before", cure, line)


def _problem(cells: Cells, layout: TreeLayout, *, is_tabbed: bool) -> InputError | None:
    names = layout.naming.names
    read = layout.places
    # An editor may strip the tabs of empty cells at the end, but a tree's cells are not empty.
    needed = [read[role] for role in read if role not in ("DEPS", "MISC") or not is_tabbed]
    has_spare = len(cells) > len(names) and names[-1] != UNREAD
    if len(cells) > max(needed) and not has_spare:
        return None
    wanted = f"{layout.naming.origin}: {' '.join(names).removesuffix(' _')}"
    return InputError(
        f"the row has {counted(len(cells), 'column')}, not those of {wanted}",
        "Separate the columns with tabs and write _ for an empty one; "
        "if the file was cut short, restore it.",
    )


def _row(cells: Cells, layout: TreeLayout, number: int) -> str:
    given = {role: cells[place] for role, place in layout.places.items() if place < len(cells)}
    given.setdefault("ID", str(number))
    if layout.naming.origin == _CORENLP and given.get("DEPREL") == "ROOT":
        given["DEPREL"] = "root"
    return "\t".join([given.get(role) or UNSET for role in CONLLU]) + "\n"
