"""A project whose system answers from a table, and logs what it is asked."""

import json

SETTINGS = """
    [systems.bot]
    python = "bot:predict"

    [suites.bot]
    task = "nlu"
    mode = "regression"
    system = "bot"
    golden = "golden.jsonl"
"""
_BOT = """
    import json

    def predict(texts):
        with open("asked.log", "a") as log:
            log.writelines(text + "\\n" for text in texts)
        with open("mistakes.json") as file:
            mistakes = json.load(file)
        return [{"intent": mistakes.get(text, text)} for text in texts]
"""


def project(folder, more=""):
    """Its cases are a, b and c, each its own id, text and intent."""
    folder.write("goldsuite.toml", SETTINGS + more)
    folder.write("bot.py", _BOT)
    records = ({"id": name, "text": name, "intent": name} for name in "abc")
    folder.write("golden.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))
    get_wrong(folder)
    return folder


def get_wrong(folder, *texts):
    folder.write("mistakes.json", json.dumps(dict.fromkeys(texts, "mistake")))
