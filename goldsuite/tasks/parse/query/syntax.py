"""From the text of a request to its clauses."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from goldsuite.model.text import composed
from goldsuite.tasks.parse.query.clauses import (
    ClauseGroup,
    Edge,
    Feature,
    FeatureAgreement,
    Features,
    Incoming,
    Link,
    Outgoing,
    Precedes,
    TreeRequest,
    Values,
)
from goldsuite.tasks.parse.query.mistakes import EXAMPLE, refusal

_GRAMMAR = r"""
start: (pattern | without)+
pattern: "pattern" _body
without: "without" _body
_body: "{" (_clause (_END _clause)* _END?)? "}"
_END: ";" | "\n"
_clause: node | edge | order | agreement | constant

node: NODE features ("|" features)*
features: "[" (_feature ("," _feature)*)? "]"
_feature: valued | present | absent
valued: FEATURE SIGN values
present: FEATURE ("=" "*")?
absent: "!" FEATURE
values: (WORD | STRING) ("|" (WORD | STRING))*

edge: NODE arrow (NODE | ANY) | ANY arrow NODE
arrow: "->" | "-[" NOT? (LABEL | STRING) ("|" (LABEL | STRING))* "]->"
order: NODE ORDER NODE
agreement: NODE "." FEATURE SIGN NODE "." FEATURE
constant: NODE "." FEATURE SIGN values

NODE: /[^\W\d]\w*/
FEATURE: /(?!(textform|wordform)\b|__)\w[\w-]*/
WORD: /\w[\w'-]*/
LABEL: /(?!E:)\w[\w:@.-]*/
STRING: /"(\\.|[^"\\\n])*"/
SIGN: "=" | "<>"
ORDER: "<<" | "<" | ">>" | ">"
NOT: "^"
ANY: "*"
%ignore /\s/
%ignore /%[^\n]*/
"""
_DESCRIPTIONS = {
    "NODE": "a node's name",
    "FEATURE": "a feature",
    "WORD": "a value",
    "LABEL": "a label",
    "STRING": "text in double quotes",
    "SIGN": "`=`, `<>`",
    "ORDER": "`<`, `<<`",
    "_END": "`;`",
}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR)


def parse(text: str) -> TreeRequest:
    """Raises `InputError`, with a caret, for what is malformed or outside the subset."""
    text = composed(text)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        ended = error.pos_in_stream in (None, -1)
        position = len(text.rstrip()) if ended else error.pos_in_stream or 0
        terminals = getattr(error, "allowed", None) or getattr(error, "expected", ())
        cause = f"expected {_described(terminals)}"
        raise refusal(text, position, cause, f"An example: {EXAMPLE}") from None
    items: list[Any] = tree.children
    positive = [clause for item in items if item.data == "pattern" for clause in item.children]
    pattern = _item(text, positive, ())
    negative = (item.children for item in items if item.data == "without")
    return TreeRequest(pattern, [_item(text, clauses, pattern.nodes) for clauses in negative])


def _described(terminals: Iterable[str]) -> str:
    names = {
        _DESCRIPTIONS.get(name) or f"`{_parser().get_terminal(name).pattern.value}`"
        for name in terminals
    }
    return " or ".join(sorted(names))


def _item(text: str, clauses: Sequence[Tree[Any]], inherited: Iterable[str]) -> ClauseGroup:
    item = ClauseGroup()
    declared = set(inherited)
    compared: list[Token] = []
    for clause in clauses:
        names = [p for p in clause.children if isinstance(p, Token) and p.type == "NODE"]
        if clause.data in ("agreement", "constant"):
            compared += names
        else:
            declared.update(names)
        for name in names:
            item.nodes.setdefault(str(name), [])
        _add(item, str(clause.data), clause.children)
    for name in compared:
        if name not in declared:
            cure = f"Correct the name, or declare the node: {name} []"
            raise refusal(text, name.start_pos or 0, f"there is no node {name}", cure)
    return item


def _add(item: ClauseGroup, kind: str, parts: Sequence[Any]) -> None:
    match kind, parts:
        case "node", [name, *alternatives]:
            features = [list(map(_feature, one.children)) for one in alternatives]
            item.nodes[name].append(Features(features))
        case "edge", [head, arrow, "*"]:
            item.nodes[head].append(Outgoing(_labels(arrow.children)))
        case "edge", [head, arrow, dependent]:
            item.nodes[dependent].append(Incoming(_labels(arrow.children)))
            if head != "*":
                item.links.append(Link(str(head), str(dependent), Edge()))
        case "order", [left, sign, right]:
            first, second = (left, right) if "<" in sign else (right, left)
            item.links.append(Link(str(first), str(second), Precedes(len(sign) == 1)))
        case "agreement", [first, one, sign, second, other]:
            agreement = FeatureAgreement(str(one), str(other), sign == "=")
            item.links.append(Link(str(first), str(second), agreement))
        case "constant", [name, *valued]:
            item.nodes[name].append(Features([[_feature(Tree("valued", valued))]]))


def _feature(tree: Tree[Any]) -> Feature:
    name = str(tree.children[0])
    if tree.data != "valued":
        return Feature(name, Values() if tree.data == "present" else None)
    _, sign, values = tree.children
    return Feature(name, Values(frozenset(map(_unquoted, values.children)), sign == "<>"))


def _labels(tokens: Sequence[Token]) -> Values:
    names = frozenset(_unquoted(token) for token in tokens if token.type != "NOT")
    return Values(names, negated=not tokens or tokens[0].type == "NOT")


def _unquoted(token: Any) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.type == "STRING" else str(token)
