"""The figures of a suite of trees."""

from collections.abc import Mapping

from msgspec.structs import asdict

from goldsuite.model.metrics import F1, Metric
from goldsuite.model.slices import LabelF1
from goldsuite.tasks.brackets import evalb

COUNTS = (
    *("sentences", "exact", "words", "right tags"),
    *("matched", "gold", "test", "crossing"),
    *evalb.COUNTS,
)
GLOSSARY = {
    "Brackets": "F1 of labelled brackets in all sentences. The golden decides what is punctuation.",
    "Tags": "The share of words with the right tag, punctuation aside.",
    "Exact": "The share of sentences with all the golden's brackets and no others.",
    "Evalb": "evalb's own F1, without the sentences that it cannot align or that have no parse.",
}


class Parseval(LabelF1, frozen=True):
    """PARSEVAL's figures."""

    crossing: float = 0
    """The output's brackets that overlap a golden one, with neither inside the other."""


class Evalb(LabelF1, frozen=True):
    """The same, of the sentences that evalb calls valid."""

    left_out: float = 0

    @property
    def detail(self) -> str:
        without = f", {round(self.left_out, 1):,} left out" if self.left_out else ""
        return super().detail + without

    @property
    def applies(self) -> bool:
        return super().applies or self.left_out > 0


def of(counts: Mapping[str, float]) -> dict[str, Metric]:
    """From the sums of any sentences' counts."""
    sentences = counts["sentences"]
    return {
        "Brackets": Parseval(**_f1(counts, ""), crossing=counts["crossing"]),
        "Tags": F1.of(counts["right tags"], counts["words"], counts["words"]),
        "Exact": F1.of(counts["exact"], sentences, sentences),
        "Evalb": Evalb(**_f1(counts, "evalb "), left_out=sentences - counts["evalb valid"]),
    }


def _f1(counts: Mapping[str, float], prefix: str) -> dict[str, float]:
    names = {"correct": "matched", "gold": "gold", "system": "test"}
    return asdict(LabelF1.counted({key: counts[prefix + name] for key, name in names.items()}))
