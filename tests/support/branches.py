"""An NLU project in git, whose branches break the system and tamper with the tests."""

import json

from tests.support.nlu import lines

SYSTEM = """
    import json, os

    def predict(texts):
        wrong = json.load(open("wrong.json"))
        wrong = wrong[int(os.environ["GOLDSUITE_RUN"])] if isinstance(wrong, list) else wrong
        with open(os.environ.get("ASKED", os.devnull), "a") as log:
            print(*texts, sep="\\n", file=log)
        for text in texts:
            if wrong.get(text) == "crash":
                raise ValueError("no rule applies")
        return [{"intent": wrong.get(text, "right")} for text in texts]
"""
SETTINGS = """\
[systems.bot]
python = "bot:predict"
[suites.main]
task = "nlu"
system = "bot"
golden = "golden.jsonl"
"""


def project(folder, cases=40, settings="", git=True):
    """Its cases are numbered from 0, and it is right on all. With git, that is the tag `base`."""
    folder.write("bot.py", SYSTEM)
    folder.write("goldsuite.toml", SETTINGS + settings)
    folder.write(".gitignore", ".goldsuite/\n__pycache__/\n")
    golden(folder, range(cases))
    answer(folder)
    if git:
        folder.git("init", "--quiet")
        commit(folder)
        folder.git("tag", "base")
    return folder


def golden(folder, numbers, intents=None, name="golden.jsonl", tags=None):
    intents, tags = intents or {}, tags or {}
    records = (
        {"id": str(n), "text": f"case {n}", "intent": intents.get(n, "right")}
        | ({"tags": tags[n]} if n in tags else {})
        for n in numbers
    )
    folder.write(name, lines(*records))


def answer(folder, *runs):
    """What the system gets wrong, by each case's number; given several, in each run."""
    wrong = [{f"case {n}": intent for n, intent in run.items()} for run in runs or [{}]]
    folder.write("wrong.json", json.dumps(wrong if len(wrong) > 1 else wrong[0]))


def wrong_on(numbers):
    return dict.fromkeys(numbers, "wrong")


def commit(folder):
    folder.git("add", "--all")
    folder.git("commit", "--quiet", "--message", "Change")


def append(folder, settings):
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + settings)


def gate(folder, *flags, code):
    """The first suite of the verdict."""
    return folder.run("gate", *flags, "--format", "json", code=code).json["suites"][0]
