"""The rule of a grammar that built each arc of an output, where the output says."""

import re

from goldsuite.tasks.parse.bodies import is_xml
from goldsuite.tasks.parse.formats import conllu, etap
from goldsuite.tasks.parse.formats.rows import MISC, is_word, listed

_NAMING = ("hypot", "rule")
"""The keys whose value is a rule's whole name."""
_NO_RULE = re.compile(
    r"(?i:spaces?(after|before|intoken)|token_?range|(start|end)_?char|l?translit|m?gloss|lang|ner"
    r"|entity|ksname|nodetype|correct\w+|conf\w*|prob\w*|score)="
)
_STATEMENT = re.compile(r"=[^\t\n]*\n")


def may_name_rules(output: str) -> bool:
    """A quick test, which most outputs fail."""
    if is_xml(output):
        return "HYPOT" in output
    rows = output[conllu.COMMENTS.match(output).end() :]  # type: ignore[union-attr]
    return bool(_STATEMENT.search(rows.replace("\tSpaceAfter=No\n", "\n")))


def rules_of_words(output: str) -> list[tuple[str, ...]]:
    """For each word of an output: its `HYPOT`, or what its MISC says that may be a rule."""
    if is_xml(output):
        words = (node for tree in etap.elements(output) for node in tree if etap.is_word(node))
        return [tuple(filter(None, [node.get("HYPOT")])) for node in words]
    rows = (cells for _, cells in conllu.numbered_rows(output) if is_word(cells))
    return [_in_misc(cells[MISC]) for cells in rows]


def _in_misc(cell: str) -> tuple[str, ...]:
    """Under any other key than those of `_NAMING`, a rule is called `KEY=VALUE`."""
    stated = [item.partition("=") for item in listed(cell) if not _NO_RULE.match(item)]
    named = [value for key, _, value in stated if value and key.lower() in _NAMING]
    return tuple(dict.fromkeys(named or [f"{key}={value}" for key, _, value in stated if value]))
