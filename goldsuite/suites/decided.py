"""The cases of a pairwise suite: raw text, some of which people have decided."""

from pathlib import Path

from msgspec.structs import replace

from goldsuite.model.cases import Case
from goldsuite.model.task import Task
from goldsuite.model.text import TextIds
from goldsuite.suites.cases import Cases, Corpus
from goldsuite.suites.config import Project, Suite


def is_empty(golden: Path) -> bool:
    """Whether nothing has been decided yet, and the golden is missing or holds nothing."""
    if golden.is_dir():
        return all(child.name.startswith(".") for child in golden.iterdir())
    return not golden.exists() or golden.stat().st_size == 0


def check_mode(project: Project, suite: Suite) -> None:
    """Raise if the suite cannot be a pairwise one."""
    where = ["suites", suite.table, "mode"]
    if suite.task.inputs.corpus:
        cause = f"a {suite.task.name} suite cannot be pairwise: its golden holds no answers"
        cure = 'Use mode = "evaluation". `goldsuite review` then asks for the grades that it lacks.'
        raise project.file.error(where, cause, cure)
    if suite.settings.corpus is None:
        cause = f"the pairwise suite {suite.name} has no corpus"
        raise project.file.error(where, cause, 'Add `corpus = "FILE"`, with a text on each line.')


def from_raw_text(corpus: Corpus, golden: Cases, task: Task) -> Cases:
    """A decision holds for every repeat of its text. Those on other texts are kept `outside`."""
    cases = Cases()
    cases.skip(corpus.skipped, "corpus")
    cases.skipped += golden.skipped
    cases.warnings += golden.warnings
    decided: dict[str, list[int]] = {}
    for place, identity in enumerate(identities(golden, task)):
        decided.setdefault(identity, []).append(place)
    naming = TextIds()
    unused = set(range(len(golden)))
    for file, record in corpus:
        identity = task.inputs.identity(record.text, record.context)
        id = naming.next(identity) if record.id is None else naming.unique(record.id)
        case = Case(id, record.text, record.tags, "", record.context, record.metadata)
        if identity not in decided:
            cases.without_golden.add(len(cases))
            cases.add(case, record.id, file, record.line)
            continue
        places = decided[identity]
        place = next((own for own in places if golden.ids[own] == id), places[0])
        unused.difference_update(places)
        known = golden[place]
        tags = tuple(dict.fromkeys(known.tags + record.tags))
        case = replace(case, tags=tags, golden=known.golden, alternatives=known.alternatives)
        cases.add(case, record.id, *golden.place(place))
    cases.outside = golden.only(sorted(unused))
    return cases


def identities(cases: Cases, task: Task) -> list[str]:
    """What each case must share with another to be the same one."""
    identity = task.inputs.identity
    return [identity(text, cases.contexts.get(i, "")) for i, text in enumerate(cases.texts)]
