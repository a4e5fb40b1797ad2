"""Attribution and recovery together, against a parser that is simulated and so can be run often."""

from hypothesis import given, settings
from hypothesis import strategies as st

from goldsuite.formats.lookup import format_named
from goldsuite.model.cases import Case, Outcome
from goldsuite.systems.process.attribution import Attribution
from goldsuite.systems.process.printed import Printed
from goldsuite.systems.process.recovery import Failure, recovering
from goldsuite.tasks.parse.task import ParseTask
from tests.support.trees import chain

FATES = ["fine"] * 5 + ["split", "changed", "dropped", "crash", "half"]
LOST = ("dropped", "crash", "half")


def printed_for(case, fate):
    """Each tree names, as its relation, the case that it was made for."""
    head, _, rest = case.text.partition(" . ")
    parts = {
        "split": [f"{head} .", rest],
        "changed": [case.text.replace("sentence", "sentense")],
        "half": [f"{head} ."],
        "dropped": [],
        "crash": [],
    }.get(fate, [case.text])
    return "".join(chain(part, relation=f"for:{case.id}:") for part in parts)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FATES), min_size=1, max_size=30), st.sampled_from([1, 4, 99]))
def test_each_case_gets_its_own_answer_or_fails_for_its_own_fault(fates, buffer):
    cases = [Case(str(n), f"This is sentence {n} . It ends here") for n in range(len(fates))]

    def attempt(batch, suspected):
        crash = next((i for i, c in enumerate(batch) if fates[int(c.id)] in LOST[1:]), None)
        flushed = batch if crash is None else batch[: (crash + 1) // buffer * buffer]
        text = "".join(printed_for(case, fates[int(case.id)]) for case in flushed)
        attribution = Attribution(ParseTask(), batch, "text")
        records = Printed(format_named("conllu"), "utf-8").feed(text.encode())
        matches = [match for record in records for match in attribution.add(record)]
        for places, answer in [*matches, *attribution.finish(crash is None)]:
            (place,) = places
            yield Outcome.answered(batch[place], "".join(record.body for record in answer))
        yield Failure("failed", 0 if crash is None else attribution.unplaced)

    found = sorted(recovering(attempt, cases), key=lambda outcome: int(outcome.id))
    assert [outcome.output for outcome in found] == [
        "" if fate in LOST else printed_for(case, fate)
        for case, fate in zip(cases, fates, strict=True)
    ]


@given(st.integers(1, 40), st.sampled_from(["utf-8", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_records_are_the_same_however_the_bytes_arrive(size, encoding, line_end):
    trees = [chain("Снег идёт", 1), chain("Ça va", 2).replace("\n1", "\n\n1"), chain("Go", 3)]
    data = f"Loading\n\n{''.join(trees)}"[:-1].replace("\n", line_end).encode(encoding)
    printed = Printed(format_named("conllu"), encoding)
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    assert [record.id for piece in pieces for record in printed.feed(piece)] == ["1", "2"]
    assert [record.id for record in printed.rest()] == ["3"]
