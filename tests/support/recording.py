"""NLU projects whose versions are recorded in this process, for tests that need hundreds."""

from goldsuite.runner.recording import RunOptions, record
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from tests.support.nlu import lines


def intent_project(folder, intents, gate="", suite=""):
    """A suite `main` with a case for each intent in the list, whose id is its place."""
    folder.write("golden.jsonl", _answers(intents))
    folder.write(
        "goldsuite.toml",
        f'[suites.main]\ntask = "nlu"\ngolden = "golden.jsonl"\n{suite}\n'
        f'[suites.main.gate]\nbaseline = "v1"\n{gate}\n',
    )
    return folder


def record_intents(folder, version, *runs):
    """Each run is a list of intents, with None where the system gave no output."""
    record_files(folder, version, *map(_answers, runs))


def record_files(folder, version, *contents):
    first, *later = (folder.write(f"run-{n}.out", text) for n, text in enumerate(contents))
    options = RunOptions(version=version, force=True, from_file=first, later_files=later)
    record(open_suites(config.find(folder.root), ()), options)


def _answers(intents):
    answered = ((n, intent) for n, intent in enumerate(intents) if intent is not None)
    return lines(*({"id": str(n), "text": f"case {n}", "intent": i} for n, i in answered))
