"""Changes in an answer that only a snapshot minds, as divergences of the kind `other`."""

from collections.abc import Iterator, Sequence

from goldsuite.formats.jsonfile import dumps
from goldsuite.model.divergences import OTHER, Divergence
from goldsuite.tasks.calls import compare, conventions, matchers
from goldsuite.tasks.calls.records import Answer, ExpectedCalls


def minds_the_words(gold: ExpectedCalls) -> bool:
    """A matcher or an object in the golden says all that matters of the reply."""
    return "reply" in gold.other_keys or (gold.reply is None and gold.json is None)


def changes(gold: ExpectedCalls, test: Answer, found: Sequence[Divergence]) -> Iterator[Divergence]:
    """A new order of calls in which nothing else was `found`, and whatever is said besides them."""
    if not found:
        pairs = compare.paired(gold.calls, test.calls, conventions.of(gold), ordered=True)
        if any(pair.wrong or not pair.same_name for pair in pairs):
            yield Divergence(OTHER, "order", "as accepted", "another")
    given = test.other_keys | ({} if test.json is None or gold.json else {"json": test.json})
    for key in gold.other_keys | given:
        if key == "reply" and not minds_the_words(gold):
            continue
        was = gold.other_keys.get(key)
        now = given.get(key)
        if not matchers.same(was, now):
            spelled_was = None if was is None else dumps(was)
            spelled_now = None if now is None else dumps(now)
            yield Divergence(OTHER, key, spelled_was, spelled_now)
