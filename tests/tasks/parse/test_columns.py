"""Whatever the trees, formats and rules, the columnar scorer finds what a plain one does."""

import re
from collections import Counter
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape, quoteattr

import pytest

from goldsuite.files.source import Source
from goldsuite.formats import recognition
from goldsuite.model import limits
from goldsuite.model.cases import Record, Status
from goldsuite.model.errors import InputError
from goldsuite.scoring import answers, outputs, scorer
from goldsuite.scoring.rules import Rule, Rules
from goldsuite.suites.cases import read_golden
from goldsuite.tasks.parse.formats import conllu, conllu_bulk, etap
from goldsuite.tasks.parse.task import ParseTask
from tests.support import corruption, plain_scorer

KINDS = sorted(ParseTask.kinds.keys() - {"no-output", "other"})
ODD_CELLS = {
    1: ["“", "e\u0301", "R&D"],
    2: ["_", '"', "a lemma that is far longer than sixteen words of eight bytes " * 3 + "!"],
    3: ["_", "NID"],
    5: ["Case=Nom|Number=Sing|Typo=Yes", "Case=Nom|Number=Plur|Typo=Yes", " Case=Nom"],
    6: ["_", "0", "1"],
    7: ["_", "fictit", "ROOT", "dep"],
    8: ["0:root|0:root", "1:", "1:obl>case:of", "1:obl:in>case", "x:dep|"],
}
TRAITS = {
    "form": ["ka", "To", "."],
    "lexeme": ["be", "_", "BE1"],
    "pos": ["NOUN"],
    "features": ["Case=Gen Number=Sing", "Typo=Yes"],
    "relation": ["obl", "det", "aux:pass", "root"],
    "head_pos": ["VERB"],
    "head_lexeme": ["be"],
}


def with_odd_cells(random, text, rate):
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        while row[0].isdigit() and random.random() < rate:
            column = random.choice(list(ODD_CELLS))
            row[column] = random.choice(ODD_CELLS[column])
    return "\n".join(map("\t".join, rows))


def as_xml(random, text):
    """With phantoms, lexemes and punctuation, and here and there what only lxml can read."""
    written = []
    for block in text.split("\n\n")[:-1]:
        rows = [row.split("\t") for row in re.findall(r"^\d+\t.*", block, re.MULTILINE)]
        prefix = random.choice([""] * 9 + ["w"])
        words = [xml_word(random, row, prefix) for row in rows]
        if random.random() < 0.2:
            words.append(f'<W ID="{len(rows) + 1}" DOM="_root" LEMMA="be" NODETYPE="FANTOM"/>')
        words.append(random.choice(["", "", ', "', '<LF LFARG="1"/>', "<!-- <W> -->", "<N>x</N>"]))
        written.append(
            f"<S{random.choice(['', ' TAGS=' + quoteattr('odd')])}>{' '.join(words)}</S>\n"
        )
    return f"<text>{''.join(written)}</text>"


def xml_word(random, row, prefix):
    id, form, lemma, pos, _, features, head, relation, *_ = row
    stated = {
        "DOM": {"0": "_root", "_": "_"}.get(head, prefix + head),
        "EXTRAFEAT": "CAP",
        "FEAT": f"{pos} {features.replace('|', ' ').strip('_')}",
        "ID": prefix + id,
        "KSNAME": random.choice([lemma.upper()] * 6 + ["_", "BE1", "ФИКТ-ЛЕКС"]),
        "LEMMA": lemma,
        "LINK": relation,
    }
    tag = " ".join(f"{name}={quoteattr(value)}" for name, value in stated.items() if value != "_")
    padding = random.choice([""] * 20 + [" ", "\u00a0", "\u2009"])
    return f"<W {tag}>{escape(form)}{padding}</W>"


def treebanks(random):
    tokens = corruption.stream(random, random.randint(20, 200))
    retokenised = corruption.retokenised(random, tokens, random.choice([0, 0.03, 0.3]))
    resplit = corruption.split(random, retokenised, random.choice([0, 0.05, 0.2]))
    gold = corruption.conllu(random, corruption.split(random, tokens, 0), 0.05)
    test = corruption.conllu(random, resplit, random.choice([0.05, 0.3]))
    texts = [with_odd_cells(random, text, random.choice([0, 0.1])) for text in (gold, test)]
    in_xml = random.choice([(), (), (), (0, 1), (0, 1), (0,), (1,)])
    return [as_xml(random, text) if n in in_xml else text for n, text in enumerate(texts)]


def some_rules(random):
    def pattern():
        return {trait: TRAITS[trait] for trait in random.sample(list(TRAITS), random.randint(0, 2))}

    rules = [
        Rule(
            f"rule-{number}",
            frozenset(random.sample(KINDS, 6)),
            random.choice([None, None, 0.5, 3]),
            pattern(),
            pattern(),
            both_ways=random.random() < 0.5,
            among=random.choice([(), (), [frozenset(corruption.RELATIONS[:8])]]),
            same_base=random.random() < 0.2,
            tags=frozenset(random.choice([(), (), ["odd"]])),
        )
        for number in range(random.randint(0, 6))
    ]
    return Rules("", {"head": 0.1}, rules, frozenset(random.choice([(), ["Case"], ["Typo=Yes"]])))


def scored(folder, gold, test, rules):
    task = ParseTask()
    cases = read_golden(recognition.parts(folder.write("gold", gold)), task)
    given = outputs.read(recognition.parts(folder.write("test", test)), task)
    return scorer.Scorer("", task, cases, rules).score(answers.from_file("", given, cases, task))


def test_divergences_prices_and_counts_are_those_of_the_plain_scorer(folder):
    seen = Counter()
    for seed in range(150):
        random = Random(seed)
        rules = some_rules(random)
        score = scored(folder, *treebanks(random), rules)
        points = {name: kind.points for name, kind in ParseTask.kinds.items()} | rules.points
        for case in (case for case in score.cases if case.status is Status.ANSWERED):
            covered, index = score.evidence.covered(case)
            goldens, output = [own.golden for own in covered], score.evidence.bodies(case)[1]
            if "several readings" in " ".join(score.warnings):
                continue
            plain = plain_scorer.compare(goldens, output, rules.ignore_features)[index]
            expected = plain.price(rules.rules, points, case.tags)
            assert case.divergences == expected, f"seed {seed}"
            assert case.penalty == pytest.approx(sum(d.penalty for d in expected))
            counts = +Counter(dict(zip(ParseTask.counts, case.counts, strict=True)))
            assert counts == plain.counts(), f"seed {seed}"
            seen.update(d.rule or d.kind for d in expected)
    assert seen.keys() >= {*KINDS, "rule-5"}


def one_by_one(found):
    for one in found:
        if isinstance(one, Record):
            yield one.id, one.text, one.body, one.line, one.tags, str(one.error)
            continue
        start = 0
        columns = one.ids, one.texts, one.sizes, one.lines, one.tags_with()
        for id, text, size, line, tags in zip(*columns, strict=True):
            yield id, text, one.bodies[start : start + size].decode(), line, tags, "None"
            start += size


ODD_LINES = [
    "",
    " ",
    "# tags = a",
    "#text=b",
    "# text = c ",
    "# sent_id =  d",
    "#  text = e",
    "# x",
    "?",
]


@pytest.mark.parametrize("seed", range(60))
def test_conllu_is_cut_in_bulk_as_it_is_one_by_one(seed):
    random = Random(seed)
    sentences = corruption.split(random, corruption.stream(random, 150), 0.1)
    lines = corruption.conllu(random, sentences, 0.1, ids=seed % 3 > 0).split("\n")[: -1 - seed % 2]
    for _ in range(seed // 4):
        place = random.randrange(len(lines))
        lines[place : place + random.randint(0, 1)] = [random.choice(ODD_LINES)]
    size = random.choice([1, 7, 1000])
    chunks = [
        "\n".join(lines[at : at + size]).encode() + b"\n" for at in range(0, len(lines), size)
    ]
    expected = conllu.PLUGIN.read(Source(Path("file"), content=b"".join(chunks)))
    assert list(one_by_one(conllu_bulk.cut(chunks))) == list(one_by_one(expected))


RESPELLINGS = [
    ("<W ", "<W  "),
    ("<W ", "<W\n"),
    ('"CAP"', "'CAP'"),
    ('"CAP"', '"C\tA>P&#65;"'),
    ('"CAP"', '"&quot;&apos;"'),
    ('"CAP"', "'\"'"),
    ("</W>", "&quot;</W>"),
    ("</W>", "</W><!-- </S> <<S> -->"),
    ("</W>", "<![CDATA[</S>]]></W>"),
    ("</W>", "&lt;&gt;\n</W>"),
    ("</W>", "></W>"),
    ("</W>", '</W><W ID="99"></W>'),
    ("</W>", "</W><?note ?>"),
    ("</W>", "</W>&undeclared;"),
    ("</W>", "</W><x:N/>"),
    ("</W>", ""),
    ("</S>", "</S >"),
    ("</S>", "</S><S/>"),
    ("</S>", "</S><Side>x</Side>"),
    ("<S>", '<S NOTE=" ID=" ID=" R&amp;D ">'),
    ("<S>", '<S ID="">'),
    ("<text>", '<?xml version="1.0"\n encoding="utf-8"?>\n<text>'),
    ("<text>", '\n<text xmlns="urn:x">'),
    ("</text>", ""),
    ("\n", "\r\n"),
]


def read_or_refused(found):
    try:
        return list(one_by_one(found))
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(("spelling", "other"), RESPELLINGS)
def test_xml_is_cut_in_bulk_as_it_is_one_by_one(monkeypatch, spelling, other):
    monkeypatch.setattr(limits, "MEGABYTE", 1 << 16)
    random = Random(other)
    sentences = corruption.split(random, corruption.stream(random, 1200), 0.1)
    text = as_xml(random, corruption.conllu(random, sentences, 0.1)).replace("<!-- <W> -->", "")
    before, _, after = text.rpartition(spelling)
    source = Source(Path("file"), content=(before + other + after).encode())
    assert read_or_refused(etap.PLUGIN.read_bulk(source)) == read_or_refused(
        etap.PLUGIN.read(source)
    )


@pytest.mark.parametrize("seed", range(10))
def test_a_text_that_is_not_stated_is_spelled_in_bulk_as_it_is_one_by_one(seed):
    random = Random(seed)
    sentences = corruption.split(random, corruption.stream(random, 300), 0.1)
    text = corruption.conllu(random, sentences, 0.1, ids=True)
    spacings = ["_", "SpaceAfter=No", "A=b|SpaceAfter=No", "SpaceAfter=Now", "SpaceAfter=No\xa0"]
    lines = []
    for line in text.split("\n")[:-1]:
        if line.startswith("#"):
            tags = random.choice(["web", " a, b ;a", "", "я  b"])
            lines += random.choice(
                [[line], ["# text = a"], [f"# tags = {tags}"], [f"#tags={tags}"]]
            )
        else:
            lines.append(line and line.rpartition("\t")[0] + "\t" + random.choice(spacings))
    content = "".join(f"{line}\n" for line in lines).encode()
    expected = list(conllu.PLUGIN.read(Source(Path("file"), content=content)))
    assert any(record.tags for record in expected)
    assert list(one_by_one(conllu_bulk.cut([content]))) == list(one_by_one(expected))
