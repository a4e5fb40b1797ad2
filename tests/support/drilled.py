"""What the gate's drill needs of each task: a golden, the right answer, and ways to spoil it.

The drill copies this file into its project, where it is also the system. `state.json` there says
which texts get which spoiled answer, in all runs or in each.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Drilled:
    task: str
    suffix: str
    golden: Callable
    """From a text of two words to its record."""
    right: Callable
    spoilers: list
    """From a text to a wrong answer, the mildest first."""
    key: str = "golden"
    settings: str = ""
    function: str = "answer"


def line(**fields):
    return json.dumps(fields) + "\n"


def tree(text, relation="nsubj", heads=(2, 0), tag="X"):
    relations = [relation if head else "root" for head in heads]
    rows = zip(text.split(), heads, relations, strict=True)
    cells = (f"{n}\t{w}\t{w}\t{tag}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, h, r) in enumerate(rows, 1))
    return "".join(cells)


def phrases(text, first="NP", second="VP"):
    subject, verb = text.split()
    return f"(ROOT (S ({first} (NNS {subject})) ({second} (VBP {verb}))))"


def utterance(text, intent="hunt", label="who"):
    slots = [{"start": 0, "end": text.index(" "), "label": label}] if label else []
    return {"intent": intent, "slots": slots}


def calls(text, name="send", **changed):
    return {"calls": [{"name": name, "arguments": {"to": text, "body": "Hi", **changed}}]}


def conversation(text):
    """Its second turn reads the tool's result back."""
    (call,) = calls(text)["calls"]
    messages = [
        {"role": "user", "content": text},
        {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]},
        {"role": "tool", "tool_call_id": "1", "content": "sent"},
        {"role": "assistant", "content": "Sent."},
    ]
    return line(messages=messages)


def turn(text, messages, first=calls, second=lambda text: {"reply": "Sent."}):
    return (second if messages[-1]["role"] == "tool" else first)(text)


def structured(text, **changed):
    return {"reply": f"```json\n{json.dumps({'count': 2, 'who': text, **changed})}\n```"}


def cohorts(text, *verb):
    subject, word = text.split()
    return f"^{subject}/{subject}<n><pl>$ ^{word}/{'/'.join(verb or ['hunt<vblex><pres>'])}$"


def hits(text, fields):
    return [{"id": text.split()[0], "title": text, "venue": "Nature"}]


DRILLED = {
    "parse": Drilled(
        "parse",
        "conllu",
        lambda text: f"# text = {text}\n{tree(text)}\n",
        tree,
        [lambda text: tree(text, "obj"), lambda text: tree(text, "obj", (0, 1), "NOUN")],
    ),
    "brackets": Drilled(
        "brackets",
        "ptb",
        lambda text: phrases(text) + "\n",
        phrases,
        [lambda text: phrases(text, "PP"), lambda text: phrases(text, "PP", "PP")],
    ),
    "nlu": Drilled(
        "nlu",
        "jsonl",
        lambda text: line(text=text, **utterance(text)),
        utterance,
        [
            lambda text: utterance(text, label=""),
            lambda text: utterance(text, "stop", ""),
            lambda text: utterance(text, "stop", "what"),
        ],
    ),
    "calls": Drilled(
        "calls",
        "jsonl",
        lambda text: line(text=text, **calls(text)),
        calls,
        [
            lambda text: calls(text, body="Bye"),
            lambda text: calls(text, to="boss", body="Bye"),
            lambda text: {"calls": []},
            lambda text: calls(text, "delete_mailbox"),
        ],
    ),
    "conversations": Drilled(
        "calls",
        "jsonl",
        conversation,
        turn,
        [
            lambda text, messages: turn(text, messages, second=calls),
            lambda text, messages: calls(text, body="Bye"),
            lambda text, messages: calls(text, "delete_mailbox"),
        ],
        function="converse",
    ),
    "replies": Drilled(
        "calls",
        "jsonl",
        lambda text: line(text=text, reply={"$contains": f"{text} for 30 euros"}),
        lambda text: {"reply": f"{text} for 30 euros."},
        [
            lambda text: {"reply": f"{text} for 3000 euros."},
            lambda text: {"reply": f"<think>{text} for 30 euros</think>No."},
            calls,
        ],
    ),
    "structured": Drilled(
        "calls",
        "jsonl",
        lambda text: line(text=text, json={"who": text, "count": {"$any": [2, 3]}}),
        structured,
        [
            lambda text: structured(text, count="2"),
            lambda text: structured(text, count=9, who="boss"),
            lambda text: {"reply": "I cannot say."},
        ],
    ),
    "grammar": Drilled(
        "grammar", "txt", lambda text: f"{text}\n", lambda text: 1, [lambda text: 0]
    ),
    "text": Drilled(
        "text",
        "snap",
        lambda text: f"> {text}\n| {text.upper()}\n\n",
        str.upper,
        [lambda text: text.upper() + "s", lambda text: "all of it is garbage now"],
    ),
    "readings": Drilled(
        "readings",
        "snap",
        lambda text: f"> {text}\n| {cohorts(text)}\n\n",
        cohorts,
        [
            lambda text: cohorts(text, "hunt<vblex><pres>", "hunt<n><sg>"),
            lambda text: cohorts(text, "*hunt"),
            lambda text: cohorts(text, "hunt<n><sg>"),
        ],
    ),
    "search": Drilled(
        "search",
        "txt",
        lambda text: f"{text}\n",
        hits,
        [
            lambda text, fields: [] if fields else hits(text, fields),
            lambda text, fields: hits("Another paper" if fields else text, fields),
        ],
        key="corpus",
        settings='relations = ["mp-title"]',
        function="search",
    ),
}
OF_RAW_TEXT = [name for name in DRILLED if name not in ("conversations", "search")]
"""Those whose case is a text alone, and whose answer can be its golden."""


def crash(text, *_):
    raise ValueError(f"cannot answer {text}")


def _answering(text):
    state = json.loads(Path("state.json").read_text())
    drilled = DRILLED[state["task"]]
    spoiled = state["spoiled"]
    if isinstance(spoiled, list):
        spoiled = spoiled[int(os.environ["GOLDSUITE_RUN"])]
    spoiler = spoiled.get(text)
    return drilled.right if spoiler is None else [*drilled.spoilers, crash][spoiler]


def answer(texts):
    return [_answering(text)(text) for text in texts]


def converse(texts, messages):
    return [_answering(text)(text, said) for text, said in zip(texts, messages, strict=True)]


def search(text, *, fields, filters, limit):
    return _answering(text)(text, fields)
