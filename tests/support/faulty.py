"""A parser that misbehaves on the words that tell it to, as a command or as a function.

It appends its process id to starts.log at each start, and each text that it takes to seen.log.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from goldsuite.runner.passes import Workload, run_cases
from goldsuite.runner.workers import SystemRecipe
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from tests.support.trees import treebank

SCRIPT = r"""
import os, sys, time

def log(name, line):
    with open(name, "a", encoding="utf-8") as file:
        file.write(f"{line}\n")

def tree(words):
    return "".join(
        f"{n}\t{word}\t{word.lower()}\tX\t_\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_\n"
        for n, word in enumerate(words, 1)
    ) + "\n"

def parse_one(text, out=sys.stdout):
    log("seen.log", text)
    words = text.split()
    while "WAIT" in words and os.path.exists("closed"):
        time.sleep(0.01)
    if "CUT" in words:
        out.write(tree(words)[:-1])
    if "HALF" in words:
        out.write(tree(words[:1]))
    if {"CRASH", "CUT", "HALF"} & set(words):
        print("cannot parse", text, "at", time.strftime("%H:%M:%S"), file=sys.stderr)
        os._exit(7)
    if "SEGFAULT" in words:
        os.kill(os.getpid(), 11)
    if "QUIT" in words:
        sys.exit(0)
    if "RAISE" in words:
        raise ValueError("no rule applies")
    while "HANG" in words:
        time.sleep(1)
    while "CHATTER" in words:
        print("still thinking\n\n" + tree(["hm"]), end="")
        time.sleep(0.01)
    while "FLOOD" in words:
        print("x" * 1000000)
    if "DROP" in words:
        return ""
    if "BAD" in words:
        return tree(words).replace("\t0\troot", "\t99\troot")
    if "RANDOM" in words:
        return tree(words).replace("\tX\t", f"\tX{os.getpid()}\t")
    if "SPLIT" in words:
        return tree(words[:1]) + tree(words[1:])
    return tree(text.replace('"', "``").split())

def parse(texts):
    log("calls.log", len(texts))
    print("parsing", len(texts))
    return [parse_one(text) for text in texts]

def merged(lines):
    held = ""
    for line in lines:
        held += line.strip() + " "
        if not held.endswith("MERGE "):
            yield held.strip()
            held = ""
    yield from filter(None, [held.strip()])

log("starts.log", os.getpid())
print("Loading the grammar")
print("grammar loaded", file=sys.stderr)
if __name__ == "__main__":
    style, *files = sys.argv[1:]
    source = open(files[0], encoding="utf-8") if files else sys.stdin
    out = open(files[1], "w", encoding="utf-8", buffering=1) if files else sys.stdout
    held = []
    for text in merged(source.readlines() if style == "all" else source):
        held.append(parse_one(text, out))
        if style == "stream" or (style == "buffer" and len(held) == 7):
            out.write("".join(held))
            held = []
    out.write("".join(held))
"""


def command(*arguments):
    return f"command = {json.dumps([sys.executable, '-S', 'faulty.py', *arguments])}"


SYSTEMS = {
    "stream": command("stream"),
    "buffer": command("buffer"),
    "all": command("all"),
    "files": command("stream", "{input}", "{output}"),
    "python": 'python = "faulty:parse"',
}


def texts(count, faults=None):
    """Texts that are nearly alike, some with a word added at the end."""
    return [f"Sentence number {n} {(faults or {}).get(n, 'ends')}" for n in range(1, count + 1)]


def faulty_project(folder, kind, cases, settings=""):
    """The suite `main`, whose cases are numbered from 1. `kind` may also be a line of settings."""
    folder.write("faulty.py", SCRIPT)
    folder.write("golden.conllu", treebank(*cases))
    folder.write(
        "goldsuite.toml",
        f"[systems.it]\n{SYSTEMS.get(kind, kind)}\n{settings}\n"
        '[suites.main]\ntask = "parse"\nsystem = "it"\ngolden = "golden.conllu"\n',
    )
    return folder


def planned(folder):
    (suite,) = open_suites(config.load(folder.root), [])
    return SystemRecipe(suite.declared.system, suite.task, Path(folder.root)), list(suite.cases)


def outcomes(folder, **workload):
    """Run the only suite in this process, and record nothing."""
    return run_cases(*planned(folder), Workload(**workload))


def answers(folder):
    """What the system itself gives, in the cases' order."""
    recipe, cases = planned(folder)
    with closing(recipe.create()) as system:
        found = {outcome.id: outcome for outcome in system.answer(cases)}
    return [found[case.id] for case in cases]


def failures(found):
    return {int(outcome.id): outcome.reason for outcome in found if outcome.status != "answered"}


def logged(folder, name):
    return folder.read(f"{name}.log").splitlines() if (folder / f"{name}.log").exists() else []


def recorded(folder, version):
    """A version's bytes, less its manifest, which has times in it."""
    files = folder.snapshot(f"reports/{version}")
    assert files.pop(Path("manifest.json")) and files
    return files
