import json
import re
from random import Random

import pytest

from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.plan import Models
from goldsuite.dialtest.trees.seed import TreeSeed
from goldsuite.model.cases import Case
from goldsuite.suites import config
from goldsuite.tasks.parse.formats import conllu
from goldsuite.workflows.review import VariantReview
from tests.support.command import Folder


def block(*words):
    """From `form lemma pos head relation`, and a sixth cell for MISC."""
    rows = []
    for number, word in enumerate(words, 1):
        form, lemma, pos, head, relation, *misc = word.split()
        cells = [str(number), form, lemma, pos, "_", "_", head, relation, f"{head}:{relation}"]
        rows.append("\t".join([*cells, *(misc or ["_"])]) + "\n")
    return "".join(rows) + "\n"


def transitive(subject, verb, article, thing):
    return block(
        f"{subject} {subject.lower()[:-1]} NOUN 2 nsubj",
        f"{verb} {verb} VERB 0 root",
        f"{article} a DET 4 det",
        f"{thing} {thing} NOUN 2 obj Gloss={thing}|SpaceAfter=No",
        ". . PUNCT 2 punct",
    )


DOGS = transitive("Dogs", "chase", "a", "ball")
CATS = transitive("Cats", "want", "a", "fish")
BIRDS = block("Birds bird NOUN 2 nsubj", "sing sing VERB 0 root")


def rewrites(name, *blocks):
    """The first block's records, by their texts."""
    seeds = [TreeSeed(Case("1", conllu.surface(body), golden=body)) for body in blocks]
    guard = Guard(Lexicon(seed.wording for seed in seeds), {})
    operator = TreeSeed.operator(name)(guard, Models())
    found = operator.rewrites(seeds[0].wording, Random(0))
    return {rewrite.text: seeds[0].body("2", rewrite) for rewrite in found}


def rows(body):
    return re.sub(r"(?m)^#.*\n", "", body)


def test_a_word_is_swapped_only_for_one_with_the_same_role():
    found = rewrites("swap", DOGS, CATS, BIRDS, transitive("Owls", "eat", "an", "egg"))
    assert set(found) == {
        "Cats chase a ball.",
        "Birds chase a ball.",
        "Dogs want a ball.",
        "Dogs chase a fish.",
    }
    expected = transitive("Dogs", "chase", "a", "fish").replace("Gloss=fish|", "")
    assert rows(found["Dogs chase a fish."]) == expected


def test_a_closing_mark_is_added_to_the_root_or_taken_off():
    closed = block(
        "Birds bird NOUN 2 nsubj", "sing sing VERB 0 root SpaceAfter=No", ". . PUNCT 2 punct"
    )
    assert rows(rewrites("punctuation", BIRDS, DOGS)["Birds sing."]) == closed
    assert rows(rewrites("punctuation", closed)["Birds sing"]) == BIRDS


def test_case_leaves_names_addresses_and_fused_words():
    body = block(
        "Ask ask VERB 0 root",
        "Ann Ann PROPN 1 obj SpaceAfter=No",
        ", , PUNCT 1 punct",
        "ann@example.org ann@example.org X 2 appos",
        "do do AUX 7 aux",
        "n't not PART 7 advmod",
        "wait wait VERB 1 parataxis",
    ).replace("5\tdo", "5-6\tdon't" + "\t_" * 8 + "\n5\tdo")
    found = rewrites("case", body)
    assert {"ASK Ann, ann@example.org don't WAIT", "ask Ann, ann@example.org don't wait"} < set(
        found
    )
    assert all(conllu.surface(record) == text for text, record in found.items())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("demo"))
    folder.run("init", "--demo")
    folder.run("convert", "golden/news.tgt", "news.conllu")
    return folder


@pytest.mark.parametrize("golden", ["golden/news.tgt", "news.conllu"])
def test_variants_are_in_the_goldens_format_and_go_through_review_to_a_gate(demo, golden):
    suffix = golden.rpartition(".")[2]
    output = f"variants.{suffix}"
    suites = {"seeds": golden, "variants": output, "kept": f"kept.{suffix}"}
    demo.write(
        "fussy.py",
        """
        from goldsuite.demo import parser
        def parse(texts):
            return parser.parse([text + " now" * text.isupper() for text in texts])
        """,
    )
    demo.write(
        "goldsuite.toml",
        '[systems.parser]\npython = "fussy:parse"\noutput = "etap"\n'
        + "".join(
            f'[suites.{name}]\ntask = "parse"\nmode = "regression"\nsystem = "parser"\n'
            f'golden = "{path}"\n'
            for name, path in suites.items()
        ),
    )
    for _ in range(2):  # Its own output may be replaced.
        ran = demo.run("generate", "seeds", "--output", f"new.{suffix}", "--budget", 120)
    assert re.search(r"Sent 120 sentences(?s:.*)\bswap\b", ran.out)
    (demo / f"new.{suffix}").rename(demo / output)
    assert demo.read(output).startswith("<?xml" if suffix == "tgt" else "# sent_id")

    review = VariantReview(config.load(demo.root), demo / output)
    origins = list(map(review.variants.origin, range(review.size)))
    scored = demo.run("run", "variants", "--format", "json").suite["cases"]
    failed = [place for place, origin in enumerate(origins) if origin["failed"]]
    assert failed
    assert all(scored[place]["penalty"] for place in failed)

    review.mark([review.indices.index(failed[0])], "accepted")
    demo.run("promote", output, "kept")
    assert re.search(r'(tags = |TAGS=").*change-of-case', demo.read(suites["kept"]))
    assert "Excused 1 known failure" in demo.run("gate", "--suite", "kept").out


MERGING = """
import sys

def sentence(words):
    for number, word in enumerate(words, 1):
        print(number, word, word.lower(), "X", "_", "_", number - 1, "dep", "_", "_", sep="\\t")
    print()

words = []
for word in sys.stdin.read().replace(".", " .").split():
    words.append(word)
    if word == ".":
        sentence(words)
        words = []
if words:
    sentence(words)
"""


def test_a_variant_does_not_fail_because_the_parser_ran_it_into_the_next(folder):
    golden = "".join(
        block(f"{name} {name} X 0 dep", "runs runs X 1 dep SpaceAfter=No", ". . X 1 dep")
        for name in ("ann", "bob", "eve")
    )
    folder.write("golden.conllu", golden)
    folder.write("parser.py", MERGING)
    folder.write(
        "goldsuite.toml",
        'systems.own.command = ["python", "parser.py"]\n'
        '[suites.own]\ntask = "parse"\nsystem = "own"\ngolden = "golden.conllu"\n',
    )
    folder.run("generate", "own", "--operators", "punctuation", "--output", "out.conllu")
    origins = map(json.loads, re.findall("# origin = (.*)", folder.read("out.conllu")))
    assert [origin["failed"] for origin in origins] == [False] * 3
    wrong = folder.run("generate", "own", "--operators", "typo", "--output", "out.conllu", code=2)
    assert "swap, case, punctuation" in wrong.err
