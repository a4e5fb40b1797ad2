"""A spaCy pipeline: `spacy = "en_core_web_sm"`, or the path of one."""

from collections.abc import Callable
from typing import Any

from goldsuite.model.text import one_line
from goldsuite.tasks.parse.systems._adapter import (
    Adapter,
    UntaggedSettings,
    annotated,
    given_rows,
    sentence,
    words_of,
)


class SpacySettings(UntaggedSettings):
    spacy: str


class SpacySystem(Adapter):
    Settings = SpacySettings
    key = package = "spacy"


def pipeline(model: str, tokens: bool) -> Callable[[list[str]], list[str]]:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(model)
    if not any("token.head" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise ValueError("the pipeline has no parser")

    def one_sentence(block: str) -> Any:
        words = words_of(given_rows(block))
        return Doc(
            nlp.vocab,
            words=[cells[1] for cells in words],
            spaces=[cells[9] != "SpaceAfter=No" for cells in words],
            sent_starts=[not place for place in range(len(words))],
        )

    def on_tokens(blocks: list[str]) -> list[str]:
        docs = nlp.pipe(map(one_sentence, blocks))
        return [
            annotated(block, (_analysis(token, 0) for token in doc))
            for block, doc in zip(blocks, docs, strict=True)
        ]

    def on_text(texts: list[str]) -> list[str]:
        # spaCy makes a token of any white space but one blank.
        return ["".join(map(_sentence, doc.sents)) for doc in nlp.pipe(map(one_line, texts))]

    return on_tokens if tokens else on_text


def _analysis(token: Any, start: int) -> tuple[object, ...]:
    is_root = token.head.i == token.i
    link = (0, "root") if is_root else (token.head.i - start + 1, token.dep_)
    return token.lemma_, token.pos_, token.tag_, str(token.morph), *link


def _sentence(span: Any) -> str:
    last = len(span.doc) - 1
    rows = [
        (number, token.text, *_analysis(token, span.start), None, _spacing(token, last))
        for number, token in enumerate(span, 1)
    ]
    return sentence(span.text, rows)


def _spacing(token: Any, last: int) -> str | None:
    return None if token.whitespace_ or token.i == last else "SpaceAfter=No"


PLUGIN = SpacySystem
