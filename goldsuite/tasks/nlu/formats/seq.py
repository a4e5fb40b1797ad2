"""A folder of parallel files, as ATIS and SNIPS come: `seq.in`, `seq.out` and `label`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import squeezed
from goldsuite.tasks.nlu.formats.records import body, broken, check_tags
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, tagged
from goldsuite.tasks.nlu.utterance import Utterance

TEXTS, TAGS, INTENTS = "seq.in", "seq.out", "label"

# Notepad adds .txt to a file that it saves.
_FILES = {f"{name}{suffix}": name for name in (TEXTS, TAGS, INTENTS) for suffix in ("", ".txt")}
_FILES |= dict.fromkeys(("labels", "labels.txt", "seq.label", "intent", "intents"), INTENTS)

Entry = tuple[str, str, str | None, bool]


class Seq(NluFormat[Entry]):
    name = "seq"
    suffixes = (".in",)

    def recognises(self, source: Source) -> bool:
        return not {TEXTS, TAGS}.isdisjoint(files_in(source))

    def read(self, source: Source) -> Iterator[Record]:
        found = files_in(source)
        if TEXTS not in found or len(found) == 1:
            raise source.error(
                f"not a folder with {TEXTS} and its {TAGS} or {INTENTS}",
                "Give the folder that holds those files, side by side.",
            )
        return _records({name: Source(path, source.encoding) for name, path in found.items()})

    def members(self, source: Source) -> Collection[Path]:
        return files_in(source).values()

    def entry(self, utterance: Utterance) -> Entry:
        tokens, tags = tagged(utterance)
        if squeezed("".join(tokens)) != squeezed(utterance.text):  # They may be in lower case.
            tokens, tags = tagged(Utterance(text=utterance.text, slots=utterance.spans()))
        return " ".join(tokens), " ".join(tags), utterance.intent, utterance.has_slots

    def assemble(self, entries: Sequence[Entry]) -> Contents:
        def column(index: int) -> bytes:
            return "".join(f"{entry[index] or ''}\n" for entry in entries).encode()

        has_intents = any(intent is not None for _, _, intent, _ in entries)
        return {
            TEXTS: column(0),
            TAGS: column(1) if any(has_slots for *_, has_slots in entries) else None,
            INTENTS: column(2) if has_intents else None,
        }

    def reread(self, contents: Contents) -> Iterator[Record]:
        written = ((name, data) for name, data in contents.items() if data is not None)
        return _records({name: Source(Path(name), content=data) for name, data in written})


def files_in(source: Source) -> dict[str, Path]:
    try:
        paths = sorted(source.path.iterdir(), reverse=True) if source.content is None else []
    except OSError:
        return {}
    return {_FILES[p.name.lower()]: p for p in paths if p.name.lower() in _FILES and p.is_file()}


def _records(sources: Mapping[str, Source]) -> Iterator[Record]:
    numbers, columns = _columns(sources)
    rows = (columns.get(name) or repeat(None) for name in (TAGS, INTENTS))
    for number, line, labels, intent in zip(numbers, columns[TEXTS], *rows, strict=False):
        tokens = line.split()
        tags = None if labels is None else labels.split()
        if not (tokens or tags or intent):
            continue
        if tags is not None:
            if len(tags) != len(tokens):  # A no-break space may be part of a token.
                tokens = [token for token in line.replace("\t", " ").split(" ") if token]
            try:
                check_tags(tokens, tags)
            except InputError as error:
                yield broken(error.at(sources[TAGS].name, number), number, line)
                continue
        text = " ".join(tokens)
        found = Utterance(text=text, intent=intent, tokens=tokens if tags else None, tags=tags)
        yield Record(None, text, body(found), number)


def _columns(sources: Mapping[str, Source]) -> tuple[Sequence[int], dict[str, list[str]]]:
    """Each file's lines, and their numbers. Blank lines count only where they must."""
    columns = {name: [line.strip() for _, line in file.lines()] for name, file in sources.items()}
    filled = {name: list(filter(None, lines)) for name, lines in columns.items()}
    if len(set(map(len, filled.values()))) == 1:
        return [number for number, line in enumerate(columns[TEXTS], 1) if line], filled
    for name, lines in columns.items():
        if len(lines) != len(columns[TEXTS]):
            ours, theirs = len(filled[name]), len(filled[TEXTS])
            if ours != theirs:
                raise sources[name].error(
                    f"there are {counted(ours, 'line')} here but {theirs:,} in {TEXTS}",
                    "Give each utterance one line in each file.",
                    min(ours, theirs) + 1,
                )
            rest = iter(filled[name])
            columns[name] = [next(rest) if line else "" for line in columns[TEXTS]]
    return range(1, len(columns[TEXTS]) + 1), columns


PLUGIN = Seq()
