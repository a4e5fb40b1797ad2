"""Saying where a request is wrong, or which part of Grew's language it needs and cannot have."""

import re

from wcwidth import wcswidth

from goldsuite.model.errors import InputError

EXAMPLE = "pattern { V [upos=VERB]; V -[obj]-> O } without { V << O }"

_SUBSET = "A request has `pattern` and `without`, with nodes, edges, < and <<, = and <>."
_LIST = "List the values, as in a|b."
_LACKING = (
    (r"\bglobal\b", "`global`", "Select by metadata or by structure with tags."),
    (r"\bwith\b", "`with`", "Move its clauses into the pattern."),
    (r"\b(commands|rule|package|strat)\b", "rewriting (`rule`, `commands`)", _SUBSET),
    (r'\bre"|(?<=[=>\[|])\s*/', 'regular expressions (re"...", /.../)', _LIST),
    (r"-\[[^\]]*?(=|<>|!)", "edge features (-[1=nsubj]->)", "List labels: -[nsubj|nsubj:pass]->."),
    (r"-\[\s*E:", "enhanced edges (E:)", "Requests see the basic tree."),
    (r"\b\w+\s*:\s*[\w*]+\s*-[\[>]", "named edges (e: X -> Y)", "Leave out the name."),
    (r"->>", "dominance (->>)", "Spell out the path, one edge at a time."),
    (r"><", "crossing edges (><)", "Order the four nodes with <<."),
    (r"\w\$", "non-injective nodes (X$)", "Different names always stand for different words."),
    (r"\b(delta|length)\s*\(", "distances (`delta`, `length`)", "Use < or <<, or --by distance."),
    (r"\b(meta|global)\.", "metadata (`meta.`)", "Select by metadata with tags."),
    (r"\.\w+\s*(<(?!>)|>)=?", "comparing features by size (<, >)", "Use = or <>."),
    (r"\b(textform|wordform|__\w+__)", "special features (`textform`, `wordform`, `__id__`)", ""),
)


def refusal(request: str, position: int, cause: str, cure: str) -> InputError:
    """The error for a mistake at a place in a request, which a caret points at."""
    for pattern, what, instead in _LACKING:
        for found in re.finditer(pattern, request):
            if found.start() <= position <= found.end():
                cause = f"goldsuite's subset of Grew lacks {what}"
                return InputError(cause, _pointed(request, found.start(), instead or _SUBSET))
    return InputError(f"malformed request: {cause}", _pointed(request, position, cure))


def _pointed(request: str, position: int, cure: str) -> str:
    start = request.rfind("\n", 0, position) + 1
    line = re.sub(r"[\x00-\x1f\x7f]", " ", request[start:].partition("\n")[0])
    indent = " " * wcswidth(line[: position - start])
    return f"  {line}\n  {indent}^\n{cure}"
