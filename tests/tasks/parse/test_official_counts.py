"""Whatever is done to trees, tokens and sentence splits, the counts are the official scorer's."""

import io
from random import Random

import pytest
from udtools import udeval

import goldsuite
from tests.support import corruption


def official(gold, test):
    loaded = (udeval.load_conllu(io.StringIO(text), "-", {}) for text in (gold, test))
    scores = udeval.evaluate(*loaded)
    return {name: (s.correct, s.gold_total, s.system_total) for name, s in scores.items()}


def pair_of_files(seed):
    random = Random(seed)
    tokens = corruption.stream(random, random.randint(1, 80))
    retokenised = corruption.retokenised(random, tokens, random.choice([0, 0.1, 0.5]))
    resplit = corruption.split(random, retokenised, random.choice([0, 0.05, 0.3]))
    gold = corruption.conllu(random, corruption.split(random, tokens, 0), 0.05)
    return gold, corruption.conllu(random, resplit, random.choice([0, 0.1, 0.5]), ids=seed % 2)


@pytest.mark.parametrize("first_seed", range(0, 600, 100))
def test_corrupted_treebanks_have_the_official_counts(folder, first_seed):
    for seed in range(first_seed, first_seed + 100):
        gold, test = pair_of_files(seed)
        files = folder.write("gold.conllu", gold), folder.write("test.conllu", test)
        metrics = goldsuite.score(*files).suites[0].metrics
        ours = {name: (m.correct, m.gold, m.system) for name, m in metrics.items()}
        assert ours == official(gold, test), f"seed {seed}"


@pytest.mark.parametrize("first_seed", range(0, 200, 100))
def test_a_changed_character_or_a_dropped_sentence_affects_no_other_sentence(folder, first_seed):
    for seed in range(first_seed, first_seed + 100):
        random = Random(seed)
        sentences = corruption.split(random, corruption.stream(random, 120), 0)
        blocks = corruption.conllu(random, sentences, 0, ids=False).split("\n\n")[:-1]
        if len(blocks) < 5:
            continue
        gold = folder.write("gold.conllu", "\n\n".join(blocks))
        changed, dropped = sorted(random.sample(range(len(blocks)), 2))
        blocks[changed] = blocks[changed].replace("\t", "\t“", 1)
        del blocks[dropped]
        cases = (
            goldsuite.score(gold, folder.write("test.conllu", "\n\n".join(blocks))).suites[0].cases
        )
        wrong = {n for n, case in enumerate(cases) if case.penalty}
        copies = {n for n, case in enumerate(cases) if case.text == cases[dropped].text}
        assert wrong - copies <= {changed}, f"seed {seed}"
        assert len(wrong & copies - {changed}) == 1, f"seed {seed}"
