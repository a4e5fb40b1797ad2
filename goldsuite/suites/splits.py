"""A file that holds a whole data set: a system has learnt its training split by heart."""

import re

from goldsuite.model.errors import counted, some
from goldsuite.suites.cases import Cases
from goldsuite.suites.selection import Selection

_KEYS = ("split", "partition")
_TRAINING = re.compile(r"(?i)(.*[\W_])?train(ing)?([\W_].*)?")


def held_out(cases: Cases, selection: Selection) -> Cases:
    """The cases less their training split, unless it is the only one or the selection names it."""
    splits = {
        index: split
        for index, metadata in cases.metadata.items()
        for key, split in metadata.items()
        if key.lower() in _KEYS
    }
    names = dict.fromkeys(splits.values())
    training = [name for name in names if _TRAINING.fullmatch(name)]
    if len(training) in (0, len(names)):
        return cases
    for index, split in splits.items():
        if split not in cases.tags[index]:
            cases.tags[index] += (split,)
    if selection.cases or any(name in selection.tags for name in training):
        return cases
    kept = cases.only(index for index in range(len(cases)) if splits.get(index) not in training)
    left_out = counted(len(cases) - len(kept), "case")
    warning = f"{left_out} of the training split ({some(training)}) not scored"
    kept.warnings = [*cases.warnings, f"{warning}; --tag {training[0]} asks for it"]
    kept.skipped = cases.skipped
    return kept
