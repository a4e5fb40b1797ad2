"""A changed tree as a record in its golden's format, which also holds its origin."""

import json
import re
from collections.abc import Sequence

from lxml import etree

from goldsuite.dialtest.seeds import Origin
from goldsuite.dialtest.trees.analysis import Analysis, Mark, Word
from goldsuite.formats.tags import joined_tags
from goldsuite.model.text import one_line
from goldsuite.tasks.parse.bodies import is_xml
from goldsuite.tasks.parse.formats import conllu, etap, markup
from goldsuite.tasks.parse.sentence import UNSET

_ID, _FORM, _LEMMA, _DEPS, _MISC = 0, 1, 2, 8, 9
_NO_SPACE = "SpaceAfter=No"
_ORIGIN = re.compile(r"^#[ \t]*origin[ \t]*=(.*)\n", re.MULTILINE)
_OF_THE_TREE = ("ID", "DOM", "LINK", "FEAT", "LEMMA", "KSNAME")
"""The attributes of a `<W>` that still hold for another word. The rest describe the old one."""

WordCells = list[str]


def written(golden: str, analysis: Analysis, id: str, tags: Sequence[str]) -> str:
    """The record. The seed's other comments, such as a translation, would no longer be true."""
    name = one_line(id)
    listed = one_line(joined_tags(tags))
    if is_xml(golden):
        return _element(golden, analysis, {"ID": name, "TAGS": listed})
    comments = {"sent_id": name, "text": analysis.text, "tags": listed}
    lines = [f"# {key} = {value}" for key, value in comments.items() if value]
    lines += map("\t".join, _rows(golden, analysis))
    return "\n".join(lines) + "\n\n"


def origin(body: str) -> Origin | None:
    """What the comment `origin`, or the attribute `ORIGIN`, holds, if that is a JSON object."""
    if is_xml(body):
        stated = etap.elements(body)[0].get("ORIGIN", "")
    else:
        stated = found[1] if (found := _ORIGIN.search(body)) else ""
    try:
        value = json.loads(stated)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def with_origin(body: str, value: Origin) -> str:
    """The record with that origin, in place of any that it had."""
    stated = json.dumps(value, ensure_ascii=False)
    if is_xml(body):
        inside = next(markup.elements(body, 0, len(body))).inside
        return markup.with_attributes(body[:inside], {"ORIGIN": stated}) + body[inside:]
    body = _ORIGIN.sub("", body)
    comments = conllu.COMMENTS.match(body)
    assert comments
    return f"{comments[0]}# origin = {stated}\n{body[comments.end() :]}"


def _is_other_word(analysis: Analysis, index: int, word: Word) -> bool:
    return word.form.lower() != analysis.tree.word(index).form.lower()


def _rows(golden: str, analysis: Analysis) -> list[WordCells]:
    rows = [cells for _, cells in conllu.numbered_rows(golden)]
    words = [row for row in rows if row[_ID].isdigit()]
    for index, word in analysis.words.items():
        row = words[index]
        row[_FORM] = word.form
        row[_LEMMA] = word.lemma
        if _is_other_word(analysis, index, word):
            row[_MISC] = _NO_SPACE if _NO_SPACE in row[_MISC].split("|") else UNSET
    if analysis.mark is not None:
        _close(rows, analysis, analysis.mark)
    return rows


def _close(rows: list[WordCells], analysis: Analysis, mark: Mark) -> None:
    """Take off the old closing mark, and hang the new one from the root."""
    tree = analysis.tree
    had_mark = bool(tree.mark and tree.mark.form)
    if had_mark:
        rows.pop()
    count = len(tree.sentence.forms) - had_mark
    if not (had_mark and mark.form):
        last_token = next(row for row in rows if row[_ID].rpartition("-")[2] == str(count))
        misc = [item for item in last_token[_MISC].split("|") if item not in (UNSET, _NO_SPACE)]
        misc += [_NO_SPACE] if mark.form else []
        last_token[_MISC] = "|".join(misc) or UNSET
    if mark.form:
        root = str(tree.sentence.heads.index(0) + 1)
        is_enhanced = any(row[_DEPS] != UNSET for row in rows)
        edge = f"{root}:{mark.relation}" if is_enhanced else UNSET
        tags = [mark.lemma, mark.pos, mark.xpos, mark.features]
        rows.append([str(count + 1), mark.form, *tags, root, mark.relation, edge, UNSET])


def _element(golden: str, analysis: Analysis, attributes: dict[str, str]) -> str:
    (element,) = etap.elements(golden)
    element.attrib.clear()
    element.attrib.update({name: value for name, value in attributes.items() if value})
    nodes = [child for child in element if etap.is_word(child)]
    for index, word in analysis.words.items():
        _rewrite(nodes[index], word, _is_other_word(analysis, index, word))
    if analysis.mark is not None and analysis.tree.mark is not None:
        before = (nodes[-1].tail or "").rstrip().removesuffix(analysis.tree.mark.form)
        for child in nodes[-1].itersiblings():
            child.tail = "\n"
        nodes[-1].tail = f"{before}{analysis.mark.form}\n"
    return etree.tostring(element, encoding="unicode", with_tail=False) + "\n"


def _rewrite(node: etap.Element, word: Word, is_other: bool) -> None:
    del node[:]
    node.text = word.form
    if is_other:
        kept = {name: node.get(name) for name in _OF_THE_TREE}
        kept |= {"LEMMA": word.lemma if word.lemma != UNSET else "", "KSNAME": word.lexeme}
        node.attrib.clear()
        node.attrib.update({name: value for name, value in sorted(kept.items()) if value})
