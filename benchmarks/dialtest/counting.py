"""The weaknesses in a file of variants, counted in one way for this release and for release 1.0."""

from collections import defaultdict
from contextlib import closing

from goldsuite.dialtest.examiner import Examiner
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.operator import operator_named
from goldsuite.dialtest.plan import USUAL_OPERATORS, Models
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.utterances import UtteranceSeed
from goldsuite.dialtest.variants import Variant
from goldsuite.dialtest.weaknesses import ESTABLISHED
from goldsuite.scoring.rules import Pricing


def established(run):
    """The names of the weaknesses that break three seeds."""
    return _recurring((origin["weakness"], origin["seed"]) for _, origin in run.failures())


def established_in_release(run, suite):
    """Release 1.0 shrinks no failure, so this counts by all its edits, and by its last."""
    failures = run.failures()
    task = suite.task
    with closing(suite.declared.system.create(task, suite.project.root)) as system:
        examiner = Examiner(system, Pricing(suite.rules, task), False, lambda _: None)
        trials = examiner.trials([Variant.of(UtteranceSeed(case)) for case, _ in failures])
        mistakes = {trial.variant.id: trial.divergences[0].kind for trial in trials}
    by_all = []
    by_last = []
    for case, origin in failures:
        causes = _causes(origin)
        mistake = mistakes[case.id]
        by_all.append((f"{' + '.join(sorted(set(causes)))}: {mistake}", origin["seed"]))
        by_last.append((f"{causes[-1]}: {mistake}", origin["seed"]))
    return _recurring(by_all), _recurring(by_last)


def operators_of(names):
    """The operators that have a weakness of their own among these."""
    return {name.partition(":")[0] for name in names if " + " not in name}


def _causes(origin):
    """A round trip has several edits, so operators and edits are paired from the end."""
    paired = zip(reversed(origin["operators"]), reversed(origin["edits"]), strict=False)
    return [_cause(name, tuple(edit)) for name, edit in paired][::-1]


def _cause(name, edit):
    # The operators that load a model name their edits as typo does.
    kind = operator_named(name if name in USUAL_OPERATORS else "typo")
    operator = kind(Guard(Lexicon([]), {}), Models())
    return f"{name}: {operator.kind(Wording('', None, None, (edit,)))}"


def _recurring(failures):
    seeds = defaultdict(set)
    for name, seed in failures:
        seeds[name].add(seed)
    return [name for name, own in seeds.items() if len(own) >= ESTABLISHED]
