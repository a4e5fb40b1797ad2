"""Small CoNLL-U goldens, and a toy parser to run on them."""


def chain(text, id=None, tags=None, relation="dep"):
    """A sentence in which each word depends on the one before."""
    comments = [f"# sent_id = {id}"] * (id is not None) + [f"# text = {text}"]
    comments += [f"# tags = {tags}"] * (tags is not None)
    rows = [
        f"{n}\t{word}\t{word.lower()}\tX\t_\t_\t{n - 1}\t{relation if n > 1 else 'root'}\t_\t_"
        for n, word in enumerate(text.split(), 1)
    ]
    return "\n".join([*comments, *rows]) + "\n\n"


def treebank(*texts):
    return "".join(chain(text, number) for number, text in enumerate(texts, 1))


TOY_PARSER = r'''
"""Chains each line's words. faults.txt holds lines such as `wrong WORD` and `drop WORD`."""
import pathlib, sys

path = pathlib.Path("faults.txt")
faults = [line.split() for line in path.read_text().splitlines()] if path.exists() else []
for line in sys.stdin:
    words = line.split()
    if any(fault == "drop" and word in (*words, "*") for fault, word in faults):
        continue
    print("# text =", line.strip())
    for n, word in enumerate(words, 1):
        relation = "root" if n == 1 else "wrong" if ["wrong", word] in faults else "dep"
        print(n, word, word.lower(), "X", "_", "_", n - 1, relation, "_", "_", sep="\t")
    print(flush=True)
'''

TEXTS = ("Owls hunt mice", "Rain fell all night", "Ships sail west", "Bread needs salt")


def toy_project(folder, suite="", texts=TEXTS):
    """A project with one suite, `main`, that the toy parser gets right. `suite` adds settings."""
    folder.write("parser.py", TOY_PARSER)
    folder.write("golden/main.conllu", treebank(*texts))
    folder.write(
        "goldsuite.toml",
        '[systems.toy]\ncommand = ["python", "parser.py"]\n\n'
        '[suites.main]\ntask = "parse"\nsystem = "toy"\ngolden = "golden/main.conllu"\n' + suite,
    )
    return folder
