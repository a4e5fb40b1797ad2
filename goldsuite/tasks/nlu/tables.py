"""The NLU task's breakdowns: figures for each label, confusions, and confident mistakes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from goldsuite.model.metrics import F1
from goldsuite.model.scores import CaseScore
from goldsuite.model.views import Cell, Table
from goldsuite.tasks.nlu.compare import Facts

NONE = "(none)"
CONFIDENT = 0.8


def tables(cases: Sequence[CaseScore]) -> list[Table]:
    facts = _facts(cases)
    confusions = _confusions(facts)
    intents: list[list[str]] = [
        [f.gold_intent for f in facts if f.gold_intent],
        [f.test_intent for f in facts if f.test_intent],
        [f.gold_intent for f in facts if f.gold_intent and f.gold_intent == f.test_intent],
    ]
    slots = [
        [label for f in facts for label in f.gold_labels],
        [label for f in facts for label in f.test_labels],
        [label for f in facts for label in f.right_labels],
    ]
    return [
        _by_label("intents", "intent", *intents),
        _by_label("slots", "slot", *slots),
        Table(
            "confusion",
            "Intent confusions",
            ("golden", "answer", "cases"),
            [(*pair, n) for pair, n in confusions.most_common()],
            "matrix",
        ),
        _confident("Confident mistakes", zip(cases, facts, strict=True)),
    ]


def diff_tables(old: Sequence[CaseScore], new: Sequence[CaseScore]) -> list[Table]:
    old_facts, new_facts = _facts(old), _facts(new)
    before, after = _confusions(old_facts), _confusions(new_facts)
    grown: list[tuple[Cell, ...]] = [
        (*pair, before[pair], after[pair], rise)
        for pair, rise in (after - before).most_common()
        if pair[0] != pair[1]
    ]
    fresh = (
        (case, now)
        for case, was, now in zip(new, old_facts, new_facts, strict=True)
        if was.test_intent != now.test_intent
    )
    columns = ("golden", "answer", "old", "new", "change")
    return [
        Table("grown_confusions", "Intent confusions that grew", columns, grown),
        _confident("New confident mistakes", fresh),
    ]


def _facts(cases: Sequence[CaseScore]) -> list[Facts]:
    return [Facts._make(case.facts or (None, None, None, (), (), ())) for case in cases]


def _confusions(facts: Sequence[Facts]) -> Counter[tuple[str, str]]:
    scored = (f for f in facts if f.gold_intent is not None)
    return Counter((f.gold_intent or NONE, f.test_intent or NONE) for f in scored)


def _by_label(key: str, noun: str, *labels: Sequence[str]) -> Table:
    """One row a label, those with the most errors first. `labels`: golden, answered, right."""
    gold, test, right = map(Counter, labels)
    rows: list[tuple[Cell, ...]] = [
        (
            name,
            gold[name],
            test[name],
            right[name],
            right[name] / test[name] if test[name] else 0.0,
            right[name] / gold[name] if gold[name] else 0.0,
            F1.of(right[name], gold[name], test[name]).f1,
        )
        for name in sorted(gold | test, key=lambda n: (2 * right[n] - gold[n] - test[n], n))
    ]
    columns = (noun, "gold", "system", "correct", "precision", "recall", "f1")
    return Table(key, f"{noun.capitalize()}s", columns, rows)


def _confident(title: str, cases: Iterable[tuple[CaseScore, Facts]]) -> Table:
    mistakes = [
        (case.id, case.text, f.gold_intent or NONE, f.test_intent or NONE, f.confidence)
        for case, f in cases
        if f.gold_intent != f.test_intent and f.confidence is not None and f.confidence >= CONFIDENT
    ]
    mistakes.sort(key=lambda row: -row[-1])
    columns = ("case", "text", "golden", "answer", "confidence")
    return Table("confident_mistakes", title, columns, list(mistakes))
