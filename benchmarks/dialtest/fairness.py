"""A fixed sample of failures, and the judgements on them. These are model-labelled.

A failure is fair if a native speaker would give it the intent and slots that it is labelled with.
"""

from hashlib import sha256
from pathlib import Path

from benchmarks.dialtest.laboratory import failures
from goldsuite.tasks.nlu.formats.writing import marked
from goldsuite.tasks.nlu.neural import Architecture

SIZE = 100
JUDGEMENTS = Path(__file__).with_name("judgements.tsv")


def sample(lab, guard):
    """From the BiLSTM's default search, by a hash of the id, so the draw is the same each time."""
    found = failures(lab.search(Architecture.BILSTM, "gini", guard))
    return sorted(found, key=lambda variant: sha256(variant.id.encode()).digest())[:SIZE]


def judgements():
    """`fair` or `unfair`, by variant id."""
    lines = JUDGEMENTS.read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def shown(variant):
    """A variant as a judge needs to see it."""
    text = marked(variant.text, variant.spans(), lambda words, slot: f"[{words}]({slot.label})")
    unscored = "" if variant.has_slots else " (slots not scored)"
    return f"{variant.id}\t{variant.intent}\t{text}{unscored}\t{variant.origin['seed_text']}"
