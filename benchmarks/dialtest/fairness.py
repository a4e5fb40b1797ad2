"""A fixed sample of failures, and the judgements on them. These are model-labelled.

An utterance is fair if a native speaker would give it the intent and slots that it is labelled
with, and a sentence if the kept tree is right for it. A doubtful one is unfair.
"""

from hashlib import sha256
from pathlib import Path

from benchmarks.dialtest import projects
from benchmarks.dialtest.laboratory import OPERATORS
from goldsuite.dialtest.plan import USUAL_OPERATORS
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.writing import marked

SIZE = 20
JUDGEMENTS = Path(__file__).with_name("judgements.tsv")


def samples(lab, project):
    """For each operator, the failures whose last edit is its own, drawn by a hash of their ids.

    One that has too few is also run alone.
    """
    if project.startswith(projects.PARSE):
        failures = lab.search(project, "usual").failures()
        swaps = [(case, origin) for case, origin in failures if "swap" in origin["operators"]]
        return {"any": _drawn(failures), "swap": _drawn(swaps)}
    runs = [lab.search(project, operators) for operators in OPERATORS]
    found = {name: {} for name in (*USUAL_OPERATORS, *OPERATORS["models"])}
    for case, origin in (failure for run in runs for failure in run.failures()):
        found[origin["operators"][-1]][case.id] = case, origin
    for name, own in found.items():
        if len(own) < SIZE:
            own |= {case.id: (case, origin) for case, origin in lab.alone(project, name).failures()}
    return {name: _drawn(own.values()) for name, own in found.items()}


def _drawn(failures):
    return sorted(failures, key=lambda failure: key(failure[0]))[:SIZE]


def key(case):
    """What a judgement is filed under. A variant's id depends on its seed and its text alone."""
    return sha256(case.id.encode()).hexdigest()[:10]


def judgements():
    """`fair` or `unfair`, by key."""
    lines = JUDGEMENTS.read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def shown(case, origin):
    """A variant as a judge needs to see it."""
    edits = "; ".join(" → ".join(edit) for edit in origin["edits"])
    if not case.golden.startswith("{"):
        return f"{key(case)}\t{origin['weakness']}\t{case.text}\t{edits}"
    own = jsonl.utterance(case.golden)
    text = marked(own.text, own.spans(), lambda words, slot: f"[{words}]({slot.label})")
    return f"{key(case)}\t{own.intent}\t{' '.join(text.split())}\t{edits}"
