"""Rasa's YAML training data, with entities marked inline: `fly to [Riga](city)`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile, yamlfile
from goldsuite.formats.yamlfile import YamlNode
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import _names, other_keys, rasa_shared
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.records import attempt, slots
from goldsuite.tasks.nlu.formats.writing import (
    Contents,
    NluFormat,
    marked,
    one_file,
    required_intent,
)
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance

_KINDS = ("intent", "synonym", "regex", "lookup")
_START = re.compile(r"""^(?:["']?nlu["']? *:(?:\s|$)| *- +intent *:.*\n *examples *:)""", re.M)
# What else a project keeps beside its examples: dialogues, the domain and the configuration.
_OTHER_SECTIONS = re.compile(
    r"^(?:version|stories|rules|flows|responses|intents|entities|slots|forms|actions|pipeline) *:",
    re.MULTILINE,
)
_NLU = re.compile(r"""^["']?nlu\b|^ *(?:- +)?examples *:""", re.MULTILINE | re.IGNORECASE)
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^:()]+)(?::([^()]+))?\)|(?=\{|\[\s*\{))")
_JSON_PIECE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_][\w/+.-]*", re.IGNORECASE)
_KEY = re.compile(r"""\b(\w++)(?:["']\s*+:|\s*+:(?!\S))""")
_USUAL_KEYS = frozenset(
    ("version", "nlu", "examples", "text", "entity", "value", "role", "group", *_KINDS)
)
_SHAPE = "Under `nlu:`, write `- intent: NAME`, then `examples: |`, then lines of `- example`."


class Rasa(RasaData, NluFormat[tuple[str, str]]):
    name = "rasa"
    suffixes = (".yml", ".yaml")
    holds = Detail.VALUES
    groups_by_intent = True

    def recognises(self, source: Source) -> bool:
        return _START.search(source.head) is not None

    def synonyms(self, source: Source) -> dict[str, str]:
        if "synonym" not in source.text() or _has_other_sections_alone(source):
            return {}
        return _synonyms(source, items(source, yamlfile.documents(source)))

    def only_supports(self, source: Source) -> bool:
        if _has_other_sections_alone(source):
            return True
        if not re.search("synonym|regex|lookup", source.text()):
            return False
        kinds = {kind for kind, _, _ in items(source, yamlfile.documents(source))}
        return bool(kinds) and "intent" not in kinds

    def fitted(self, utterance: Utterance) -> Utterance:
        return rasa_shared.with_loadable_values(utterance)

    def read(self, source: Source) -> Iterator[Record]:
        listed = items(source, yamlfile.documents(source))
        synonyms = self.shared_synonyms | _synonyms(source, listed)
        for kind, name, item in listed:
            for line, example in _examples(source, item) if kind == "intent" else ():
                yield attempt(partial(from_example, example, name, synonyms), line, example)

    def unread(self, source: Source) -> list[str]:
        documents = yamlfile.documents(source)
        found = {key for node in documents for key in _keys(node)} - {"version", "nlu"}
        for kind, _, item in items(source, documents):
            found |= item.keys() - {"intent", "examples"}
            if kind == "intent" and "examples" in item:
                listed = item["examples"].value
                found |= {key for n in listed if isinstance(n, YamlNode) for key in _keys(n)} - {
                    "text"
                }
        return [f"the sections {some(sorted(found), 10)}"] if found else []

    def unscored(self, source: Source) -> Iterator[str]:
        # YAML is slow to parse, and most files plainly have no other key.
        if _USUAL_KEYS.issuperset(_KEY.findall(source.text())):
            return
        keys: set[str] = set()
        for kind, _, item in items(source, yamlfile.documents(source)):
            if kind != "intent":
                continue
            keys.update(item)
            listed = item["examples"].value if "examples" in item else ""
            keys.update(key for node in listed if isinstance(node, YamlNode) for key in _keys(node))
            for _, example in _examples(source, item):
                keys.update(other_keys.of_slots(_unmarked(example)[1]))
        yield from other_keys.named(keys, ("intent", "examples", "text"))

    def entry(self, utterance: Utterance) -> tuple[str, str]:
        spans = utterance.spans()
        shared = {place: list(same) for place, same in groupby(spans, lambda s: (s.start, s.end))}
        example = marked(
            re.sub(r"[\n\r]", " ", utterance.text),
            [same[0] for same in shared.values()],
            lambda words, slot: f"[{words}]{_annotation(shared[slot.start, slot.end])}",
        )
        if re.search("[\0-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", example):
            raise InputError("a control character")
        return required_intent(utterance), example.strip()

    def assemble(self, entries: Sequence[tuple[str, str]]) -> Contents:
        lines = ['version: "3.1"', "nlu:"]
        for intent, examples in groupby(entries, lambda entry: entry[0]):
            name = intent if _PLAIN.fullmatch(intent) else jsonfile.dumps(intent)
            lines += [f"- intent: {name}", "  examples: |", *(f"    - {e}" for _, e in examples)]
        return one_file("\n".join(lines) + "\n")


def _has_other_sections_alone(source: Source) -> bool:
    text = source.text()
    return bool(_OTHER_SECTIONS.search(text)) and not _NLU.search(text)


def _synonyms(
    source: Source, listed: Sequence[tuple[str, str, dict[str, YamlNode]]]
) -> dict[str, str]:
    return {
        rasa_shared.synonym_key(words): name
        for kind, name, item in listed
        if kind == "synonym"
        for _, words in _examples(source, item)
    }


def _keys(node: YamlNode) -> list[str]:
    return list(node.value) if isinstance(node.value, dict) else []


def items(
    source: Source, documents: Sequence[YamlNode]
) -> list[tuple[str, str, dict[str, YamlNode]]]:
    """Each item under `nlu:`, after its kind and its name."""
    found = []
    for document in documents:
        section = document.value.get("nlu") if isinstance(document.value, dict) else document
        if section is None or not isinstance(section.value, list):
            if section and section.value == "":
                continue
            raise source.error("there is no list under `nlu:`", _SHAPE, (section or document).line)
        for node in section.value:
            item = node.value if isinstance(node.value, dict) else {}
            kind = next((kind for kind in _KINDS if kind in item), None)
            if kind is None or not isinstance(name := item[kind].value, str) or not name.strip():
                raise source.error(f"the item names no {' or '.join(_KINDS)}", _SHAPE, node.line)
            for key in () if "examples" in item else item:
                if _names.nearest(key, ("examples",)):
                    raise source.error(
                        f"unknown key {key!r}", "Did you mean 'examples'?", node.line
                    )
            found.append((kind, name.strip(), item))
    return found


def _examples(source: Source, item: Mapping[str, YamlNode]) -> Iterator[tuple[int, str]]:
    if (node := item.get("examples")) is None or node.value == "":
        return
    if isinstance(node.value, list):
        for example in node.value:
            text = example.value.get("text") if isinstance(example.value, dict) else example
            if text is None or not isinstance(text.value, str):
                raise source.error("the example is not text", _SHAPE, example.line)
            yield example.line, text.value.strip()
        return
    if not isinstance(node.value, str) or not node.literal:
        raise source.error("the examples are not a `|` block, which keeps lines", _SHAPE, node.line)
    for number, raw in enumerate(node.value.split("\n"), node.line + 1):
        line = raw.strip()
        if line and not line.startswith(("-", "#")):
            raise source.error("the example does not begin with `- `", _SHAPE, number)
        if line.startswith("-") and line != "-":
            yield number, line[1:].strip()


def from_example(example: str, intent: str, synonyms: Mapping[str, str]) -> Utterance:
    """The utterance that one marked example spells."""
    text, entities = _unmarked(example)
    return rasa_shared.with_synonyms(
        Utterance(text=text, intent=intent, slots=slots(entities)), synonyms
    )


def _unmarked(example: str) -> tuple[str, list[Any]]:
    """An example's plain text, and its entities as parsed JSON."""
    pieces: list[str] = []
    entities: list[Any] = []
    position = length = 0
    while found := _ENTITY.search(example, position):
        pieces += example[position : found.start()], found[1]
        start = length + found.start() - position
        length, position = start + len(found[1]), found.end()
        if found[2]:
            given = [{"entity": found[2].strip(), "value": found[3] and found[3].strip()}]
        else:
            position = _json_end(example, position)
            value = jsonfile.loads(example[found.end() : position])
            given = value if isinstance(value, list) else [value]
        span = {"start": start, "end": length}
        entities += (one | span if isinstance(one, dict) else None for one in given)
    return "".join(pieces) + example[position:], entities


def _json_end(example: str, start: int) -> int:
    depth = 0
    for piece in _JSON_PIECE.finditer(example, start):
        depth += (piece[0] in ("[", "{")) - (piece[0] in ("]", "}"))
        if not depth:
            return piece.end()
    return len(example)


def _annotation(same: Sequence[Slot]) -> str:
    given = [rasa_shared.attributes(slot) for slot in same]
    if len(given) > 1:
        return jsonfile.dumps(given)
    simple = len(given[0]) == 1 and re.fullmatch(r"[^:()\s]+", same[0].label)
    return f"({same[0].label})" if simple else jsonfile.dumps(given[0])


PLUGIN = Rasa()
