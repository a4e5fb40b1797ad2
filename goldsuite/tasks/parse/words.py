"""How a word is named and described, and what counts as unknown."""

from goldsuite.tasks.parse.sentence import UNSET, Sentence

UNKNOWN_LEXEME = "ФИКТ-ЛЕКС"
UNKNOWN_POS = "NID"


def shown(sentence: Sentence, index: int) -> str:
    """A word as reports name it. A phantom has no form, so its lemma stands in brackets."""
    return sentence.forms[index] or bracketed(sentence.lemmas[index])


def bracketed(lemma: str) -> str:
    """A phantom's name."""
    return f"[{lemma}]"


def lexeme(sentence: Sentence, index: int) -> str:
    """A word's `KSNAME`, or else its lemma."""
    return (sentence.lexemes and sentence.lexemes[index]) or sentence.lemmas[index]


def description(sentence: Sentence, index: int) -> str:
    """A word's part of speech and features."""
    return written(sentence.pos[index], sentence.features[index], sentence.lexemes is not None)


def written(pos: str, features: str, xml: bool) -> str:
    """A part of speech and features, as the file writes them."""
    if features == UNSET:
        return pos
    return f"{pos} {features.replace('|', ' ') if xml else features}"


def is_unknown(sentence: Sentence, index: int) -> bool:
    """Whether the parser's dictionary lacked the word."""
    return sentence.pos[index] == UNKNOWN_POS or (
        sentence.lexemes is not None and sentence.lexemes[index] == UNKNOWN_LEXEME
    )


def root_relations_differ(ours: str, theirs: str) -> bool:
    """Tools write a root's relation as `root` or `ROOT`, or leave it out, and mean the same."""
    return UNSET not in (ours, theirs) and ours.casefold() != theirs.casefold()
