"""Real trees to cut down, and a parser for them whose faults a test chooses."""

import json

LEXICON_PARSER = r'''
"""Each word has one relation and one head, by lexicon.json. faults.txt says what goes wrong."""
import json, os, pathlib

lexicon = json.loads(pathlib.Path("lexicon.json").read_text())
faults = [line.split() for line in pathlib.Path("faults.txt").read_text().splitlines()]
with open(os.environ.get("STARTS", os.devnull), "a") as log:
    log.write("start\n")

def tree(text):
    words = text.split()
    if any(fault == "needs" and word not in words for fault, word, *_ in faults):
        raise ValueError("too short")
    rows = []
    for n, word in enumerate(words, 1):
        pos, head, relation = lexicon[word]
        if head not in words:
            head, relation = (None, "root") if pos != "PUNCT" else (root(words), relation)
        for fault, at, *beside in faults:
            if fault == "wrong" and at == word and set(beside) <= set(words):
                relation = "dep"
            if fault == "lonely" and at == word and not set(beside) <= set(words):
                relation = "dep"
        number = words.index(head) + 1 if head else 0
        rows.append(f"{n}\t{word}\t{word}\t{pos}\t_\t_\t{number}\t{relation}\t_\t_\n")
    return "".join(rows) + "\n"

def root(words):
    return next(word for word in words if lexicon[word][1] not in words)

def parse(texts):
    return list(map(tree, texts))
'''

STORY = """
    Yesterday/ADV/said/advmod the/DET/farmer/det old/ADJ/farmer/amod farmer/NOUN/said/nsubj
    said/VERB//root that/SCONJ/hunt/mark hungry/ADJ/owls/amod owls/NOUN/hunt/nsubj
    often/ADV/hunt/advmod hunt/VERB/said/ccomp small/ADJ/mice/amod mice/NOUN/hunt/obj
    at/ADP/night/case night/NOUN/hunt/obl ./PUNCT/said/punct
"""
OTHER = """
    Tired/ADJ/cats/amod cats/NOUN/chase/nsubj chase/VERB//root grey/ADJ/rats/amod
    rats/NOUN/chase/obj slowly/ADV/chase/advmod !/PUNCT/chase/punct
"""


def words_of(spelled):
    """Each is FORM/UPOS/HEAD/RELATION, and may go on with /FEATS and /MISC."""
    return [[*word.split("/"), "_", "_"][:6] for word in spelled.split()]


def block(spelled, id="1"):
    """As CoNLL-U. A head is named by its form."""
    words = words_of(spelled)
    forms = ["", *(word[0] for word in words)]
    rows = (
        f"{n}\t{form}\t{form}\t{pos}\t_\t{feats}\t{forms.index(head)}\t{relation}\t_\t{misc}\n"
        for n, (form, pos, head, relation, feats, misc) in enumerate(words, 1)
    )
    return f"# sent_id = {id}\n{''.join(rows)}\n"


def project(folder, faults="", suite=""):
    """The suites `main` and `short`, which the parser gets right but for `faults`."""
    lexicon = {form: rest[:3] for form, *rest in words_of(STORY + OTHER)}
    folder.write("lexicon.json", json.dumps(lexicon))
    folder.write("trees.py", LEXICON_PARSER)
    folder.write("faults.txt", faults)
    folder.write("main.conllu", block(STORY, "1") + block(OTHER, "2"))
    folder.write("short.conllu", block("cats/NOUN/chase/nsubj chase/VERB//root", "a"))
    folder.write(".gitignore", "__pycache__\n")
    tables = "".join(
        f'[suites.{name}]\ntask = "parse"\nsystem = "it"\ngolden = "{name}.conllu"\n'
        for name in ("short", "main")
    )
    system = '[systems.it]\npython = "trees:parse"\noutput = "conllu"\n'
    folder.write("goldsuite.toml", system + tables + suite)
    return folder
