"""Suites of trees with a grammar, or a command, as their system."""

GRAMMAR = """
    S -> NP[NUM=?n] VP[NUM=?n]
    NP[NUM=?n] -> N[NUM=?n] | '(' N[NUM=?n] ')'
    VP[NUM=?n] -> V[NUM=?n]
    N[NUM=pl] -> 'owls' | 'ships'
    V[NUM=pl] -> 'hunt'
    V[NUM=sg] -> 'hunts'
"""
OWLS = "(S (NP (N owls)) (VP (V hunt)))\n"


def project(folder, system, suite=""):
    suite = f'task = "brackets"\nsystem = "own"\ngolden = "gold.ptb"\n{suite}'
    folder.write("goldsuite.toml", f"[systems.own]\n{system}\n[suites.s]\n{suite}")
    folder.write("grammar.fcfg", GRAMMAR)


def test_a_grammar_says_why_it_has_no_tree(folder):
    project(folder, 'nltk = "grammar.fcfg"')
    folder.write("gold.ptb", OWLS + OWLS.replace("hunt", "hunts") + OWLS.replace("owls", "cats"))
    report = folder.run("run").out
    assert "3 cases: 1 right" in report
    assert "the grammar has no parse for it" in report
    assert "the grammar lacks 'cats'" in report


def test_a_snapshot_of_a_grammar_is_accepted_passes_and_fails_after_a_change(folder):
    project(folder, 'nltk = "grammar.fcfg"', 'mode = "snapshot"\ncorpus = "phrases.txt"')
    folder.write("phrases.txt", "owls hunt\n( ships ) hunt\n")
    folder.run("run")
    folder.run("accept")
    ships = "# text: ( ships ) hunt\n(S (NP -LRB- (N ships) -RRB-) (VP (V hunt)))\n"
    assert folder.read("gold.ptb") == OWLS + ships
    folder.run("gate")
    folder.write("grammar.fcfg", GRAMMAR.replace("VP", "PRED"))
    assert "bracket-label" in folder.run("gate", code=1).out


PARSER = """
    import sys

    print("Loading the model (small)")
    for line in sys.stdin:
        noun, verb = line.split()
        tree = f"(ROOT\\n  (S\\n    (NP (N {noun}))\\n    (VP (V {verb}))))"
        if noun == "crash":
            sys.exit(1)
        print({"cut": tree[:-2], "failed": "(())"}.get(noun, tree), flush=True)
"""


def test_a_commands_bad_tree_costs_only_its_case(folder):
    project(folder, 'command = ["python", "parse.py"]')
    folder.write("parse.py", PARSER)
    nouns = ["owls", "cut", "bats", "failed", "cats", "crash", "foxes"]
    folder.write("gold.ptb", "".join(OWLS.replace("owls", noun) for noun in nouns))
    cases = folder.run("run", "--format", "json").suite["cases"]
    assert [case["penalty"] for case in cases] == [0, 3, 0, 3, 0, 3, 0]


def test_show_draws_the_trees(folder):
    project(folder, 'nltk = "grammar.fcfg"')
    folder.write("gold.ptb", "( (S (NP (-NONE- *) (N owls)) (V hunt)) )")
    folder.run("run")
    lines = folder.run("show", "owls hunt", "latest").out.splitlines()
    drawn = [" ".join(line.split()) for line in lines if "─" in line or "╰" in line]
    assert drawn == [
        "S ┬ NP ┬ -NONE- * S ┬ NP ─ N owls",
        "│ ╰ N owls ╰ VP* ─ V hunt",
        "╰ V hunt",
    ]
