"""A golden's record with only some of its words."""

from collections.abc import Mapping
from itertools import pairwise

from lxml import etree

from goldsuite.model.cases import Case
from goldsuite.tasks.parse.formats import conllu, etap
from goldsuite.tasks.parse.formats.rows import DEPREL, DEPS, HEAD, ID, MISC, is_word
from goldsuite.tasks.parse.pruning.punctuation import ENDINGS, TreePunctuation, gap_between
from goldsuite.tasks.parse.sentence import UNSET, Sentence

Heads = Mapping[int, int | None]
"""The head of each word that is kept, in order, by places in the original. None for the root."""

NO_SPACE = "SpaceAfter=No"


def spacing(body: str, tree: Sentence) -> list[bool]:
    """Whether white space follows each word."""
    if tree.gaps is not None:
        return [bool(gap) for gap in tree.gaps[1:]]
    rows = {cells[ID]: cells for _, cells in conllu.numbered_rows(body)}
    found = [NO_SPACE not in cells[MISC] for cells in rows.values() if is_word(cells)]
    for token in tree.multiwords:
        cells = rows[f"{token.first + 1}-{token.stop}"]
        found[token.stop - 1] = NO_SPACE not in cells[MISC]
    return found


def as_conllu(body: str, tree: Sentence, heads: Heads, marks: TreePunctuation) -> Case:
    """Comments, enhanced dependencies and MISC may refer to words that have gone, so they go."""
    words = [cells for _, cells in conllu.numbered_rows(body) if is_word(cells)]
    order = list(heads)
    numbers = {word: number for number, word in enumerate(order, 1)}
    neighbours = pairwise(order)
    spaces = {word: NO_SPACE for word, after in neighbours if not marks.is_spaced(word, after)}
    tokens = {token.first: token for token in tree.multiwords}
    rows = []
    token_stop = 0
    for word, head in heads.items():
        if token := tokens.get(word):
            token_stop = token.stop
            span = f"{numbers[word]}-{numbers[token_stop - 1]}"
            rows.append([span, token.form, *[UNSET] * 7, spaces.get(token_stop - 1, UNSET)])
        cells = words[word].copy()
        cells[ID] = str(numbers[word])
        if head is None and cells[HEAD] != "0":
            cells[DEPREL] = tree.relations[tree.heads.index(0)]
        cells[HEAD] = "0" if head is None else str(numbers[head])
        cells[DEPS] = UNSET
        cells[MISC] = UNSET if word < token_stop else spaces.get(word, UNSET)
        rows.append(cells)
    block = "".join("\t".join(cells) + "\n" for cells in rows)
    text = conllu.surface(block)
    return Case("", text, golden=f"# text = {text}\n{block}\n")


def as_xml(body: str, tree: Sentence, heads: Heads, marks: TreePunctuation) -> Case:
    """Each word keeps its attributes, and the sentence its last marks."""
    nodes = [child for child in etap.elements(body)[0] if etap.is_word(child)]
    gaps = tree.gaps or []
    order = list(heads)
    numbers = {word: str(number) for number, word in enumerate(order, 1)}
    old_root = dict(nodes[tree.heads.index(0)].attrib)
    sentence = etree.Element("S")
    sentence.text = "\n"
    for word, following in zip(order, [*order[1:], None], strict=True):
        node = nodes[word]
        node.set("ID", numbers[word])
        if (head := heads[word]) is not None:
            node.set("DOM", numbers[head])
        elif tree.heads[word]:
            node.attrib.pop("HYPOT", "")
            node.attrib.pop("LINK", "")
            node.attrib.update({key: old_root[key] for key in ("DOM", "LINK") if key in old_root})
        if following is None:
            node.tail = "".join(mark for mark in gaps[-1] if mark in ENDINGS) + "\n"
        elif marks.is_spaced(word, following):
            node.tail = gap_between(gaps, word, following)
        else:
            node.tail = ""
        sentence.append(node)
    record = etap.record_of(sentence, 1)
    return Case("", record.text, golden=record.body)
