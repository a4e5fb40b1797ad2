"""A small assistant: naive Bayes for the intent, and a list of known values for the slots.

It learns both from `corpora/assistant-training.jsonl` each time that it starts.
"""

import json
import math
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

_SMOOTHING = 0.3


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class _Model:
    def __init__(self, examples: list[dict[str, Any]]) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.labels: dict[str, str] = {}
        for example in examples:
            self.counts[example["intent"]].update(_words(example["text"]))
            for slot in example["slots"]:
                self.labels[example["text"][slot["start"] : slot["end"]].lower()] = slot["label"]
        self.vocabulary = {word for counts in self.counts.values() for word in counts}
        values = "|".join(map(re.escape, sorted(self.labels, key=len, reverse=True)))
        self.values = re.compile(rf"\b(?:{values})\b", re.IGNORECASE | re.ASCII)

    def intents(self, text: str) -> dict[str, float]:
        known = [word for word in _words(text) if word in self.vocabulary]
        scores = {
            intent: sum(math.log(counts[word] + _SMOOTHING) for word in known)
            - len(known) * math.log(counts.total() + _SMOOTHING * len(self.vocabulary))
            for intent, counts in self.counts.items()
        }
        weights = {
            intent: math.exp(score - max(scores.values())) for intent, score in scores.items()
        }
        return {intent: round(w / sum(weights.values()), 3) for intent, w in weights.items()}

    def slots(self, text: str) -> list[dict[str, Any]]:
        return [
            {"label": self.labels[found[0].lower()], "start": found.start(), "end": found.end()}
            for found in self.values.finditer(text)
        ]


@cache
def _model(path: Path) -> _Model:
    with path.open(encoding="utf-8") as file:
        return _Model([json.loads(line) for line in file if line.strip()])


def predict(texts: list[str]) -> list[dict[str, Any]]:
    model = _model(Path("corpora/assistant-training.jsonl").resolve())
    answers = []
    for text in texts:
        intents = model.intents(text)
        best = max(intents, key=intents.__getitem__)
        answers.append({"intent": best, "intent_probs": intents, "slots": model.slots(text)})
    return answers
