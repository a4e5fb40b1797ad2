"""The error for a file in no known format: what was seen, and the nearest formats of every task."""

import re
from typing import Any, NamedTuple

from goldsuite.files.source import Source
from goldsuite.formats import delimited, jsonfile
from goldsuite.model.errors import InputError, some

JSON, TABLE, TEXT = "JSON", "table", "text"


class FormatSketch(NamedTuple):
    """A format in a line."""

    shape: str
    task: str
    name: str
    looks: str
    cues: str
    """A pattern for the words of a file that may be meant for it."""


_SEARCH = r"quer|qid|doc|rank|score|relev|hits|result|topic"
_GRAMMAR = r"sentence|grammatical|accept|good|bad|judg|reading"
_NLU = r"utter|intent|slot|entit|label|categor"
_CALLS = r"tool|function|call|messages|argument"
_TREES = r"head|deprel|lemma|form\b|\bu?pos\b"
_TEXT = r"input|output|source|target|expect|translat"

SKETCHES = (
    FormatSketch(JSON, "nlu", "jsonl", '{"text": ..., "intent": ..., "slots": [...]}', _NLU),
    FormatSketch(JSON, "calls", "jsonl", '{"text": ..., "calls": [...]}, or chat logs', _CALLS),
    FormatSketch(JSON, "search", "qrels-json", '{"QUERY": {"RECORD": GRADE}}', _SEARCH),
    FormatSketch(JSON, "search", "run-json", '{"QUERY": {"RECORD": SCORE}}', _SEARCH),
    FormatSketch(TABLE, "nlu", "csv", "a header with text, and intent or slots", _NLU),
    FormatSketch(TABLE, "nlu", "bio", "a token and its tag on each line", r"\b[BI]-\w"),
    FormatSketch(TABLE, "search", "judgements", "query, record, grade", _SEARCH),
    FormatSketch(TABLE, "search", "ranking", "query, record, rank", _SEARCH),
    FormatSketch(TABLE, "parse", "columns", "a word a line, with FORM, HEAD and DEPREL", _TREES),
    FormatSketch(TEXT, "grammar", "sentences", "a sentence a line, * before a bad one", _GRAMMAR),
    FormatSketch(TEXT, "text", "text", "each input above its output", _TEXT),
    FormatSketch(TEXT, "readings", "cohorts", "^word/lemma<tag>$, or cohorts", r'"<.+>"|\^.+\$'),
    FormatSketch(TEXT, "brackets", "brackets", "(S (NP (NNS Owls)) (VP (VBP hunt)))", r"\(S\b"),
    FormatSketch(TEXT, "parse", "conllu", "a word a line, in ten columns", _TREES),
    FormatSketch(TEXT, "search", "qrels", "query 0 record grade", _SEARCH),
    FormatSketch(TEXT, "search", "trec", "query Q0 record rank score name", _SEARCH),
    FormatSketch(TEXT, "nlu", "rasa", "Rasa's YAML, with examples under nlu:", _NLU),
)

_CURE = (
    "Bring it into one of them, or name its format with --input-format. "
    "For a golden in another shape, state its `columns` or `fields` in the suite."
)
_MOST_NAMES = 12


class _Seen(NamedTuple):
    shape: str
    words: str


def unrecognised(source: Source, task: str | None = None) -> InputError:
    """The formats of the file's shape or with its words, and all of the task's. Likeliest first."""
    try:
        shape, seen = _seen(source)
    except InputError as error:
        return error

    def nearness(sketch: FormatSketch) -> tuple[bool, int, bool]:
        cues = {cue.lower() for cue in re.findall(sketch.cues, seen, re.IGNORECASE)}
        return sketch.task == task, len(cues), sketch.shape == shape

    near = sorted((one for one in SKETCHES if any(nearness(one))), key=nearness, reverse=True)
    listed = (f"  {one.name} ({one.task}): {one.looks}" for one in near)
    cure = "\n".join(["The nearest formats, each with its task:", *listed, _CURE])
    return source.error(f"the format is not recognised: it is {seen}", cure, 1)


def _seen(source: Source) -> _Seen:
    """Raises for a wrong encoding or for JSON that is not valid, which is the better message."""
    next(source.chunks(), None)
    if re.match(r'\s*(?:\{\s*["}]|\[\s*[\["{\]])', source.head):
        return _Seen(JSON, f"JSON with {_described(_first_value(source))}")
    lines = [line for line in source.head.split("\n", 20)[:20] if line.strip()]
    first = lines[0] if lines else ""
    for separator in "\t,;|":
        rows = [row for line in lines if isinstance(row := delimited.cells(line, separator), list)]
        widths = {len(row) for row in rows}
        if rows and min(widths) > 1 and (separator == "\t" or len(widths) == 1):
            return _Seen(TABLE, f"a table whose first row is {_names(rows[0])}")
    return _Seen(TEXT, f"text that begins with {first.strip()[:60]!r}")


def _first_value(source: Source) -> Any:
    is_lines = source.head.lstrip().startswith("{") and jsonfile.is_lines(source)
    if not is_lines:
        return next(iter(jsonfile.document(source)), None)
    line, value = next(jsonfile.parsed(source.lines()))
    if isinstance(value, InputError):
        raise value.at(source.name, line)
    return value


def _described(value: Any, depth: int = 2) -> str:
    """Its keys, and those of the first object or list that it holds."""
    if isinstance(value, list):
        return (
            f"a list, whose first item has {_described(value[0], depth)}"
            if value
            else "an empty list"
        )
    if not isinstance(value, dict):
        return "a plain value"
    keys = f"the keys {_names(list(value))}" if value else "no keys"
    inner = next((key for key in value if isinstance(value[key], dict | list)), None)
    if inner is None or depth == 1:
        return keys
    return f"{keys}; {inner[:40]!r} has {_described(value[inner], depth - 1)}"


def _names(names: list[str]) -> str:
    return some((repr(name[:40]) for name in names), _MOST_NAMES)
