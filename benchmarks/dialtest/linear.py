"""A system to test: logistic regression on the word counts of `training.jsonl`."""

import json
from functools import cache
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


@cache
def _model():
    lines = Path("training.jsonl").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    cases = list(map(json.loads, lines))
    model = make_pipeline(CountVectorizer(), LogisticRegression(max_iter=1000))
    return model.fit([case["text"] for case in cases], [case["intent"] for case in cases])


def predict(texts):
    intents = _model().classes_.tolist()
    rows = _model().predict_proba(texts).tolist()
    tables = [dict(zip(intents, row, strict=True)) for row in rows]
    return [{"intent": max(table, key=table.get), "intent_probs": table} for table in tables]
