"""The setting `keep`: golden columns that a parser is given along with the tokens."""

from typing import Annotated, Literal

from pydantic import AfterValidator, ValidationInfo

from goldsuite.files.settings import refusal


def _with_tokens(columns: list[str], known: ValidationInfo) -> list[str]:
    if columns and known.data.get("input") != "conllu":
        cause = "`keep` names columns of CoNLL-U, which the system is not given"
        raise refusal(cause, 'Set input = "conllu", or remove `keep`.')
    return columns


KeptColumns = Annotated[
    list[Literal["LEMMA", "UPOS", "XPOS", "FEATS"]], AfterValidator(_with_tokens)
]
"""For a field that comes after `input`."""
