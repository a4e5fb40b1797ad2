"""Deciding a tree word by word. A word that nobody has judged is left blank, and so unscored."""

from collections.abc import Sequence

from goldsuite.model.abilities import TaskJudging
from goldsuite.model.cases import Case
from goldsuite.tasks.parse.bodies import as_one, is_xml, readings, sentences
from goldsuite.tasks.parse.formats import rows
from goldsuite.tasks.parse.formats.conllu import numbered_rows
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence


def whole(case: Case, output: str) -> str:
    """The first reading, as one sentence."""
    first, _ = readings(output, case.text)
    return as_one(first).rstrip("\n") + ("\n" if is_xml(first) else "\n\n")


def settles(golden: str, old: str, new: str) -> bool:
    """A golden with blanks does only if it has the answers' words, and states those that differ."""
    gold = sentences(golden)[0]
    if NO_HEAD not in gold.heads:
        return True
    words = _differing(old, new)
    if words is None or sentences(old)[0].forms != gold.forms:
        return not any(_is_blank(gold, word) for word in range(len(gold.forms)))
    was, now = sentences(old)[0], sentences(new)[0]
    return not any(
        _is_blank(gold, word) or (gold.heads[word] == NO_HEAD and _is_relinked(was, now, word))
        for word in words
    )


def asked(golden: str, old: str, new: str) -> list[int] | None:
    """The words to judge. None for all, where the answers cannot be set word against word."""
    words = _differing(old, new)
    if words is None or not golden:
        return words
    gold = sentences(golden)[0]
    if gold.forms != sentences(old)[0].forms:
        return None
    return [word for word in words if gold.heads[word] == NO_HEAD]


def decided(golden: str, answer: str, words: Sequence[int] | None) -> str:
    """The golden, or else the answer's bare words, with what the answer says of those words."""
    if is_xml(answer) or is_xml(golden) or (words is None and not golden):
        return answer
    given = [cells for _, cells in numbered_rows(answer) if rows.is_word(cells)]
    gold = sentences(golden.rstrip("\n") + "\n\n")[0] if golden else None
    if gold and gold.forms != sentences(answer)[0].forms:
        return _comments(golden) + answer.removeprefix(_comments(answer))
    if gold and words is None:
        words = [word for word, head in enumerate(gold.heads) if head == NO_HEAD]
    lines = (golden or answer).split("\n")
    for number, cells in numbered_rows(golden or answer):
        revised = cells.copy()
        place = int(cells[rows.ID]) - 1 if rows.is_word(cells) else None
        if place is not None and place in (words or ()):
            revised[rows.LEMMA : rows.DEPS] = given[place][rows.LEMMA : rows.DEPS]
        elif not golden:
            revised[rows.LEMMA : rows.DEPS] = [UNSET] * (rows.DEPS - rows.LEMMA)
        if not golden:
            revised[rows.DEPS] = UNSET
        lines[number - 1] = rows.with_cells(lines[number - 1], cells, revised)
    return "\n".join(lines)


def _comments(block: str) -> str:
    return "".join(f"{line}\n" for line in block.split("\n") if line.startswith("#"))


def _differing(old: str, new: str) -> list[int] | None:
    """What is no tree is only charged against a whole one, and XML has no blank for a head."""
    if not (old and new) or is_xml(old) or is_xml(new):
        return None
    was, now = sentences(old)[0], sentences(new)[0]
    if was.forms != now.forms or was.is_tree() != now.is_tree():
        return None
    words = range(len(was.forms))
    return [w for w in words if _tags(was, w) != _tags(now, w) or _is_relinked(was, now, w)]


def _tags(sentence: Sentence, word: int) -> tuple[str, str, set[str]]:
    return sentence.lemmas[word], sentence.pos[word], set(sentence.features[word].split("|"))


def _is_relinked(was: Sentence, now: Sentence, word: int) -> bool:
    return (was.heads[word], was.relations[word]) != (now.heads[word], now.relations[word])


def _is_blank(gold: Sentence, word: int) -> bool:
    return gold.heads[word] == NO_HEAD and gold.lemmas[word] == gold.pos[word] == UNSET


JUDGING = TaskJudging(whole, settles, asked, decided)
