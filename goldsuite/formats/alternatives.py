"""The mark `alternative_of`, by which a record is another right answer to a case of its file.

It is a comment, an attribute of an XML element or a key of a JSON object.
"""

import re
from contextlib import suppress
from html import escape, unescape

from goldsuite.formats import jsonfile
from goldsuite.formats.editing.json_values import Spelling
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError

KEY = "alternative_of"

_COMMENT = re.compile(rf"^#[ \t]*{KEY}[ \t]*[:=](?P<id>.*)\n", re.MULTILINE)
_ATTRIBUTE = re.compile(
    rf"""\s*<[^\s<>]+(?:\s+[^\s=<>]+="[^"]*")*?(?P<mark>\s+(?i:{KEY})="(?P<id>[^"]*)")"""
)
_ELEMENT = re.compile(r"\s*<[^\s<>/]+")
_OPENS_A_PART = re.compile(r"^# new(?:doc|par)\b.*\n", re.MULTILINE)


def may_hold(found: Records) -> bool:
    """Whether one of many records may be an alternative. It looks at none by itself."""
    return KEY.encode() in found.bodies or KEY.upper().encode() in found.bodies


def original_of(record: Record) -> str | None:
    """The id that a record's mark names, or None if the record is a case."""
    if record.metadata and KEY in record.metadata:
        return record.metadata[KEY]
    return _taken_off(record.body)[0]


def unmarked(body: str) -> str:
    """A body as its task compares it, which knows nothing of the mark."""
    return _taken_off(body)[1]


def _taken_off(body: str) -> tuple[str | None, str]:
    if KEY not in body and KEY.upper() not in body:
        return None, body
    if found := _ATTRIBUTE.match(body):
        start, stop = found.span("mark")
        return unescape(found["id"]).strip(), body[:start] + body[stop:]
    if found := _COMMENT.search(body):
        return found["id"].strip(), body[: found.start()] + body[found.end() :]
    with suppress(InputError):
        fields = jsonfile.loads(body)
        if isinstance(fields, dict) and (id := fields.pop(KEY, None)) is not None:
            return str(id), jsonfile.dumps(fields) + "\n"
    return None, body


def marked(spelled: str, id: str) -> str:
    """A copy of a record, as its file spells it, that is an alternative of the case `id`."""
    if spelled.startswith("{"):
        spell = Spelling.of(spelled)
        return spell.with_members(spelled, {"id": None, KEY: spell(id)})
    if opening := _ELEMENT.match(spelled):
        return f'{opening[0]} {KEY}="{escape(id)}"{spelled[opening.end() :]}'
    return f"# {KEY} = {id}\n{_OPENS_A_PART.sub('', spelled)}"
