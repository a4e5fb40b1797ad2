"""A Stanza pipeline: `stanza = "en"`, with any `options` that `stanza.Pipeline` takes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import Field

from goldsuite.model.text import one_line
from goldsuite.tasks.parse.systems._adapter import (
    Adapter,
    UntaggedSettings,
    annotated,
    given_rows,
    sentence,
    words_of,
)


class StanzaSettings(UntaggedSettings):
    stanza: str
    options: dict[str, Any] = Field(default_factory=dict)


class StanzaSystem(Adapter):
    Settings = StanzaSettings
    key = package = "stanza"


def pipeline(
    model: str, tokens: bool, options: Mapping[str, Any]
) -> Callable[[list[str]], list[str]]:
    import stanza

    # A run must not fetch a newer model than the last one used. Stanza adds `mwt` where needed.
    defaults = {"processors": "tokenize,pos,lemma,depparse", "download_method": None}
    nlp = stanza.Pipeline(model, **{**defaults, **options, "tokenize_pretokenized": tokens})

    def on_tokens(blocks: list[str]) -> list[str]:
        doc = nlp([[cells[1] for cells in words_of(given_rows(block))] for block in blocks])
        return [
            annotated(block, map(_analysis, parsed.words))
            for block, parsed in zip(blocks, doc.sentences, strict=True)
        ]

    def on_text(texts: list[str]) -> list[str]:
        docs = nlp.bulk_process([one_line(text) for text in texts])
        return ["".join(sentence(s.text, _rows(s)) for s in doc.sentences) for doc in docs]

    return on_tokens if tokens else on_text


def _analysis(word: Any) -> tuple[object, ...]:
    return word.lemma, word.upos, word.xpos, word.feats, word.head, word.deprel


def _rows(parsed: Any) -> Iterator[tuple[object, ...]]:
    for token, following in zip(parsed.tokens, [*parsed.tokens[1:], None], strict=True):
        spacing = "SpaceAfter=No" if following and following.start_char == token.end_char else None
        if len(words := token.words) > 1:
            yield f"{words[0].id}-{words[-1].id}", token.text, *[None] * 7, spacing
            spacing = None
        for word in words:
            yield word.id, word.text, *_analysis(word), None, spacing


PLUGIN = StanzaSystem
