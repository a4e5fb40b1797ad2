"""The NLU task's breakdowns: figures for each label, confusions, and confident mistakes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from goldsuite.model.case_scores import CaseScore, Runs, mean_facts
from goldsuite.model.metrics import F1
from goldsuite.model.scores import total
from goldsuite.model.views import Cell, Table
from goldsuite.tasks.nlu.compare import UtteranceFacts

NONE = "(none)"
CONFIDENT = 0.8

Counted = Sequence[tuple[UtteranceFacts, float]]


def tables(runs: Runs) -> list[Table]:
    facts = _counted(runs)
    confusions = _confusions(facts)
    intents = ((_intents(f), n) for f, n in facts)
    slots = (((f.gold_labels, f.test_labels, f.right_labels), n) for f, n in facts)
    matrix: list[tuple[Cell, ...]] = [(*pair, n) for pair, n in confusions.most_common()]
    columns = ("golden", "answer", "cases")
    return [
        _by_label("intents", "intent", intents),
        _by_label("slots", "slot", slots),
        Table("confusion", "Intent confusions", columns, matrix, "matrix", "square"),
        _confident("Confident mistakes", runs[0]),
    ]


def diff_tables(old: Runs, new: Runs) -> list[Table]:
    before, after = _confusions(_counted(old)), _confusions(_counted(new))
    grown: list[tuple[Cell, ...]] = [
        (*pair, before[pair], after[pair], total([rise]))
        for pair, rise in (after - before).most_common()
        if pair[0] != pair[1]
    ]
    fresh = (
        now
        for was, now in zip(old[0], new[0], strict=True)
        if now.differs_from(was)
        and UtteranceFacts(*was.facts).test_intent != UtteranceFacts(*now.facts).test_intent
    )
    columns = ("golden", "answer", "old", "new", "change")
    return [
        Table(
            "grown_confusions", "Intent confusions that grew", columns, grown, dimension="square"
        ),
        _confident("New confident mistakes", fresh),
    ]


def _intents(facts: UtteranceFacts) -> Sequence[Sequence[str | None]]:
    """A case's golden, answered and right intents."""
    gold, test = facts.intent_sets or ([facts.gold_intent or ""], [facts.test_intent or ""])
    return gold, test, [name for name in gold if name in test]


def _counted(runs: Runs) -> Counted:
    return [(UtteranceFacts(*facts), number) for facts, number in mean_facts(runs)]


def _confusions(facts: Counted) -> Counter[tuple[str, str]]:
    confusions: Counter[tuple[str, str]] = Counter()
    for f, number in facts:
        if pair := square(f):
            confusions[pair] += number  # type: ignore[assignment]
    return _tidied(confusions)


def square(facts: Sequence[Any]) -> tuple[str, str] | None:
    """The golden's intent and the answer's, where the intent is scored."""
    gold, test, *_ = facts
    return None if gold is None else (gold or NONE, test or NONE)


def _tidied(means: Counter[Any]) -> Counter[Any]:
    """So that three thirds are 1."""
    return Counter({key: total([value]) for key, value in means.items()})


def _by_label(
    key: str, noun: str, cases: Iterable[tuple[Sequence[Sequence[str | None]], float]]
) -> Table:
    """One row a label, most errors first. A case lists its golden, answered and right labels."""
    sides = Counter[str](), Counter[str](), Counter[str]()
    for listed, number in cases:
        for side, labels in zip(sides, listed, strict=True):
            for label in filter(None, labels):
                side[label] += number  # type: ignore[assignment]
    gold, test, right = map(_tidied, sides)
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
    return Table(key, f"{noun.capitalize()}s", columns, rows, dimension="label")


def _confident(title: str, cases: Iterable[CaseScore]) -> Table:
    listed = [case for case in cases if case.packed_facts]
    sure = {}
    for packed, case in {case.packed_facts: case for case in listed}.items():
        f = UtteranceFacts(*case.facts)
        if f.gold_intent != f.test_intent and (f.confidence or 0) >= CONFIDENT:
            sure[packed] = f.gold_intent or NONE, f.test_intent or NONE, f.confidence or 0
    mistakes = [
        (case.id, case.text, *sure[case.packed_facts])
        for case in listed
        if case.packed_facts in sure and case.diverges
    ]
    mistakes.sort(key=lambda row: -row[-1])
    columns = ("case", "text", "golden", "answer", "confidence")
    return Table("confident_mistakes", title, columns, list(mistakes), is_of_one_run=True)
