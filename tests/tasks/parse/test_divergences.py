import pytest

import goldsuite
from goldsuite.model.cases import Case
from goldsuite.model.task import compared
from goldsuite.tasks.parse.task import ParseTask
from tests.support.trees import chain


def rows(*words):
    """Each word is `form lemma pos features head relation`."""
    cells = (word.split() for word in words)
    lines = (
        f"{n}\t{form}\t{lemma}\t{pos}\t_\t{features}\t{head}\t{relation}\t_\t_\n"
        for n, (form, lemma, pos, features, head, relation) in enumerate(cells, 1)
    )
    return "".join(lines) + "\n"


def xml(*words):
    return f'<text><body><S ID="1">{" ".join(words)}</S></body></text>'


def w(id, dom, form, link="предик", **more):
    fields = {"ID": id, "DOM": dom, "FEAT": "S", "LEMMA": form.upper(), "LINK": link, **more}
    return "<W " + " ".join(f'{k}="{v}"' for k, v in fields.items()) + f">{form}</W>"


@pytest.fixture
def score(folder):
    return lambda gold, test: goldsuite.score(
        folder.write("g", gold), folder.write("t", test)
    ).suites[0]


ROOT = "bark bark VERB _ 0 root"


@pytest.mark.parametrize(
    ("gold", "test", "kinds"),
    [
        ("dog NOUN _ 2 nsubj", "cat VERB _ 2 obj", {"lexeme": 1, "relation": 1}),
        ("_ NOUN _ 2 nsubj", "cat NOUN _ 2 nsubj", {}),
        ("dog NOUN _ 2 nsubj", "Dog NOUN _ 2 nsubj", {"lexeme": 1}),
        ("dog _ _ 2 nsubj", "dog VERB Tense=Past 2 nsubj", {}),
        ("dog NOUN A=1|B=2 2 nsubj", "dog NOUN B=2|A=1 2 nsubj", {}),
        ("dog NOUN Typo=Yes 2 nsubj", "dog NOUN _ 2 nsubj", {"features": 1}),
        ("dog NOUN _ 2 nsubj", "dog NOUN _ 2 nsubj:pass", {"relation": 1}),
        ("dog NOUN _ 2 nsubj", "cat NID _ 2 fictit", {"unknown-word": 1, "fictitious-link": 1}),
        ("dog NID _ 2 fictit", "dog NID _ 2 fictit", {}),
    ],
)
def test_a_word_gets_the_first_divergence_of_each_group(score, gold, test, kinds):
    assert score(rows(f"dogs {gold}", ROOT), rows(f"dogs {test}", ROOT)).kinds == kinds


@pytest.mark.parametrize(
    ("gold", "test", "kinds"),
    [
        ("Pred", "ExD", {"relation": 1}),
        ("root", "ROOT", {}),
        ("Pred", "_", {}),
        ("_", "ExD", {}),
    ],
)
def test_roots_differ_where_both_have_a_relation_and_by_more_than_case(score, gold, test, kinds):
    assert score(*(rows(f"bark bark VERB _ 0 {name}") for name in (gold, test))).kinds == kinds
    links = (name.strip("_") for name in (gold, test))
    assert score(*(xml(w(1, "_root", "bark", link)) for link in links)).kinds == kinds


def test_a_golden_that_is_not_a_tree_gets_a_warning_and_no_charge(score):
    forest = rows(ROOT, ROOT)
    suite = score(forest, forest)
    assert suite.penalty == 0
    assert "not a tree" in suite.warnings[0]


def test_a_divergence_in_merged_sentences_is_charged_to_the_one_that_holds_the_word(score):
    suite = score(chain("Owls hunt", 1) + chain("Rain fell", 2), chain("Owls hunt Rain fell"))
    assert [[(d.kind, d.at, d.test) for d in case.divergences] for case in suite.cases] == [
        [],
        [("root-lost", "Rain", "hunt")],
    ]


def test_a_split_sentence_gains_a_root_and_is_still_trees(score):
    suite = score(chain("Owls hunt at night", 1), chain("Owls hunt") + chain("at night"))
    assert suite.kinds == {"root-gained": 1}


def test_lemmas_are_compared_where_either_side_has_no_lexeme(score):
    gold = xml(w(1, "_root", "замок", KSNAME="ЗАМОК2"))
    assert score(gold, xml(w(1, "_root", "замок"))).penalty == 0
    assert score(gold, xml(w(1, "_root", "замок", KSNAME="ЗАМОК1"))).kinds == {"lexeme": 1}


def test_other_fictitious_lexemes_are_ordinary(score):
    gold, test = (xml(w(1, "_root", "Ю", KSNAME=name)) for name in ("Ю", "ФИКТ-ИНИЦИАЛ"))
    assert score(gold, test).kinds == {"lexeme": 1}


def test_a_phantom_aligns_by_its_neighbours_even_where_tokens_differ_elsewhere(score):
    def phantom(id):
        return w(id, 1, "", NODETYPE="FANTOM", LEMMA="БЫТЬ")

    gold = xml(w(1, "_root", "он"), phantom(2), w(3, 2, "там"), w(4, 3, "до сих"))
    test = xml(w(1, "_root", "он"), phantom(2), w(3, 2, "там"), w(4, 3, "до"), w(5, 3, "сих"))
    moved = xml(w(1, "_root", "он"), w(3, 2, "там"), phantom(2), w(4, 3, "до сих"))
    assert score(gold, test).kinds == {"missing-word": 1, "extra-word": 2}
    assert score(gold, moved).kinds == {"head": 1, "missing-word": 1, "extra-word": 1}


def test_punctuation_between_xml_words_is_not_scored(score):
    words = w(1, "_root", "да"), w(2, 1, "нет")
    assert score(xml("«", words[0], "»,", words[1], "."), xml(*words)).penalty == 0


def test_a_very_long_and_deep_sentence_is_scored(score):
    text = " ".join(f"w{n}" for n in range(20_000))
    suite = score(chain(text), chain(text.replace("w7 ", "seven ")))
    assert suite.kinds == {"head": 1, "missing-word": 1, "extra-word": 1}


def test_each_lost_attachment_misses_one_of_the_goldens_labels():
    task = ParseTask()
    gold = rows("big big ADJ _ 2 amod", "dogs dog NOUN _ 3 nsubj:pass", ROOT)
    test = rows("dogs cat NOUN _ 2 nsubj", ROOT)
    case = Case("1", "big dogs bark", golden=gold)
    found = compared(task, [case], test, frozenset())[0].divergences
    missed = [(task.kinds[d.kind].misses, d.gold_label) for d in found if task.kinds[d.kind].misses]
    assert missed == [("relation", "amod"), ("relation", "nsubj:pass")]
    assert list(task.labels(case)) == [*missed, ("relation", "root")]
