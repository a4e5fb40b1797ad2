"""A pairwise project of intents, whose two versions and hidden labels a test sets."""

import json

from tests.support.goldens import lines

SETTINGS = """\
[suites.raw]
task = "nlu"
mode = "pairwise"
corpus = "raw.txt"
golden = "decided.jsonl"
{settings}
[suites.raw.gate]
baseline = "old"
{limits}
"""


class Release:
    """The right intent is `pay` everywhere. Of the texts, the first are gains, and then losses."""

    def __init__(self, folder, gains=0, losses=0, size=100, limits="", settings=""):
        self.folder = folder
        self.texts = [f"send {number} euros" for number in range(size)]
        self.gains, self.losses = self.texts[:gains], self.texts[gains : gains + losses]
        self.decided = {}
        folder.write("goldsuite.toml", SETTINGS.format(limits=limits, settings=settings))
        self.write_corpus(self.texts)
        self.record("old", dict.fromkeys(self.gains, "stop"))
        self.record("new", dict.fromkeys(self.losses, "balance"))

    def write_corpus(self, texts):
        self.corpus = texts
        self.folder.write("raw.txt", "".join(f"{text}\n" for text in texts))

    def record(self, version, wrong, **more):
        """An intent of None is no answer."""
        answers = [{"text": text, "intent": wrong.get(text, "pay"), **more} for text in self.corpus]
        self.folder.write("outputs.jsonl", lines(*(one for one in answers if one["intent"])))
        self.folder.run("run", "--as", version, "--from", "outputs.jsonl", "--force")

    def diff(self, *arguments):
        return self.folder.run("diff", "old", "new", "--format", "json", *arguments).suite

    def queue(self):
        """Its texts."""
        cases = self.diff()["changes"]["cases"]
        return [case["text"] for case in cases if not case["judged"]]

    def label(self, texts):
        self.decided |= dict.fromkeys(texts, "pay")
        records = ({"text": text, "intent": intent} for text, intent in self.decided.items())
        self.folder.write("decided.jsonl", lines(*records))

    def golden(self):
        return list(map(json.loads, self.folder.read("decided.jsonl").splitlines()))

    def gate(self, code, *arguments):
        ran = self.folder.run("gate", "new", *arguments, code=code)
        return ran.out + ran.err
