"""A suite's cases: read from a golden, and matched with a corpus where there is one."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from operator import itemgetter
from pathlib import Path

from msgspec.structs import replace

from goldsuite.files.disk import shown
from goldsuite.files.source import Source
from goldsuite.formats import alternatives, folders, recognition
from goldsuite.formats.format import Part
from goldsuite.model.cases import Alternative, Case, Record, Records
from goldsuite.model.errors import InputError, counted, some, suggest
from goldsuite.model.task import Task
from goldsuite.model.text import TextIds
from goldsuite.pairing import pair_same
from goldsuite.suites.spool import Spool

MOST_NAMED = 20
"""How many files or keys one warning names."""


class Cases:
    """Cases in order. Their goldens are spooled, and fetched one at a time."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.texts: list[str] = []
        self.tags: list[tuple[str, ...]] = []
        self.own_ids: list[str | None] = []
        """The id that the file gives, if any, by which other files pair."""
        self.without_golden: set[int] = set()
        """Corpus cases that the golden lacks."""
        self.not_in_corpus: list[str] = []
        """The ids of golden cases that the corpus lacks, which are therefore left out."""
        self.outside: Cases | None = None
        """In a pairwise suite, the decided cases that the corpus lacks. They stay in the golden."""
        self.warnings: list[str] = []
        """What was skipped in reading them."""
        self.skipped: list[str] = []
        """Every file that gave no case, of which `warnings` names the first few."""
        self.has_golden = True
        self.contexts: dict[int, str] = {}
        """Of the cases that have one."""
        self.metadata: dict[int, dict[str, str]] = {}
        self.alternatives: dict[int, tuple[Alternative, ...]] = {}
        """Of the cases that have several right answers: all but the first."""
        self.goldens = Spool()
        self._files: list[tuple[int, str]] = []
        """Each file, after the first of a run of cases that it holds."""
        self._lines = array("I")

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> Case:
        golden = self.goldens.read(index, index + 1)
        context = self.contexts.get(index, "")
        metadata = self.metadata.get(index)
        others = self.alternatives.get(index, ())
        id, text, tags = self.ids[index], self.texts[index], self.tags[index]
        return Case(id, text, tags, golden, context, metadata, others)

    def __iter__(self) -> Iterator[Case]:
        return map(self.__getitem__, range(len(self)))

    def add(self, case: Case, own_id: str | None, file: str, line: int) -> None:
        if case.context:
            self.contexts[len(self.ids)] = case.context
        if case.metadata:
            self.metadata[len(self.ids)] = case.metadata
        if case.alternatives:
            self.alternatives[len(self.ids)] = case.alternatives
        self._enter(file)
        self.ids.append(case.id)
        self.own_ids.append(own_id)
        self.texts.append(case.text)
        self.tags.append(case.tags)
        self.goldens.add(case.golden)
        self._lines.append(line)

    def extend(self, found: Records, ids: Sequence[str], tags: tuple[str, ...], file: str) -> None:
        """Add records under those ids. All get these tags after their own."""
        self._enter(file)
        self.ids += ids
        self.own_ids += found.ids
        self.texts += found.texts
        self.tags += found.tags_with(tags)
        self.goldens.extend(found.bodies, found.sizes)
        self._lines.fromlist(found.lines)

    def only(self, indices: Iterable[int]) -> "Cases":
        """The cases at some places, all of which have their golden."""
        found = Cases()
        found.has_golden = self.has_golden
        for index in indices:
            found.add(self[index], self.own_ids[index], *self.place(index))
        return found

    def _enter(self, file: str) -> None:
        if not self._files or self._files[-1][1] != file:
            self._files.append((len(self.ids), file))

    def skip(self, paths: Sequence[Path], where: str) -> None:
        """Note the files of the golden, or of the corpus, that gave no case."""
        self.skipped += map(shown, paths)
        self.warnings += skipped_warning(paths, where)

    def place(self, index: int) -> tuple[str, int]:
        """The file and line where a case starts."""
        _, file = self._files[bisect_right(self._files, index, key=itemgetter(0)) - 1]
        return file, self._lines[index]

    def digests(self) -> tuple[str, str]:
        """Hashes of the texts and of the goldens. Encodings and line ends do not change them."""
        texts, goldens = sha256(), sha256()
        for index, (id, text) in enumerate(zip(self.ids, self.texts, strict=True)):
            texts.update(f"{id}\t{text}{self.contexts.get(index, '')}\n".encode(errors="replace"))
        for chunk in self.goldens.chunks():
            goldens.update(chunk)
        for index, others in sorted(self.alternatives.items()):
            for other in others:
                goldens.update(f"\0{index}\0{other.golden}".encode(errors="replace"))
        return texts.hexdigest(), goldens.hexdigest()

    def matching(self, name: str) -> list[int]:
        """The case with that id, or else those whose ids begin so."""
        exact = [i for i, id in enumerate(self.ids) if id == name]
        found = exact or [i for i, id in enumerate(self.ids) if name and id.startswith(name)]
        # A repeated text's id is the first one's with a count, so its prefixes are not ambiguous.
        if len({self.ids[i].partition("~")[0] for i in found}) == 1:
            return found[:1]
        return found

    def find(self, name: str) -> int:
        """The case that an id, or a unique prefix of one, names."""
        found = self.matching(name)
        if not found:
            raise InputError(f"there is no case {name!r}", suggest(name, self.ids[:5000]))
        if len(found) > 1:
            listed = some(self.ids[i] for i in found)
            raise InputError(f"{name!r} begins several cases: {listed}", "Give more of the id.")
        return found[0]


def skipped_warning(paths: Sequence[Path], where: str) -> list[str]:
    """One warning for all the files that gave no case, or none."""
    if not paths:
        return []
    named = some(map(shown, paths), MOST_NAMED)
    return [f"{counted(len(paths), 'file')} of the {where} skipped or empty: {named}"]


def records(parts: Sequence[Part], task: Task) -> Iterator[tuple[Part, Record]]:
    """The records of a file or folder. In a folder, ids get the file's name in front."""
    for part in parts:
        if part.format.task != task.name:
            raise recognition.wrong_task(part, task.name)
        for record in part.format.read(part.source):
            record.id = _in_folder(part, record.id)
            yield part, record


def in_bulk(part: Part, task: Task) -> Iterator[Record | Records]:
    """What `records` gives for one file, with runs of plain ones as columns."""
    if part.format.task != task.name:
        raise recognition.wrong_task(part, task.name)
    for found in part.format.read_bulk(part.source):
        if part.name and isinstance(found, Records):
            found.ids = [_in_folder(part, id) for id in found.ids]
        elif part.name and isinstance(found, Record):
            found.id = _in_folder(part, found.id)
        yield found


def _in_folder(part: Part, id: str | None) -> str | None:
    return f"{part.name}:{id}" if part.name and id is not None else id


def tags_of_file(name: str) -> tuple[str, ...]:
    """The tags that a file in a folder gives its cases: its own name, and its sub-folders'."""
    path = Path(name)
    return tuple(dict.fromkeys([path.stem, *path.parent.parts])) if name else ()


def read_golden(parts: Sequence[Part], task: Task) -> Cases:
    cases, naming = Cases(), TextIds()
    for part in parts:
        part.format.check_golden(part.source)
        before, file = len(cases), part.source.name
        file_tags = tags_of_file(part.name)
        marked: list[tuple[str, Record]] = []
        for record in _with_alternatives_apart(in_bulk(part, task)):
            if isinstance(record, Records):
                cases.extend(record, _names(record, naming, task), file_tags, file)
                continue
            if record.error:
                raise record.error if record.error.path else record.error.at(file, record.line)
            if (original := alternatives.original_of(record)) is not None:
                marked.append((original, record))
                continue
            id = _name(record, naming, task)
            tags = record.tags + file_tags
            case = Case(id, record.text, tags, record.body, record.context, record.metadata)
            cases.add(case, record.id, file, record.line)
        if marked:
            _attach(marked, cases, before, part, task)
        if len(cases) == before:
            raise part.source.error("the golden holds no cases", "Add some, or check the path.")
        cases.skip(part.skipped, "golden")
    cases.warnings += _unscored(parts)
    return cases


def _with_alternatives_apart(found: Iterable[Record | Records]) -> Iterator[Record | Records]:
    for run in found:
        if isinstance(run, Records) and alternatives.may_hold(run):
            yield from run.one_by_one()
        else:
            yield run


def _attach(
    marked: Sequence[tuple[str, Record]], cases: Cases, first: int, part: Part, task: Task
) -> None:
    """Give a file's alternatives to its cases, which start at `first`. Each follows its mark."""
    indices = {id: index for index, id in enumerate(cases.ids[first:], first)}
    for original, record in marked:
        index = indices.get(_in_folder(part, original) or "", indices.get(original))
        if index is None:
            cause = f"this is an alternative of {original!r}, and the file has no such case"
            cure = "Give the id of a case in this file, as reports show it, or remove the record."
            raise part.source.error(cause, cure, record.line)
        if task.inputs.identity(record.text) != task.inputs.identity(cases.texts[index]):
            cause = f"this alternative has another text than the case {original!r}"
            cure = f"Give it the case's text, or remove `{alternatives.KEY}` to make it a case."
            raise part.source.error(cause, cure, record.line)
        other = Alternative(alternatives.unmarked(record.body), part.source.name, record.line)
        cases.alternatives[index] = (*cases.alternatives.get(index, ()), other)


def knowing(task: Task, parts: Sequence[Part], golden: Cases) -> Task:
    """The task that is to compare a golden, which was read from these files."""
    return task.bind(formats=[part.format for part in parts], cases=golden)


def _unscored(parts: Sequence[Part]) -> list[str]:
    """One warning for all that the golden holds and nothing scores, or none."""
    found = [
        (part.source.name, what)
        for part in parts
        for what in part.format.unscored(part.source)
        if not what.endswith(repr(alternatives.KEY))
    ]
    if not found:
        return []
    files = some(dict.fromkeys(file for file, _ in found), 3)
    named = some(dict.fromkeys(f"the {what}" for _, what in found), MOST_NAMED)
    return [f"nothing scores {named}, in {files}"]


def _name(record: Record, naming: TextIds, task: Task) -> str:
    if record.id is None:
        return naming.next(task.inputs.identity(record.text, record.context))
    return naming.unique(record.id)


def _names(found: Records, naming: TextIds, task: Task) -> list[str]:
    named = zip(found.ids, found.texts, strict=True)
    names = [naming.hashed(task.inputs.identity(text)) if id is None else id for id, text in named]
    return names if naming.all_new(names) else list(map(naming.unique, names))


@dataclass
class Corpus:
    """Inputs, each after the name of its file."""

    inputs: list[tuple[str, Record]] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """The files that gave none."""

    def __iter__(self) -> Iterator[tuple[str, Record]]:
        return iter(self.inputs)


def read_corpus(path: Path, task: Task, encoding: str | None) -> Corpus:
    """One input a line, or the texts of a file in one of the task's formats."""
    corpus = Corpus()
    for file in folders.visible_files(path, corpus.skipped):
        source = Source(file, encoding)
        name = file.relative_to(path)
        found = list(_inputs(source, name.as_posix() if name.parts else "", task))
        if not found:
            corpus.skipped.append(file)
        shown_name = source.name
        for record in found:
            if record.error:
                raise record.error.at(shown_name, record.line)
            record.tags += (name.stem,) if name.parts else ()
            corpus.inputs.append((shown_name, record))
    return corpus


def _inputs(source: Source, name: str, task: Task) -> Iterator[Record]:
    format = (
        None if source.path.suffix.lower() == ".txt" else recognition.recognise(source, task.name)
    )
    if format and format.task == task.name:
        found = records([Part(source, format.for_inputs(), name)], task)
        return (record for _, record in found if alternatives.original_of(record) is None)
    lines = ((number, line) for number, line in source.lines() if line.strip())
    return (Record(None, line if task.exact_text else line.strip(), "", n) for n, line in lines)


def from_corpus(inputs: Iterable[tuple[str, Record]], golden: Cases | None, task: Task) -> Cases:
    """The corpus decides what is run. Each input takes the id and golden of its text.

    `golden` is None for a suite that has none; a record's own body then goes with its case.
    """
    listed = list(inputs)
    cases, naming = Cases(), TextIds()
    cases.has_golden = golden is not None
    paired: dict[int, int] = {}
    if isinstance(inputs, Corpus):
        cases.skip(inputs.skipped, "corpus")
    if golden is not None:
        cases.skipped += golden.skipped
        cases.warnings += golden.warnings
        ids = [record.id for _, record in listed]
        ours = [task.inputs.identity(record.text, record.context) for _, record in listed]
        theirs = [task.inputs.identity(case.text, case.context) for case in golden]
        paired = pair_same(ids, ours, golden.own_ids, theirs)
        used = set(paired.values())
        cases.not_in_corpus = [id for j, id in enumerate(golden.ids) if j not in used]
        for id in golden.ids:
            naming.unique(id)
    for index, (file, record) in enumerate(listed):
        if golden is not None and (j := paired.get(index)) is not None:
            known = golden[j]
            tags = tuple(dict.fromkeys(known.tags + record.tags))
            case = replace(known, text=record.text, tags=tags)
            cases.add(case, golden.own_ids[j], *golden.place(j))
            continue
        body = record.body if golden is None else ""
        case = Case(_name(record, naming, task), record.text, record.tags, body, record.context)
        cases.add(case, record.id, file, record.line)
        if golden is not None:
            cases.without_golden.add(index)
    return cases
