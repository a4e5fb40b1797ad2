import pytest

import goldsuite
from tests.support.command import DATA
from tests.support.trees import chain

GOLD, OLD = DATA / "etap/gold.tgt", DATA / "etap/old.tgt"


@pytest.fixture
def scored(folder):
    def score(rules, gold=GOLD, test=OLD):
        return goldsuite.score(gold, test, rules=folder.write("rules.toml", rules)).suites[0]

    return score


def rule(conditions):
    return f'[[rule]]\nname = "mine"\n{conditions}\nignore = true\n'


def test_points_are_set_by_kind(scored):
    assert scored("[penalty]\nroot-lost = 3\nhead = 0.1").penalty == 24.4


def test_no_output_costs_as_much_as_its_missing_words_unless_it_is_priced(scored):
    assert scored("[penalty]\nmissing-word = 5").cases[10].penalty == 15
    assert scored("[penalty]\nno-output = 50").cases[10].penalty == 50


def test_the_first_matching_rule_decides_and_own_rules_come_before_a_presets(scored):
    suite = scored('extends = "etap"\n[[rule]]\nname = "half"\nkind = "head"\npenalty = 0.5')
    assert suite.ignored == {"close-relations": 1}
    assert [(d.penalty, d.rule) for d in suite.cases[1].divergences] == [(0.5, "half")]


@pytest.mark.parametrize(
    ("conditions", "ignored"),
    [
        ('kind = ["root-lost", "root-gained"]', 2),
        ('gold = { form = "Вечером" }', 1),
        ('kind = "lexeme"\ntest = { lexeme = ["ЗАМОК1", "ДОМ"] }', 1),
        ('kind = "features"\ntest = { features = "ТВОР МУЖ" }', 1),
        ('kind = "features"\ntest = { features = "ДАТ" }', 0),
        ('kind = "head"\ngold = { head_lexeme = "ДОМ", head_pos = "S" }', 1),
        ('kind = "relation"\ngold = { relation = "обст" }', 0),
        ('kind = "relation"\ngold = { relation = "обст" }\nboth_ways = true', 1),
        ('kind = "relation"\namong = [["обст", "атриб"], ["длительн", "дистанц"]]', 0),
        ('kind = "extra-word"\ntest = { pos = "CONJ" }', 1),
    ],
)
def test_conditions(scored, conditions, ignored):
    assert scored(rule(conditions)).ignored.get("mine", 0) == ignored


def test_features_are_still_checked_where_the_lexeme_is_ignored(scored):
    assert scored(rule('kind = "lexeme"')).kinds["features"] == 2


def test_ignored_features_leave_the_comparison_but_not_the_metrics(scored):
    suite = scored('ignore_features = ["МН", "ДАТ", "ЕД", "МУЖ", "ТВОР"]')
    assert "features" not in suite.kinds
    assert suite.metrics == scored("").metrics


def test_a_feature_is_ignored_by_its_name(scored, folder):
    word = "1\tкот\tкот\tNOUN\t_\t{}\t0\troot\t_\t_\n"
    files = [folder.write(name, word.format(f)) for name, f in (("g", "Animacy=Anim"), ("t", "_"))]
    assert (scored("", *files).penalty, scored('ignore_features = "Animacy"', *files).penalty) == (
        1,
        0,
    )


def test_tags_and_subtypes(scored, folder):
    gold = folder.write(
        "g", chain("a b", tags="easy", relation="obl") + chain("c d", relation="obl")
    )
    test = folder.write("t", chain("a b", relation="obl:tmod") + chain("c d", relation="obj"))
    for rules in (rule('tag = "easy"'), rule("same_base = true"), 'extends = "ud"'):
        assert [case.penalty for case in scored(rules, gold, test).cases] == [0, 1]


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ("[penalty]\nhead = 1\nroot_lost = 3", ["rules.toml:3", "'root-lost'"]),
        ("[penalty]\nhead = -1", ["rules.toml:2", "greater than or equal to 0"]),
        ("[penalty]\nhead = nan", ["rules.toml:2", "finite"]),
        (rule('kind = "head"') + rule('kind = "haed"'), ["rules.toml:7", "'head'"]),
        (rule('gold = { relaton = "x" }'), ["rules.toml:3", "'relation'"]),
        (rule('kinds = "head"'), ["rules.toml:3", "'kind'"]),
        (rule('kind = "head"\npenalty = 1'), ["rules.toml:1", "one effect"]),
        (rule(""), ["every divergence"]),
        ('extends = "rules.toml"', ["rules.toml:1", "extend themselves"]),
        ('extends = "etpa"', ["rules.toml:1", "etap"]),
        ("[penalty\nhead = 1", ["rules.toml:1", "TOML"]),
    ],
)
def test_a_wrong_rule_is_refused_with_its_line(scored, rules, says):
    with pytest.raises(goldsuite.InputError) as error:
        scored(rules)
    assert [text for text in says if text not in str(error.value)] == []
